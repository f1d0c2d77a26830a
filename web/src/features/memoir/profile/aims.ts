import { request } from "@/api/graphql";
import { useQuery } from "@/api/hooks";
import { messages } from "@/i18n";
import { BooksQuery, CreateBookMutation, CreatePeriodMutation, type ProfileFragment, ProfileQuery } from "../api.gen";

export type Aim = NonNullable<ProfileFragment["aim"]>;

export const useAims = messages({
  en: {
    names: {
      DIARY: "A personal diary",
      LIFE_STORY: "The story of my life",
      FAMILY_MEMORY: "Our family's memory",
      FOR_SOMEONE: "For someone special",
    },
    hints: {
      DIARY: "Day by day, as it happens.",
      LIFE_STORY: "In chapters, from childhood on.",
      FAMILY_MEMORY: "Written together with your family.",
      FOR_SOMEONE: "What you want them to have one day.",
    },
    titles: { DIARY: "My diary", LIFE_STORY: "My life", FAMILY_MEMORY: "Our family", FOR_SOMEONE: "For you" },
    openings: {
      DIARY: "What would you like to remember of today?",
      LIFE_STORY: "Start anywhere: a house, a summer, a voice.",
      FAMILY_MEMORY: "Which story is told at every family meal?",
      FOR_SOMEONE: "What would you like them never to forget?",
    },
    chapters: ["Childhood", "Teenage years", "Youth"],
  },
  es: {
    names: {
      DIARY: "Un diario personal",
      LIFE_STORY: "La historia de mi vida",
      FAMILY_MEMORY: "La memoria de la familia",
      FOR_SOMEONE: "Para alguien especial",
    },
    hints: {
      DIARY: "Día a día, según va pasando.",
      LIFE_STORY: "Por capítulos, desde la infancia.",
      FAMILY_MEMORY: "Escrita a varias manos con los tuyos.",
      FOR_SOMEONE: "Lo que quieres que tenga algún día.",
    },
    titles: { DIARY: "Mi diario", LIFE_STORY: "Mi vida", FAMILY_MEMORY: "Nuestra familia", FOR_SOMEONE: "Para ti" },
    openings: {
      DIARY: "¿Qué te gustaría recordar de hoy?",
      LIFE_STORY: "Empieza por donde quieras: una casa, un verano, una voz.",
      FAMILY_MEMORY: "¿Qué historia se cuenta en todas las comidas familiares?",
      FOR_SOMEONE: "¿Qué te gustaría que no olvidara nunca?",
    },
    chapters: ["Infancia", "Adolescencia", "Juventud"],
  },
});

// The first and last age of each of `chapters`.
const AGES = [
  [0, 12],
  [13, 19],
  [20, 29],
] as const;

/** What a blank page asks, by what the person came to write. */
export function useOpening() {
  const aim = useQuery(ProfileQuery, {}).data?.memoirProfile.aim;
  return useAims().openings[aim ?? "LIFE_STORY"];
}

/** Returns its id, or nothing if the person owns a book already. A life story starts with the chapters reached so far. */
export async function makeFirstBook(aim: Aim, birth: ProfileFragment["birth"], words: ReturnType<typeof useAims>) {
  if ((await request(BooksQuery, {})).memoirBooks.some(({ role }) => role === "OWNER")) return;
  const { id: bookId } = (await request(CreateBookMutation, { title: words.titles[aim] })).createMemoirBook;
  if (aim !== "LIFE_STORY" || !birth) return bookId;
  const born = Number(birth.day.slice(0, 4));
  for (const [index, [first, last]] of AGES.entries()) {
    const name = words.chapters[index];
    if (!name || born + first > new Date().getFullYear()) break;
    await request(CreatePeriodMutation, {
      bookId,
      name,
      firstDay: `${born + first}-01-01`,
      lastDay: `${born + last}-12-31`,
    });
  }
  return bookId;
}
