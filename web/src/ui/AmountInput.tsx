import { TextInput, type TextInputProps } from "@mantine/core";
import { messages } from "@/i18n";

const useWords = messages({
  en: { shape: "A number such as 1500 or 0.25, with no thousands separator" },
  es: { shape: "Un número como 1500 o 0,25, sin separador de miles" },
});

/** What the API takes as a Decimal. */
export const amountOf = (typed: string) => typed.trim().replace(",", ".");

/** US dollars, typed with a decimal point or comma. They stay text, so that no digit is rounded. */
export function AmountInput({ decimals = 2, ...props }: TextInputProps & { decimals?: number }) {
  const t = useWords();
  // With two decimals "1.500" is refused, which to some readers is fifteen hundred.
  const pattern = ` *\\d+([.,]\\d{1,${decimals}})? *`;
  return <TextInput inputMode="decimal" leftSection="$" pattern={pattern} title={t.shape} {...props} />;
}
