import { Button } from "@mantine/core";
import { MessageSquarePlus } from "lucide-react";
import { useState } from "react";
import { usePages } from "@/api/hooks";
import { Paged } from "@/ui/DataTable";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { OwnRequestsQuery } from "./api.gen";
import { RequestCard } from "./RequestCard";
import { RequestDialog } from "./RequestDialog";
import { useWords } from "./words";

export default function OwnRequests() {
  const t = useWords();
  const [asking, setAsking] = useState(false);
  const requests = usePages(OwnRequestsQuery, {}, (data) => data.myToolRequests);
  return (
    <Page
      narrow
      title={t.own}
      description={t.ownLead}
      actions={<Button onClick={() => setAsking(true)}>{t.ask}</Button>}
    >
      <Paged pages={requests}>
        {(rows) =>
          rows.length ? (
            rows.map((request) => <RequestCard key={request.id} request={request} />)
          ) : (
            <Empty icon={MessageSquarePlus} title={t.noneOwn} />
          )
        }
      </Paged>
      {asking && <RequestDialog onClose={() => setAsking(false)} />}
    </Page>
  );
}
