import { PdfPages } from "@/features/documents/PdfPages";

/** A source's id is the attachment's, then "p" and the page. */
export default function CitedPage({ id }: { id: string }) {
  const [attachment, page] = id.split("p");
  return <PdfPages base={`/chat/attachments/${attachment}`} first={Number(page)} />;
}
