/**
 * E5: a call that passes a guarded copy goes to a clone of the callee that borrows the parameter.
 *
 *   before: %c = copy(%x); call @f(owned %c)          after: call @f.borrowing(borrowed %x)
 *           define @f(owned %p) { ...; destroy(%p) }         define @f.borrowing(borrowed %p) { ... }
 *
 * Sound because the clone is the callee with the caller's copy moved to its first line. The guard holds for the whole
 * call, so E3 may then delete that copy. Sites that give up a unit keep the callee, whose destroy stays in its place
 * among its effects; `hoist-releases.ts` moves it out where that cannot be seen. Nothing is added after a call, so tail
 * calls stay. A recursive callee meets its own clone, so no guess has to be checked.
 * Cost: a bounded number of clones of each function, fewer of a large one.
 */

import { isMustTail } from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type Argument,
  Builder,
  type Instruction,
  type IrFunction,
  isCall,
  type Value,
} from "@wyrm/ir-core";
import { callLocationAt } from "@wyrm/transforms/internal";
import { parameterConvention, setParameterConvention } from "../model/conventions.ts";
import { CONFINED, callOperation, operationOf } from "../model/operations.ts";
import { isLoan } from "../ownership/loans.ts";
import { type Clones, mayClone } from "./clones.ts";
import type { Effects } from "./effects.ts";
import type { Heap } from "./heap.ts";

/** How many parameters may be borrowed, by the most values that the function has. Each subset may get a clone. */
const PARAMETERS_BY_SIZE: readonly (readonly [size: number, parameters: number])[] = [
  [600, 4],
  [3000, 2],
  [Number.POSITIVE_INFINITY, 1],
];

const MOST_FOLLOWED = 512;

/** What may become of a parameter's unit. */
interface Fate {
  isDestroyed: boolean;
  isKept: boolean;
}

export class BorrowInference {
  /** Clones that have yet to be optimised. */
  readonly fresh: IrFunction[] = [];
  private readonly trusted: Set<IrFunction>;
  private readonly clones: Clones;
  private readonly heap: Heap;
  private readonly summaries: readonly Effects[];
  private readonly lendable = new Map<IrFunction, ReadonlyMap<number, Fate>>();
  /** By original, then by which parameters are borrowed. */
  private readonly variants = new Map<IrFunction, Map<string, IrFunction>>();
  private readonly loans = new Set<AnyCallInstruction>();

  constructor(trusted: Set<IrFunction>, clones: Clones, heap: Heap, summaries: readonly Effects[]) {
    this.trusted = trusted;
    this.clones = clones;
    this.heap = heap;
    this.summaries = summaries;
  }

  /** Whether an owned argument may be lent instead, to some gain. */
  mayLend(call: AnyCallInstruction, index: number): boolean {
    return !isMustTail(call) && this.fateOf(call, index) !== undefined;
  }

  /** Whether the callee, on some path, has a use for the unit of an argument that may be lent. */
  keeps(call: AnyCallInstruction, index: number): boolean {
    return this.fateOf(call, index)!.isKept;
  }

  /** Says that a call now borrows more than its callee does. */
  noteLoan(call: Instruction): void {
    if (isCall(call)) this.loans.add(call);
  }

  /** Sends each such call to a clone that agrees with it. */
  settleLoans(): void {
    for (const call of this.loans) call.callee = this.variantFor(call);
    this.loans.clear();
  }

  private fateOf({ calledFunction: callee }: AnyCallInstruction, index: number): Fate | undefined {
    if (callee === null || !this.trusted.has(callee)) return undefined;
    const original = this.clones.originalOf(callee);
    if (!this.lendable.has(original)) this.lendable.set(original, lendableParametersOf(original));
    return this.lendable.get(original)!.get(index);
  }

  private variantFor(call: AnyCallInstruction): IrFunction {
    const callee = call.calledFunction!;
    const original = this.clones.originalOf(callee);
    const borrowed = callee.arguments
      .map(({ index }) => index)
      .filter((i) => parameterConvention(call, i) === "borrowed");
    const variants = this.variants.get(original) ?? new Map<string, IrFunction>();
    this.variants.set(original, variants);
    const key = borrowed.join();
    if (!variants.has(key)) variants.set(key, this.clone(callee, borrowed));
    return variants.get(key)!;
  }

  private clone(callee: IrFunction, borrowed: readonly number[]): IrFunction {
    const map = new Map<Value, Value>();
    const clone = this.clones.add(callee, "borrowing", map);
    for (const [old, value] of map) {
      if (value.type.kind === "pointer") this.heap.inherit(value, old);
      if (isCall(old) && this.loans.has(old)) this.noteLoan(value as Instruction);
    }
    for (const summary of this.summaries) summary.revise(clone, summary.ofFunction(callee));
    const builder = new Builder(clone.module).moveTo(clone.entry!.first!);
    for (const index of borrowed) {
      if (parameterConvention(clone, index) !== "owned") continue;
      const parameter = clone.arguments[index]!;
      const { uses } = parameter;
      const copy = callOperation(builder, "copy", [parameter]);
      copy.debugLocation = callLocationAt(copy);
      copy.sourceOffset = clone.sourceOffset;
      if (!this.heap.mayEscape(parameter)) copy.setMetadata(CONFINED, clone.module.tuple([]));
      for (const use of uses) use.user.setOperand(use.index, copy);
      setParameterConvention(clone, index, "borrowed");
    }
    this.trusted.add(clone);
    this.fresh.push(clone);
    return clone;
  }
}

function lendableParametersOf(fn: IrFunction): Map<number, Fate> {
  if (!mayClone(fn)) return new Map();
  const [, most] = PARAMETERS_BY_SIZE.find(([size]) => [...fn.instructions()].length <= size)!;
  const owned = fn.arguments.filter(
    (each) => parameterConvention(fn, each.index) === "owned" && !each.attributes.has("returned"),
  );
  const fates = owned.map((parameter) => [parameter.index, fateOfParameter(parameter)] as const);
  return new Map(fates.filter(([, fate]) => fate.isDestroyed).slice(0, most));
}

/** An estimate, on which only speed depends. */
function fateOfParameter(parameter: Argument): Fate {
  const fate = { isDestroyed: false, isKept: false };
  const values = new Set<Instruction | Argument>([parameter]);
  for (const value of values) {
    if (values.size > MOST_FOLLOWED) break;
    for (const { user, index } of value.uses) {
      const operation = operationOf(user);
      if (operation?.name === "destroy") fate.isDestroyed = true;
      else if (operation?.name === "forget" || user.opcode === "ret") fate.isKept = true;
      else if (operation?.forwards || user.opcode === "phi" || (isLoan(user) && index === 0)) values.add(user);
      else if (operation !== null) fate.isKept ||= operation.consumes === index;
      else if (isCall(user) && parameterConvention(user, index) !== null) {
        const next = user.calledFunction?.isDeclaration === false ? user.calledFunction.arguments[index] : undefined;
        if (next !== undefined) values.add(next);
        else fate.isKept ||= parameterConvention(user, index) === "owned";
      }
    }
  }
  return fate;
}
