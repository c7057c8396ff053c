/** Counting and rearranging the bits of an integer of any width. */
import { Op } from "../low/opcodes.ts";
import { divide } from "./division.ts";
import { Int } from "./int.ts";
import { funnel } from "./limbs.ts";

/** A pattern of `run` ones and `run` zeros, repeated from the bottom. */
export function stripes(run: number, bits: number): bigint {
  return ((1n << BigInt(bits)) - 1n) / ((1n << BigInt(run)) + 1n);
}

/** The 32 or 64-bit words that hold it. */
function wordsOf(x: Int): Int[] {
  return x.bits <= 32 ? [x.resize(32)] : x.parts.map((part) => Int.of(x.b, part));
}

function wordPopcount(x: Int): Int {
  const { b, bits } = x;
  if (b.has(Op.Popcount, x.type)) return x.with([b.unary(Op.Popcount, x.value)]);
  const pairs = x.sub(x.lshr(1).and(stripes(1, bits)));
  const nibbles = pairs.and(stripes(2, bits)).add(pairs.lshr(2).and(stripes(2, bits)));
  const bytes = nibbles.add(nibbles.lshr(4)).and(stripes(4, bits));
  return bytes.mul(0x0101010101010101n).lshr(bits - 8);
}

export function popcount(x: Int): Int {
  return wordsOf(x)
    .map(wordPopcount)
    .reduce((sum, count) => sum.add(count))
    .resize(x.bits);
}

function wordZeros(x: Int, isLeading: boolean, mayBeZero: boolean): Int {
  const { b, bits, type } = x;
  const [total, partial] = isLeading ? [Op.Clz, Op.ClzNonZero] : [Op.Ctz, Op.CtzNonZero];
  if (b.has(total, type)) return x.with([b.unary(total, x.value)]);
  if (b.has(partial, type)) {
    const count = x.with([b.unary(partial, x.value)]);
    return mayBeZero ? x.equals(0).pick(x.like(bits), count) : count;
  }
  if (!isLeading) return wordPopcount(x.not().and(x.sub(1)));
  let smeared = x;
  for (let step = 1; step < bits; step *= 2) smeared = smeared.or(smeared.lshr(step));
  return wordPopcount(smeared.not());
}

/** Unless `mayBeZero`, zero gives any value. */
export function countZeros(x: Int, isLeading: boolean, mayBeZero = true): Int {
  let words = wordsOf(x);
  const wordBits = words[0]!.bits;
  const spare = words.length * wordBits - x.bits;
  const hasStop = !isLeading && spare > 0;
  // A one just above the width ends the count there.
  if (hasStop) words = words.with(-1, words.at(-1)!.or(1n << BigInt(wordBits - spare)));
  if (isLeading) words = words.toReversed();
  const last = words.length - 1;
  let count = wordZeros(words[last]!, isLeading, mayBeZero && !hasStop).add(last * wordBits);
  for (let i = last - 1; i >= 0; i--) {
    count = words[i]!.equals(0).pick(count, wordZeros(words[i]!, isLeading, false).add(i * wordBits));
  }
  return (isLeading ? count.sub(spare) : count).resize(x.bits);
}

/** Exchanges neighbouring runs of bits, for each run from `from` up to but not including `to`. */
function swapRuns(word: Int, from: number, to: number): Int {
  let result = word;
  for (let run = from; run < to; run *= 2) {
    const mask = stripes(run, word.bits);
    result = result.and(mask).shl(run).or(result.lshr(run).and(mask));
  }
  return result;
}

/** Reverses the order of bits (`unit` 1) or of bytes (`unit` 8). */
export function reverse(x: Int, unit: 1 | 8): Int {
  const { b } = x;
  if (x.bits === 16 && unit === 8) return funnelShift(true, x, x, x.like(8));
  const words = wordsOf(x).map((word) => {
    const bytes = b.has(Op.ByteSwap, word.type)
      ? word.with([b.unary(Op.ByteSwap, word.value)])
      : swapRuns(word, 8, word.bits);
    return swapRuns(bytes, unit, 8);
  });
  const whole = Int.join(words.reverse());
  return whole.slice(whole.bits - x.bits, x.bits);
}

export function funnelShift(isLeft: boolean, high: Int, low: Int, count: Int): Int {
  const { b, bits } = high;
  if (high.isNative) return high.with([funnel(b, isLeft, high.value, low.value, count.value)]);
  if (bits === 1) return isLeft ? high : low;
  const { known } = count;
  if (known !== null) {
    const amount = Number(known % BigInt(bits));
    return Int.join([low, high]).slice(isLeft ? bits - amount : amount, bits);
  }
  const amount = divide(count, count.like(bits), { isSigned: false, wantsRemainder: true });
  const whole = Int.join([low, high]);
  return isLeft ? whole.shl(amount).slice(bits, bits) : whole.lshr(amount).resize(bits);
}

/** The low half of the carry-less product. */
export function carrylessProduct(x: Int, y: Int): Int {
  const { b, parts } = x;
  const last = b.repeat(x.bits, [...x.like(0).parts, ...parts, ...y.parts], (state) => {
    const [sum, left, right] = [0, 1, 2].map((i) => x.with(state.slice(i * parts.length, (i + 1) * parts.length)));
    const next = right!.resize(1).pick(sum!.xor(left!), sum!);
    return [...next.parts, ...left!.add(left!).parts, ...right!.lshr(1).parts];
  });
  return x.with(last.slice(0, parts.length));
}
