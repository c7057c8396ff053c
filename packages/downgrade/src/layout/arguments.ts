/**
 * Keeps `i128` arguments where LLVM 22 and the x86 ABIs put them. On x86-64, LLVM 17 split one between the last
 * register and the stack, and aligned it there to 8 bytes only; LLVM 19 left that register unused. On 32-bit x86,
 * LLVM 20 did not align it.
 *
 *   before: call void @f(i64 %a, ..., i64 %e, i128 %x)   after: store i128 %x, ptr %slot, align 16
 *                                                               call void @f(..., ptr byval(i128) align 16 %slot)
 *
 * Sound because the change follows from the signature alone, so callers and callees agree in every module.
 */
import {
  type AnyCallInstruction,
  type AttributeList,
  AttributeSet,
  attribute,
  callingConventions,
  constantInt,
  type FunctionType,
  type IrFunction,
  poisonOf,
  type Type,
} from "@wyrm/ir-core";
import {
  createInstruction,
  emitBefore,
  isStatepoint,
  partsOf,
  rawInstruction,
  type Target,
  writable,
} from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";

const ACTION = "One that an older release would put elsewhere is passed `byval`, which leaves it in its place.";

export const wideArguments: Rule = {
  id: "i128-arguments",
  release: 20,
  outcome: "expanded",
  construct: "The ABI's place for an `i128` argument on x86-64",
  action: `${ACTION} There is a warning for one in an aggregate, and for other integers above 64 bits.`,
};

export const wideArguments32: Rule = {
  id: "i128-arguments-32",
  release: 21,
  outcome: "expanded",
  construct: "The ABI's place for an `i128` argument on 32-bit x86",
  action: ACTION,
};

const ARGUMENT_REGISTERS = 6;
const RESULT_REGISTERS = 3;
const TAKE_NO_REGISTER = ["byval", "nest", "swiftself", "swifterror", "swiftasync"] as const;
/** Since this release, an `i128` that finds no register at all is in its place. */
const ALIGNS_ON_STACK = 18;

/** The rule for a target's `i128` arguments, if it has one. */
export function argumentRuleFor({ family, architecture, system }: Target): Rule | null {
  if (family !== "x86" || /^(win|mingw|cygwin|uefi|elfiamcu)/.test(system)) return null;
  return architecture.startsWith("i") ? wideArguments32 : wideArguments;
}

/** What a value takes: general registers and others, and whether any of it is an integer that needs several. */
interface Count {
  registers: number;
  others: number;
  isWide: boolean;
}

export class WideArguments {
  private readonly run: DowngradeRun;
  private readonly rule: Rule;
  private readonly counts = new Map<Type, Count>();

  constructor(run: DowngradeRun, rule: Rule) {
    this.run = run;
    this.rule = rule;
  }

  private countOf(type: Type, depth = 0): Count {
    let count = this.counts.get(type);
    if (count !== undefined) return count;
    const registers = type.kind === "integer" ? Math.ceil(type.bits / 64) : Number(type.kind === "pointer");
    count = { registers, others: Number(type.kind === "float" || type.kind === "vector"), isWide: registers > 1 };
    // A vector of one lane is passed as that lane.
    const isSpread = type.kind === "struct" || type.kind === "array" || (type.kind === "vector" && type.length === 1);
    for (const part of isSpread && depth < 64 ? partsOf(type) : []) {
      const inner = this.countOf(part, depth + 1);
      const repeats = type.kind === "array" ? type.length : 1;
      count.registers += inner.registers * repeats;
      count.others += inner.others * repeats;
      count.isWide ||= inner.isWide;
    }
    this.counts.set(type, count);
    return count;
  }

  /** Whether a signature has anything that this rule is about. */
  private concerns({ result, parameters }: FunctionType): boolean {
    return this.countOf(result).isWide || parameters.some((type) => this.countOf(type).isWide);
  }

  /** The indices of the arguments to pass in memory. `warn` hears of those that cannot be. */
  private misplaced(
    result: Type,
    types: readonly Type[],
    attributes: AttributeList,
    warn: (type: Type) => void,
  ): number[] {
    const returned = this.countOf(result);
    const isInMemory = returned.registers > RESULT_REGISTERS;
    if (isInMemory && result.kind !== "integer" && returned.isWide && this.run.release < ALIGNS_ON_STACK) warn(result);
    // Whether many floating-point results go to memory, and so take a register, depends on the processor.
    const unsure = !isInMemory && returned.others > 2 ? types.find((type) => this.countOf(type).isWide) : undefined;
    if (unsure !== undefined) warn(unsure);
    let free = this.rule === wideArguments32 ? 0 : ARGUMENT_REGISTERS - Number(isInMemory);
    const indices: number[] = [];
    for (const [index, type] of types.entries()) {
      const set = attributes.parameter(index);
      if (TAKE_NO_REGISTER.some((name) => set.has(name))) continue;
      const { registers, isWide } = this.countOf(type);
      const differs = free > 0 || this.run.release < ALIGNS_ON_STACK || this.rule === wideArguments32;
      const isMisplaced = isWide && registers > free && differs;
      if (isMisplaced && type === type.context.i128 && !set.has("inreg")) {
        indices.push(index);
      } else {
        if (isMisplaced) warn(type);
        free = Math.max(0, free - registers);
      }
    }
    return indices;
  }

