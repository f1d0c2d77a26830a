import { Group, NumberInput, Text } from "@mantine/core";
import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { send } from "@/api/http";
import { IconButton } from "@/ui/buttons";
import { ErrorNote, Loading } from "@/ui/states";
import classes from "./documents.module.css";
import { useWords } from "./words";

type PagerProps = { page: number; pages: number; onPage: (page: number) => void };

export function Pager({ page, pages, onPage }: PagerProps) {
  const t = useWords();
  return (
    <Group gap={6} wrap="nowrap">
      <IconButton icon={ChevronLeft} label={t.previous} disabled={page <= 1} onClick={() => onPage(page - 1)} />
      <NumberInput
        aria-label={t.page}
        size="xs"
        w={58}
        hideControls
        allowDecimal={false}
        min={1}
        max={pages || undefined}
        value={page}
        onChange={(typed) => Number(typed) >= 1 && Number(typed) <= pages && onPage(Number(typed))}
      />
      <Text size="sm" c="dimmed" style={{ whiteSpace: "nowrap" }}>
        {pages > 0 && t.of(pages)}
      </Text>
      <IconButton icon={ChevronRight} label={t.following} disabled={page >= pages} onClick={() => onPage(page + 1)} />
    </Group>
  );
}

type Shown = { path: string; url?: string; error?: Error };

/** The server draws the page, because a phone's browser can't open a PDF at one. */
export function usePicture(base: string, page: number) {
  const path = `${base}/pages/${page}`;
  const [shown, setShown] = useState<Shown>();
  const [pages, setPages] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    let url = "";
    send(path, undefined, { signal: stop.signal })
      .then(async (response) => {
        url = URL.createObjectURL(await response.blob());
        setPages(Number(response.headers.get("x-pages")));
        setShown({ path, url });
      })
      .catch((error) => stop.signal.aborted || setShown({ path, error }));
    return () => {
      stop.abort();
      URL.revokeObjectURL(url);
      setShown(undefined);
    };
  }, [path]);
  return { ...(shown?.path === path ? shown : {}), page, pages };
}

/** `children` go in its bar. */
export function Picture({ picture, children }: { picture: ReturnType<typeof usePicture>; children: ReactNode }) {
  const t = useWords();
  const [zoomed, setZoomed] = useState(false);
  return (
    <div className={classes.pane}>
      <header>
        {children}
        <IconButton
          icon={zoomed ? ZoomOut : ZoomIn}
          label={zoomed ? t.zoomOut : t.zoomIn}
          onClick={() => setZoomed(!zoomed)}
        />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div className={classes.paper} tabIndex={0} data-zoomed={zoomed || undefined}>
        <ErrorNote error={picture.error} />
        {picture.url ? <img src={picture.url} alt={t.picture(picture.page)} /> : !picture.error && <Loading />}
      </div>
    </div>
  );
}

export function PdfPages({ base, first, children }: { base: string; first: number; children?: ReactNode }) {
  const [page, setPage] = useState(first);
  const picture = usePicture(base, page);
  return (
    <Picture picture={picture}>
      <Pager page={page} pages={picture.pages} onPage={setPage} />
      {children}
    </Picture>
  );
}
