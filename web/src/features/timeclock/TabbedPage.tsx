import { Badge } from "@mantine/core";
import { Suspense } from "react";
import { Link, Navigate, useParams } from "react-router";
import { type Need, useCan } from "@/api/me";
import type { Lazy } from "@/feature";
import { type Translated, useLanguage } from "@/i18n";
import { componentOf } from "@/shell/features";
import { Page } from "@/ui/Page";
import { Boundary, Loading } from "@/ui/states";
import classes from "./timeclock.module.css";
import { useWords } from "./words";

export type Tab = { id: string; label: Translated; page: Lazy; need?: Need; managers?: boolean };

type Props = { base: string; tabs: Tab[]; counts?: Record<string, number> };

const reveal = (link: HTMLElement | null) => link?.scrollIntoView({ block: "nearest", inline: "center" });

export function TabbedPage({ base, tabs, counts = {} }: Props) {
  const t = useWords();
  const language = useLanguage();
  const can = useCan();
  const shown = tabs.filter((tab) => can(tab.need));
  const wanted = useParams().tab ?? shown[0]?.id;
  const current = shown.find((tab) => tab.id === wanted);
  if (!current) return <Navigate replace to={base} />;
  const Content = componentOf(current.page);
  return (
    <Page title={t.title}>
      <nav className={classes.tabs} aria-label={t.title}>
        {shown.map(({ id, label }) => (
          <Link key={id} to={`${base}/${id}`} {...(id === wanted && { "aria-current": "page", ref: reveal })}>
            {label[language]}
            {!!counts[id] && <Badge variant="filled">{counts[id]}</Badge>}
          </Link>
        ))}
      </nav>
      <Boundary resetKey={current.id}>
        <Suspense fallback={<Loading />}>
          <Content />
        </Suspense>
      </Boundary>
    </Page>
  );
}
