/** Intrinsics whose work is now done by instructions, or by nothing. */
import { type AnyCallInstruction, type AtomicOperation, poisonOf, type Type, type Value, zeroOf } from "@wyrm/ir-core";
import { shapedLike } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { dropCall, Emitter, misfit, type Rewrite, replaceCall, takes } from "./editing.ts";

const atomicRule = {
  id: "atomic-intrinsics",
  release: 3.0,
  change: "`llvm.atomic.*` and `llvm.memory.barrier` gave way to `atomicrmw`, `cmpxchg` and `fence`.",
  action: "The operations become `monotonic`, since only barriers ordered them, and a barrier becomes `fence seq_cst`.",
};

/** The arguments of an atomic operation: a pointer, and values of the result's integer type. */
function atomicOperands(call: AnyCallInstruction): Value[] {
  const fits = (type: Type, i: number): boolean => (i === 0 ? type.kind === "pointer" : type === call.type);
  if (call.type.kind !== "integer" || !call.functionType.parameters.every(fits)) throw misfit(call);
  return call.arguments;
}

function upgradeAtomicUpdate(call: AnyCallInstruction, { module }: Upgrade, [, operation]: RegExpExecArray): void {
  const update = new Emitter(call).emit("atomicrmw", call.type, atomicOperands(call));
  update.operation = (operation ?? "xchg") as AtomicOperation;
  update.ordering = "monotonic";
  update.align = module.dataLayout.storeSize(call.type);
  replaceCall(call, update);
}

function upgradeCompareAndSwap(call: AnyCallInstruction, { module }: Upgrade): void {
  const operands = atomicOperands(call);
  const emitter = new Emitter(call);
  const exchange = emitter.emit("cmpxchg", module.context.structType([call.type, module.context.i1]), operands);
  exchange.ordering = exchange.failureOrdering = "monotonic";
  exchange.align = module.dataLayout.storeSize(call.type);
  replaceCall(call, emitter.emit("extractvalue", call.type, [exchange], [0]));
}

function upgradeBarrier(call: AnyCallInstruction): void {
  new Emitter(call).emit("fence", call.type.context.void, []).ordering = "seq_cst";
  dropCall(call);
}

function upgradeUnorderedTest(call: AnyCallInstruction): void {
  const comparison = new Emitter(call).emit("fcmp", call.type.context.i1, call.arguments);
  comparison.predicate = "uno";
  replaceCall(call, comparison);
}

function upgradeSplat(call: AnyCallInstruction): void {
  const { type } = call;
  if (type.kind !== "vector") throw misfit(call);
  const { i32 } = type.context;
  const emitter = new Emitter(call);
  const first = emitter.emit("insertelement", type, [poisonOf(type), call.operands[0]!, zeroOf(i32)]);
  replaceCall(call, emitter.emit("shufflevector", type, [first, poisonOf(type), zeroOf(shapedLike(type, i32))]));
}

export const instructionChanges: readonly Rewrite[] = [
  {
    rule: {
      id: "unordered-test",
      release: 2.9,
      change: "`llvm.isunordered` lingers in old files, though `fcmp uno` had long replaced it.",
      action: "Calls become `fcmp uno`.",
    },
    names: /^isunordered(\.|$)/,
    isOld: takes(2),
    isUnknownToLlvm: true,
    rewrite: upgradeUnorderedTest,
  },
  {
    rule: atomicRule,
    names: /^atomic\.(?:swap|load\.(add|sub|n?and|x?or|u?max|u?min))(?:\.|$)/,
    isOld: takes(2),
    rewrite: upgradeAtomicUpdate,
  },
  { rule: atomicRule, names: /^atomic\.cmp\.swap(\.|$)/, isOld: takes(3), rewrite: upgradeCompareAndSwap },
  { rule: atomicRule, names: /^memory\.barrier$/, rewrite: upgradeBarrier },
  {
    rule: {
      id: "stack-protector-check",
      release: 3.9,
      change: "`llvm.stackprotectorcheck` was removed: the code generator places the check itself.",
      action: "Calls are removed.",
    },
    names: /^stackprotectorcheck$/,
    rewrite: dropCall,
  },
  {
    rule: {
      id: "predicated-splat",
      release: 22,
      change: "`llvm.experimental.vp.splat` was removed.",
      action: "Calls become a splat of every lane. The lanes that were switched off were poison.",
    },
    names: /^experimental\.vp\.splat(\.|$)/,
    isOld: takes(3),
    isUnknownToLlvm: true,
    rewrite: upgradeSplat,
  },
];
