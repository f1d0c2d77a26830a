import type { Feature } from "@/feature";

// It has no screen of its own: its parts appear in the account, people and organisation screens.
export default {} satisfies Feature;
