/** What the rewrites of calls share. */
import {
  type AnyCallInstruction,
  AttributeList,
  AttributeSet,
  type CallInstruction,
  type ConstantInt,
  constantInt,
  declareIntrinsic,
  type FunctionType,
  type Instruction,
  type IrFunction,
  type Module,
  type Opcode,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import {
  createInstruction,
  FLAG_MASK,
  findIntrinsic,
  invalid,
  matchIntrinsic,
  placed,
  rawInstruction,
} from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";

/** How the calls of some old intrinsics are brought up to date. */
export interface Rewrite {
  readonly rule: Rule;
  /** Matches the old name, less `llvm.`. */
  readonly names: RegExp;
  /** Tells the old form from a current one of the same name. */
  readonly isOld?: (signature: FunctionType) => boolean;
  /** LLVM 22 takes the old name for that of an intrinsic it does not know and leaves it, and so does `likeLlvm`. */
  readonly isUnknownToLlvm?: boolean;
  /** `match` is that of `names`. */
  readonly rewrite: (call: AnyCallInstruction, upgrade: Upgrade, match: RegExpExecArray) => void;
}

/** A change to calls of an intrinsic whose declaration is as it was. */
export interface Adjustment {
  readonly rule: Rule;
  /** The intrinsic's name, without type suffixes. */
  readonly name: string;
  /** Returns whether the call needed the change. */
  readonly adjust: (call: AnyCallInstruction, upgrade: Upgrade) => boolean;
}

/** An error that `change` throws without a position gets that of the call. */
export function forEachCall(upgrade: Upgrade, fn: IrFunction, change: (call: AnyCallInstruction) => void): void {
  for (const call of upgrade.callsTo(fn)) {
    try {
      change(call);
    } catch (error) {
      throw placed(error, () => upgrade.module.origin.locate(call.sourceOffset));
    }
  }
}

export function takes(...counts: number[]): (signature: FunctionType) => boolean {
  return ({ parameters, isVariadic }) => !isVariadic && counts.includes(parameters.length);
}

/** The error for a call that has an old intrinsic's name but a type that it had in no release. */
export function misfit({ callee, functionType }: AnyCallInstruction): Error {
  return invalid(`@${(callee as IrFunction).name} had the type ${functionType} in no release of LLVM`);
}

export function constantArgument(call: AnyCallInstruction, index: number, role: string): ConstantInt {
  const argument = index >= 0 && index < call.argumentCount ? call.operands[index]! : null;
  if (argument?.kind === "int") return argument;
  throw invalid(`@${(call.callee as IrFunction).name} needs a constant integer as its ${role}`);
}

/** The declaration of a current intrinsic with this signature; null if it can have no such signature. */
export function declarationFor(module: Module, name: string, signature: FunctionType): IrFunction | null {
  const overloads = matchIntrinsic(findIntrinsic(name)!, signature);
  return overloads === null ? null : declareIntrinsic(module, name, overloads);
}

function calleeFor(call: AnyCallInstruction, name: string, values: readonly Value[], result: Type): IrFunction {
  const { module } = call.function!;
  const { parameters, isVariadic } = findIntrinsic(name)!;
  const types = (isVariadic ? values.slice(0, parameters.length) : values).map(({ type }) => type);
  const callee = declarationFor(module, name, module.context.functionType(result, types, isVariadic));
  if (callee === null) throw misfit(call);
  return callee;
}

/** Changes a call in place, which needs no use lists. If its type changes, its users are the caller's concern. */
export function redirect(call: AnyCallInstruction, callee: IrFunction, values: readonly Value[]): void {
  const raw = rawInstruction(call);
  const operands = values.concat(raw.operands.slice(call.argumentCount, -1), callee);
  raw.detail = callee.valueType;
  raw.type = callee.valueType.result;
  raw.setOperands(operands);
}

/** Makes a call one of the current intrinsic `name`, overloaded as these arguments and this result need. */
export function retarget(call: AnyCallInstruction, name: string, values: readonly Value[], result = call.type): void {
  redirect(call, calleeFor(call, name, values, result), values);
}

/** Gives each new argument the attributes of the old one whose index is in `sources`; -1 stands for none. */
export function moveAttributes(call: AnyCallInstruction, sources: readonly number[]): void {
  const old = call.attributes;
  if (old.parameters.length === 0) return;
  const parameters = sources.map((source) => (source < 0 ? AttributeSet.empty : old.parameter(source)));
  call.attributes = new AttributeList(old.fn, old.result, parameters);
}

/** Takes one argument out, with its attributes, and returns the others. */
export function withoutArgument(call: AnyCallInstruction, index: number): Value[] {
  const kept = call.arguments.map((_, i) => i).filter((i) => i !== index);
  moveAttributes(call, kept);
  return kept.map((i) => call.operands[i]!);
}

/** What a call carries beside its operands. LLVM builds many upgraded calls anew, and loses some of these. */
type Hint = "attributes" | "flags" | "metadata" | "tail";
const ALL_HINTS: readonly Hint[] = ["attributes", "flags", "metadata", "tail"];

export function loseLikeLlvm(upgrade: Upgrade, call: AnyCallInstruction, hints: readonly Hint[] = ALL_HINTS): void {
  if (!upgrade.likeLlvm) return;
  if (hints.includes("attributes")) call.attributes = AttributeList.empty;
  if (hints.includes("flags")) rawInstruction(call).flagBits &= ~FLAG_MASK;
  if (hints.includes("metadata") && call.attachments.length > 0) call.attachments = [];
  if (hints.includes("tail") && call.opcode === "call") call.tailKind = null;
}

const rebuiltOnRenaming = /^llvm\.(objectsize|thread\.pointer|bitreverse|ctpop|convert\.from\.fp16)$/;

/** For a few intrinsics LLVM builds calls anew even when only the name changes. `name` is the new one. */
export function loseOnRenaming(upgrade: Upgrade, call: AnyCallInstruction, name: string): void {
  if (upgrade.likeLlvm && rebuiltOnRenaming.test(name)) loseLikeLlvm(upgrade, call);
}

function requirePlainCall(call: AnyCallInstruction): void {
  if (call.opcode !== "call")
    throw invalid(`@${(call.callee as IrFunction).name} cannot be the callee of ${call.opcode}`);
}

/** Adds instructions next to a call, in order, with its position in the input and its debug location. */
export class Emitter {
  private readonly call: AnyCallInstruction;
  private readonly position: Instruction;

  constructor(call: AnyCallInstruction, side: "before" | "after" = "before") {
    if (side === "after") requirePlainCall(call);
    if (side === "after" && call.next === null) throw invalid("a block cannot end in a call");
    this.call = call;
    this.position = side === "before" ? call : call.next!;
  }

  emit<Op extends Opcode>(
    opcode: Op,
    type: Type,
    operands: Value[],
    detail: Type | readonly number[] | null = null,
  ): Instruction & { readonly opcode: Op } {
    const instruction = createInstruction(opcode, type, operands, detail);
    instruction.sourceOffset = this.call.sourceOffset;
    instruction.debugLocation = this.call.debugLocation;
    if (this.position === this.call) instruction.insertBefore(this.call);
    else instruction.insertAfter(this.position.previous!);
    return instruction;
  }

  callIntrinsic(name: string, values: readonly Value[], result: Type): CallInstruction {
    const callee = calleeFor(this.call, name, values, result);
    return this.emit("call", result, [...values, callee], callee.valueType);
  }

  /** An integer, or a vector of them, with zeros added or high bits cut off so that it has this type. */
  resize(value: Value, type: Type): Value {
    const [from, to] = [scalarTypeOf(value.type), scalarTypeOf(type)];
    if (from.kind !== "integer" || to.kind !== "integer") throw misfit(this.call);
    if (from === to) return value;
    if (value.kind === "int") return constantInt(to, value.unsigned);
    return this.emit(from.bits < to.bits ? "zext" : "trunc", type, [value]);
  }
}

/** Hands a call's name and users to what now computes its value. */
export function passOn(call: AnyCallInstruction, replacement: Value): void {
  if (replacement.type !== call.type) throw misfit(call);
  call.replaceAllUsesWith(replacement);
  if (replacement.kind === "instruction") replacement.name = call.name;
  call.name = "";
}

/** Takes out a call that nothing uses, without building use lists. */
function removeCall(call: AnyCallInstruction): void {
  requirePlainCall(call);
  rawInstruction(call).unlink();
}

export function replaceCall(call: AnyCallInstruction, replacement: Value): void {
  passOn(call, replacement);
  removeCall(call);
}

/** Takes out a call that returns nothing. */
export function dropCall(call: AnyCallInstruction): void {
  if (call.type.kind !== "void") throw misfit(call);
  removeCall(call);
}
