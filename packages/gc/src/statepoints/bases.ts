/**
 * Finds the start of the object that a managed pointer points into, and adds the instructions that compute it.
 *
 *   before: %p = phi [%a.field, %x], [%b, %y]       after: %p.base = phi [%a, %x], [%b, %y]
 *
 * Whatever comes from outside, as an argument, a load or a call does, is a base. A merge (a phi, a select or a vector
 * operation) is its own base if all its inputs are, has their base if they share one, and otherwise gets a twin that
 * merges the bases. The base of a constant is null.
 * Cost: linear. Each value changes its state at most twice.
 */
import {
  type Constant,
  constantAggregate,
  type GcStrategy,
  type Instruction,
  type IrFunction,
  isConstant,
  isLocal,
  memberOf,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { movableValuesOf } from "@wyrm/ir-core/internal";
import { builderAt, nameAfter } from "../editing.ts";
import type { Pointer } from "./liveness.ts";

const MERGES: ReadonlySet<string> = new Set(["phi", "select", "extractelement", "insertelement", "shufflevector"]);
const CONFLICT = null;

const isMerge = (value: Value): boolean => value.kind === "instruction" && MERGES.has(value.opcode);

/** The pointer that this one is an offset from, or a copy of. */
function sourceOf(value: Value): Value | null {
  if (value.kind !== "instruction") return null;
  return ["getelementptr", "bitcast", "freeze"].includes(value.opcode) ? value.operands[0]! : null;
}

/** A collector may see any input of a merge, so none may be undefined. */
export function defineMergedInputs(fn: IrFunction, strategy: GcStrategy): void {
  for (const at of fn.instructions()) {
    if ((!isMerge(at) && at.opcode !== "freeze") || !strategy.isGCManagedPointer(at.type)) continue;
    for (const [index, operand] of at.operands.entries()) {
      const isMask = at.opcode === "shufflevector" && index === 2;
      if (isConstant(operand) && (isMask || strategy.isGCManagedPointer(operand.type)))
        at.setOperand(index, defined(operand));
    }
  }
}

function defined(constant: Constant): Constant {
  const { kind, type } = constant;
  if (kind === "undef" || kind === "poison") return zeroOf(type);
  if (kind !== "aggregate" || type.kind !== "vector") return constant;
  return constantAggregate(
    type,
    Array.from({ length: type.length }, (_, lane) => defined(memberOf(constant, lane)!)),
  );
}

export class Bases {
  private readonly strategy: GcStrategy;
  private readonly movable: Set<Pointer>;
  /** The values that are not their own base. Each has another's, or is a `CONFLICT` that needs a twin. */
  private readonly derived = new Map<Value, Value | typeof CONFLICT | undefined>();
  /** For an offset from a conflict, that conflict. */
  private readonly origins = new Map<Value, Value>();
  private readonly twins = new Map<Value, Value>();

  constructor(fn: IrFunction, strategy: GcStrategy) {
    this.strategy = strategy;
    this.movable = movableValuesOf(fn, strategy);
    this.findDerived();
    this.findSharedBases();
  }

  /** Gives the base of each pointer. Ask once, for all that are needed. */
  of(pointers: Iterable<Value>): Map<Value, Value> {
    const found = new Map([...pointers].map((pointer) => [pointer, this.baseOf(pointer)]));
    for (const [original, twin] of this.twins) this.fill(twin as Instruction, original as Instruction);
    const replacements = this.removeNeedlessTwins();
    for (const [pointer, base] of found) {
      let final = base;
      while (replacements.has(final)) final = replacements.get(final)!;
      found.set(pointer, final);
    }
    return found;
  }

  private inputsOf(value: Value): Value[] {
    const source = sourceOf(value);
    if (source !== null) return [source];
    return isMerge(value)
      ? (value as Instruction).operands.filter(({ type }) => this.strategy.isGCManagedPointer(type))
      : [];
  }

  private followersOf(value: Value): Instruction[] {
    const users = (value as Pointer).uses.map(({ user }) => user);
    return users.filter((user) => this.movable.has(user) && (isMerge(user) || sourceOf(user) === value));
  }

  private findDerived(): void {
    const isOffConstant = (input: Value): boolean => input.kind !== "zero" && !this.movable.has(input as Pointer);
    for (const value of this.movable) {
      if (sourceOf(value) !== null || this.inputsOf(value).some(isOffConstant)) this.derived.set(value, undefined);
    }
    for (const value of this.derived.keys())
      for (const user of this.followersOf(value)) this.derived.set(user, undefined);
  }

  /** Optimistic, so that a pointer that walks an object in a loop keeps that object's base. */
  private findSharedBases(): void {
    const { derived } = this;
    const changed: Value[] = [];
    const meet = (value: Value, base: Value | typeof CONFLICT): void => {
      const old = derived.get(value);
      const keepsShape = base?.type === value.type && (value.type.kind === "pointer" || !movesLanes(value));
      const state = keepsShape && (old === undefined || old === base) ? base : CONFLICT;
      if (state === old) return;
      derived.set(value, state);
      changed.push(value);
    };
    for (const value of derived.keys()) {
      for (const input of this.inputsOf(value)) if (!derived.has(input)) meet(value, this.baseOf(input));
    }
    for (const value of changed) for (const user of this.followersOf(value)) meet(user, derived.get(value) ?? CONFLICT);
  }

  private baseOf(pointer: Value): Value {
    if (!this.movable.has(pointer as Pointer)) return zeroOf(pointer.type);
    if (!this.derived.has(pointer)) return pointer;
    const shared = this.derived.get(pointer);
    if (shared) return shared;
    const origin = this.originOf(pointer) as Instruction;
    if (!this.twins.has(origin)) this.twins.set(origin, this.twinOf(origin));
    return this.twins.get(origin)!;
  }

  private originOf(pointer: Value): Value {
    const chain: Value[] = [];
    let at = pointer;
    for (; !this.origins.has(at) && sourceOf(at)?.type === at.type; at = sourceOf(at)!) chain.push(at);
    const origin = this.origins.get(at) ?? at;
    for (const link of chain) this.origins.set(link, origin);
    return origin;
  }

  /** It starts with the original's inputs. One that is no merge turns a pointer into a vector, or the other way. */
  private twinOf(original: Instruction): Instruction {
    const name = nameAfter(original, "base");
    const builder = builderAt(original);
    if (isMerge(original) || original.opcode === "bitcast") return builder.insert(original.clone(), name);
    return builder.gep(original.operands[0]!, [zeroOf(indexVectorFor(original))], {
      type: original.type.context.i8,
      name,
    });
  }

  private fill(twin: Instruction, original: Instruction): void {
    for (const [index, input] of twin.operands.entries()) {
      if (this.strategy.isGCManagedPointer(input.type)) twin.setOperand(index, this.baseOf(original.operands[index]!));
    }
  }

  /** A twin may merge one value with itself, or repeat a phi that the function has already. */
  private removeNeedlessTwins(): Map<Value, Value> {
    const replacements = new Map<Value, Value>();
    const twins = new Set(this.twins.values()) as Set<Instruction>;
    const phis = new Map<string, Instruction>();
    const keyOf = (phi: Instruction): string =>
      `${phi.parent!.id}:${phi.operands.map((it) => (it === phi ? "self" : isLocal(it) ? it.id : it.kind))}`;
    for (const block of new Set([...twins].map(({ parent }) => parent!))) {
      for (const phi of block.phis) if (this.movable.has(phi) && !this.derived.has(phi)) phis.set(keyOf(phi), phi);
    }
    const pending = [...twins];
    for (const twin of pending) {
      if (twin.parent === null || (twin.opcode !== "phi" && twin.opcode !== "select")) continue;
      const [only, ...others] = new Set(this.inputsOf(twin).filter((input) => input !== twin));
      const equal = others.length === 0 ? only : twin.opcode === "phi" ? phis.get(keyOf(twin)) : undefined;
      if (equal === undefined || equal === twin || equal.type !== twin.type || replacements.has(equal)) {
        if (twin.opcode === "phi") phis.set(keyOf(twin), twin);
        continue;
      }
      for (const { user } of twin.uses) pending.push(user);
      replacements.set(twin, equal);
      twin.replaceAllUsesWith(equal);
      twin.erase();
    }
    return replacements;
  }
}

function movesLanes(value: Value): boolean {
  return value.kind === "instruction" && isMerge(value) && value.opcode !== "phi" && value.opcode !== "select";
}

function indexVectorFor({ type }: Value): Value["type"] {
  return type.kind === "vector" ? type.context.vectorType(type.context.i64, type.length, type.isScalable) : type;
}
