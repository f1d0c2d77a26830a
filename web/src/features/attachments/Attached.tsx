import { FileText } from "lucide-react";
import type { TurnAddonProps } from "@/feature";
import classes from "./attachments.module.css";

export default function Attached({ attachments }: TurnAddonProps) {
  return attachments.map(({ id, name }) => (
    <span key={id} className={classes.file}>
      <FileText size={15} />
      <span>{name}</span>
    </span>
  ));
}
