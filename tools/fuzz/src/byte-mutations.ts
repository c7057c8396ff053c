/** Changes that know nothing of the format. Each edits `bytes` or returns others; `donor` is a second seed. */
import type { Random } from "./random.ts";

export type Mutation = (bytes: Buffer, random: Random, donor: Buffer) => Buffer;

const EDGE_WORDS = [0, 1, 0x7f, 0x80, 0xff, 0xffff, 0x7fffffff, 0x80000000, 0xfffffff8, 0xffffffff];

/** Containers keep their tables at either end, so the ends get more than their share. */
function position({ length }: Buffer, random: Random): number {
  const where = random.below(8);
  if (where > 1) return random.below(length);
  return where === 0 ? random.small(length) : Math.max(0, length - 1 - random.small(length));
}

function splice(bytes: Buffer, at: number, count: number, insert: Uint8Array = Buffer.alloc(0)): Buffer {
  return Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + count)]);
}

function stretchOf(bytes: Buffer, random: Random): Buffer {
  const start = random.below(bytes.length);
  return bytes.subarray(start, start + 1 + random.small(256));
}

const flipBit: Mutation = (bytes, random) => {
  bytes[position(bytes, random)]! ^= 1 << random.below(8);
  return bytes;
};

const setByte: Mutation = (bytes, random) => {
  bytes[position(bytes, random)] = random.below(256);
  return bytes;
};

/** Sets a run of bits, which turns a variable-width number into a huge one. */
const setBits: Mutation = (bytes, random) => {
  const first = 8 * position(bytes, random) + random.below(8);
  for (let bit = first + random.small(128); bit >= first; bit--) bytes[bit >> 3]! |= 1 << (bit & 7);
  return bytes;
};

const setWord: Mutation = (bytes, random) => {
  const at = position(bytes, random) & ~3;
  if (at + 4 <= bytes.length) bytes.writeUInt32LE(random.pick(EDGE_WORDS), at);
  return bytes;
};

const overwrite: Mutation = (bytes, random, donor) => {
  stretchOf(donor, random).copy(bytes, position(bytes, random));
  return bytes;
};

const truncate: Mutation = (bytes, random) => bytes.subarray(0, position(bytes, random));

const remove: Mutation = (bytes, random) => splice(bytes, position(bytes, random), 1 + random.small(64));

const insert: Mutation = (bytes, random, donor) => splice(bytes, position(bytes, random), 0, stretchOf(donor, random));

const crossOver: Mutation = (bytes, random, donor) =>
  splice(bytes, position(bytes, random), bytes.length, donor.subarray(position(donor, random)));

export const byteMutations: readonly Mutation[] = [flipBit, setByte, overwrite, truncate, remove, insert, crossOver];

/** Most of these keep the length: a bitstream that has shifted fails at once, and reaches little code. */
export const bitcodeMutations: readonly Mutation[] = [
  ...byteMutations,
  ...Array<Mutation>(10).fill(flipBit),
  ...[setByte, setByte, setBits, setBits, setWord],
];
