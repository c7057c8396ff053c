/** `getelementptr` and `alloca`. */
import type { AllocaInstruction, Constant, ConstantInt, Type, Value } from "@wyrm/ir-core";
import { fieldNumberOf, flagBit } from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { Op } from "../low/opcodes.ts";
import { Ty } from "../low/types.ts";
import type { Int } from "./int.ts";
import type { Lowering } from "./lowering.ts";
import { unsupported } from "./unsupported.ts";

/** Terms below this add up without rounding. */
const MAX_SUMMED_OFFSET = 2 ** 32;
const MAX_SLOT_SIZE = 2 ** 31;

/** The address of a `getelementptr`. For a vector of them, `lanes` holds one lane of each operand. */
export function elementAddress(
  cx: Lowering,
  sourceType: Type,
  operands: readonly Value[],
  lanes: readonly Int[] | null,
  flagBits = 0,
): LowValue {
  const { b, shapes } = cx;
  const base = operands[0]!;
  let address = lanes === null ? cx.value(base) : lanes[0]!.value;
  let offset = 0;
  let type = sourceType;
  const isUnsigned = (flagBits & flagBit.nuw) !== 0;
  // The constants are added last, so a promise about signed steps holds only if that is their place anyway.
  let keepsOrder = (flagBits & flagBit.nusw) !== 0;
  // From the start of a variable, a step that stays in bounds goes up.
  let isAtStart = (flagBits & flagBit.inbounds) !== 0 && base.kind === "variable" && !base.isDeclaration;
  for (let i = 1; i < operands.length; i++) {
    const index = operands[i]!;
    if (i > 1 && type.kind === "struct") {
      const field = index.kind === "int" ? Number(index.compact) : fieldNumberOf(index as Constant)!;
      if (field > 0) shapes.sizeOf(type);
      offset += shapes.layout.structLayout(type).offsets[field]!;
      type = type.fields[field]!;
      continue;
    }
    if (i > 1 && (type.kind === "array" || type.kind === "vector")) type = type.element;
    if (index.kind === "int" && index.compact === 0) continue;
    const size = shapes.sizeOf(type);
    if (index.kind === "int" && Math.abs(Number(index.compact) * size) < MAX_SUMMED_OFFSET) {
      offset += Number(index.compact) * size;
      continue;
    }
    const isPlain = lanes === null && cx.shapeOf(index).native !== Ty.Void;
    const steps = isPlain
      ? b.resize(cx.value(index), b.pointerType, true)
      : (lanes?.[i] ?? cx.int(index)).toMachine(b.pointerType, true);
    keepsOrder &&= offset === 0;
    const step = size === 1 ? steps : b.withConstant(Op.Mul, steps, size);
    address = b.advance(address, step, isUnsigned || (isAtStart && keepsOrder));
    isAtStart = false;
  }
  if (offset === 0) return address;
  return b.advance(address, b.constant(b.pointerType, offset), offset > 0 && (isUnsigned || keepsOrder));
}

export function lowerAlloca(cx: Lowering, alloca: AllocaInstruction): LowValue {
  const { b, shapes } = cx;
  const { allocatedType, count } = alloca;
  if (alloca.isInAlloca || alloca.isSwiftError) unsupported(alloca.isInAlloca ? "inalloca" : "swifterror");
  const size = shapes.sizeOf(allocatedType);
  const align = alloca.align || shapes.layout.preferredAlign(allocatedType);
  if (count.kind === "int" && alloca.parent!.previous === null) {
    const total = size * unsignedOf(count);
    if (total < MAX_SLOT_SIZE) return b.slot(total, align);
  }
  const bytes = b.withConstant(Op.Mul, cx.int(count).toMachine(b.pointerType), size);
  if (align > MAX_SLOT_SIZE / 2) unsupported(`an alloca aligned to ${align} bytes`);
  b.fn.movesStackPointer = true;
  return b.emit(
    Op.StackAllocate,
    b.pointerType,
    b.withConstant(Op.And, b.withConstant(Op.Add, bytes, 15), -16),
    0,
    0,
    align,
  );
}

function unsignedOf(constant: ConstantInt): number {
  return Number(constant.compact >= 0 ? constant.compact : constant.unsigned);
}
