import { Button } from "@mantine/core";
import { Download } from "lucide-react";
import { request } from "@/api/graphql";
import { useAction } from "@/api/hooks";
import { download } from "@/api/http";
import { Section } from "@/ui/Page";
import { OrganisationExportQuery, PersonExportQuery } from "./api.gen";
import { useWords } from "./words";

export type Whose = "person" | "organisation";

/** With no id, the caller's own. */
export function useExport(whose: Whose) {
  return useAction(
    async (id: string | null) => {
      const found = await request(whose === "person" ? PersonExportQuery : OrganisationExportQuery, { id });
      await download(found.export.path, found.export.fileName);
    },
    { refreshes: [] },
  );
}

export function ExportSection({ whose }: { whose: Whose }) {
  const t = useWords();
  const save = useExport(whose);
  return (
    <Section
      title={whose === "person" ? t.own : t.organisation}
      description={whose === "person" ? t.ownLead : t.organisationLead}
      actions={
        <Button
          variant="default"
          leftSection={<Download size={16} />}
          loading={save.isPending}
          onClick={() => save.mutate(null)}
        >
          {t.download}
        </Button>
      }
    />
  );
}
