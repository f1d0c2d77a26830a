import { Button, Text } from "@mantine/core";
import { ShieldCheck, ShieldOff } from "lucide-react";
import { useMutation, useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { type ProviderFragment, ProvidersQuery, SetConsentMutation } from "../api.gen";
import { Note } from "../Note";
import { useWords } from "./words";

export function ConsentButton({ provider: { address, name, agreedAt } }: { provider: ProviderFragment }) {
  const t = useWords();
  const consent = useMutation(SetConsentMutation);
  const label = agreedAt ? t.withdraw : t.agree;
  return (
    <Button
      size="xs"
      variant={agreedAt ? "default" : "filled"}
      aria-label={`${label}: ${name}`}
      loading={consent.isPending}
      onClick={() => consent.mutate({ address, agreed: !agreedAt })}
    >
      {label}
    </Button>
  );
}

function Provider({ provider }: { provider: ProviderFragment }) {
  const t = useWords();
  const format = useFormat();
  const { name, address, purposes, agreedAt } = provider;
  const uses = purposes.length ? purposes.map((purpose) => t.purposes[purpose] ?? purpose) : [t.unused];
  const text = (
    <>
      <b>{name}</b> · {address}
      <Text c="dimmed" size="xs">
        {[...uses, agreedAt ? t.agreed(format.date(agreedAt)) : t.unagreed].join(" · ")}
      </Text>
    </>
  );
  return (
    <Note icon={agreedAt ? ShieldCheck : ShieldOff} text={text}>
      <ConsentButton provider={provider} />
    </Note>
  );
}

export function Providers() {
  const t = useWords();
  return (
    <Section title={t.providers} description={t.providersHint}>
      <Loaded query={useQuery(ProvidersQuery, {})}>
        {({ memoirProviders: providers }) =>
          providers.length ? (
            providers.map((provider) => <Provider key={provider.address} provider={provider} />)
          ) : (
            <Note icon={ShieldCheck} text={t.noProviders} />
          )
        }
      </Loaded>
    </Section>
  );
}
