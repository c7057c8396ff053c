import type { Opcode, Predicate, Value } from "@wyrm/ir-core";
import { findIntrinsic, isTargetIntrinsic, opcodes, quoteName } from "@wyrm/ir-core/internal";
import { Op } from "../../low/opcodes.ts";
import type { Target } from "../../low/target.ts";
import { Ty } from "../../low/types.ts";
import { lowerOperation } from "../operations.ts";
import { unsupported } from "../unsupported.ts";
import type { Expansion, Expansions } from "./expansion.ts";
import { maskedIntrinsics } from "./masked.ts";
import { numericIntrinsics } from "./numeric.ts";
import { predicatedIntrinsics } from "./predicated.ts";
import { constrained, strictIntrinsics } from "./strict.ts";
import { memoryIntrinsic, systemIntrinsics } from "./system.ts";
import { vectorIntrinsics } from "./vectors.ts";

const plainIntrinsics: Expansions = {
  ...systemIntrinsics,
  ...numericIntrinsics,
  ...vectorIntrinsics,
  ...maskedIntrinsics,
  ...predicatedIntrinsics,
};

/** The expansion of the intrinsic that a function of this name declares. It refuses one that has none. */
export function expansionOf(functionName: string, target: Target): Expansion {
  const name = findIntrinsic(functionName)?.name.slice("llvm.".length) ?? "";
  return (
    plainIntrinsics[name] ??
    derivedExpansion(name) ??
    (target.supports(Op.MemoryGrow, Ty.Void) ? memoryIntrinsic(functionName) : null) ??
    unsupported(`the ${isTargetIntrinsic(functionName) ? "target " : ""}intrinsic @${quoteName(functionName)}`)
  );
}

/** For the families whose members are named after something else. */
function derivedExpansion(name: string): Expansion | null {
  const [, family, member = ""] = /^(experimental\.constrained|vp|objc)\.(.*)/.exec(name) ?? [];
  if (family === "objc") return member.startsWith("arc.") ? null : runtimeCall(`objc_${member.replaceAll(".", "_")}`);
  if (family === "vp") {
    const expand = member === "trunc" ? instruction(member) : ordinary(member === "roundtozero" ? "trunc" : member);
    // The lanes that the mask and the length switch off may hold anything, so those two operands are dropped.
    return expand && ((cx, call, ...operands) => expand(cx, call, ...operands.slice(0, -2)));
  }
  const expand = strictIntrinsics[member] ?? ordinary(member);
  return expand && constrained(expand);
}

function ordinary(name: string): Expansion | null {
  const expand = numericIntrinsics[name];
  if (expand !== undefined) return (cx, call, ...operands) => expand(cx, call, ...withoutMetadata(operands));
  return name in opcodes ? instruction(name as Opcode) : null;
}

function withoutMetadata(operands: readonly Value[]): Value[] {
  return operands.filter(({ kind }) => kind !== "metadata");
}

/** A comparison has its predicate as a third operand. */
function instruction(opcode: Opcode): Expansion {
  return (cx, { type }, ...all) => {
    const predicate = all[2]?.kind === "metadata" ? (all[2].content as Predicate) : null;
    return lowerOperation(cx, { opcode, type, operands: withoutMetadata(all), predicate });
  };
}

/** A call of a function on pointers. */
function runtimeCall(name: string): Expansion {
  return (cx, { type }, ...operands) =>
    cx.b.callLibrary(
      name,
      operands.map((operand) => cx.value(operand)),
      cx.shapes.of(type).parts,
    );
}
