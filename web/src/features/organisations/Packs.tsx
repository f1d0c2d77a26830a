import { Stack, Switch } from "@mantine/core";
import { useMutation, useQuery } from "@/api/hooks";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { PacksQuery, SwitchPackMutation } from "./api.gen";
import { useWords } from "./words";

export function Packs() {
  const t = useWords();
  const query = useQuery(PacksQuery, {});
  const change = useMutation(SwitchPackMutation);
  return (
    <Section title={t.packs} description={t.packsLead}>
      <Loaded query={query}>
        {({ packs }) => (
          <Stack>
            {packs.map(({ name, title, summary, isOn }) => (
              <Switch
                key={name}
                label={title}
                description={summary}
                checked={isOn}
                onChange={() => change.mutate({ name, on: !isOn })}
              />
            ))}
          </Stack>
        )}
      </Loaded>
    </Section>
  );
}
