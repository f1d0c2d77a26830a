import type { Feature } from "@/feature";

export default {
  composerAddons: [{ component: () => import("./InComposer"), need: "memoir.use" }],
} satisfies Feature;
