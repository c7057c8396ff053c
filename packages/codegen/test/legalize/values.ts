/** Types and edge values for the differential tests. */
import { floatBitsOfNumber } from "@wyrm/ir-core/internal";

export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b9);
  }

  below(limit: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % limit;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  word(words: string): string {
    return this.pick(words.split(" "));
  }

  bits(count: number): bigint {
    let value = 0n;
    for (let done = 0; done < count; done += 16) value = (value << 16n) | BigInt(this.below(65536));
    return BigInt.asUintN(count, value);
  }
}

/** A scalar type, or with a length a vector of it. */
export class Kind {
  readonly name: string;
  readonly bits: number;
  readonly exponentBits: number;
  readonly length: number;

  constructor(name: string, bits: number, exponentBits = 0, length = 0) {
    this.name = name;
    this.bits = bits;
    this.exponentBits = exponentBits;
    this.length = length;
  }

  get laneCount(): number {
    return this.length || 1;
  }

  get totalBits(): number {
    return this.bits * this.laneCount;
  }

  get byteCount(): number {
    return Math.ceil(this.totalBits / 8);
  }

  get bias(): number {
    return 2 ** (this.exponentBits - 1) - 1;
  }

  /** The bits below the exponent. */
  get significandBits(): number {
    return this.bits - 1 - this.exponentBits;
  }

  times(length: number): Kind {
    return new Kind(this.name, this.bits, this.exponentBits, length);
  }

  toString(): string {
    return this.length === 0 ? this.name : `<${this.length} x ${this.name}>`;
  }

  isNaN(lane: bigint): boolean {
    const infinity = this.float(0n, 2 * this.bias + 1, 0n);
    return this.exponentBits > 0 && BigInt.asUintN(this.bits - 1, lane) > infinity;
  }

  float(sign: bigint, exponent: number, fraction: bigint): bigint {
    const low = this.bits === 80 ? BigInt.asUintN(63, fraction) | (exponent === 0 ? 0n : 1n << 63n) : fraction;
    return (sign << BigInt(this.bits - 1)) | (BigInt(exponent) << BigInt(this.significandBits)) | low;
  }

  constant(lanes: readonly bigint[]): string {
    const text = (lane: bigint): string =>
      this.exponentBits === 0 ? `${BigInt.asIntN(this.bits, lane)}` : `bitcast (i${this.bits} ${lane} to ${this.name})`;
    return this.length === 0 ? text(lanes[0]) : `<${lanes.map((lane) => `${this.name} ${text(lane)}`).join(", ")}>`;
  }
}

export const integer = (bits: number): Kind => new Kind(`i${bits}`, bits);

export const floats = [
  new Kind("half", 16, 5),
  new Kind("bfloat", 16, 8),
  new Kind("float", 32, 8),
  new Kind("double", 64, 11),
  new Kind("x86_fp80", 80, 15),
  new Kind("fp128", 128, 15),
];

export function someInteger(random: Random, bits: number): bigint {
  const power = 1n << BigInt(random.pick([bits - 1, random.below(bits), random.below(bits) & ~31]));
  const choices = [
    BigInt(random.below(12)),
    power,
    power - 1n,
    power + 1n,
    random.bits(bits),
    random.bits(bits) % power,
  ];
  const value = random.pick(choices);
  return BigInt.asUintN(bits, random.below(3) === 0 ? -value : value);
}

/** Any number but a signalling NaN, which operations may or may not make quiet. */
export function someFloat(random: Random, kind: Kind): bigint {
  const { bias, significandBits } = kind;
  if (random.below(4) === 0) {
    const special = random.pick([0, -0, 1, -1, 0.5, 1.5, -2.5, 255, Infinity, -Infinity, Number.NaN]);
    return floatBitsOfNumber(kind.name as "float", special);
  }
  const near = random.pick([
    random.below(8) - 3,
    random.below(70),
    random.pick([7, 15, 31, 63, 127]) + random.below(2),
  ]);
  const exponent = random.pick([bias + near, bias + near, bias + near, 0, random.below(2 * bias)]);
  return kind.float(random.bits(1), Math.min(exponent, 2 * bias), someInteger(random, significandBits));
}

export function someLane(random: Random, kind: Kind): bigint {
  return kind.exponentBits === 0 ? someInteger(random, kind.bits) : someFloat(random, kind);
}
