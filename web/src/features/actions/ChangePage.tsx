import { useParams } from "react-router";
import { Page } from "@/ui/Page";
import OneAction from "./OneAction";
import { useWords } from "./words";

export default function ChangePage() {
  const t = useWords();
  const { id = "" } = useParams();
  return (
    <Page title={t.one} back={{ to: "/changes", label: t.title }} narrow>
      <OneAction id={id} />
    </Page>
  );
}
