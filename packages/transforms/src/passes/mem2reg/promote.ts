/** Turns allocas into SSA values, by the method of Cytron, Ferrante, Rosen, Wegman and Zadeck (1991). */
import { dominators, intrinsicOf, isSimpleAccess } from "@wyrm/analyses";
import {
  type AllocaInstruction,
  type BasicBlock,
  type DebugRecord,
  type DominatorTree,
  type Instruction,
  type IrFunction,
  type PassContext,
  type PhiInstruction,
  poisonOf,
  undefOf,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction, rawInstruction } from "@wyrm/ir-core/internal";
import { isLifetimeMarker } from "../../edits/accesses.ts";
import { describeValue, Evictions, type Home } from "./homes.ts";
import { Footprint, joinsOf } from "./placement.ts";

/** Whether a value is an ordinary alloca of the entry block, which exists once for each call. */
export function isStaticAlloca(value: Value): value is AllocaInstruction {
  if (value.kind !== "instruction" || value.opcode !== "alloca" || value.parent?.previous !== null) return false;
  return value.count.kind === "int" && !value.isInAlloca && !value.isSwiftError;
}

export function staticAllocasOf(fn: IrFunction): AllocaInstruction[] {
  const allocas: AllocaInstruction[] = [];
  for (let at = fn.entry!.first; at !== null; at = at.next) if (isStaticAlloca(at)) allocas.push(at);
  return allocas;
}

/** Whether a static alloca is only ever loaded and stored whole. */
export function isPromotable(alloca: AllocaInstruction): boolean {
  const { allocatedType: type, count } = alloca;
  // DirectX handles are like tokens: no phi may merge them.
  if (count.kind !== "int" || count.compact !== 1 || (type.kind === "target" && type.name.startsWith("dx.")))
    return false;
  return alloca.uses.every(({ user, index }) => {
    if (user.opcode === "load") return user.type === type && isSimpleAccess(user);
    if (user.opcode === "store") return index === 1 && user.value.type === type && isSimpleAccess(user);
    return index === 0 && isLifetimeMarker(user);
  });
}

/** Promotes allocas that `isPromotable` accepts, all in two walks of the function. */
export function promote(fn: IrFunction, allocas: readonly AllocaInstruction[], context: PassContext): void {
  new Promotion(fn, allocas, context).run();
  context.count("allocas promoted", allocas.length);
}

interface Variable {
  readonly alloca: AllocaInstruction;
  readonly homes: readonly Home[];
  readonly footprint: Footprint;
  /** What it holds where the walk has got to. */
  value: Value;
}

/** A phi that has no operands until it is known to be used. */
interface Join {
  readonly phi: PhiInstruction;
  readonly variable: Variable;
  readonly operands: Value[];
}

class Promotion {
  private readonly fn: IrFunction;
  private readonly context: PassContext;
  private readonly tree: DominatorTree;
  private readonly variables = new Map<Value, Variable>();
  /** By block id. */
  private readonly joins: (Join[] | undefined)[];
  /** What to put back when the walk leaves a block's subtree. */
  private readonly undo: { readonly block: BasicBlock; readonly variable: Variable; readonly value: Value }[] = [];

  constructor(fn: IrFunction, allocas: readonly AllocaInstruction[], context: PassContext) {
    this.fn = fn;
    this.context = context;
    this.tree = context.analyses.get(dominators, fn);
    this.joins = new Array<Join[] | undefined>(fn.blockIdLimit).fill(undefined);
    const evictions = new Evictions();
    for (const alloca of allocas) {
      const homes = evictions.take(alloca);
      this.variables.set(alloca, { alloca, homes, footprint: new Footprint(), value: undefOf(alloca.allocatedType) });
    }
    evictions.apply();
  }

  run(): void {
    const { tree, fn, undo } = this;
    this.placePhis();
    for (const block of tree.preorder) {
      while (undo.length > 0 && !tree.dominates(undo.at(-1)!.block, block)) {
        const { variable, value } = undo.pop()!;
        variable.value = value;
      }
      this.rename(block, true);
    }
    for (const block of fn.blocks) if (!tree.isReachable(block)) this.rename(block, false);
    for (const { alloca } of [...this.variables.values()].reverse()) alloca.erase();
    this.finishPhis();
  }

