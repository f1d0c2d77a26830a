import { Button, Text } from "@mantine/core";
import { Link } from "react-router";
import { useQuery } from "@/api/hooks";
import { Loaded } from "@/ui/states";
import { ProfileQuery } from "../api.gen";
import { useDates } from "../dates";
import { PROFILE } from "../paths";
import { useWords } from "../profile/words";
import { useWords as useShared } from "../words";

export default function CitedProfile() {
  const t = { ...useShared(), ...useWords() };
  const { inWords } = useDates();
  return (
    <Loaded query={useQuery(ProfileQuery, {})}>
      {({ memoirProfile: { birth, keyDates } }) => (
        <>
          {[...(birth ? [{ label: t.birth, date: birth }] : []), ...keyDates].map(({ label, date }) => (
            <Text key={label + date.day}>
              {label}: {inWords(date)}
            </Text>
          ))}
          <Button component={Link} to={PROFILE} variant="default" mt="md">
            {t.profile}
          </Button>
        </>
      )}
    </Loaded>
  );
}
