import { Autocomplete, type AutocompleteProps } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { MapPin } from "lucide-react";
import { useState } from "react";
import { useQuery } from "@/api/hooks";
import { PlacesQuery, TownsQuery } from "../api.gen";

const OWN_PLACES = 5;

type Props = Omit<AutocompleteProps, "value"> & { value?: string; bookId?: string; towns?: boolean };

/** Any text. It offers the places already written about, and then the gazetteer's towns. */
export function PlaceField({ bookId, towns = true, ...props }: Props) {
  const [text] = useDebouncedValue(props.value?.trim() ?? "", 200);
  // The gazetteer may be an outside server, so it is asked only while the person is in the field.
  const [enabled, setEnabled] = useState(false);
  const own = useQuery(PlacesQuery, { bookId, text }, { enabled, keepPrevious: true });
  const gazetteer = useQuery(TownsQuery, { text }, { enabled: enabled && towns && text.length > 1 });
  const places = [
    ...(own.data?.memoirPlaces.nodes.slice(0, OWN_PLACES).map(({ name }) => name) ?? []),
    ...((towns && gazetteer.data?.memoirPlaceSuggestions.map(({ label }) => label)) || []),
  ];
  return (
    <Autocomplete
      leftSection={<MapPin size={16} />}
      maxLength={200}
      data={[...new Set(places)]}
      filter={({ options }) => options}
      {...props}
      onFocus={() => setEnabled(true)}
      onBlur={() => setEnabled(false)}
    />
  );
}
