import { Anchor, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { OneWeek } from "./Week";
import { useWords } from "./words";

/** A cited record: `person12-20260311` opens that person's week. */
export default function Cited({ id }: { id: string }) {
  const t = useWords();
  const [, employeeId, ...day] = id.match(/^person(\d+)-(\d{4})(\d\d)(\d\d)$/) ?? [];
  return (
    <Stack>
      {employeeId ? (
        <CitedWeek key={id} employeeId={employeeId} cited={day.join("-")} />
      ) : (
        <>
          <Text size="sm">{t.citedStaff}</Text>
          <Anchor component={Link} to="/timeclock/team">
            {t.openBoard}
          </Anchor>
          <Anchor component={Link} to="/timeclock/findings">
            {t.openFindings}
          </Anchor>
        </>
      )}
    </Stack>
  );
}

function CitedWeek({ employeeId, cited }: { employeeId: string; cited: string }) {
  const [day, setDay] = useState<string | undefined>(cited);
  return <OneWeek employeeId={employeeId} day={day} onDay={setDay} />;
}
