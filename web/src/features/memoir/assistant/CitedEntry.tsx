import { Button } from "@mantine/core";
import { Link } from "react-router";
import { useQuery } from "@/api/hooks";
import { Loaded } from "@/ui/states";
import { EntryQuery } from "../api.gen";
import { Reading } from "../entry/Reading";
import { entryPath } from "../paths";
import { useWords } from "./words";

export default function CitedEntry({ id }: { id: string }) {
  const t = useWords();
  return (
    <Loaded query={useQuery(EntryQuery, { id })}>
      {({ memoirEntry }) => (
        <>
          <Reading entry={memoirEntry} />
          <Button component={Link} to={entryPath(id)} variant="default" mt="md">
            {t.openEntry}
          </Button>
        </>
      )}
    </Loaded>
  );
}
