/** What a rule is, and the edits that it may make. */
import { type BlockOrder, blockOrder } from "@wyrm/analyses";
import {
  type AnalysisCache,
  type BasicBlock,
  type BinaryOpcode,
  type CallInstruction,
  type CastOpcode,
  type Constant,
  constantInt,
  type DataLayout,
  declareIntrinsic,
  type ExpressionDetails,
  type Flag,
  type FloatPredicate,
  type Instruction,
  type IntegerType,
  type IntPredicate,
  type IrFunction,
  isConstant,
  type LoadInstruction,
  type Opcode,
  type SelectInstruction,
  type StoreInstruction,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { compareResultTypeOf, createInstruction, foldOperation } from "@wyrm/ir-core/internal";
import { erase, isDead, replaceAndErase } from "../../edits/erase.ts";
import { bitsOf, type InstructionOf } from "../../simplify/patterns.ts";
import { Worklist } from "./worklist.ts";

/**
 * Gives the value that replaces the instruction; or the instruction itself, after changing or erasing it; or null,
 * after making and changing nothing. A change in place must keep the result, since debug records may mention it.
 */
export type Rule<Subject extends Instruction = Instruction> = (instruction: Subject, edit: Rewriter) => Value | null;

export interface Family {
  /** What its rewrites are counted as. */
  readonly statistic: string;
  /** Its rules see only the instructions that this accepts. */
  readonly accepts?: (instruction: Instruction) => boolean;
  readonly rules: { readonly [Op in Opcode]?: readonly Rule<InstructionOf<Op>>[] };
}

/** A number stands for the constant of the other operand's type. */
type Operand = Value | bigint;

function valueLike(other: Operand, operand: Operand): Value {
  return typeof operand === "bigint" ? constantInt((other as Value).type as IntegerType, operand) : operand;
}

/** The constant that an operation on constants gives, unless that is only an expression. */
export function foldToPlain(
  opcode: Opcode,
  type: Type,
  operands: readonly Value[],
  details?: ExpressionDetails,
): Constant | null {
  const folded = operands.every(isConstant) ? foldOperation(opcode, type, operands, details) : null;
  return folded?.kind === "expression" ? null : folded;
}

/** Edits a function, and lists whatever an edit may have opened to another rewrite. */
export class Rewriter {
  readonly fn: IrFunction;
  readonly layout: DataLayout;
  readonly analyses: AnalysisCache;
  readonly order: BlockOrder;
  readonly worklist: Worklist;
  /** New instructions go before it, and take its debug location. */
  position: Instruction;
  /** How many operands and uses have been gone through. */
  work = 0;
  private readonly created: Instruction[] = [];
  private readonly lastPhis = new Map<BasicBlock, Instruction>();

  constructor(fn: IrFunction, analyses: AnalysisCache) {
    this.fn = fn;
    this.layout = fn.module.dataLayout;
    this.analyses = analyses;
    this.order = analyses.get(blockOrder, fn);
    this.worklist = new Worklist(this.order, fn.valueIdLimit);
    this.position = fn.entry!.first!;
  }

  /** Lists the new instructions so that they are visited next, operands first. */
  listCreated(): void {
    while (this.created.length > 0) this.worklist.add(this.created.pop()!);
  }

  /** The walk starts where the last one ended, since a block may have very many phis. */
  firstNonPhiOf(block: BasicBlock): Instruction {
    const known = this.lastPhis.get(block);
    let at = known?.parent === block ? known : block.first!;
    for (; at.opcode === "phi"; at = at.next!) this.work++;
    if (at.previous !== null) this.lastPhis.set(block, at.previous);
    return at;
  }

  revisitUsers(instruction: Instruction): void {
    this.work += instruction.useCount;
    for (const { user } of instruction.uses) this.worklist.revisit(user);
  }

  setOperand<Subject extends Instruction>(instruction: Subject, index: number, value: Value): Subject {
    const old = instruction.operands[index]!;
    instruction.setOperand(index, value);
    this.release([old]);
    return instruction;
  }

  replace(instruction: Instruction, replacement: Value): void {
    this.revisitUsers(instruction);
    const operands = instruction.operands.slice();
    replaceAndErase(instruction, replacement);
    this.release(operands);
  }

  /** Erases an instruction that has no uses, whatever its effects. */
  erase(instruction: Instruction): Instruction {
    const operands = instruction.operands.slice();
    erase(instruction);
    this.release(operands);
    return instruction;
  }

  /** Each of the values has lost a use. It may be dead now, or free to merge into its last user. */
  private release(values: Value[]): void {
    for (let value = values.pop(); value !== undefined; value = values.pop()) {
      if (value.kind !== "instruction" || value.parent === null) continue;
      if (value.useCount === 1) this.worklist.revisit(value.uses[0]!.user);
      if (value.opcode === "phi") this.worklist.revisit(value);
      if (!isDead(value)) continue;
      for (const operand of value.operands) values.push(operand);
      erase(value);
    }
  }

  insert<Made extends Instruction>(instruction: Made, flags: readonly Flag[] = []): Made {
    if (flags.length > 0) instruction.flags = flags;
    instruction.debugLocation = this.position.debugLocation;
    instruction.sourceOffset = this.position.sourceOffset;
    instruction.insertBefore(this.position);
    this.created.push(instruction);
    return instruction;
  }

  binary(opcode: BinaryOpcode, left: Operand, right: Operand, flags?: readonly Flag[]): Value {
    const operands = [valueLike(right, left), valueLike(left, right)];
    const { type } = operands[0]!;
    return foldToPlain(opcode, type, operands) ?? this.insert(createInstruction(opcode, type, operands), flags);
  }

  not(value: Value): Value {
    return this.binary("xor", value, -1n);
  }

  cast(opcode: CastOpcode, value: Value, type: Type, flags?: readonly Flag[]): Value {
    if (value.type === type) return value;
    return foldToPlain(opcode, type, [value]) ?? this.insert(createInstruction(opcode, type, [value]), flags);
  }

  /** Truncates an integer, or extends it in the given way. */
  resize(extension: "zext" | "sext", value: Value, type: Type): Value {
    return this.cast(bitsOf(value) > (type as IntegerType).bits ? "trunc" : extension, value, type);
  }

  icmp(predicate: IntPredicate, left: Value, right: Operand): Value {
    const compare = createInstruction("icmp", compareResultTypeOf(left.type), [left, valueLike(left, right)]);
    compare.predicate = predicate;
    return this.insert(compare);
  }

  fcmp(predicate: FloatPredicate, left: Value, right: Value, flags: readonly Flag[]): Value {
    const compare = createInstruction("fcmp", compareResultTypeOf(left.type), [left, right]);
    compare.predicate = predicate;
    return this.insert(compare, flags);
  }

  /** A `select` with the condition and the branch weights of another. */
  selectLike(model: SelectInstruction, ifTrue: Value, ifFalse: Value): Value {
    const select = createInstruction("select", ifTrue.type, [model.condition, ifTrue, ifFalse]);
    select.attachments = model.attachments.filter(({ kind }) => kind === "prof" || kind === "unpredictable");
    return this.insert(select);
  }

  load(type: Type, pointer: Value, align: number): LoadInstruction {
    const load = createInstruction("load", type, [pointer]);
    load.align = align;
    return this.insert(load);
  }

  store(value: Value, pointer: Value, align: number): StoreInstruction {
    const store = createInstruction("store", value.type.context.void, [value, pointer]);
    store.align = align;
    return this.insert(store);
  }

  intrinsic(name: string, values: readonly Value[], overloads: readonly Type[] = [values[0]!.type]): CallInstruction {
    const callee = declareIntrinsic(this.fn.module, name, overloads);
    return this.insert(createInstruction("call", callee.valueType.result, [...values, callee], callee.valueType));
  }

  boolean(isTrue: boolean): Constant {
    return constantInt(this.fn.type.context.i1, isTrue ? 1 : 0);
  }
}