  private warner(fn: IrFunction | null, sourceOffset: number): (type: Type) => void {
    return (type) => {
      if (fn?.hasLocalLinkage) return;
      const what = `the way that LLVM 22 passes ${type}${fn === null ? "" : ` for @${fn.name}`}`;
      this.run.dropped(this.rule, what, true, sourceOffset);
    };
  }

  function(fn: IrFunction): void {
    const { valueType: signature, entry } = fn;
    if (fn.isIntrinsic || !followsAbi(fn.callingConvention) || !this.concerns(signature)) return;
    const { result, parameters, context } = signature;
    const indices = this.misplaced(result, parameters, fn.attributes, this.warner(fn, fn.sourceOffset));
    if (indices.length === 0) return;
    for (const index of indices) {
      const argument = fn.arguments[index]!;
      const load = createInstruction("load", context.i128, [poisonOf(context.ptr)]);
      load.align = 16;
      if (entry !== null) rawInstruction(load).link(entry, entry.first);
      argument.replaceAllUsesWith(load);
      writable(argument).type = context.ptr;
      load.setOperand(0, argument);
    }
    writable<{ valueType: Type }>(fn).valueType = signatureByValue(signature, indices);
    fn.attributes = attributesByValue(fn.attributes, indices, context.i128);
    this.run.applied(this.rule, fn.sourceOffset);
  }

  call(call: AnyCallInstruction): void {
    const { callee, functionType, attributes, sourceOffset } = call;
    const wrapped = isStatepoint(call) ? attributes.parameter(2).get("elementtype")?.type : null;
    const isOrdinary = callee.kind !== "asm" && !(callee.kind === "function" && callee.isIntrinsic);
    if (!followsAbi(call.callingConvention) || (!isOrdinary && wrapped?.kind !== "function")) return;
    const { result, parameters } = wrapped?.kind === "function" ? wrapped : functionType;
    const types = wrapped ? parameters : call.arguments.map(({ type }) => type);
    const warn = callee.kind === "function" ? () => {} : this.warner(null, sourceOffset);
    const indices = this.misplaced(result, types, attributes, warn);
    if (indices.length === 0) return;
    const caller = call.function!;
    if (wrapped || (call.opcode === "call" && call.tailKind === "musttail")) {
      const what = `a ${wrapped ? "statepoint" : "musttail call"} with an i128 on the stack, in @${caller.name}`;
      this.run.refuse(this.rule, what, sourceOffset);
    }
    const { context } = functionType;
    for (const index of indices) {
      const slot = createInstruction("alloca", context.ptr, [constantInt(context.i32, 1)], context.i128);
      slot.align = 16;
      rawInstruction(slot).link(caller.entry!, caller.entry!.first);
      emitBefore(call, "store", context.void, [call.operands[index]!, slot]).align = 16;
      call.setOperand(index, slot);
    }
    if (call.opcode === "call" && call.tailKind === "tail") call.tailKind = null;
    rawInstruction(call).detail = signatureByValue(functionType, indices);
    call.attributes = attributesByValue(attributes, indices, context.i128);
    this.run.applied(this.rule, sourceOffset);
  }
}

/** Other conventions promise nothing between modules. */
function followsAbi(convention: number): boolean {
  return convention === callingConventions.ccc || convention === callingConventions.x86_64_sysvcc;
}

function signatureByValue({ result, parameters, isVariadic, context }: FunctionType, indices: number[]): FunctionType {
  const moved = new Set(indices);
  const passed = parameters.map((type, i) => (moved.has(i) ? context.ptr : type));
  return context.functionType(result, passed, isVariadic);
}

/** The function now reads memory. */
function attributesByValue(attributes: AttributeList, indices: number[], i128: Type): AttributeList {
  const byValue = AttributeSet.of([attribute("byval", i128), attribute("align", 16)]);
  const list = attributes.withSet("fn", attributes.fn.without("memory", "speculatable"));
  return indices.reduce((changed, index) => changed.withSet(index, byValue), list);
}
