import type { BasicBlock } from "./block.ts";
import { type Constant, ConstantBase } from "./constants/constants.ts";
import type { Argument } from "./function.ts";
import type { Instruction } from "./instructions/instruction-types.ts";
import type { MetadataValue } from "./metadata/value-holders.ts";
import type { FunctionType, PointerType } from "./types/types.ts";

/** Anything that an instruction can take as an operand. It narrows on `kind`. */
export type Value = LocalValue | Constant | InlineAsm | MetadataValue;

/** A value that belongs to one function. */
export type LocalValue = Instruction | Argument | BasicBlock;

/** Whether a value is a constant. The address of a global is one. */
export function isConstant(value: unknown): value is Constant {
  return value instanceof ConstantBase;
}

/** Whether a value is an instruction, an argument or a block. */
export function isLocal(value: Value): value is LocalValue {
  const { kind } = value;
  return kind === "instruction" || kind === "argument" || kind === "block";
}

/** Inline assembly, which can only be called. */
export interface InlineAsm {
  readonly kind: "asm";
  readonly type: PointerType;
  readonly functionType: FunctionType;
  readonly text: string;
  readonly constraints: string;
  readonly hasSideEffects: boolean;
  readonly alignsStack: boolean;
  readonly isIntelDialect: boolean;
  readonly canUnwind: boolean;
}

/** Inline assembly to pass as a callee. */
export function inlineAsm(
  functionType: FunctionType,
  text: string,
  constraints: string,
  options: Partial<Pick<InlineAsm, "hasSideEffects" | "alignsStack" | "isIntelDialect" | "canUnwind">> = {},
): InlineAsm {
  const { hasSideEffects = false, alignsStack = false, isIntelDialect = false, canUnwind = false } = options;
  const type = functionType.context.ptr;
  return { kind: "asm", type, functionType, text, constraints, hasSideEffects, alignsStack, isIntelDialect, canUnwind };
}
