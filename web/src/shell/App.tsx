import { MantineProvider } from "@mantine/core";
import { QueryClientProvider } from "@tanstack/react-query";
import { lazy, Suspense, useEffect, useMemo } from "react";
import { BrowserRouter, Navigate, Route, Routes, useLocation } from "react-router";
import { cache } from "@/api/hooks";
import { subject, token } from "@/api/session";
import { useLanguage } from "@/i18n";
import { settings } from "@/settings";
import { Overlays } from "@/ui/overlays";
import { Boundary } from "@/ui/states";
import { SignedIn } from "./SignedIn";
import { themeFor, variables } from "./theme";

const SignIn = lazy(() => import("./SignIn"));
const Forgot = lazy(() => import("./Forgot"));
const ChoosePassword = lazy(() => import("./ChoosePassword"));

// Before anything is drawn for the next person, so that they never see what the last one fetched.
let person = subject(token.get());
addEventListener("storage", () => {
  if (person !== subject(token.get())) cache.clear();
  person = subject(token.get());
});

function Gate() {
  const person = token.useValue(subject);
  const { pathname, search } = useLocation();
  if (person) return <SignedIn key={person} />;
  const next = pathname + search;
  return <Navigate replace to={next === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(next)}`} />;
}

export function App() {
  const language = useLanguage();
  const theme = useMemo(() => themeFor(language), [language]);
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  return (
    <MantineProvider
      theme={theme}
      cssVariablesResolver={variables}
      defaultColorScheme="auto"
      getStyleNonce={() => settings.nonce}
    >
      <QueryClientProvider client={cache}>
        <BrowserRouter basename="/panel">
          <Boundary>
            <Suspense>
              <Routes>
                <Route path="/sign-in" element={<SignIn />} />
                <Route path="/forgot" element={<Forgot />} />
                <Route path="/password" element={<ChoosePassword />} />
                <Route path="*" element={<Gate />} />
              </Routes>
            </Suspense>
            <Overlays />
          </Boundary>
        </BrowserRouter>
      </QueryClientProvider>
    </MantineProvider>
  );
}
