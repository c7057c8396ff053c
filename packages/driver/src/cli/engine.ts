/** Flags that make V8 faster at a long run. They are chosen by measurement on Node 20, and set only there. */
import { setFlagsFromString } from "node:v8";

/** Changing a flag voids V8's code caches, which costs a small run more than it gains. */
const LONG_RUN_BYTES = 2 ** 19;

/** Node 20 has no compiler between its baseline and its best. With less inlining the best is done sooner. */
const COMPILE_SOONER = "--max-inlined-bytecode-size-cumulative=200";
/** A full collection of a heap that holds one growing module frees little. V8 still collects when it nears its limit. */
const COLLECT_SELDOM = "--heap-growing-percent=5000";

/** `keepsAll` is true of a run that builds one module and holds it, much as it is, to the end. */
export function engineFlagsFor(inputBytes: number, keepsAll: boolean): string[] {
  if (inputBytes < LONG_RUN_BYTES || !process.versions.v8.startsWith("11.")) return [];
  return keepsAll ? [COMPILE_SOONER, COLLECT_SELDOM] : [COMPILE_SOONER];
}

/** For the thread that does the work to call: a worker that starts after a change has to compile all its code afresh. */
export function tuneEngine(flags: readonly string[]): void {
  for (const flag of flags) setFlagsFromString(flag);
}
