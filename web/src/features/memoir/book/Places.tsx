import { MapPin, Pencil } from "lucide-react";
import { useState } from "react";
import { request } from "@/api/graphql";
import { usePages } from "@/api/hooks";
import { messages } from "@/i18n";
import { useCommon } from "@/i18n/common";
import { IconButton } from "@/ui/buttons";
import { PagedTable } from "@/ui/DataTable";
import { SearchBox } from "@/ui/SearchBox";
import { Empty } from "@/ui/states";
import { PlacesQuery, RenamePlaceMutation } from "../api.gen";
import { PlaceField } from "../fields/PlaceField";
import { timelinePath } from "../paths";
import type { TabProps } from "../tabs";
import { useWords as useShared } from "../words";
import { TidyDialog, useColumns } from "./names";

const useWords = messages({
  en: { places: "Places", none: "No places yet", noneHint: "Say where an entry happened, and its place appears here." },
  es: {
    places: "Lugares",
    none: "Todavía no hay lugares",
    noneHint: "Di dónde ocurrió una entrada y su lugar aparecerá aquí.",
  },
});

type Place = PlacesQuery["memoirPlaces"]["nodes"][number];

export default function Places({ book: { id: bookId, role } }: TabProps) {
  const t = { ...useShared(), ...useWords(), ...useCommon() };
  const [text, setText] = useState("");
  const [renamed, setRenamed] = useState<string>();
  const places = usePages(PlacesQuery, { bookId, text }, (data) => data.memoirPlaces);
  const columns = useColumns<Place>(t.place, ({ name }) => timelinePath(bookId, { place: name }));
  const rename = ({ name }: Place) => (
    <IconButton icon={Pencil} label={`${t.rename}: ${name}`} onClick={() => setRenamed(name)} />
  );
  return (
    <>
      <SearchBox autoComplete="off" onSearch={setText} />
      <PagedTable
        label={t.places}
        pages={places}
        rowKey={({ name }) => name}
        columns={columns}
        actions={role === "READER" ? undefined : rename}
        empty={<Empty icon={MapPin} title={text ? t.noMatches : t.none} hint={!text && t.noneHint} />}
      />
      {renamed && (
        <TidyDialog
          title={`${t.rename}: ${renamed}`}
          initial={renamed}
          save={(newName) => request(RenamePlaceMutation, { bookId, name: renamed, newName })}
          onClose={() => setRenamed(undefined)}
        >
          {(value, set) => <PlaceField label={t.place} required bookId={bookId} value={value} onChange={set} />}
        </TidyDialog>
      )}
    </>
  );
}
