import { Button, Text } from "@mantine/core";
import { Link } from "react-router";
import { useQuery } from "@/api/hooks";
import { Loaded } from "@/ui/states";
import { BookQuery } from "../api.gen";
import { bookPath } from "../paths";
import { useWords as useShared } from "../words";
import { useWords } from "./words";

export default function CitedBook({ id }: { id: string }) {
  const t = { ...useShared(), ...useWords() };
  return (
    <Loaded query={useQuery(BookQuery, { id })}>
      {({ memoirBook: book }) => (
        <>
          <Text>{t.entries(book.entryCount)}</Text>
          <Button component={Link} to={bookPath(id)} variant="default" mt="md">
            {t.openBook}
          </Button>
        </>
      )}
    </Loaded>
  );
}
