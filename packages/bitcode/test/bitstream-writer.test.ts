import { expect, test } from "vitest";
import { BitstreamReader } from "../src/bitstream/reader.ts";
import {
  abbreviation,
  BitstreamWriter,
  BlockLayout,
  blob,
  char6,
  fixed,
  literal,
  variable,
} from "../src/bitstream/writer.ts";

const layout = new BlockLayout(9, [
  abbreviation(1, [fixed(3), literal(7), variable(4)]),
  abbreviation(1, [fixed(31)], variable(6)),
  abbreviation(2, [], char6),
  abbreviation(2, [], fixed(8)),
  abbreviation(3, [variable(6)], blob),
]);

function roundTrip(write: (writer: BitstreamWriter) => void) {
  const writer = new BitstreamWriter();
  writer.writeMagic(0x12345678);
  writer.enterBlock(layout);
  write(writer);
  writer.leaveBlock();
  const reader = new BitstreamReader(writer.finish());
  reader.next();
  const records = [];
  for (reader.enter(); reader.nextRecord(); ) {
    const { record, abbreviationId } = reader;
    const operands = Array.from({ length: record.count }, (_, i) => record.bigint(i));
    records.push({ code: record.code, operands, abbreviationId, blob: record.blob });
  }
  return records;
}

test.each([
  [1, [7, 7, 2 ** 32 - 1], 4],
  [1, [8, 7, 0], 5],
  [1, [7, 6, 0], 5],
  [1, [7, 7], 5],
  [1, [2 ** 31, 7, 0], 3],
  [1, [0, 7, 2 ** 32], 3],
  [1, [], 3],
  [2, [97, 46, 57], 6],
  [2, [97, 32], 7],
  [2, [97, 225], 7],
  [2, [97, 353], 3],
  [3, [1, 2], 3],
  [64, [1], 3],
])("record %i with operands %j takes the first abbreviation that fits, %i", (code, operands, abbreviationId) => {
  const records = roundTrip((writer) => {
    for (const operand of operands) writer.push64(operand);
    writer.emit(code);
  });
  expect(records).toEqual([{ code, operands: operands.map(BigInt), abbreviationId, blob: null }]);
});

test("operands of every size and sign survive at every bit position", () => {
  const powers = Array.from({ length: 64 }, (_, bits) => 2n ** BigInt(bits));
  const expected = powers.map((power) => [power - 1n, power, -power]);
  const records = roundTrip((writer) => {
    for (const operands of expected) {
      for (const operand of operands) writer.push64(Number.isSafeInteger(Number(operand)) ? Number(operand) : operand);
      writer.emit(1);
    }
  });
  expect(records.map(({ operands }) => operands)).toEqual(
    expected.map((operands) => operands.map((operand) => BigInt.asUintN(64, operand))),
  );
});

test("a blob is padded to a word, and records go on after it", () => {
  const records = roundTrip((writer) => {
    writer.push(40);
    writer.emitBlob(3, Uint8Array.of(1, 2, 3, 4), Uint8Array.of(5));
    writer.emitText(2, "é");
  });
  expect(records).toMatchObject([
    { operands: [40n], blob: Uint8Array.of(1, 2, 3, 4, 5) },
    { operands: [0xc3n, 0xa9n], blob: null },
  ]);
});
