import { messages } from "@/i18n";

export const useWords = messages({
  en: {
    dictate: "Dictate",
    finish: "Finish dictating",
    discard: "Discard the recording",
    again: "Transcribe it again",
    listening: "Listening",
    transcribing: "Transcribing…",
    kept: "Not transcribed",
    here: "Transcribed on this server",
    sentTo: (host: string) => `Will be sent to ${host}`,
    silence: "No speech was heard. Check the microphone and try again.",
    insecure: "The browser gives the microphone only to an HTTPS address. Ask the operator for one.",
    denied: "The microphone is blocked. Allow it in the browser's settings for this site.",
    missing: "No microphone could be opened. Connect one, or close whatever is using it.",
  },
  es: {
    dictate: "Dictar",
    finish: "Terminar el dictado",
    discard: "Descartar la grabación",
    again: "Volver a transcribirla",
    listening: "Escuchando",
    transcribing: "Transcribiendo…",
    kept: "Sin transcribir",
    here: "Se transcribe en este servidor",
    sentTo: (host: string) => `Se enviará a ${host}`,
    silence: "No se oyó ninguna voz. Revisa el micrófono y vuelve a intentarlo.",
    insecure: "El navegador solo da el micrófono a una dirección HTTPS. Pide una al operador.",
    denied: "El micrófono está bloqueado. Permítelo en los ajustes del navegador para este sitio.",
    missing: "No se pudo abrir ningún micrófono. Conecta uno, o cierra lo que lo esté usando.",
  },
});
