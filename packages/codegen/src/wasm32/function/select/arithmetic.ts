/** The rules for operations on numbers. None of them traps, except a division that is undefined in the IR too. */
import type { LowValue } from "../../../low/function.ts";
import { FloatCondition, IntCondition, Op } from "../../../low/opcodes.ts";
import { bitsOf, Ty } from "../../../low/types.ts";
import { ValueType, valueTypeOf } from "../../signatures.ts";
import { NONE, type Node } from "../graph.ts";
import { oppositeOf, Wasm } from "../opcodes.ts";
import type { Rule, Selection } from "./selection.ts";

const { I32, I64, F32, F64 } = ValueType;

/** `op` is the `i32` or `f32` form. */
function typed(s: Selection, op: number, a: Node, b = NONE): Node {
  const type = s.graph.type[a]!;
  const distance = type === I64 ? Wasm.I64Clz - Wasm.I32Clz : type === F64 ? Wasm.F64Abs - Wasm.F32Abs : 0;
  return s.pure(op + distance, type, a, b);
}

const unary =
  (op: number): Rule =>
  (s, id) =>
    typed(s, op, s.value(s.low.a[id]!));

const binary =
  (op: number): Rule =>
  (s, id) =>
    typed(s, op, s.value(s.low.a[id]!), s.value(s.low.b[id]!));

function negation(s: Selection, truth: Node): Node {
  const { graph } = s;
  const opposite = oppositeOf(graph.op[truth]!);
  return opposite < 0
    ? s.truth(Wasm.I32Eqz, truth)
    : s.truth(opposite, graph.operand(truth, 0), graph.operand(truth, 1));
}

/** A narrow constant is zero-extended, which helps the result to be. */
const keepingZeros = (s: Selection, id: LowValue): Node => (s.low.op[id] === Op.Const ? s.unsigned(id) : s.value(id));

const bitwise =
  (op: number): Rule =>
  (s, id) => {
    const { low } = s;
    const x = keepingZeros(s, low.a[id]!);
    const y = keepingZeros(s, low.b[id]!);
    if (low.type[id] === Ty.I64) return typed(s, op, x, y);
    const first = s.unsignedWidth(x);
    const second = s.unsignedWidth(y);
    if (s.graph.op[y] === Wasm.I32Const) {
      const mask = s.graph.imm[y]!;
      if (op === Wasm.I32Xor && first === 1 && mask === 1)
        return low.uses[low.a[id]!] === 1 ? negation(s, x) : s.truth(Wasm.I32Eqz, x);
      if (op === Wasm.I32And && first <= second && (mask & (mask + 1)) === 0) return x;
    }
    const width = op === Wasm.I32And ? Math.min(first, second) : Math.max(first, second);
    return s.known(typed(s, op, x, y), width, Math.max(s.signedWidth(x), s.signedWidth(y)));
  };

const shift =
  (op: number): Rule =>
  (s, id) => {
    const { low, graph } = s;
    const source = low.a[id]!;
    const x = op === Wasm.I32ShrU ? s.unsigned(source) : op === Wasm.I32ShrS ? s.signed(source) : s.value(source);
    // Only the low bits of the count matter, so a narrow one needs no extension.
    const count = s.resize(s.value(low.b[id]!), graph.type[x]!);
    const node = typed(s, op, x, count);
    if (graph.type[x] === I64) return node;
    const amount = graph.op[count] === Wasm.I32Const ? graph.imm[count]! & 31 : -1;
    if (op === Wasm.I32ShrU) return s.known(node, Math.max(s.unsignedWidth(x) - Math.max(amount, 0), 0));
    if (op === Wasm.I32ShrS) return s.known(node, s.unsignedWidth(x), s.signedWidth(x));
    return op === Wasm.I32Shl && amount >= 0 ? s.known(node, Math.min(s.unsignedWidth(x) + amount, 32)) : node;
  };

/** By `IntCondition`: how far its instruction is from `eq`. */
const INTEGER_COMPARISONS = [0, 1, 5, 9, 3, 7, 4, 8, 2, 6];

