import { type MantineColorScheme, Menu, useMantineColorScheme, VisuallyHidden } from "@mantine/core";
import { Check, ChevronsUpDown, Languages, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { Link } from "react-router";
import { useMe } from "@/api/me";
import { signOut } from "@/api/session";
import type { NavEntry } from "@/feature";
import { setLanguage, useLanguage } from "@/i18n";
import { Initials } from "@/ui/Initials";
import classes from "./shell.module.css";
import { useWords } from "./words";

const SCHEMES = { auto: Monitor, light: Sun, dark: Moon };

export function AccountMenu({ entries }: { entries: NavEntry[] }) {
  const t = useWords();
  const me = useMe();
  const language = useLanguage();
  const other = language === "es" ? "en" : "es";
  const { colorScheme, setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  return (
    <Menu position="top-start" width="target">
      <Menu.Target>
        <button type="button" className={classes.account}>
          <Initials name={me.name} />
          <span>
            <VisuallyHidden>{t.account}</VisuallyHidden>
            <b>{me.name}</b>
            <small>{me.email}</small>
          </span>
          <ChevronsUpDown size={15} />
        </button>
      </Menu.Target>
      <Menu.Dropdown>
        {entries.map((entry) => (
          <Menu.Item key={entry.to} component={Link} to={entry.to} leftSection={<entry.icon size={16} />}>
            {entry.label[language]}
          </Menu.Item>
        ))}
        <Menu.Item lang={other} leftSection={<Languages size={16} />} onClick={() => setLanguage(other)}>
          {{ es: "Español", en: "English" }[other]}
        </Menu.Item>
        <Menu.Divider />
        <Menu.Label>{t.appearance}</Menu.Label>
        {(Object.keys(SCHEMES) as MantineColorScheme[]).map((scheme) => {
          const Icon = SCHEMES[scheme];
          return (
            <Menu.Item
              key={scheme}
              aria-current={scheme === colorScheme}
              leftSection={<Icon size={16} />}
              rightSection={scheme === colorScheme && <Check size={15} />}
              onClick={() => setColorScheme(scheme)}
            >
              {t.schemes[scheme]}
            </Menu.Item>
          );
        })}
        <Menu.Divider />
        <Menu.Item leftSection={<LogOut size={16} />} onClick={signOut}>
          {t.signOut}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
