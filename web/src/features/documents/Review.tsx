import { Button, Grid, Stack, TagsInput, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedCallback, useWindowEvent } from "@mantine/hooks";
import { Download } from "lucide-react";
import { useRef, useState } from "react";
import { useNavigate, useParams } from "react-router";
import { request } from "@/api/graphql";
import { useAction, useQuery } from "@/api/hooks";
import { ApiError, download, upload } from "@/api/http";
import { confirm, notify, notifyError } from "@/ui/overlays";
import { Page, Section } from "@/ui/Page";
import { Empty, ErrorNote, Loaded, Loading } from "@/ui/states";
import { AreaSelect } from "./AreaSelect";
import { PublishMutation, ReviewQuery, ReviseMutation } from "./api.gen";
import { Comparison } from "./Comparison";
import { type Sheet, toMarkdown, toSheets } from "./sheets";
import { useWords } from "./words";

type Conversion = ReviewQuery["conversion"];
type Header = Record<"code" | "title" | "area" | "version" | "type" | "effectiveDate", string> & { tags: string[] };
type Edits = { sheets?: Sheet[]; header?: Header };

/** Saves edits when typing pauses, one request after another. What could not be saved is sent again. */
function useSaving(id: string) {
  const unsaved = useRef<Edits>({});
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const [error, setError] = useState<Error | null>(null);

  async function write() {
    const edits = unsaved.current;
    const { sheets, header } = edits;
    if (sheets) await upload(`/docs/conversions/text?id=${id}`, new Blob([toMarkdown(sheets)]), { method: "PUT" });
    if (header)
      await request(ReviseMutation, { id, header: { ...header, effectiveDate: header.effectiveDate || null } });
    if (unsaved.current === edits) unsaved.current = {};
    setError(null);
  }

  const flush = () => (queue.current = queue.current.then(write, write));
  const soon = useDebouncedCallback(() => flush().catch(setError), { delay: 800, flushOnUnmount: true });
  useWindowEvent("beforeunload", (event) => Object.keys(unsaved.current).length > 0 && event.preventDefault());

  function note(edits: Edits) {
    unsaved.current = { ...unsaved.current, ...edits };
    soon();
  }

  return { note, flush, error };
}

function Editor({ conversion }: { conversion: Conversion }) {
  const t = useWords();
  const navigate = useNavigate();
  const { id, name, header } = conversion;
  const saving = useSaving(id);
  const [sheets, setSheets] = useState(() => toSheets(conversion.markdown ?? "", !!conversion.pages));
  const form = useForm<Header>({
    initialValues: {
      code: header?.code ?? "",
      title: header?.title ?? "",
      area: header?.area ?? "",
      version: header?.version ?? "",
      type: header?.type ?? "",
      effectiveDate: header?.effectiveDate ?? "",
      tags: header?.tags ?? [],
    },
    onValuesChange: (values) => saving.note({ header: values }),
  });
  const publish = useAction(
    async () => {
      await saving.flush();
      try {
        await request(PublishMutation, { id, replace: false });
      } catch (error) {
        if (!(error instanceof ApiError && error.code === "would_replace")) throw error;
        if (!(await confirm({ title: t.replaceTitle, message: error.message, action: t.replace }))) return;
        await request(PublishMutation, { id, replace: true });
      }
      notify(t.published);
      navigate("/documents");
    },
    { inline: true, refreshes: [] },
  );

  function edit(edited: Sheet[]) {
    setSheets(edited);
    saving.note({ sheets: edited });
  }

  const actions = (
    <>
      <Button
        variant="default"
        leftSection={<Download size={16} />}
        onClick={() => download(`/docs/conversions/${id}/original`, name).catch(notifyError)}
      >
        {t.original}
      </Button>
      <Button type="submit" form="review" loading={publish.isPending}>
        {t.publish}
      </Button>
    </>
  );
  return (
    <Page title={name} description={t.reviewHint} back={{ to: "/documents", label: t.documents }} actions={actions}>
      <ErrorNote error={publish.error ?? saving.error} />
      <form id="review" onSubmit={form.onSubmit(() => void (publish.isPending || publish.mutate()))}>
        <Section title={t.header}>
          <Grid align="flex-end">
            <Grid.Col span={{ base: 12, md: 6 }}>
              <TextInput label={t.title} required maxLength={300} {...form.getInputProps("title")} />
            </Grid.Col>
            <Grid.Col span={{ base: 12, xs: 6, md: 3 }}>
              <TextInput
                label={t.code}
                description={t.codeHint}
                required
                maxLength={100}
                {...form.getInputProps("code")}
              />
            </Grid.Col>
            <Grid.Col span={{ base: 12, xs: 6, md: 3 }}>
              <AreaSelect description={t.areaHint} required {...form.getInputProps("area")} />
            </Grid.Col>
            <Grid.Col span={{ base: 6, md: 2 }}>
              <TextInput label={t.type} {...form.getInputProps("type")} />
            </Grid.Col>
            <Grid.Col span={{ base: 6, md: 2 }}>
              <TextInput label={t.version} {...form.getInputProps("version")} />
            </Grid.Col>
            <Grid.Col span={{ base: 12, xs: 6, md: 2 }}>
              <TextInput label={t.effective} type="date" {...form.getInputProps("effectiveDate")} />
            </Grid.Col>
            <Grid.Col span={{ base: 12, xs: 6 }}>
              <TagsInput label={t.tags} {...form.getInputProps("tags")} />
            </Grid.Col>
          </Grid>
        </Section>
      </form>
      <Stack gap="sm">
        <Comparison conversion={conversion} sheets={sheets} onChange={edit} />
      </Stack>
    </Page>
  );
}

function Fresh({ id }: { id: string }) {
  const t = useWords();
  const query = useQuery(ReviewQuery, { id });
  // An editor that began from a cached text would save it over later edits.
  if (!query.isFetchedAfterMount) return <Loading />;
  return (
    <Loaded query={query}>
      {({ conversion }) =>
        conversion.stage === "REVIEW" ? (
          <Editor conversion={conversion} />
        ) : (
          <Page title={conversion.name} back={{ to: "/documents", label: t.documents }}>
            <Empty title={t.notInReview} hint={conversion.failure} />
          </Page>
        )
      }
    </Loaded>
  );
}

export default function Review() {
  const { id = "" } = useParams();
  return <Fresh key={id} id={id} />;
}
