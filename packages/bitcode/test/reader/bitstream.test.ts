import { expect, test } from "vitest";
import { BitstreamReader } from "../../src/bitstream/reader.ts";

type Bits = [value: number | bigint, width: number][];

/** A value in chunks of `width` bits. */
function vbr(value: number | bigint, width: number): Bits {
  const more = 1n << BigInt(width - 1);
  const rest = BigInt(value) / more;
  return rest === 0n ? [[value, width]] : [[(BigInt(value) % more) | more, width], ...vbr(rest, width)];
}

/** A reader inside block 8, whose abbreviation ids have 3 bits and whose contents are `bits`. */
function readerOf(bits: Bits): BitstreamReader {
  const pack = (fields: Bits) =>
    fields.map(([value, width]) => [...value.toString(2).padStart(width, "0")].reverse().join("")).join("");
  const contents = pack([...bits, [0, 3]]);
  const words = Math.ceil(contents.length / 32);
  const text =
    pack([
      [0, 32],
      [1, 2],
      [8, 8],
      [3, 4],
      [0, 18],
      [words, 32],
    ]) + contents.padEnd(words * 32, "0");
  const reader = new BitstreamReader(
    Uint8Array.from(text.match(/.{8}/g)!, (byte) => Number.parseInt([...byte].reverse().join(""), 2)),
  );
  reader.next();
  reader.enter();
  return reader;
}

const define = (...fields: Bits[]): Bits => [[2, 3], ...vbr(fields.length, 5), ...fields.flat()];
const literal = (value: number | bigint): Bits => [[1, 1], ...vbr(value, 8)];
const encoded = (encoding: number, width?: number): Bits => [
  [0, 1],
  [encoding, 3],
  ...(width === undefined ? [] : vbr(width, 5)),
];
const [FIXED, VBR, ARRAY, CHAR6, BLOB] = [1, 2, 3, 4, 5];

function operandsOf(reader: BitstreamReader) {
  expect(reader.next()).toBe("record");
  return Array.from({ length: reader.record.count }, (_, i) => reader.record.bigint(i));
}

test("variable fields of every width hold values of every size", () => {
  const values = Array.from({ length: 65 }, (_, bits) => [2n ** BigInt(bits) - 1n, 2n ** BigInt(bits % 64)]).flat();
  for (let width = 2; width < 32; width++) {
    const array: Bits = [[4, 3], ...vbr(values.length, 6), ...values.flatMap((value) => vbr(value, width))];
    const small: Bits = [[4, 3], ...vbr(values.length, 6), ...values.flatMap(() => vbr(1, width))];
    const reader = readerOf([...define(literal(1), encoded(ARRAY), encoded(VBR, width)), ...array, ...small]);
    expect(operandsOf(reader)).toEqual(values);
    expect(operandsOf(reader)).toEqual(values.map(() => 1n));
    expect(reader.next()).toBe("end");
  }
});

test("literals, fixed fields and six-bit characters", () => {
  const layout = define(
    literal(9),
    literal(2n ** 40n),
    encoded(FIXED, 0),
    encoded(FIXED, 32),
    encoded(FIXED, 26),
    encoded(CHAR6),
  );
  const reader = readerOf([...layout, [4, 3], [0xfffffffe, 32], [0x2000001, 26], [63, 6]]);
  expect(operandsOf(reader)).toEqual([2n ** 40n, 0n, 0xfffffffen, 0x2000001n, 95n]);
  expect(reader.record.code).toBe(9);
});

test.each<[string, Bits]>([
  ["expected 1000000000000 operands", [[3, 3], ...vbr(1, 6), ...vbr(1e12, 6)]],
  ["expected 4000000000 fields", [[2, 3], ...vbr(4e9, 5)]],
  ["expected 4000000000 bytes", [...define(literal(1), encoded(BLOB)), [4, 3], ...vbr(4e9, 6)]],
  ["must take up at least one bit", define(literal(1), encoded(ARRAY), encoded(FIXED, 0))],
  ["must be the last field", define(literal(1), encoded(BLOB), encoded(CHAR6))],
  ["cannot have a width of 33", define(encoded(FIXED, 33))],
  ["more than 256 literals", define(...Array.from({ length: 300 }, () => literal(0)))],
  ["abbreviation 5 is used but not defined", [[5, 3]]],
  ["at most 64 bits", [[3, 3], ...vbr(1, 6), ...vbr(1, 6), ...vbr(2n ** 80n, 6)]],
])("refuses with: %s", (problem, bits) => {
  const reader = readerOf(bits);
  expect(() => reader.next()).toThrow(new RegExp(`bit \\d+: error: .*${problem}.* \\(in block 8`));
});
