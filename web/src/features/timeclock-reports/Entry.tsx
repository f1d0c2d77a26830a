import { Alert, Anchor, Stack, Text } from "@mantine/core";
import { useQuery } from "@/api/hooks";
import { Markdown } from "@/ui/Markdown";
import { Loaded } from "@/ui/states";
import { EntryQuery } from "./api.gen";
import { useWords } from "./words";

/** A cited article or guide, whole. */
export default function Entry({ id }: { id: string }) {
  const t = useWords();
  return (
    <Loaded query={useQuery(EntryQuery, { id })}>
      {({ timeclockLawEntry: { text, standing, law, url } }) => (
        <Stack gap="sm">
          {url ? (
            <Text size="sm" c="dimmed">
              {law}. {standing}{" "}
              <Anchor inherit underline="always" href={url} target="_blank" rel="noreferrer">
                {t.atTheBoe}
              </Anchor>
            </Text>
          ) : (
            <Alert color="yellow" role="note">
              {standing}
            </Alert>
          )}
          <div lang="es">
            <Markdown>{text}</Markdown>
          </div>
        </Stack>
      )}
    </Loaded>
  );
}
