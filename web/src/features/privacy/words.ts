import { messages } from "@/i18n";

export const useWords = messages({
  en: {
    own: "My data",
    ownLead: "A zip with all that Relevo keeps about you, your conversations and attached files included.",
    organisation: "The organisation's data",
    organisationLead:
      "A zip with its documents, people, settings and records. It holds no passwords, conversations or memoirs.",
    download: "Download",
    export: "Export data",
    preparing: "Preparing the export…",
    erase: "Erase",
    eraseTitle: (name: string) => `Erase ${name}`,
    erased: "Erased",
    isErased: "Erased: only legal records remain",
    personGoes:
      "Their account, conversations, files, agents and memoirs are deleted. The organisation's documents and tools stay, and the audit log keeps a pseudonym.",
    organisationGoes: "All its people, documents, conversations, tools and settings are deleted.",
    forGood: "This can't be undone.",
    type: (name: string) => `Type ${name} to confirm`,
  },
  es: {
    own: "Mis datos",
    ownLead: "Un zip con todo lo que Relevo guarda de ti, incluidas tus conversaciones y tus archivos adjuntos.",
    organisation: "Datos de la organización",
    organisationLead:
      "Un zip con sus documentos, personas, ajustes y registros. No incluye contraseñas, conversaciones ni memorias.",
    download: "Descargar",
    export: "Exportar datos",
    preparing: "Preparando la exportación…",
    erase: "Borrar",
    eraseTitle: (name: string) => `Borrar ${name}`,
    erased: "Borrado",
    isErased: "Borrada: solo quedan los registros legales",
    personGoes:
      "Se eliminan su cuenta, conversaciones, archivos, agentes y memorias. Los documentos y las herramientas de la organización se conservan, y en la auditoría queda un seudónimo.",
    organisationGoes: "Se eliminan todas sus personas, documentos, conversaciones, herramientas y ajustes.",
    forGood: "No se puede deshacer.",
    type: (name: string) => `Escribe ${name} para confirmar`,
  },
});
