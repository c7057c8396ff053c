import { setFlagsFromString } from "node:v8";
import type { Input } from "./inputs.ts";

/** Changing a flag voids V8's code caches, which costs a small run more than it gains. */
const LONG_RUN_BYTES = 2 ** 19;

/**
 * Node 20 has no compiler between its baseline and its best, and much of a run is over before the best is done. With
 * less inlining it is done sooner.
 */
export function tuneEngineFor(inputs: readonly Input[]): void {
  const isLong = inputs.reduce((sum, { size }) => sum + size, 0) >= LONG_RUN_BYTES;
  if (isLong && process.versions.v8.startsWith("11.")) setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
}
