/**
 * Keeps variables visible in a debugger when the instruction that they were described by goes.
 *
 *   before: %y = add i32 %x, 4                    after: #dbg_value(i32 %x, !7,
 *           #dbg_value(i32 %y, !7, !DIExpression())        !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value))
 */
import { constantOffsetOf } from "@wyrm/analyses";
import {
  type BinaryInstruction,
  type CastInstruction,
  type DataLayout,
  DebugRecord,
  type DIExpression,
  type Instruction,
  isBinary,
  isCast,
  isNode,
  type Opcode,
  type Value,
} from "@wyrm/ir-core";
import { valuesIn } from "@wyrm/ir-core/internal";
import { addition, conversion, DW_OP, type Operation, operationsOf } from "./debug-expressions.ts";

/** A long chain of dying instructions would otherwise make each expression as long as the chain. */
const MAX_ELEMENTS = 128;

/** How a debugger can compute an instruction's result from another value. */
interface Recipe {
  readonly source: Value;
  readonly steps: Operation;
}

/** The low bits of their results depend only on the low bits of their operands, so they suit any width. */
const ANY_WIDTH: Partial<Record<Opcode, number>> = {
  mul: DW_OP.mul,
  and: DW_OP.and,
  or: DW_OP.or,
  xor: DW_OP.xor,
  shl: DW_OP.shl,
};
const FULL_WIDTH: Partial<Record<Opcode, number>> = {
  ...ANY_WIDTH,
  lshr: DW_OP.shr,
  ashr: DW_OP.shra,
  sdiv: DW_OP.div,
};

/** Rewrites the debug records that mention an instruction in terms of its operand, where that can be done. */
export function salvageDebugUses(instruction: Instruction): void {
  if (instruction.opcode !== "getelementptr" && !isCast(instruction) && !isBinary(instruction)) return;
  const { holders } = instruction;
  if (holders.length === 0 || instruction.type.kind === "vector") return;
  const recipe = recipeFor(instruction, instruction.function!.module.dataLayout);
  if (recipe === null || recipe.source === instruction) return;
  const isAddress = recipe.source.type.kind === "pointer";
  for (const record of holders) {
    if (!(record instanceof DebugRecord)) continue;
    if (record.kind !== "declare") rewrite(record, 0, 2, instruction, recipe, true);
    else if (isAddress) rewrite(record, 0, 2, instruction, recipe, false);
    if (record.kind === "assign" && isAddress) rewrite(record, 4, 5, instruction, recipe, false);
  }
}

function recipeFor(instruction: Instruction, layout: DataLayout): Recipe | null {
  if (isCast(instruction)) return castRecipe(instruction, layout);
  if (isBinary(instruction)) return binaryRecipe(instruction, layout);
  const { base, offset } = constantOffsetOf(instruction, layout);
  return BigInt.asIntN(64, offset) === offset ? { source: base, steps: addition(offset) } : null;
}

function castRecipe({ opcode, type, value: source }: CastInstruction, layout: DataLayout): Recipe | null {
  if (source.type.kind === "vector" || opcode === "addrspacecast") return null;
  if (opcode === "bitcast") return { source, steps: [] };
  if (type.kind === "float" || source.type.kind === "float") return null;
  const from = layout.sizeInBits(source.type);
  const to = layout.sizeInBits(type);
  return { source, steps: from === to ? [] : conversion(from, to, opcode === "sext") };
}

function binaryRecipe({ opcode, left: source, right }: BinaryInstruction, layout: DataLayout): Recipe | null {
  if (right.kind !== "int" || right.type.bits > 64) return null;
  if (opcode === "add" || opcode === "sub") {
    return { source, steps: addition(opcode === "add" ? right.signed : -right.signed) };
  }
  const operation = (right.type.bits === layout.pointerBits() ? FULL_WIDTH : ANY_WIDTH)[opcode];
  return operation === undefined ? null : { source, steps: [DW_OP.constu, right.signed, operation] };
}

/** Changes one location of a record and the expression that goes with it. `isValue` is false for an address. */
function rewrite(
  record: DebugRecord,
  locationIndex: number,
  expressionIndex: number,
  dying: Instruction,
  { source, steps }: Recipe,
  isValue: boolean,
): void {
  const location = record.operands[locationIndex]!;
  const values = valuesIn(location);
  const expression = record.operands[expressionIndex];
  if (!values.includes(dying) || !isNode(expression, "DIExpression")) return;
  if (steps.length > 0) {
    const elements = withSteps(expression, steps, (index) => values[index] === dying, isValue);
    if (elements.length > MAX_ELEMENTS) return;
    record.setOperand(expressionIndex, expression.module.diExpression(elements));
  }
  const replaced = values.map((value) => (value === dying ? source : value));
  record.setOperand(locationIndex, location === dying ? source : { kind: "DIArgList", values: replaced });
}

function withSteps(
  expression: DIExpression,
  steps: Operation,
  isDying: (index: number) => boolean,
  isValue: boolean,
): Operation {
  const { operations, fragment } = operationsOf(expression);
  const body = operations.some(([opcode]) => opcode === DW_OP.arg)
    ? operations.flatMap((each) => (each[0] === DW_OP.arg && isDying(Number(each[1])) ? [...each, ...steps] : each))
    : [...steps, ...operations.flat()];
  const needsMarker = isValue && operations.at(-1)?.[0] !== DW_OP.stack_value;
  return [...body, ...(needsMarker ? [DW_OP.stack_value] : []), ...fragment];
}
