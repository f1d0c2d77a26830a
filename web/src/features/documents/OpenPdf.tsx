import { Button } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { Download, FileText } from "lucide-react";
import { useState } from "react";
import { IconButton } from "@/ui/buttons";
import { Dialog } from "@/ui/Dialog";
import { addressOf, save } from "./files";
import { PdfPages } from "./PdfPages";
import { useWords } from "./words";

export function PdfDialog({ code, page, onClose }: { code: string; page: number; onClose: () => void }) {
  const t = useWords();
  const small = useMediaQuery("(max-width: 48em)", false, { getInitialValueInEffect: false });
  return (
    // React would pass Escape on to the sheet that holds the passage, and close that too.
    <Dialog title={code} size={860} fullScreen={small} onClose={onClose} onKeyDown={(event) => event.stopPropagation()}>
      <PdfPages base={addressOf(code)} first={page}>
        <IconButton icon={Download} label={t.original} onClick={() => save(code, "pdf")} />
      </PdfPages>
    </Dialog>
  );
}

export default function OpenPdf({ code, page, hasPdf }: { code: string; page: number | null; hasPdf: boolean }) {
  const t = useWords();
  const [open, setOpen] = useState(false);
  if (!hasPdf) return null;
  return (
    <>
      <Button size="xs" variant="light" leftSection={<FileText size={15} />} onClick={() => setOpen(true)}>
        {t.openPdf(page)}
      </Button>
      {open && <PdfDialog code={code} page={page || 1} onClose={() => setOpen(false)} />}
    </>
  );
}
