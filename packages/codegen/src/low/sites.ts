/** What a call carries when it is a statepoint, a stack map or a patchpoint. */
import type { LowSymbol } from "./function.ts";

/** Where the runtime finds one value. Sizes are in bytes. */
export type Recorded =
  | { readonly kind: "constant"; readonly value: bigint }
  /** `address`: the value is that of a frame slot, plus `offset`. `stored`: it is in memory there. */
  | { readonly kind: "address" | "stored"; readonly slot: number; readonly offset: number; readonly size: number }
  /** In the register of the call's parameter or result `index`. */
  | { readonly kind: "parameter" | "result"; readonly index: number; readonly size: number };

export interface Site {
  /** A statepoint is recorded at its return address, and the others where they start. */
  readonly kind: "statepoint" | "stackmap" | "patchpoint";
  readonly id: bigint;
  /** How many bytes are left for the runtime to patch. */
  readonly bytes: number;
  /** What a patchpoint calls within those bytes: an address, a symbol or nothing. */
  readonly target: bigint | LowSymbol | null;
  readonly values: readonly Recorded[];
}

/** Whether bytes to patch stand in place of the call. */
export const isPatchable = ({ kind, bytes }: Site): boolean => kind !== "statepoint" || bytes > 0;
