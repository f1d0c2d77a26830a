import { useState } from "react";
import { usePages } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { Paged } from "@/ui/DataTable";
import { SearchBox } from "@/ui/SearchBox";
import { Empty } from "@/ui/states";
import { HistoryQuery } from "../api.gen";
import classes from "./assistant.module.css";
import { useWords } from "./words";

export function History({ onOpen }: { onOpen: (id: string) => void }) {
  const t = { ...useWords(), ...useCommon() };
  const format = useFormat();
  const [search, setSearch] = useState("");
  return (
    <section className={classes.history} aria-label={t.history}>
      <SearchBox mb="sm" autoComplete="off" onSearch={setSearch} />
      <Paged pages={usePages(HistoryQuery, { search }, (data) => data.conversations)}>
        {(conversations) =>
          conversations.length ? (
            conversations.map(({ id, title, updatedAt }) => (
              <button key={id} type="button" className={classes.past} onClick={() => onOpen(id)}>
                {title} <small>{format.ago(updatedAt)}</small>
              </button>
            ))
          ) : (
            <Empty title={search ? t.noMatches : t.noHistory} />
          )
        }
      </Paged>
    </section>
  );
}
