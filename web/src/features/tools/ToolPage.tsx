import { Button, Group } from "@mantine/core";
import { Pencil } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { Page, Section } from "@/ui/Page";
import { ErrorNote, Loaded } from "@/ui/states";
import type { Definition } from "./definition";
import { Trial } from "./Trial";
import { paths, ToolState, useTool, useToolActions } from "./tool";
import { Versions } from "./Versions";
import { useWords } from "./words";

export default function ToolPage() {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const navigate = useNavigate();
  const { name = "" } = useParams();
  const query = useTool(name);
  const actionsOf = useToolActions(() => navigate(paths.list));
  return (
    <Loaded query={query}>
      {({ sqlTool: tool }) => (
        <Page
          title={tool.title}
          back={{ to: paths.list, label: t.title }}
          description={
            <>
              {tool.description}
              <Group gap="xs" mt="xs">
                <ToolState tool={tool} />
                {[tool.name, tool.source, tool.recheckedAt && t.rechecked(format.ago(tool.recheckedAt))]
                  .filter(Boolean)
                  .join(" · ")}
              </Group>
            </>
          }
          actions={
            <>
              <Button component={Link} to={paths.edit(name)} leftSection={<Pencil size={16} />}>
                {common.edit}
              </Button>
              <RowMenu name={tool.title} actions={actionsOf(tool)} />
            </>
          }
        >
          <ErrorNote error={tool.problem && t.drifted(tool.problem)} />
          <Section title={t.try} description={tool.published ? t.tryLead(tool.published.number) : t.notInUse}>
            {tool.published && (
              <Trial key={tool.published.number} published definition={tool.published.definition as Definition} />
            )}
          </Section>
          <Section plain title={t.versions}>
            <Versions tool={tool} />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