function compareIntegers(s: Selection, id: LowValue): Node {
  const { low } = s;
  const condition = low.imm[id]!;
  const left = low.a[id]!;
  const right = low.b[id]!;
  const isWide = low.type[left] === Ty.I64;
  const isSigned = condition >= IntCondition.Sgt;
  const x = isSigned ? s.signed(left) : s.unsigned(left);
  if (condition === IntCondition.Eq && low.isSmallConst(right) && low.imm[right] === 0)
    return s.truth(isWide ? Wasm.I64Eqz : Wasm.I32Eqz, x);
  const y = isSigned ? s.signed(right) : s.unsigned(right);
  return s.truth((isWide ? Wasm.I64Eq : Wasm.I32Eq) + INTEGER_COMPARISONS[condition]!, x, y);
}

const { Oeq, Une, Olt, Ogt, Ole, Oge, One, Ord, Uno } = FloatCondition;
/** The conditions that have an instruction, in the order of their opcodes. */
const FLOAT_COMPARISONS: readonly number[] = [Oeq, Une, Olt, Ogt, Ole, Oge];

function compareFloats(s: Selection, condition: number, x: Node, y: Node): Node {
  const index = FLOAT_COMPARISONS.indexOf(condition);
  if (index >= 0) return s.truth((s.graph.type[x] === F32 ? Wasm.F32Eq : Wasm.F64Eq) + index, x, y);
  if (condition === One) return s.truth(Wasm.I32Or, compareFloats(s, Olt, x, y), compareFloats(s, Ogt, x, y));
  if (condition !== Ord && condition !== Uno) return s.truth(Wasm.I32Eqz, compareFloats(s, 15 - condition, x, y));
  const own = condition === Ord ? Oeq : Une;
  const first = compareFloats(s, own, x, x);
  return x === y ? first : s.truth(condition === Ord ? Wasm.I32And : Wasm.I32Or, first, compareFloats(s, own, y, y));
}

function selectFloatComparison(s: Selection, id: LowValue): Node {
  const { low } = s;
  const condition = low.imm[id]!;
  const right = low.b[id]!;
  const x = s.value(low.a[id]!);
  // The usual test for a NaN compares with zero.
  const testsOne = (condition === Ord || condition === Uno) && low.isSmallConst(right) && low.imm[right] === 0;
  return compareFloats(s, condition, x, testsOne ? x : s.value(right));
}

function select(s: Selection, id: LowValue): Node {
  const { low, graph } = s;
  const test = s.condition(low.a[id]!);
  const x = keepingZeros(s, low.b[id]!);
  const y = keepingZeros(s, low.c[id]!);
  const isInverted = graph.op[test] === Wasm.I32Eqz;
  const node = s.pure(Wasm.Select, graph.type[x]!, isInverted ? y : x, isInverted ? x : y);
  graph.append(isInverted ? graph.operand(test, 0) : test);
  return s.known(node, Math.max(s.unsignedWidth(x), s.unsignedWidth(y)), Math.max(s.signedWidth(x), s.signedWidth(y)));
}

const extension =
  (isSigned: boolean): Rule =>
  (s, id) => {
    const { low, graph } = s;
    const source = low.a[id]!;
    if (low.type[id] === Ty.I64 && s.isOwnLoad(source)) {
      const load = s.value(source);
      graph.op[load] = Wasm.I64Load8S + (low.type[source]! - Ty.I8) * 2 + (isSigned ? 0 : 1);
      graph.type[load] = I64;
      return s.known(load, 32);
    }
    const node = isSigned ? s.signed(source) : s.unsigned(source);
    return low.type[id] === Ty.I64 ? s.pure(isSigned ? Wasm.I64ExtendI32S : Wasm.I64ExtendI32U, I64, node) : node;
  };

/** The same bits in the other type of that size. */
export function reinterpret(s: Selection, node: Node, type: number): Node {
  return s.pure(Wasm.I32ReinterpretF32 + I32 - type, type, node);
}

