export const LANGUAGES = [
  { value: "es", label: "Español" },
  { value: "en", label: "English" },
];
