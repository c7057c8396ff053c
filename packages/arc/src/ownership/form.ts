/** What the values of one function are, in terms of ownership. The verifier checks it, and `rc-elide` relies on it. */
import type { BlockOrder } from "@wyrm/analyses";
import { hasArgumentAttribute } from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type Argument,
  type BasicBlock,
  DominatorTree,
  type Instruction,
  type IrFunction,
  isCall,
  isConstant,
  type PhiInstruction,
  type SelectInstruction,
  type Value,
} from "@wyrm/ir-core";
import { incomingValue } from "@wyrm/transforms/internal";
import { Chains } from "../model/chains.ts";
import { parameterConvention, resultConvention } from "../model/conventions.ts";
import { operationOf } from "../model/operations.ts";
import { isLoan, lendersOfLoan } from "./loans.ts";

/**
 * An owned value and a scope must be ended once. A borrowed value is alive for the whole call: it is such a parameter,
 * null or a static object. A loan (see `loans.ts`) is alive while its lenders are. The rest is unowned, though it may
 * depend on one of these.
 */
export type Kind = "owned" | "scope" | "borrowed" | "loan" | "unowned";

/** An owned value, a scope or a loan. */
export type Tracked = Instruction | Argument;

/** What must be alive for a pointer to be used. */
export interface Support {
  readonly values: readonly Tracked[];
  /** Whether it is a reference that those values, or the caller, keep alive. Only such a pointer may be lent. */
  readonly isLendable: boolean;
}

export type Choice = PhiInstruction | SelectInstruction;

const NONE: readonly number[] = [];
const UNKNOWN: Support = { values: [], isLendable: false };
/** A pointer that is traced through more values than these counts as unowned. */
const MOST_TRACED = 1024;
const MOST_SUPPORTS = 64;

export function isChoice(value: Value): value is Choice {
  return value.kind === "instruction" && (value.opcode === "phi" || value.opcode === "select");
}

export function inputsOf(choice: Choice): Value[] {
  return choice.opcode === "phi" ? choice.operands.filter((_, i) => i % 2 === 0) : [choice.ifTrue, choice.ifFalse];
}

/** The index of the `returned` argument that the result is one value with, or -1. */
export function returnedArgumentOf(call: AnyCallInstruction): number {
  if (call.type.kind !== "pointer") return -1;
  const convention = resultConvention(call);
  for (let index = 0; index < call.argumentCount; index++) {
    if (!hasArgumentAttribute(call, index, "returned")) continue;
    const isOwned = parameterConvention(call, index) === "owned";
    return convention === (isOwned ? "owned" : null) ? index : -1;
  }
  return -1;
}

function renamedBy(value: Value): Value | null {
  if (value.kind !== "instruction") return null;
  if (value.opcode === "freeze" || value.opcode === "bitcast") return value.operands[0]!;
  if (!isCall(value)) return null;
  const operation = operationOf(value);
  if (operation !== null) return operation.name === "cast_to_shared_irreversible" ? value.operands[0]! : null;
  return value.operands[returnedArgumentOf(value)] ?? null;
}

function soleInputOf(value: Value): Value | null {
  if (!isChoice(value)) return null;
  let sole: Value | null = null;
  for (const input of value.operands) {
    if (input.type !== value.type) continue;
    const name = renamedBy(input) ?? input;
    if (name === value || name === sole) continue;
    if (sole !== null) return null;
    sole = name;
  }
  return sole;
}

export class OwnershipForm {
  readonly fn: IrFunction;
  /** The phis and selects that take over their inputs. The others only give them another name. */
  private readonly takers = new Map<Value, "owned" | "scope">();
  private readonly names = new Chains((value) => renamedBy(value) ?? soleInputOf(value));
  private readonly supports = new Map<Value, Support>();