const toFloat =
  (isSigned: boolean): Rule =>
  (s, id) => {
    const x = s.value(s.low.a[id]!);
    const type = valueTypeOf(s.low.type[id]!);
    const first = type === F32 ? Wasm.F32ConvertI32S : Wasm.F64ConvertI32S;
    return s.pure(first + (s.graph.type[x] === I64 ? 2 : 0) + (isSigned ? 0 : 1), type, x);
  };

const toInteger =
  (isSigned: boolean): Rule =>
  (s, id) => {
    const x = s.value(s.low.a[id]!);
    const type = valueTypeOf(s.low.type[id]!);
    const variant = (type === I64 ? 4 : 0) + (s.graph.type[x] === F64 ? 2 : 0) + (isSigned ? 0 : 1);
    return s.pure(Wasm.I32TruncSatF32S + variant, type, x);
  };

const counting =
  (op: number): Rule =>
  (s, id) => {
    const node = unary(op)(s, id);
    return bitsOf(s.low.type[id]!) === 32 ? s.known(node, 6) : node;
  };

export const arithmeticRules: Record<number, Rule> = {
  [Op.Add]: binary(Wasm.I32Add),
  [Op.Sub]: binary(Wasm.I32Sub),
  [Op.Mul]: binary(Wasm.I32Mul),
  [Op.UDiv]: binary(Wasm.I32DivU),
  [Op.SDiv]: binary(Wasm.I32DivS),
  [Op.URem]: binary(Wasm.I32RemU),
  [Op.SRem]: binary(Wasm.I32RemS),
  [Op.And]: bitwise(Wasm.I32And),
  [Op.Or]: bitwise(Wasm.I32Or),
  [Op.Xor]: bitwise(Wasm.I32Xor),
  [Op.Shl]: shift(Wasm.I32Shl),
  [Op.LShr]: shift(Wasm.I32ShrU),
  [Op.AShr]: shift(Wasm.I32ShrS),
  [Op.RotateLeft]: shift(Wasm.I32Rotl),
  [Op.RotateRight]: shift(Wasm.I32Rotr),
  [Op.Clz]: counting(Wasm.I32Clz),
  [Op.Ctz]: counting(Wasm.I32Ctz),
  [Op.Popcount]: counting(Wasm.I32Popcnt),
  [Op.ICmp]: compareIntegers,
  [Op.FCmp]: selectFloatComparison,
  [Op.Select]: select,
  [Op.Trunc]: (s, id) => s.word(s.low.a[id]!),
  [Op.ZExt]: extension(false),
  [Op.SExt]: extension(true),
  [Op.Bitcast]: (s, id) => reinterpret(s, s.value(s.low.a[id]!), valueTypeOf(s.low.type[id]!)),
  [Op.SToF]: toFloat(true),
  [Op.UToF]: toFloat(false),
  [Op.FToS]: toInteger(true),
  [Op.FToU]: toInteger(false),
  [Op.FConvert]: (s, id) => {
    const type = valueTypeOf(s.low.type[id]!);
    return s.pure(type === F32 ? Wasm.F32DemoteF64 : Wasm.F64PromoteF32, type, s.value(s.low.a[id]!));
  },
  [Op.FAdd]: binary(Wasm.F32Add),
  [Op.FSub]: binary(Wasm.F32Sub),
  [Op.FMul]: binary(Wasm.F32Mul),
  [Op.FDiv]: binary(Wasm.F32Div),
  [Op.FCopySign]: binary(Wasm.F32Copysign),
  [Op.FNeg]: unary(Wasm.F32Neg),
  [Op.FAbs]: unary(Wasm.F32Abs),
  [Op.FSqrt]: unary(Wasm.F32Sqrt),
  [Op.FFloor]: unary(Wasm.F32Floor),
  [Op.FCeil]: unary(Wasm.F32Ceil),
  [Op.FTrunc]: unary(Wasm.F32Trunc),
  [Op.FNearest]: unary(Wasm.F32Nearest),
};
