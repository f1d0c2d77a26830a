import { History, ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/api/hooks";
import { Paged } from "@/ui/DataTable";
import { Page, Section } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { ActionCard } from "./ActionCard";
import { ActionsQuery } from "./api.gen";
import { useWords } from "./words";

function List({ title, pending, empty }: { title: string; pending: boolean; empty: ReactNode }) {
  const pages = usePages(ActionsQuery, { pending }, (data) => data.actions);
  return (
    <Section title={title} plain>
      <Paged pages={pages}>
        {(actions) => (actions.length ? actions.map((one) => <ActionCard key={one.id} action={one} />) : empty)}
      </Paged>
    </Section>
  );
}

export default function Changes() {
  const t = useWords();
  return (
    <Page title={t.title} description={t.lead} narrow>
      <List
        title={t.waiting}
        pending
        empty={<Empty icon={ListChecks} title={t.noneWaiting} hint={t.noneWaitingHint} />}
      />
      <List title={t.recent} pending={false} empty={<Empty icon={History} title={t.noneRecent} />} />
    </Page>
  );
}
