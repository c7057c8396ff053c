/** Which calls may reach the collector. */

import { isMustTail } from "@wyrm/analyses/internal";
import { type Instruction, type IrFunction, isCall } from "@wyrm/ir-core";
import { isMarkedLeaf, isStatepoint } from "@wyrm/ir-core/internal";

/** The C library's functions that call nothing back. Passes make calls of them, and cannot know to mark those. */
const C_LIBRARY = new RegExp(
  `^(${[
    "(a?(sin|cos|tan)h?|atan2|sqrt|cbrt|hypot|pow|exp(2|10|m1)?|log(2|10|1p|b)?|ldexp|frexp|modf|fmod)[fl]?",
    "(fabs|fmin|fmax|copysign|floor|ceil|trunc|round|rint|nearbyint|remainder)[fl]?|l{0,2}abs",
    "mem(cpy|pcpy|move|set|cmp|chr)|bcmp|st[rp]n?(len|cmp|cpy|cat|dup)|strr?chr|strstr|strto(d|f|u?ll?)|ato(i|f|ll?)",
    "v?(f|s|sn)?printf|[fs]?scanf|f?puts|f?putc|putchar|f?getc|getchar|fgets|f(open|close|read|write|flush)",
    "malloc|calloc|realloc|free",
  ].join("|")})$`,
);

export const DEOPTIMIZE = /^llvm\.experimental\.deoptimize/;
/** With a "deopt" bundle these are long copies, during which the collector may run. */
export const ATOMIC_COPY = /^llvm\.(memcpy|memmove)\.element\.unordered\.atomic/;

/** A `musttail` call leaves no frame to describe, so it is none. */
export function needsStatepoint(call: Instruction): boolean {
  if (!isCall(call) || call.callee.kind === "asm" || isMarkedLeaf(call) || isMustTail(call)) return false;
  const { callee } = call;
  if (callee.kind !== "function") return true;
  const hasState = call.bundles.some(({ tag }) => tag === "deopt");
  if (callee.isIntrinsic) return DEOPTIMIZE.test(callee.name) || (hasState && ATOMIC_COPY.test(callee.name));
  return hasState || !callee.isDeclaration || callee.attributes.fn.has("nobuiltin") || !C_LIBRARY.test(callee.name);
}

/** A function that has statepoints is finished: its other calls are leaves. */
export function hasStatepoints(fn: IrFunction): boolean {
  for (const at of fn.instructions()) if (isStatepoint(at)) return true;
  return false;
}
