import { useParams } from "react-router";
import { useQuery } from "@/api/hooks";
import { Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { PassageQuery } from "./api.gen";
import { PassageInSection } from "./Passage";
import { useWhere } from "./Sources";

export default function PassagePage() {
  const { id = "" } = useParams();
  const where = useWhere();
  return (
    <Loaded query={useQuery(PassageQuery, { id })}>
      {({ passage }) => (
        <Page narrow title={passage.title} description={where(passage)}>
          <PassageInSection passage={passage} />
        </Page>
      )}
    </Loaded>
  );
}
