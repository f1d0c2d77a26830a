import { Button, Group, SegmentedControl, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { useDeferredValue, useState } from "react";
import { Markdown } from "@/ui/Markdown";
import type { ConversionFragment } from "./api.gen";
import classes from "./documents.module.css";
import { Pager, Picture, usePicture } from "./PdfPages";
import type { Sheet } from "./sheets";
import { useWords } from "./words";

// More would freeze the page while a spreadsheet's thousands of rows are drawn.
const PREVIEW_CHARACTERS = 30_000;
const LINKED_PAGES = 30;

type Props = { conversion: ConversionFragment; sheets: Sheet[]; onChange: (sheets: Sheet[]) => void };

function Original({ id, page, children }: { id: string; page: number; children: React.ReactNode }) {
  return <Picture picture={usePicture(`/docs/conversions/${id}`, page)}>{children}</Picture>;
}

function Preview({ text }: { text: string }) {
  const shown = useDeferredValue(text.length > PREVIEW_CHARACTERS ? `${text.slice(0, PREVIEW_CHARACTERS)}\n\n…` : text);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div className={classes.preview} tabIndex={0}>
      <Markdown>{shown}</Markdown>
    </div>
  );
}

/** A PDF's page beside that page's text. A file with no pages has its whole text beside how it reads. */
export function Comparison({ conversion: { id, pages, warnings }, sheets, onChange }: Props) {
  const t = useWords();
  const [at, setAt] = useState(0);
  const [view, setView] = useState("edit");
  const { page, text } = sheets[at] ?? { page: 1, text: "" };
  const show = (wanted: number) =>
    setAt(
      Math.max(
        0,
        sheets.findIndex((sheet) => sheet.page === wanted),
      ),
    );
  const views = [
    { value: "edit", label: t.edit },
    { value: "preview", label: t.preview },
  ];
  return (
    <>
      {warnings.length > 0 && (
        <ul className={classes.warnings} aria-label={t.warnings}>
          {warnings.map((warning) => (
            <li key={warning.message}>
              <TriangleAlert size={17} />
              <Group gap={6}>
                <span>{warning.message}</span>
                {warning.pages.slice(0, LINKED_PAGES).map((number) => (
                  <Button key={number} size="compact-xs" variant="default" onClick={() => show(number)}>
                    {t.pageN(number)}
                  </Button>
                ))}
              </Group>
            </li>
          ))}
        </ul>
      )}
      <div className={classes.beside}>
        {pages ? (
          <Original id={id} page={page}>
            <Pager page={at + 1} pages={sheets.length} onPage={(number) => setAt(number - 1)} />
          </Original>
        ) : (
          <div className={classes.pane}>
            <header>
              <Text size="sm" fw={500}>
                {t.preview}
              </Text>
            </header>
            <Preview text={text} />
          </div>
        )}
        <div className={classes.pane}>
          <header>
            <Group gap={6}>
              <Text size="sm" fw={500}>
                {pages ? t.pageN(page) : t.edit}
              </Text>
              {warnings.some((warning) => warning.pages.includes(page)) && (
                <TriangleAlert size={15} role="img" aria-label={t.warnings} />
              )}
            </Group>
            {pages && <SegmentedControl size="xs" data={views} value={view} onChange={setView} />}
          </header>
          {view === "preview" ? (
            <Preview text={text} />
          ) : (
            <textarea
              key={at}
              aria-label={t.text}
              spellCheck={false}
              value={text}
              onChange={({ currentTarget: { value } }) =>
                onChange(sheets.map((sheet, index) => (index === at ? { ...sheet, text: value } : sheet)))
              }
            />
          )}
        </div>
      </div>
    </>
  );
}
