import { Badge, Button, SegmentedControl, Text } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useMutation, usePages } from "@/api/hooks";
import { messages } from "@/i18n";
import { useFormat } from "@/i18n/format";
import { PagedTable } from "@/ui/DataTable";
import { confirm } from "@/ui/overlays";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { CancelWorkMutation, RetryWorkMutation, WorkQuery } from "./api.gen";

const useWords = messages({
  en: {
    title: "Work",
    lead: "What is running now, and what failed in the last 7 days. Nobody's questions or results are shown.",
    shown: { all: "All", running: "Running", failed: "Failed" },
    what: "What",
    person: "Person",
    state: "State",
    when: "When",
    running: "Running",
    failed: "Failed",
    cancel: "Cancel",
    stop: "Stop it",
    sure: "Stop this work?",
    consequence: "It ends as failed, and says that an administrator cancelled it.",
    retry: "Retry",
    retried: "Started again",
    none: "Nothing to show",
    noneHint: "Answers, conversions, indexing, tool checks, syncs, agents and notices appear here.",
  },
  es: {
    title: "Trabajos",
    lead: "Lo que está en curso y lo que falló en los últimos 7 días. No se muestran preguntas ni resultados de nadie.",
    shown: { all: "Todos", running: "En curso", failed: "Fallidos" },
    what: "Qué",
    person: "Persona",
    state: "Estado",
    when: "Cuándo",
    running: "En curso",
    failed: "Falló",
    cancel: "Cancelar",
    stop: "Detenerlo",
    sure: "¿Detener este trabajo?",
    consequence: "Terminará como fallido, y dirá que lo canceló un administrador.",
    retry: "Reintentar",
    retried: "Iniciado de nuevo",
    none: "No hay nada que mostrar",
    noneHint:
      "Aquí aparecen respuestas, conversiones, indexaciones, comprobaciones, sincronizaciones, agentes y avisos.",
  },
});

export default function Jobs() {
  const t = useWords();
  const format = useFormat();
  const [shown, setShown] = useState("all");
  const failed = shown === "all" ? null : shown === "failed";
  const jobs = usePages(WorkQuery, { failed }, (data) => data.workItems, { refetchInterval: 3000 });
  const cancel = useMutation(CancelWorkMutation);
  const retry = useMutation(RetryWorkMutation, { success: t.retried });

  async function stop(kind: string, id: string) {
    const question = { title: t.sure, message: t.consequence, action: t.stop, danger: true };
    if (await confirm(question)) cancel.mutate({ kind, id });
  }

  const choices = Object.entries(t.shown).map(([value, label]) => ({ value, label }));
  return (
    <Page
      title={t.title}
      description={t.lead}
      actions={<SegmentedControl aria-label={t.state} data={choices} value={shown} onChange={setShown} />}
    >
      <PagedTable
        label={t.title}
        pages={jobs}
        rowKey={({ kind, id }) => `${kind} ${id}`}
        empty={<Empty icon={CircleCheck} title={t.none} hint={t.noneHint} />}
        actions={({ kind, id, canCancel, canRetry }) =>
          (canCancel || canRetry) && (
            <Button
              size="xs"
              variant="default"
              onClick={() => (canCancel ? stop(kind, id) : retry.mutate({ kind, id }))}
            >
              {canCancel ? t.cancel : t.retry}
            </Button>
          )
        }
        columns={[
          {
            header: t.what,
            cell: ({ label, name }) => (
              <>
                <Text size="sm" fw={500}>
                  {label}
                </Text>
                <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
                  {name}
                </Text>
              </>
            ),
          },
          { header: t.person, cell: ({ person }) => person ?? "—" },
          {
            header: t.state,
            cell: ({ failed, reason }) => (
              <>
                <Badge color={failed ? "red" : "blue"}>{failed ? t.failed : t.running}</Badge>
                {reason && (
                  <Text size="xs" c="dimmed" mt={2} maw={380}>
                    {reason}
                  </Text>
                )}
              </>
            ),
          },
          { header: t.when, cell: ({ at }) => <span title={format.dateTime(at)}>{format.ago(at)}</span> },
        ]}
      />
    </Page>
  );
}
