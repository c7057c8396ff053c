import fc from "fast-check";
import { expect, test } from "vitest";
import { Fragment } from "../../src/object/fragment.ts";
import { ALWAYS, CodeBuffer, TO_LABEL } from "../../src/x86-64/encoding/code-buffer.ts";

/** Each piece is a label, perhaps padded before, then a jump or a field that refers to some label, then filler. */
function layOut(pieces, start = 0) {
  const [code, section] = [new CodeBuffer(), new Fragment()];
  code.newLabel(pieces.length);
  pieces.forEach(({ align = 1, kind, target, filler }, label) => {
    code.pad(align);
    code.bind(label);
    if (kind === "field") code.field(TO_LABEL, target % pieces.length, -4);
    else code.jump(kind, target % pieces.length);
    code.append(new Uint8Array(filler).fill(0xcc));
  });
  section.zeros(start);
  code.flush(section, []);
  return { bytes: section.view(), offsets: pieces.map((_, label) => start + code.offsetOf(label)) };
}

function decode(bytes, at, kind) {
  const view = new DataView(bytes.buffer);
  if (kind === "field") return { size: 4, distance: view.getInt32(at, true) };
  if (bytes[at] === (kind === ALWAYS ? 0xeb : 0x70 + kind)) return { size: 2, distance: view.getInt8(at + 1) };
  const opcode = kind === ALWAYS ? [0xe9] : [0x0f, 0x80 + kind];
  expect([...bytes.subarray(at, at + opcode.length)]).toEqual(opcode);
  return { size: opcode.length + 4, distance: view.getInt32(at + opcode.length, true) };
}

test("every jump and field reaches its label, and padding aligns", () => {
  const piece = fc.record({
    align: fc.constantFrom(1, 1, 1, 4, 16, 32),
    kind: fc.constantFrom(ALWAYS, 0, 15, "field"),
    target: fc.nat(100),
    filler: fc.nat(45),
  });
  const property = fc.property(
    fc.array(piece, { minLength: 1, maxLength: 30, size: "max" }),
    fc.nat(40),
    (pieces, start) => {
      const { bytes, offsets } = layOut(pieces, start);
      pieces.forEach(({ align, kind, target, filler }, label) => {
        const { size, distance } = decode(bytes, offsets[label], kind);
        const end = offsets[label] + size;
        expect(end + distance).toBe(offsets[target % pieces.length]);
        expect(offsets[label] % align).toBe(0);
        expect(bytes.subarray(end, end + filler).every((byte) => byte === 0xcc)).toBe(true);
      });
    },
  );
  fc.assert(property, { seed: 8, numRuns: 300 });
});

test.each([
  [127, 1, 2],
  [128, 1, 5],
  [126, 0, 2],
  [127, 0, 5],
])("over %i bytes, with %i for forwards, a jump takes %i bytes", (filler, forwards, size) => {
  const field = (length) => ({ kind: "field", target: 0, filler: length });
  const pieces = forwards
    ? [{ kind: ALWAYS, target: 1, filler }, field(0)]
    : [field(filler - 4), { kind: ALWAYS, target: 0, filler: 0 }];
  const { bytes, offsets } = layOut(pieces);
  expect(decode(bytes, offsets[1 - forwards], ALWAYS).size).toBe(size);
});

test("a long chain in which each jump can shrink only after the next takes linear time", () => {
  const count = 200_000;
  const pieces = Array.from({ length: count }, (_, i) => ({
    kind: ALWAYS,
    target: Math.min(i + 2, count - 1),
    filler: 62,
  }));
  const { bytes, offsets } = layOut(pieces);
  expect(decode(bytes, offsets[0], ALWAYS)).toEqual({ size: 5, distance: offsets[2] - 5 });
  expect(decode(bytes, offsets[count - 3], ALWAYS).size).toBe(2);
});
