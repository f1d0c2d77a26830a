import { Button } from "@mantine/core";
import { Telescope } from "lucide-react";
import { useState } from "react";
import { useQuery } from "@/api/hooks";
import { IconButton } from "@/ui/buttons";
import { BookQuery } from "../memoir/api.gen";
import { PreviewDialog, type Subject } from "./Preview";
import { useWords } from "./words";

export default function Analyse(subject: Subject) {
  const t = useWords();
  const [open, setOpen] = useState(false);
  // Whichever screen this is on has just asked for the book.
  const book = useQuery(BookQuery, { id: subject.bookId }, { staleTime: 60_000 }).data?.memoirBook;
  return (
    <>
      {book?.allowsAnalysis &&
        book.entryCount > 0 &&
        (subject.periodId ? (
          <IconButton icon={Telescope} label={t.heading.PERIOD} onClick={() => setOpen(true)} />
        ) : (
          <Button variant="default" leftSection={<Telescope size={16} />} onClick={() => setOpen(true)}>
            {t.analyse}
          </Button>
        ))}
      {open && <PreviewDialog subject={subject} onClose={() => setOpen(false)} />}
    </>
  );
}
