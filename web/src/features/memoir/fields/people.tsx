import { Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@/api/hooks";
import { PeopleQuery } from "../api.gen";

/** Props for a Mantine combobox that offers the book's people, found by a name or an alias. */
export function usePeopleOffer(bookId: string, typed: string) {
  const [text] = useDebouncedValue(typed.trim(), 200);
  const people = useQuery(PeopleQuery, { bookId, text }, { keepPrevious: true }).data?.memoirPeople.nodes ?? [];
  return {
    data: people.map(({ name }) => name),
    maxLength: 200,
    filter: <Options,>({ options }: { options: Options }) => options,
    renderOption: ({ option: { value } }: { option: { value: string } }) => (
      <span>
        {value}{" "}
        <Text span c="dimmed" size="xs">
          {people.find(({ name }) => name === value)?.aliases.join(", ")}
        </Text>
      </span>
    ),
  };
}
