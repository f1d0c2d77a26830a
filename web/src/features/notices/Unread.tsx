import { VisuallyHidden } from "@mantine/core";
import { useEffect } from "react";
import { useLanguage } from "@/i18n";
import { useUnreadCount } from "./count";
import { ownSubscription } from "./subscription";
import classes from "./unread.module.css";

export default function Unread() {
  const language = useLanguage();
  const count = useUnreadCount();
  // Here because it runs at each sign-in: the last person's session may have lapsed with their push still on.
  useEffect(() => void ownSubscription().catch(() => {}), []);
  if (!count) return null;
  return (
    <span className={classes.count}>
      {count > 99 ? "99+" : count}
      <VisuallyHidden> {{ en: "unread", es: "sin leer" }[language]}</VisuallyHidden>
    </span>
  );
}
