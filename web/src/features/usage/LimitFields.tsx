import { NumberInput, type NumberInputProps } from "@mantine/core";
import { Tiles } from "@/ui/Page";
import { useWords } from "./words";

type Typed = number | string;
type Limits<Value> = { perHour: Value; perDay: Value };

const limitOf = (typed: Typed) => (typed === "" ? null : Number(typed));

export const typedLimits = (limits?: Limits<number | null>): Limits<Typed> => ({
  perHour: limits?.perHour ?? "",
  perDay: limits?.perDay ?? "",
});
export const givenLimits = ({ perHour, perDay }: Limits<Typed>) => ({
  perHour: limitOf(perHour),
  perDay: limitOf(perDay),
});

/** `unset` says what an empty field means. */
export function LimitFields({
  unset,
  bind,
}: {
  unset: string;
  bind: (field: "perHour" | "perDay") => NumberInputProps;
}) {
  const t = useWords();
  return (
    <Tiles>
      {(["perHour", "perDay"] as const).map((field) => (
        <NumberInput
          key={field}
          label={t[field]}
          placeholder={unset}
          max={1_000_000_000}
          allowDecimal={false}
          allowNegative={false}
          {...bind(field)}
        />
      ))}
    </Tiles>
  );
}
