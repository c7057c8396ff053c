/**
 * Tells old input from wrong input. A form that a later release forbade is upgraded only if the module can be from
 * before that release. Otherwise it stays, for the verifier to report.
 */
import type { Module, Release } from "@wyrm/ir-core";

/** Nothing in the module rules out a release before `release`. LLVM repairs bitcode of any age, and so do we. */
export function mayPredate({ origin }: Module, release: Release): boolean {
  return origin.format === "bitcode" || origin.earliest < release;
}

/** As `mayPredate`, for forms that have been errors so long that the text must also show an old spelling. */
export function seemsToPredate(module: Module, release: Release): boolean {
  return mayPredate(module, release) && (module.origin.format === "bitcode" || module.origin.latest <= 3.7);
}
