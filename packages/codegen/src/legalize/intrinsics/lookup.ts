import type { Opcode, Predicate, Value } from "@wyrm/ir-core";
import { findIntrinsic, isTargetIntrinsic, opcodes, quoteName } from "@wyrm/ir-core/internal";
import { Op } from "../../low/opcodes.ts";
import { Ty } from "../../low/types.ts";
import { lowerOperation } from "../operations.ts";
import { unsupported } from "../unsupported.ts";
import type { Expansion } from "./expansion.ts";
import { numericIntrinsics } from "./numeric.ts";
import { systemIntrinsics } from "./system.ts";
import { vectorIntrinsics } from "./vectors.ts";

const CONSTRAINED = "experimental.constrained.";

/** The expansion of the intrinsic that a function of this name declares. It refuses one that has none. */
export function expansionOf(functionName: string): Expansion {
  const name = findIntrinsic(functionName)?.name.slice("llvm.".length) ?? "";
  const expansion = name.startsWith(CONSTRAINED)
    ? constrained(name.slice(CONSTRAINED.length))
    : (systemIntrinsics[name] ?? numericIntrinsics[name] ?? vectorIntrinsics[name]);
  return (
    expansion ??
    unsupported(`the ${isTargetIntrinsic(functionName) ? "target " : ""}intrinsic @${quoteName(functionName)}`)
  );
}

/** The ordinary operation, kept in its place even if nothing uses it, since it reads and sets the processor's state. */
function constrained(name: string): Expansion {
  const opcode = (name === "fcmps" ? "fcmp" : name) as Opcode;
  // `trunc` is the rounding function here.
  const expand = numericIntrinsics[name];
  return (cx, call, ...all) => {
    const operands = all.filter(({ kind }) => kind !== "metadata");
    const predicate = opcodes[opcode]?.form === "compare" ? (textOf(all[2]!) as Predicate) : null;
    const parts =
      expand?.(cx, call, ...operands) ?? lowerOperation(cx, { opcode, type: call.type, operands, predicate });
    for (const part of parts) cx.b.emit(Op.Keep, Ty.Void, part);
    return parts;
  };
}

function textOf(operand: Value): unknown {
  return operand.kind === "metadata" ? operand.content : null;
}
