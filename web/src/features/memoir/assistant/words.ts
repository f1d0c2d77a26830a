import { messages } from "@/i18n";

export const useWords = messages({
  en: {
    ask: (name: string) => `Ask ${name}`,
    greeting: (name: string) => `Hello, ${name}`,
    invitation: (assistant: string) =>
      `I'm ${assistant}. Ask about your memories, or have me tidy them: nothing changes until you apply it. Type / for shortcuts.`,
    scope: "Looks in",
    all: "All my books",
    fresh: "New conversation",
    history: "Earlier conversations",
    noHistory: "No conversations yet",
    long: "A new conversation will remember better.",
    consent: (name: string, address: string) =>
      `For answers in its own words, the assistant must send your questions, your profile and the entries that it reads to ${name} (${address}). Until you agree, nothing is sent there.`,
    later: "Not now",
    shortcuts: "Shortcuts",
    hints: ["words to find in the entries", "“these words” → “those”", "a name or an alias", "something that happened"],
    openEntry: "Open the entry",
    openBook: "Open the book",
  },
  es: {
    ask: (name: string) => `Pregunta a ${name}`,
    greeting: (name: string) => `Hola, ${name}`,
    invitation: (assistant: string) =>
      `Soy ${assistant}. Pregúntame por tus recuerdos o pídeme que los ordene: nada cambia hasta que lo apliques. Escribe / para ver los atajos.`,
    scope: "Busca en",
    all: "Todos mis libros",
    fresh: "Nueva conversación",
    history: "Conversaciones anteriores",
    noHistory: "Todavía no hay conversaciones",
    long: "Una conversación nueva recordará mejor.",
    consent: (name: string, address: string) =>
      `Para responder con sus palabras, el asistente tiene que enviar tus preguntas, tu perfil y las entradas que lea a ${name} (${address}). Hasta que aceptes, no se le envía nada.`,
    later: "Ahora no",
    shortcuts: "Atajos",
    hints: [
      "palabras que buscar en las entradas",
      "«estas palabras» por «aquellas»",
      "un nombre o un alias",
      "algo que pasó",
    ],
    openEntry: "Abrir la entrada",
    openBook: "Abrir el libro",
  },
});
