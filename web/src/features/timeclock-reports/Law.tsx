import { Accordion, Button, FileButton, Group, Loader, Text, TextInput } from "@mantine/core";
import { Scale, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { useAction, useMutation, useQuery } from "@/api/hooks";
import { upload } from "@/api/http";
import { useFormat } from "@/i18n/format";
import { RowMenu } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { Form } from "@/ui/Form";
import { Markdown } from "@/ui/Markdown";
import { Section } from "@/ui/Page";
import { Empty, ErrorNote, Loaded } from "@/ui/states";
import { useRows } from "../timeclock/admin/parts";
import { DeleteLawMutation, GuidesQuery, LawsQuery, LoadLawMutation } from "./api.gen";
import { useWords } from "./words";

export default function Law() {
  const t = useWords();
  const format = useFormat();
  const rows = useRows(DeleteLawMutation);
  const laws = useQuery(
    LawsQuery,
    {},
    { refetchInterval: (data) => !!data?.timeclockLawLoads.some((load) => !load.outcome && !load.failure) && 1000 },
  );
  return (
    <>
      <LoadForm />
      <Loaded query={laws}>
        {({ timeclockLaws, timeclockLawLoads }) => (
          <>
            <Section plain title={t.laws} description={t.lawsLead}>
              <DataTable
                label={t.laws}
                rows={timeclockLaws}
                empty={<Empty icon={Scale} title={t.noLaws} hint={t.noLawsHint} />}
                rowKey={({ id }) => id}
                columns={[
                  { header: t.law, cell: ({ title }) => title },
                  { header: t.boeId, cell: ({ boeId }) => <span style={{ whiteSpace: "nowrap" }}>{boeId}</span> },
                  { header: t.textOf, cell: ({ consolidatedOn }) => format.date(consolidatedOn) },
                  { header: t.articles, numeric: true, cell: ({ articles }) => format.number(articles) },
                ]}
                actions={(law) => <RowMenu name={law.boeId} actions={[rows.remove(law, law.boeId)]} />}
              />
            </Section>
            {timeclockLawLoads.length > 0 && (
              <Section plain title={t.loads}>
                <DataTable
                  label={t.loads}
                  rows={timeclockLawLoads}
                  rowKey={({ id }) => id}
                  columns={[
                    { header: t.source, cell: ({ name }) => name },
                    { header: t.when, cell: ({ createdAt }) => format.dateTime(createdAt) },
                    {
                      header: t.result,
                      cell: ({ outcome, failure }) => (
                        <Text inherit span role="status" c={failure ? "red" : undefined}>
                          {failure ?? outcome ?? <Loader size="xs" role="img" aria-label={t.loading} />}
                        </Text>
                      ),
                    },
                  ]}
                />
              </Section>
            )}
          </>
        )}
      </Loaded>
      <Guides />
    </>
  );
}

function LoadForm() {
  const t = useWords();
  const [address, setAddress] = useState("");
  const forget = useRef<() => void>(null);
  const load = useMutation(LoadLawMutation, { inline: true, onSuccess: () => setAddress("") });
  const send = useAction(
    async (files: File[]) => {
      forget.current?.();
      for (const file of files) {
        const body = new FormData();
        body.set("file", file);
        await upload("/timeclock/law", body);
      }
    },
    { inline: true },
  );
  return (
    <Section title={t.loadLaw} description={t.loadLawLead}>
      <Form inline action={load} submit={t.load} onSubmit={() => load.mutate({ address })}>
        <TextInput
          required
          flex="1 1 200px"
          maw={420}
          label={t.address}
          placeholder="BOE-A-2015-11430"
          value={address}
          onChange={(event) => setAddress(event.currentTarget.value)}
        />
      </Form>
      <Group>
        <FileButton multiple accept=".pdf,.md,.markdown" resetRef={forget} onChange={(files) => send.mutate(files)}>
          {(props) => (
            <Button variant="default" loading={send.isPending} leftSection={<Upload size={16} />} {...props}>
              {t.upload}
            </Button>
          )}
        </FileButton>
      </Group>
      <ErrorNote error={send.error} />
    </Section>
  );
}

function Guides() {
  const t = useWords();
  return (
    <Loaded query={useQuery(GuidesQuery, {})}>
      {({ timeclockGuides }) => (
        <Section plain title={t.guides} description={timeclockGuides[0]?.standing}>
          <Accordion variant="contained" radius="md" lang="es">
            {timeclockGuides.map(({ id, heading, text }) => (
              <Accordion.Item key={id} value={id}>
                <Accordion.Control fz="sm">{heading}</Accordion.Control>
                <Accordion.Panel>
                  <Markdown>{text}</Markdown>
                </Accordion.Panel>
              </Accordion.Item>
            ))}
          </Accordion>
        </Section>
      )}
    </Loaded>
  );
}
