import { stored } from "@/stored";

/** Set once this browser has been led to connect a model, so that skipping it holds. */
export const setupSeen = stored("setupSeen");
