import type { OutlineQuery, ToolQuery } from "../api.gen";
import type { Definition } from "../definition";
import type { Catalogue } from "./catalogue";
import type { Draft } from "./draft";

export const STEPS = ["source", "table", "columns", "filters", "totals", "name", "checks", "try", "publish"] as const;

export type Step = (typeof STEPS)[number];
export type Problem = OutlineQuery["previewTool"]["problems"][number];

export type StepProps = {
  definition: Definition;
  draft: Draft;
  catalogue: Catalogue;
  /** What is wrong at a path of the definition or below it, or with `only` at that path alone. */
  errorAt: (path: string, only?: boolean) => string | undefined;
  /** The definition when typing last paused. */
  settled: Definition;
  /** The input schema of `settled`. */
  schema: unknown;
  /** Once the server has the tool. */
  saved: ToolQuery | undefined;
  go: (step: Step) => void;
};

const PARTS: Partial<Record<Step, string[]>> = {
  source: ["source"],
  table: ["table", "query", "joins"],
  columns: ["columns"],
  filters: ["filters", "scope"],
  totals: ["group_by", "totals", "order_by", "top"],
  name: ["name", "title", "description", "meaning", "quick_actions"],
};

/** None for a problem of the definition as a whole. */
export const stepOf = ({ path }: Problem) => STEPS.find((step) => PARTS[step]?.includes(path.split(".")[0] ?? ""));

/** What names the columns of one table, and so goes when another is chosen. */
export const WITHOUT_TABLE: Definition = {
  table: undefined,
  query: undefined,
  joins: undefined,
  columns: undefined,
  filters: undefined,
  scope: undefined,
  group_by: undefined,
  totals: undefined,
  order_by: undefined,
  top: undefined,
};
