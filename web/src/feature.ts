import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Need } from "@/api/me";
import type { Translated } from "@/i18n";

/** `() => import("./Screen")`, whose default export is the component. */
export type Lazy<Props = object> = () => Promise<{ default: ComponentType<Props> }>;

/** "work" is the main sidebar and "account" the person's menu. The rest are the administration's groups. */
export type NavGroup = "work" | "account" | "insight" | "access" | "data" | "system";

export type NavEntry = {
  to: string;
  label: Translated;
  icon: LucideIcon;
  group: NavGroup;
  order?: number;
  /** After the label in the sidebar, such as a count. */
  badge?: Lazy;
  need?: Need;
};

export type ComposerAddonProps = {
  conversationId: string | null;
  assistant: string;
  disabled: boolean;
  /** Adds text to the draft. */
  insert: (text: string) => void;
  /** The ids that go with the next message. The list empties once that is sent. */
  attachments: string[];
  setAttachments: (change: (ids: string[]) => string[]) => void;
  /** While true, as during an upload, the message is not sent. */
  setBusy: (busy: boolean) => void;
};

export type TurnAddonProps = {
  turnId: string;
  conversationId: string;
  attachments: { id: string; name: string }[];
  toolsUsed: string[];
  running: boolean;
};

export type Addon<Props> = { component: Lazy<Props>; need?: Need };

/** The default export of features/NAME/feature.ts. It is in the first load, so it imports only icons. */
export type Feature = {
  /** Paths under /panel. Those under /admin/ get the administration's sidebar. A `bare` one gets none. */
  routes?: { path: string; page: Lazy; need?: Need; bare?: boolean }[];
  nav?: NavEntry[];
  /** Under the main sidebar's links. */
  sidebar?: Addon<object>[];
  /** In the chat's message box, beside the send button. */
  composerAddons?: Addon<ComposerAddonProps>[];
  /** Under the greeting of a new conversation with that assistant. */
  welcomeAddons?: (Addon<object> & { assistant: string })[];
  /** Under a question. */
  questionAddons?: Addon<TurnAddonProps>[];
  /** Under an answer. One is loaded only for the turns that `when` accepts. */
  answerAddons?: (Addon<TurnAddonProps> & { when?: (turn: TurnAddonProps) => boolean })[];
  /** What the chat says while a tool runs, by the tool's name. */
  toolLabels?: Record<string, Translated>;
  /** What the chat calls an assistant, by its name. */
  assistantLabels?: Record<string, Translated>;
  /** Shows a cited source in the side sheet, by the source's `kind`. */
  sourceViewers?: Record<string, Lazy<{ id: string }>>;
  /** Beside a passage's title, such as a button that opens its PDF. */
  passageAddons?: Addon<{ code: string; page: number | null; hasPdf: boolean }>[];
};
