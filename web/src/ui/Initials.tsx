import classes from "./ui.module.css";

export function Initials({ name }: { name: string }) {
  const words = name.trim().split(/\s+/).slice(0, 2);
  return (
    <span className={classes.initials} aria-hidden="true">
      {words.map((word) => [...word][0]).join("")}
    </span>
  );
}
