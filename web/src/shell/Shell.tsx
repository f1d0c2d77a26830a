import { ActionIcon } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { Menu } from "lucide-react";
import { lazy, Suspense, useEffect, useRef, useState } from "react";
import { Outlet, useLocation } from "react-router";
import { Logo } from "./Logo";
import { Sidebar } from "./Sidebar";
import classes from "./shell.module.css";
import { useWords } from "./words";

const PhoneMenu = lazy(() => import("./PhoneMenu"));

export function Shell() {
  const t = useWords();
  const wide = useMediaQuery("(min-width: 56em)", undefined, { getInitialValueInEffect: false });
  const { key, pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    if (pathname) main.current?.scrollTo(0, 0);
  }, [pathname]);
  // Remembering where it was opened closes it as soon as a link is followed.
  const [openedAt, setOpenedAt] = useState<string | null>();
  return (
    <div className={classes.shell}>
      <button type="button" className={classes.skip} onClick={() => main.current?.focus()}>
        {t.skip}
      </button>
      {wide ? (
        <Sidebar />
      ) : (
        <header className={classes.bar}>
          <ActionIcon size="lg" aria-label={t.menu} onClick={() => setOpenedAt(key)}>
            <Menu size={20} />
          </ActionIcon>
          <Logo />
          <Suspense>
            {openedAt !== undefined && <PhoneMenu opened={openedAt === key} onClose={() => setOpenedAt(null)} />}
          </Suspense>
        </header>
      )}
      <main ref={main} tabIndex={-1} className={classes.main}>
        <Outlet />
      </main>
    </div>
  );
}
