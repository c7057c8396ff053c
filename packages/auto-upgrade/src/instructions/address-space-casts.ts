import {
  type Constant,
  constantExpression,
  type Instruction,
  type Module,
  scalarTypeOf,
  type Type,
} from "@wyrm/ir-core";
import { emitBefore, replaceInstruction, shapedLike } from "@wyrm/ir-core/internal";
import { seemsToPredate } from "../era.ts";
import type { Rule, Upgrade } from "../rule.ts";
import type { UpgradeRun } from "../upgrade-run.ts";

export const addressSpaceCasts: Rule = {
  id: "address-space-bitcast",
  release: 3.4,
  change: "`bitcast` can no longer change a pointer's address space.",
  action: "It becomes `ptrtoint` and `inttoptr`, which keep the bits. An `addrspacecast` might change them.",
};

/** Whether a `bitcast` between these types is one that only old releases allowed. */
export function castsAcrossAddressSpaces(module: Module, from: Type, to: Type): boolean {
  const source = scalarTypeOf(from);
  const target = scalarTypeOf(to);
  if (source.kind !== "pointer" || target.kind !== "pointer") return false;
  return source.addressSpace !== target.addressSpace && seemsToPredate(module, addressSpaceCasts.release);
}

/** `i64`, as LLVM has it, unless the pointers are wider. */
function carrierOf({ context, dataLayout }: Module, pointers: Type): Type {
  return shapedLike(pointers, context.integerType(Math.max(64, dataLayout.sizeInBits(scalarTypeOf(pointers)))));
}

/** Gives the instruction that takes the place of `cast`. */
export function castThroughInteger(upgrade: Upgrade, cast: Instruction): Instruction {
  const pointer = cast.operands[0]!;
  const bits = emitBefore(cast, "ptrtoint", carrierOf(upgrade.module, pointer.type), [pointer]);
  const result = emitBefore(cast, "inttoptr", cast.type, [bits]);
  result.attachments = cast.attachments;
  replaceInstruction(cast, result);
  upgrade.applied(addressSpaceCasts, cast.sourceOffset);
  return result;
}

export function constantThroughInteger(run: UpgradeRun, pointer: Constant, type: Type): Constant {
  run.applied(addressSpaceCasts, run.currentOffset);
  const bits = constantExpression("ptrtoint", carrierOf(run.module, pointer.type), [pointer]);
  return constantExpression("inttoptr", type, [bits]);
}