  constructor(fn: IrFunction, order: BlockOrder) {
    this.fn = fn;
    const phis: PhiInstruction[] = [];
    for (const block of order.reversePostOrder) {
      for (const instruction of block) {
        if (instruction.opcode === "phi" && instruction.type.kind === "pointer") phis.push(instruction);
        if (isChoice(instruction)) continue;
        const kind = this.kindEndedBy(instruction);
        for (const index of this.endedOperands(instruction)) this.markTaker(instruction.operands[index]!, kind);
      }
    }
    this.markLeakedTakers(phis);
  }

  /** The value that this one is one with. Every other method takes any name. */
  nameOf(value: Value): Value {
    return value.kind === "instruction" && value.type.kind === "pointer" ? this.names.endOf(value) : value;
  }

  kindOf(value: Value): Kind {
    const name = this.nameOf(value);
    if (name.kind === "argument") return parameterConvention(this.fn, name.index) ?? "unowned";
    if (name.kind !== "instruction") return isConstant(name) ? "borrowed" : "unowned";
    if (!isCall(name)) return this.takers.get(name) ?? "unowned";
    const operation = operationOf(name);
    if (operation !== null) return operation.yields ?? "unowned";
    if (isLoan(name)) return "loan";
    const convention = resultConvention(name);
    return convention === null ? "unowned" : convention === "owned" ? "owned" : "scope";
  }

  isTaker(value: Value): value is Choice {
    return this.takers.has(value);
  }

  /** Whether an instruction closes scopes or consumes owned values, if it ends anything. */
  kindEndedBy(instruction: Instruction): "owned" | "scope" {
    if (instruction.opcode === "ret") return resultConvention(this.fn) === "owned" ? "owned" : "scope";
    return this.takers.get(instruction) ?? (operationOf(instruction)?.name === "end_borrow" ? "scope" : "owned");
  }

  /** The indices of the operands that an instruction consumes or closes. A phi does that on its edges instead. */
  endedOperands(instruction: Instruction): readonly number[] {
    if (instruction.opcode === "ret") return resultConvention(this.fn) === null ? NONE : [0];
    if (instruction.opcode === "select") return this.takers.has(instruction) ? [1, 2] : NONE;
    if (!isCall(instruction)) return NONE;
    const operation = operationOf(instruction);
    if (operation?.name === "end_borrow") return [0];
    if (operation !== null) return operation.consumes === null ? NONE : [operation.consumes];
    return [...instruction.attributes.parameters.keys()].filter((i) => parameterConvention(instruction, i) === "owned");
  }

  /** The indices of the operands that an instruction borrows. */
  lentOperands(instruction: Instruction): readonly number[] {
    if (!isCall(instruction)) return NONE;
    const operation = operationOf(instruction);
    if (operation !== null) return operation.yields === "scope" ? [0] : NONE;
    const indices = [...instruction.attributes.parameters.keys()];
    return indices.filter((index) => parameterConvention(instruction, index) === "borrowed");
  }

  /** The phis of `target` that take something over, each with what it takes on the edge from `source`. */
  takenOnEdge(source: BasicBlock, target: BasicBlock): [PhiInstruction, Value][] {
    const takers = target.phis.filter((phi) => this.takers.has(phi));
    return takers.map((phi) => [phi, this.nameOf(incomingValue(phi, source))]);
  }

  /** What a pointer depends on: itself if it is tracked, else what it is derived from or another name for. */
  supportOf(pointer: Value): Support {
    let support = this.supports.get(pointer);
    if (support === undefined) {
      support = this.trace([[pointer, null]]);
      this.supports.set(pointer, support);
    }
    return support;
  }

  /** What lends a scope or a loan. */
  lendersOf(scope: Tracked): readonly Tracked[] {
    if (this.takers.has(scope)) return this.lendersOfTaker(scope as Choice);
    return this.directLendersOf(scope).flatMap((lender) => this.supportOf(lender).values);
  }

