/** Lists what is live at each statepoint, relocates it, and makes later uses take the relocated values. */

import { isRemovable } from "@wyrm/analyses";
import {
  type BasicBlock,
  type CallInstruction,
  constantInt,
  declareIntrinsic,
  type GcStrategy,
  type Instruction,
  type IrFunction,
  type PassContext,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { bundleValuesOf, isStatepoint, type Statepoint } from "@wyrm/ir-core/internal";
import { SsaUpdater } from "@wyrm/transforms/internal";
import { builderAt, nameAfter, refuse } from "../editing.ts";
import { Bases } from "./bases.ts";
import { ManagedLiveness, type Pointer } from "./liveness.ts";

/** A statepoint or its landing pad, and what needs a relocation after it. */
interface Edge {
  readonly token: Instruction;
  readonly live: readonly Pointer[];
}

export function relocateAll(fn: IrFunction, strategy: GcStrategy, context: PassContext): void {
  const liveness = new ManagedLiveness(fn, strategy);
  const edges = new Map<Statepoint, Edge[]>();
  for (const [at, live] of liveness.across(fn, isStatepoint)) {
    const statepoint = at as Statepoint;
    if (live.length > 0 && statepoint.attributes.fn.has("returns_twice"))
      refuse(statepoint, "managed pointers cannot be relocated across a call that returns twice");
    edges.set(statepoint, edgesOf(statepoint, live, liveness));
  }
  const bases = new Bases(fn, strategy).of(new Set([...edges.values()].flat().flatMap(({ live }) => live)));

  const originals = new Map<Instruction, Pointer>();
  const declarations = new Map<Type, IrFunction>();
  for (const [statepoint, ways] of edges) {
    const indices = new Map<Value, Value>();
    const indexOf = (value: Value): Value => {
      if (!indices.has(value)) indices.set(value, constantInt(value.type.context.i32, indices.size));
      return indices.get(value)!;
    };
    for (const { token, live } of ways) {
      const builder = builderAt(token.opcode === "invoke" ? token.normalDestination.first! : token.next!, statepoint);
      const pointers = new Set(live.flatMap((pointer) => [bases.get(pointer)!, pointer]));
      for (const pointer of pointers) {
        if (pointer.kind !== "instruction" && pointer.kind !== "argument") continue;
        const { type } = pointer;
        if (!declarations.has(type))
          declarations.set(type, declareIntrinsic(fn.module, "llvm.experimental.gc.relocate", [type]));
        const operands = [token, indexOf(bases.get(pointer) ?? pointer), indexOf(pointer)];
        originals.set(builder.call(declarations.get(type)!, operands, nameAfter(pointer, "relocated")), pointer);
      }
    }
    if (indices.size > 0) statepoint.bundles = [...statepoint.bundles, { tag: "gc-live", values: [...indices.keys()] }];
  }
  rename(fn, originals);
  let count = 0;
  for (const relocation of originals.keys() as Iterable<CallInstruction>) {
    if (relocation.useCount === 0 && isRemovable(relocation)) relocation.erase();
    else count++;
  }
  context.count("pointers relocated", count);
}

/** The runtime reads the "deopt" values during the call, so those must be kept up to date too. */
function edgesOf(statepoint: Statepoint, live: readonly Pointer[], { atStart, movable }: ManagedLiveness): Edge[] {
  const state = bundleValuesOf(statepoint, "deopt").filter((value) => movable.has(value as Pointer)) as Pointer[];
  if (statepoint.opcode === "call") return [{ token: statepoint, live: [...live, ...state] }];
  const { normalDestination: normal, unwindDestination: unwind } = statepoint;
  const returning = { token: statepoint, live: [...atStart[normal.id]!, ...state] };
  if (atStart[unwind.id]!.length === 0) return [returning];
  return [returning, { token: unwind.first!, live: atStart[unwind.id]! }];
}

/** Each pointer is now a variable, which its own definition and its relocations assign. */
function rename(fn: IrFunction, originals: ReadonlyMap<Instruction, Pointer>): void {
  const updaters = new Map<Value, SsaUpdater>();
  for (const pointer of new Set(originals.values())) {
    updaters.set(pointer, new SsaUpdater(pointer.type, pointer.name));
    if (pointer.kind === "argument") updaters.get(pointer)!.define(fn.entry!, pointer);
  }
  const bodies = fn.blocks.map((block) => [...block]);
  for (const at of bodies.flat()) updaters.get(originals.get(at) ?? at)?.define(at.parent!, at);
  for (const body of bodies) {
    const block = body[0]!.parent!;
    const current = new Map<Value, Value>(block === fn.entry ? fn.arguments.map((it) => [it, it]) : []);
    for (const at of body) {
      for (const [index, operand] of at.operands.entries()) {
        const updater = updaters.get(operand);
        if (updater === undefined) continue;
        const value =
          at.opcode === "phi"
            ? updater.valueAtEnd(at.operands[index + 1] as BasicBlock)
            : (current.get(operand) ?? updater.valueAtStart(block));
        if (value !== operand) at.setOperand(index, value);
      }
      const variable = originals.get(at) ?? at;
      if (updaters.has(variable)) current.set(variable, at);
    }
  }
}
