/** What the server wrote into the page. The development server writes nothing. */
const tag = document.querySelector<HTMLMetaElement>('meta[name="relevo"]');
const brand = tag?.dataset.brand ?? "";

export const settings = {
  brand: brand.startsWith("#") ? brand : "#0f766e",
  language: tag?.dataset.language === "en" ? "en" : "es",
  nonce: tag?.nonce ?? "",
} as const;
