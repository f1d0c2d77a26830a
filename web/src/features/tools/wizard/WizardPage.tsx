import { useParams } from "react-router";
import { Loaded } from "@/ui/states";
import { useTool } from "../tool";
import { Wizard } from "./Wizard";

function Editing({ name }: { name: string }) {
  return <Loaded query={useTool(name)}>{(saved) => <Wizard saved={saved} />}</Loaded>;
}

export default function WizardPage() {
  const { name } = useParams();
  return name ? <Editing key={name} name={name} /> : <Wizard />;
}
