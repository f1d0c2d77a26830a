import { Badge, Group, Stack } from "@mantine/core";
import type { Element, Root } from "hast";
import { useEffect, useMemo, useRef } from "react";
import { useQuery } from "@/api/hooks";
import { Addons, features } from "@/shell/features";
import { Markdown } from "@/ui/Markdown";
import { Loaded } from "@/ui/states";
import { PassageQuery } from "./api.gen";
import classes from "./thread.module.css";

const addons = features.flatMap((feature) => feature.passageAddons ?? []);

/** Highlights the text that came from `start` to `end` of the Markdown. Cutting that first would break a table. */
function highlight(parent: Root | Element, start: number, end: number) {
  parent.children.forEach((child, index) => {
    if (child.type === "element") highlight(child, start, end);
    if (child.type !== "text" || !child.value.trim()) return;
    const position = child.position ?? parent.position;
    if ((position?.start.offset ?? end) < end && (position?.end.offset ?? start) > start) {
      parent.children[index] = { type: "element", tagName: "mark", properties: {}, children: [child] };
    }
  });
}

export function PassageInSection({ passage }: { passage: PassageQuery["passage"] }) {
  const { code, area, page, hasPdf, text, sectionText } = passage;
  const section = useRef<HTMLDivElement>(null);
  const plugins = useMemo(() => {
    const start = sectionText.indexOf(text.trim());
    return start < 0 ? [] : [() => (tree: Root) => highlight(tree, start, start + text.trim().length)];
  }, [text, sectionText]);
  useEffect(() => {
    if (plugins.length) section.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, [plugins]);
  return (
    <Stack>
      <Group gap={6}>
        <Badge color="gray">{code}</Badge>
        <Badge color="gray" mr="auto">
          {area}
        </Badge>
        <Addons of={addons} props={{ code, page, hasPdf }} />
      </Group>
      <div ref={section} className={classes.passage}>
        <Markdown rehypePlugins={plugins}>{sectionText}</Markdown>
      </div>
    </Stack>
  );
}

export default function Passage({ id }: { id: string }) {
  return (
    <Loaded query={useQuery(PassageQuery, { id })}>{({ passage }) => <PassageInSection passage={passage} />}</Loaded>
  );
}
