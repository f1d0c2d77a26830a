import { Button, FileButton, Switch, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { Upload } from "lucide-react";
import { useRef, useState } from "react";
import { useMe } from "@/api/me";
import { notifyError } from "@/ui/overlays";
import { Activity } from "./Activity";
import { AreaSelect, useAreas } from "./AreaSelect";
import classes from "./documents.module.css";
import { dropped, enqueue, picked } from "./uploads";
import { useWords } from "./words";

const KINDS = ".pdf,.docx,.pptx,.xlsx,.xlsm,.csv,.tsv,.html,.htm,.txt,.md,.markdown";

/** Files can be dropped anywhere on the page. */
export function Uploader() {
  const t = useWords();
  const me = useMe();
  const areas = useAreas();
  const [area, setArea] = useState<string | null>(null);
  const [review, setReview] = useState(true);
  const [over, setOver] = useState(false);
  const reset = useRef<() => void>(null);
  const choices = { area: area ?? (areas.length === 1 ? (areas[0] ?? null) : null), review };

  useWindowEvent("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", (event) => event.relatedTarget || setOver(false));
  useWindowEvent("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(false);
    dropped(event.dataTransfer).then((chosen) => enqueue(me.id, chosen, choices), notifyError);
  });

  function pick(files: File[]) {
    enqueue(me.id, picked(files), choices);
    reset.current?.();
  }

  return (
    <>
      <div className={classes.drop} data-over={over || undefined}>
        <span className={classes.emblem}>
          <Upload size={20} />
        </span>
        <div className={classes.invitation}>
          <Text fw={600}>{t.drop}</Text>
          <Text size="sm" c="dimmed" mb="xs">
            {t.kinds}
          </Text>
          <FileButton multiple accept={KINDS} resetRef={reset} onChange={pick}>
            {(props) => <Button {...props}>{t.choose}</Button>}
          </FileButton>
        </div>
        <div className={classes.choices}>
          <AreaSelect placeholder={t.areaLater} value={choices.area} onChange={setArea} clearable={!!area} />
          <Switch label={t.reviewFirst} checked={review} onChange={(event) => setReview(event.currentTarget.checked)} />
        </div>
      </div>
      <Activity choices={choices} />
    </>
  );
}
