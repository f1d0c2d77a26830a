import { Button } from "@mantine/core";
import { Compass, Lock } from "lucide-react";
import { Suspense, useEffect, useEffectEvent } from "react";
import { Link, Navigate, Route, Routes, useLocation } from "react-router";
import { useMutation, useQuery } from "@/api/hooks";
import { MeContext, useCan } from "@/api/me";
import { MeQuery, SetLanguageMutation } from "@/api/me.gen";
import { useLanguage } from "@/i18n";
import { Boundary, Empty, Loaded, Loading } from "@/ui/states";
import { componentOf, nav, routes } from "./features";
import { Shell } from "./Shell";
import { useWords } from "./words";

const RENEW_AFTER_MS = 120_000;

function Screen({ route }: { route?: (typeof routes)[number] }) {
  const t = useWords();
  const can = useCan();
  const { pathname } = useLocation();
  if (route && can(route.need)) {
    const Page = componentOf(route.page);
    return (
      <Boundary resetKey={pathname}>
        <Suspense fallback={<Loading />}>
          <Page />
        </Suspense>
      </Boundary>
    );
  }
  const first = nav.find((entry) => can(entry.need) && entry.to !== pathname && entry.to.startsWith(pathname));
  if (first && ["/", "/admin"].includes(pathname)) return <Navigate replace to={first.to} />;
  return (
    <Empty
      icon={route ? Lock : Compass}
      title={route ? t.forbidden : t.notFound}
      hint={route ? t.forbiddenHint : t.notFoundHint}
    >
      <Button component={Link} to="/" variant="default">
        {t.home}
      </Button>
    </Empty>
  );
}

const screens = (bare: boolean) =>
  routes
    .filter((route) => Boolean(route.bare) === bare)
    .map((route) => <Route key={route.path} path={route.path} element={<Screen route={route} />} />);

/** The server words parts of a reply, so it is told which language the person reads the panel in. */
function LanguageReport({ known }: { known: string }) {
  const language = useLanguage();
  const save = useMutation(SetLanguageMutation, { inline: true });
  const report = useEffectEvent((language: string) => language !== known && save.mutate({ language }));
  useEffect(() => void report(language), [language]);
  return null;
}

export function SignedIn() {
  const query = useQuery(MeQuery, {});
  const { refetch, dataUpdatedAt } = query;

  // Any request renews the token, so someone who is filling in a long form stays signed in.
  useEffect(() => {
    const renew = () => Date.now() - dataUpdatedAt > RENEW_AFTER_MS && refetch({ cancelRefetch: false });
    const stop = new AbortController();
    for (const kind of ["keydown", "pointerdown", "wheel"]) addEventListener(kind, renew, { signal: stop.signal });
    return () => stop.abort();
  }, [refetch, dataUpdatedAt]);

  return (
    <Loaded query={query}>
      {({ me }) => (
        <MeContext value={me}>
          <LanguageReport known={me.language} />
          <Routes>
            {screens(true)}
            <Route element={<Shell />}>
              {screens(false)}
              <Route path="*" element={<Screen />} />
            </Route>
          </Routes>
        </MeContext>
      )}
    </Loaded>
  );
}
