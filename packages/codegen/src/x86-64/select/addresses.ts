/** Matches sums against `base + index * scale + displacement`, for memory operands and for `lea`. */
import type { LowValue } from "../../low/function.ts";
import { Op } from "../../low/opcodes.ts";
import { Base } from "../instructions.ts";
import { isDirectlyAddressable } from "../symbol-operands.ts";
import type { RmOperand } from "./instruction-builder.ts";
import type { Selection } from "./selection.ts";

/** Leaves room for the offset of a slot in a frame of any size that we accept. */
const MAX_SLOT_DISPLACEMENT = 2 ** 15;
const MAX_DEPTH = 4;

const fitsDisplacement = (number: number): boolean => number === (number | 0);

/**
 * Whether to compute `id` again from its operands. A value that an edge carries is usually a loop's next counter, and
 * keeping its operand alive beside it would cost a move in each round.
 */
function looksThrough(s: Selection, id: LowValue, op: number): boolean {
  return s.optimize && s.low.op[id] === op && s.isCarried[id] === 0;
}

/** Whether `id` adds an immediate to its first operand. An `Or` does if a shift has cleared those bits. */
export function addsImmediate(s: Selection, id: LowValue): boolean {
  const { op, a, b, imm } = s.low;
  if ((op[id] !== Op.Add && op[id] !== Op.Or) || !s.isImmediate(b[id]!)) return false;
  if (op[id] === Op.Add) return true;
  const shifted = a[id]!;
  if (op[shifted] !== Op.Shl || !s.isImmediate(b[shifted]!)) return false;
  const [count, bits] = [imm[b[shifted]!]!, imm[b[id]!]!];
  return count >= 0 && count < 8 && bits >= 0 && bits < 1 << count;
}

function isOffset(s: Selection, id: LowValue): boolean {
  return s.optimize && addsImmediate(s, id) && s.isCarried[id] === 0;
}

/** 2, 4 or 8 if `id` is its first operand times that, or else 1. */
function factorOf(s: Selection, id: LowValue): number {
  const isShift = s.low.op[id] === Op.Shl;
  if ((!isShift && s.low.op[id] !== Op.Mul) || !s.isImmediate(s.low.b[id]!)) return 1;
  const number = s.low.imm[s.low.b[id]!]!;
  if (isShift) return number >= 1 && number <= 3 ? 1 << number : 1;
  return number === 2 || number === 4 || number === 8 ? number : 1;
}

/** As `factorOf`, if that is to be computed again. */
export function scaleIn(s: Selection, id: LowValue): number {
  return s.optimize && s.isCarried[id] === 0 ? factorOf(s, id) : 1;
}

function matchBase(s: Selection, id: LowValue, offset: number, hasIndex: boolean): RmOperand {
  const { op, imm, imm2 } = s.low;
  const total = offset + imm[id]!;
  if (op[id] === Op.Slot && Math.abs(total) < MAX_SLOT_DISPLACEMENT) return s.at(Base.slot, imm2[id]!, total);
  if (op[id] === Op.Symbol && !hasIndex && isDirectlyAddressable(s.symbolOf(id), total)) {
    return s.at(Base.symbol, s.symbolOf(id).id, total);
  }
  const step = s.stepOf(id);
  const fromStep = step < 0 ? 0 : offset - imm[s.low.b[step]!]!;
  return step >= 0 && fitsDisplacement(fromStep) ? s.atValue(s.value(step), fromStep) : s.atValue(s.value(id), offset);
}

/** The operands of the `Add` `sum` as a base and an index. */
export function matchSum(s: Selection, sum: LowValue, offset: number): RmOperand {
  const { op, a, b, imm } = s.low;
  const isSwapped = op[b[sum]!] === Op.Slot || (scaleIn(s, a[sum]!) > 1 && scaleIn(s, b[sum]!) === 1);
  let base = isSwapped ? b[sum]! : a[sum]!;
  let index = isSwapped ? a[sum]! : b[sum]!;
  let displacement = offset;
  let scale = 1;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    if (isOffset(s, base) && fitsDisplacement(displacement + imm[b[base]!]!)) {
      displacement += imm[b[base]!]!;
      base = a[base]!;
    } else if (isOffset(s, index) && fitsDisplacement(displacement + scale * imm[b[index]!]!)) {
      displacement += scale * imm[b[index]!]!;
      index = a[index]!;
    } else if (scale === 1 && scaleIn(s, index) > 1) {
      scale = scaleIn(s, index);
      index = a[index]!;
    } else {
      break;
    }
  }
  const step = s.stepOf(index);
  if (step >= 0 && fitsDisplacement(displacement - scale * imm[b[step]!]!)) {
    displacement -= scale * imm[b[step]!]!;
    index = step;
  }
  const rm = matchBase(s, base, displacement, true);
  rm.index = s.value(index);
  rm.scale = scale;
  return rm;
}

/** Without optimisation: an `Add` as an address, taking back the shift of its second operand if that came last. */
export function matchLatestSum(s: Selection, sum: LowValue, offset: number): RmOperand {
  const { a, b, imm } = s.low;
  const index = b[sum]!;
  if (s.isImmediate(index) && fitsDisplacement(offset + imm[index]!))
    return matchBase(s, a[sum]!, offset + imm[index]!, false);
  const factor = factorOf(s, index);
  const scale = factor > 1 && s.takeBack(index) ? factor : 1;
  const rm = matchBase(s, a[sum]!, offset, true);
  rm.index = s.value(scale > 1 ? a[index]! : index);
  rm.scale = scale;
  return rm;
}

/** `pointer + offset`. A sum from another block stays in its register, since it may have been moved out of a loop. */
export function matchAddress(s: Selection, pointer: LowValue, offset: number): RmOperand {
  const { op, a, b, imm, blockStart } = s.low;
  if (!s.optimize) {
    return op[pointer] === Op.Add && s.takeBack(pointer)
      ? matchLatestSum(s, pointer, offset)
      : matchBase(s, pointer, offset, false);
  }
  let id = pointer;
  let displacement = offset;
  for (let depth = 0; depth < MAX_DEPTH && isOffset(s, id); depth++) {
    if (!fitsDisplacement(displacement + imm[b[id]!]!)) break;
    displacement += imm[b[id]!]!;
    id = a[id]!;
  }
  const isSum = looksThrough(s, id, Op.Add) && id >= blockStart[s.block]! && !s.isImmediate(b[id]!);
  return isSum ? matchSum(s, id, displacement) : matchBase(s, id, displacement, false);
}
