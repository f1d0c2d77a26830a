import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import classes from "./memoir.module.css";

/** Something to know, with the buttons that act on it. */
export function Note({ icon: Icon, text, children }: { icon: LucideIcon; text: ReactNode; children?: ReactNode }) {
  return (
    <div className={classes.note}>
      <Icon size={17} />
      <div>{text}</div>
      {children}
    </div>
  );
}
