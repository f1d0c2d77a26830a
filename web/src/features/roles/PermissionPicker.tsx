import { Checkbox, Fieldset, SimpleGrid, Stack } from "@mantine/core";
import { useCan } from "@/api/me";
import { useLanguage } from "@/i18n";
import type { RightsQuery } from "./api.gen";
import { useWords } from "./words";

type Props = {
  known: RightsQuery["permissions"];
  value: string[];
  onChange: (codes: string[]) => void;
  /** What the role already gives: shown ticked, and fixed. */
  given?: string[];
};

const isArea = (code: string) => /^docs\.[^.]+\.read$/.test(code);

export function PermissionPicker({ known, value, onChange, given = [] }: Props) {
  const t = useWords();
  const language = useLanguage();
  const can = useCan();
  const groups = [
    { legend: t.features, items: known.filter(({ code }) => !isArea(code)) },
    { legend: t.areas, items: known.filter(({ code }) => isArea(code)) },
  ];
  return (
    <Stack gap="sm">
      {groups.map(({ legend, items }) => (
        <Fieldset key={legend} legend={legend} bg="transparent">
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
            {items.map((permission) => {
              const { code } = permission;
              const fixed = given.includes("*") || given.includes(code);
              return (
                <Checkbox
                  key={code}
                  label={permission[language] || code}
                  description={code}
                  checked={fixed || value.includes(code)}
                  disabled={fixed || !can(code)}
                  onChange={({ currentTarget }) =>
                    onChange(currentTarget.checked ? [...value, code] : value.filter((other) => other !== code))
                  }
                />
              );
            })}
          </SimpleGrid>
        </Fieldset>
      ))}
    </Stack>
  );
}
