import { Button } from "@mantine/core";
import { BookHeart, Plus, UserRound } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { request } from "@/api/graphql";
import { useQuery } from "@/api/hooks";
import { messages } from "@/i18n";
import { Empty, Loaded } from "@/ui/states";
import { BooksQuery, CreateBookMutation } from "../api.gen";
import { yearSpan } from "../dates";
import { Frame } from "../Frame";
import classes from "../memoir.module.css";
import { bookPath, PROFILE } from "../paths";
import { useWords as useShared } from "../words";
import { Notices } from "./Notices";
import { TitleDialog } from "./TitleDialog";

const useWords = messages({
  en: {
    make: "New book",
    none: "No books yet",
    noneHint: "A book holds the memories of a life, a family or a journey. It is yours alone until you invite someone.",
  },
  es: {
    make: "Nuevo libro",
    none: "Todavía no hay libros",
    noneHint:
      "Un libro guarda los recuerdos de una vida, una familia o un viaje. Es solo tuyo hasta que invites a alguien.",
  },
});

export function Shelf() {
  const t = { ...useShared(), ...useWords() };
  const navigate = useNavigate();
  const [making, setMaking] = useState(false);
  const make = async (title: string) =>
    navigate(bookPath((await request(CreateBookMutation, { title })).createMemoirBook.id));
  const actions = (
    <>
      <Button component={Link} to={PROFILE} variant="default" leftSection={<UserRound size={16} />}>
        {t.profile}
      </Button>
      <Button leftSection={<Plus size={16} />} onClick={() => setMaking(true)}>
        {t.make}
      </Button>
    </>
  );
  return (
    <Frame title={t.books} actions={actions}>
      <Notices />
      <Loaded query={useQuery(BooksQuery, {})}>
        {({ memoirBooks: books }) =>
          books.length ? (
            <div className={classes.shelf}>
              {books.map((book) => (
                <Link key={book.id} to={bookPath(book.id)}>
                  <b>{book.title}</b>
                  <span>{yearSpan(book)}</span>
                  <span>{t.entries(book.entryCount)}</span>
                  {book.role !== "OWNER" && <span>{t.roles[book.role]}</span>}
                </Link>
              ))}
            </div>
          ) : (
            <Empty icon={BookHeart} title={t.none} hint={t.noneHint} />
          )
        }
      </Loaded>
      {making && <TitleDialog heading={t.make} save={make} onClose={() => setMaking(false)} />}
    </Frame>
  );
}
