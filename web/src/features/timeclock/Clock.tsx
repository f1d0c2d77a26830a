import { Alert, Badge, Button, Switch, Text } from "@mantine/core";
import { useInterval, useTimeout } from "@mantine/hooks";
import { TriangleAlert } from "lucide-react";
import { useRef, useState } from "react";
import { request } from "@/api/graphql";
import { refresh, useAction, useQuery } from "@/api/hooks";
import { ApiError } from "@/api/http";
import { stored } from "@/stored";
import { confirm } from "@/ui/overlays";
import { Section } from "@/ui/Page";
import { ErrorNote, Loaded } from "@/ui/states";
import { type ClockFragment, ClockQuery, PunchMutation } from "./api.gen";
import { type Asking, CorrectionDialog } from "./CorrectionDialog";
import { DayRecord, ICONS, type Kind } from "./DayRecord";
import { dayOf, duration, useZoned } from "./time";
import classes from "./timeclock.module.css";
import { useWords } from "./words";

const COLORS = { OUT: "gray", WORKING: "green", PAUSED: "yellow" };
const POSITION_WAIT_MS = 8000;
// A second tap must not land on the button that takes the first one's place.
const SETTLE_MS = 1500;

const sharing = stored("timeclock-position");

function position() {
  return new Promise<{ latitude: number; longitude: number; accuracyMetres: number } | null>((resolve) => {
    // The browser's own time-out doesn't run while it asks for permission.
    setTimeout(resolve, POSITION_WAIT_MS, null);
    navigator.geolocation.getCurrentPosition(
      ({ coords: { latitude, longitude, accuracy } }) => resolve({ latitude, longitude, accuracyMetres: accuracy }),
      () => resolve(null),
      { enableHighAccuracy: true, maximumAge: 30_000 },
    );
  });
}

// crypto.randomUUID exists only over HTTPS.
const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(32)), (n) => (n % 16).toString(16)).join("");

export default function Clock() {
  const t = useWords();
  const query = useQuery(ClockQuery, {}, { refetchInterval: 60_000 });
  return (
    <Loaded query={query}>
      {({ timeclockClock: clock }) => (
        <>
          <Forgotten clock={clock} />
          <div className={classes.clock}>
            <Face clock={clock} fetchedAt={query.dataUpdatedAt} />
            <Section title={t.myClockings}>
              <DayRecord employeeId={clock.employeeId} timeZone={clock.timeZone} />
            </Section>
          </div>
        </>
      )}
    </Loaded>
  );
}

function Face({ clock, fetchedAt }: { clock: ClockFragment; fetchedAt: number }) {
  const t = useWords();
  const zoned = useZoned(clock.timeZone);
  const [tick, setTick] = useState(Date.now);
  useInterval(() => setTick(Date.now()), 1000, { autoInvoke: true });
  const elapsed = Math.max(0, tick - fetchedAt);
  const now = Date.parse(clock.now) + elapsed;
  const worked = clock.workedSeconds + (clock.state === "WORKING" ? elapsed / 1000 : 0);

  const mayLocate = clock.wantsPosition && isSecureContext;
  const shares = sharing.useValue((choice) => choice !== "no");
  const [settling, setSettling] = useState(false);
  const settled = useTimeout(() => setSettling(false), SETTLE_MS);
  // Kept while the answer is lost, so that trying again can't count twice.
  const unanswered = useRef<{ kind: Kind; requestId: string; after: string | null }>(null);
  const punch = useAction(
    async (kind: Kind) => {
      const last = unanswered.current;
      const requestId = last?.kind === kind && last.after === clock.since ? last.requestId : newId();
      unanswered.current = { kind, requestId, after: clock.since };
      try {
        await request(PunchMutation, { kind, requestId, position: mayLocate && shares ? await position() : null });
      } catch (error) {
        if (error instanceof ApiError && error.code === "conflict") await refresh();
        throw error;
      }
      unanswered.current = null;
      setSettling(true);
      settled.start();
    },
    { inline: true },
  );

  return (
    <section className={classes.face} data-state={clock.state} aria-label={t.clock}>
      <Badge size="lg" color={COLORS[clock.state]} role="status">
        {t.states[clock.state](clock.since && zoned.time(clock.since))}
      </Badge>
      <time>{zoned.time(now)}</time>
      <Text c="dimmed" size="sm">
        {zoned.longDay(now)}
      </Text>
      {worked >= 60 && <Text fw={500}>{t.worked(duration(Math.floor(worked / 60)))}</Text>}
      <div className={classes.buttons}>
        {clock.allowed.map((kind, index) => {
          const Icon = ICONS[kind];
          return (
            <Button
              key={kind}
              size="xl"
              variant={index ? "default" : "filled"}
              leftSection={<Icon size={22} />}
              loading={punch.isPending && punch.variables === kind}
              disabled={settling || punch.isPending}
              onClick={() => punch.mutate(kind)}
            >
              {t.punch[kind]}
            </Button>
          );
        })}
        {clock.mayStartAnew && (
          <Button
            variant="subtle"
            disabled={settling || punch.isPending}
            onClick={async () =>
              (await confirm({ title: t.anew, message: t.anewHint, action: t.punch.IN })) && punch.mutate("IN")
            }
          >
            {t.anew}
          </Button>
        )}
        <ErrorNote error={punch.error} />
      </div>
      {mayLocate && (
        <Switch
          ta="start"
          label={t.sharePosition}
          description={t.sharePositionHint}
          checked={shares}
          onChange={(event) => sharing.set(event.currentTarget.checked ? "yes" : "no")}
        />
      )}
    </section>
  );
}

function Forgotten({ clock: { forgottenSince, employeeId, timeZone } }: { clock: ClockFragment }) {
  const t = useWords();
  const zoned = useZoned(timeZone);
  const [asking, setAsking] = useState<Asking>();
  if (!forgottenSince) return null;
  return (
    <Alert color="yellow" icon={<TriangleAlert size={18} />} title={t.forgotten(zoned.moment(forgottenSince))}>
      <Text size="sm" mb="xs">
        {t.forgottenHint}
      </Text>
      <Button variant="default" onClick={() => setAsking({ day: dayOf(forgottenSince, timeZone), kind: "OUT" })}>
        {t.addClockOut}
      </Button>
      {asking && (
        <CorrectionDialog
          {...asking}
          employeeId={employeeId}
          timeZone={timeZone}
          onClose={() => setAsking(undefined)}
        />
      )}
    </Alert>
  );
}