  /** The operands that lend the result of a call. */
  directLendersOf(scope: Tracked): readonly Value[] {
    if (!isCall(scope)) return [];
    if (isLoan(scope)) return lendersOfLoan(scope);
    const convention = resultConvention(scope);
    const index = convention === null || convention === "owned" ? 0 : convention.lender;
    return scope.arguments.slice(index, index + 1);
  }

  /** Call this after an edit. `released` are phis that no longer take anything over. */
  forget(released: Iterable<Value> = []): void {
    for (const phi of released) this.takers.delete(phi);
    this.names.forget();
    this.supports.clear();
  }

  private markTaker(value: Value, kind: "owned" | "scope"): void {
    const pending = [value];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const name = this.nameOf(next);
      if (!isChoice(name) || this.takers.has(name)) continue;
      this.takers.set(name, kind);
      for (const input of inputsOf(name)) pending.push(input);
    }
  }

  /** A phi that nothing ends still takes over an input that cannot be named after it. */
  private markLeakedTakers(phis: readonly PhiInstruction[]): void {
    let tree: DominatorTree | null = null;
    for (const phi of phis) {
      if (this.takers.has(phi) || this.nameOf(phi) !== phi || phi.useCount === 0) continue;
      for (const { value, block } of phi.incoming) {
        const [name, kind] = [this.nameOf(value), this.kindOf(value)];
        if (name.kind !== "instruction" || (kind !== "owned" && kind !== "scope")) continue;
        tree ??= new DominatorTree(this.fn);
        if (name.parent !== phi.parent && tree.dominates(name.parent!, phi.parent!)) continue;
        if (!this.takenOnEdge(block, phi.parent!).some(([, taken]) => taken === name)) this.markTaker(phi, kind);
      }
    }
  }

  private lendersOfTaker(taker: Choice): readonly Tracked[] {
    const scopes = new Set<Value>([taker]);
    const lenders: [Value, Edge | null][] = [];
    for (const scope of scopes) {
      if (scopes.size > MOST_TRACED) break;
      for (const [input, edge] of edgesOf(scope as Choice, null)) {
        const name = this.nameOf(input);
        if (this.takers.has(name)) scopes.add(name);
        else for (const lender of this.directLendersOf(name as Tracked)) lenders.push([lender, edge]);
      }
    }
    return this.trace(lenders).values;
  }

  /** Each pointer comes with the last edge that it crossed, since a phi there may have taken over what it needs. */
  private trace(pending: [Value, Edge | null][]): Support {
    const values = new Set<Tracked>();
    const seen = new Set<Value>();
    let isLendable = true;
    const add = (value: Tracked, edge: Edge | null): void => {
      const heir = edge && this.takenOnEdge(...edge).find(([, taken]) => taken === value);
      values.add(heir ? heir[0] : value);
    };
    for (const [pointer, edge] of pending) {
      if (pending.length > MOST_TRACED || values.size > MOST_SUPPORTS) return UNKNOWN;
      const name = this.nameOf(pointer);
      const kind = this.kindOf(name);
      const known = this.supports.get(name);
      if (kind !== "unowned") {
        if (kind !== "borrowed") add(name as Tracked, edge);
      } else if (known !== undefined) {
        for (const value of known.values) add(value, edge);
        isLendable &&= known.isLendable;
      } else if (isChoice(name)) {
        if (!seen.has(name)) for (const input of edgesOf(name, edge)) pending.push(input);
        seen.add(name);
      } else {
        isLendable = false;
        const isDerived = name.kind === "instruction" && name.opcode === "getelementptr" && !seen.has(name);
        if (isDerived) pending.push([name.pointer, edge]);
        seen.add(name);
      }
    }
    return { values: [...values], isLendable };
  }
}

type Edge = [source: BasicBlock, target: BasicBlock];

function edgesOf(choice: Choice, crossed: Edge | null): [Value, Edge | null][] {
  if (choice.opcode === "select") return inputsOf(choice).map((input) => [input, crossed]);
  return choice.incoming.map(({ value, block }) => [value, [block, choice.parent!]]);
}