  private variableOf({ opcode, operands }: Instruction): Variable | undefined {
    if (opcode !== "load" && opcode !== "store" && opcode !== "call") return undefined;
    return this.variables.get(operands[opcode === "store" ? 1 : 0]!);
  }

  private placePhis(): void {
    for (const block of this.tree.preorder) {
      for (let at = block.first; at !== null; at = at.next) {
        const variable = this.variableOf(at);
        if (variable === undefined || intrinsicOf(at) === "llvm.lifetime.end") continue;
        variable.footprint.note(block, at.opcode !== "load", this.tree);
      }
    }
    for (const variable of this.variables.values()) {
      const { alloca, footprint } = variable;
      for (const block of joinsOf(footprint, this.fn, this.context.analyses)) {
        const phi = createInstruction("phi", alloca.allocatedType, []);
        phi.name = alloca.name;
        phi.insertBefore(block.first!);
        this.joins[block.id] ??= [];
        this.joins[block.id]!.push({ phi, variable, operands: [] });
      }
    }
  }

  private assign(variable: Variable, value: Value, block: BasicBlock): void {
    this.undo.push({ block, variable, value: variable.value });
    variable.value = value;
  }

  private rename(block: BasicBlock, isReachable: boolean): void {
    const held = ({ value }: Variable): Value => (isReachable ? value : poisonOf(value.type));
    for (const { variable, phi } of this.joins[block.id] ?? []) this.assign(variable, phi, block);
    // Left to `erase`, the records of a run of accesses would be copied once for each access.
    let records: DebugRecord[] = [];
    for (let at = block.first, next = at; at !== null; at = next) {
      next = at.next;
      const variable = this.variableOf(at);
      if (variable === undefined) {
        if (records.length === 0) continue;
        at.debugRecords = records.concat(at.debugRecords);
        records = [];
        continue;
      }
      if (at.debugRecords.length > 0) {
        for (const record of at.debugRecords) records.push(record);
        at.debugRecords = [];
      }
      if (at.opcode === "load") {
        at.replaceAllUsesWith(held(variable));
      } else if (at.opcode === "store" && isReachable) {
        this.assign(variable, at.value, block);
        if (variable.homes.length > 0)
          for (const record of describeValue(variable.homes, at.value)) records.push(record);
      } else if (intrinsicOf(at) === "llvm.lifetime.start") {
        this.assign(variable, undefOf(variable.value.type), block);
      }
      at.erase();
    }
    for (const successor of block.successors) {
      for (const { variable, operands } of this.joins[successor.id] ?? []) operands.push(held(variable), block);
    }
  }

  /** Gives the phis that are used their operands, and erases the others. */
  private finishPhis(): void {
    const joins = new Map<Value, Join>();
    for (const { id } of this.tree.preorder) for (const join of this.joins[id] ?? []) joins.set(join.phi, join);
    const used = new Set([...joins.values()].filter(({ phi }) => phi.useCount > 0));
    for (const { phi, operands } of used) {
      rawInstruction(phi).setOperands(operands);
      for (const operand of operands) if (joins.has(operand)) used.add(joins.get(operand)!);
    }
    for (const block of this.tree.preorder) {
      const kept = this.joins[block.id]?.filter((join) => used.has(join));
      if (kept !== undefined) describePhis(block, kept);
    }
    for (const join of joins.values()) {
      const { phi } = join;
      const input = used.has(join) ? soleInputOf(phi) : poisonOf(phi.type);
      if (input === null) {
        this.context.count("phis inserted");
        continue;
      }
      phi.replaceAllUsesWith(input);
      phi.erase();
    }
  }
}

function describePhis(block: BasicBlock, joins: readonly Join[]): void {
  const records = joins.flatMap(({ phi, variable }) => describeValue(variable.homes, phi));
  if (records.length === 0) return;
  const first = block.firstNonPhi!;
  const owner = first.isPad ? first.next : first;
  if (owner !== null) owner.debugRecords = records.concat(owner.debugRecords);
}

function soleInputOf(phi: PhiInstruction): Value | null {
  const input = phi.operands.find((operand) => operand !== phi && operand.kind !== "block") ?? null;
  return phi.operands.every((operand) => operand === input || operand === phi || operand.kind === "block")
    ? input
    : null;
}
