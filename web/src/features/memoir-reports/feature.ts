import type { Feature } from "@/feature";

/** Its screens are reached from the memoir's own, through features/memoir/tabs.ts. */
export default {} satisfies Feature;
