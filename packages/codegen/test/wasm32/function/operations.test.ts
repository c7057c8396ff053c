import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { instantiate } from "../../../src/wasm32.ts";
import { Batch, families, HEADER } from "../../legalize/batch.ts";
import { Random, someInteger } from "../../legalize/values.ts";
import { compiled, LEVELS, load, WASM_HEADER } from "./support.ts";

// For a long run, raise these.
const [seed, count] = [Number(process.env.WYRM_SEED ?? 1), Number(process.env.WYRM_CASES ?? 120)];
const names = Object.keys(families).filter((name) => name !== "passing");
/** What wasm32 refuses, and what two maths libraries may round differently. */
const AVOIDED = /x86_fp80|@llvm\.(a?(sin|cos|tan)|exp(2|10)?\(|log|pow\()/;

/** Does what driver.c does. */
async function outputOf(bytes: Uint8Array, input: Buffer, pointerOf: (address: number) => unknown): Promise<Buffer> {
  const { exports, memory, addressOf } = await instantiate(bytes);
  const [operands, result, spare] = [0, 4096, 8192].map((offset) => addressOf("room") + offset);
  const heap = Buffer.from(memory.buffer);
  const rows: Buffer[] = [];
  for (let at = 0; at < input.length; at += 8 + input.readUInt32LE(at + 4)) {
    input.copy(heap, operands, at + 8, at + 8 + input.readUInt32LE(at + 4));
    heap.fill(0, result, result + 256).fill(0xaa, spare, spare + 4096);
    exports[`f${input.readUInt32LE(at)}`](...[operands, result, spare].map(pointerOf));
    rows.push(Buffer.concat([heap.subarray(result, result + 256), heap.subarray(spare, spare + 256)]));
  }
  return Buffer.concat(rows);
}

testWithTools("llc-22", "cc")(
  "random operations give the bytes of LLVM's x86-64",
  { timeout: count * 500 },
  async () => {
    const batch = new Batch(seed, count, names, AVOIDED);
    try {
      const text = `${batch.text}\n@room = global [12288 x i8] zeroinitializer, align 64`;
      expect.soft(batch.differencesIn(await outputOf(compiled(text, 0), batch.input, BigInt))).toEqual([]);
      const narrow = text.replace("e-m:e-", "e-m:e-p:32:32-");
      expect.soft(batch.differencesIn(await outputOf(compiled(narrow, 2), batch.input, Number))).toEqual([]);
    } finally {
      batch.dispose();
    }
  },
);

test("i128 division needs no library", () => {
  const operations = { udiv: false, urem: false, sdiv: true, srem: true };
  const functions = Object.keys(operations).map(
    (name) => `define i64 @${name}(i128 %x, i128 %y, i128 %shift) {
      %r = ${name} i128 %x, %y\n%s = lshr i128 %r, %shift\n%t = trunc i128 %s to i64\nret i64 %t\n}`,
  );
  const exports = load(compiled(WASM_HEADER + functions.join("\n")));
  const random = new Random(seed);
  // Digits at the ends of their range make the guess of a quotient's digit wrong most often.
  const digit = (): bigint => someInteger(random, 32);
  const number = (digits: number): bigint => Array.from({ length: digits }, digit).reduce((x, y) => (x << 32n) | y);
  for (let round = 0; round < count * 15; round++) {
    const [x, y] = [number(4), number(random.pick([1, 2, 2, 2, 3, 4]))];
    if (y === 0n || y === 2n ** 128n - 1n) continue;
    for (const [name, isSigned] of Object.entries(operations)) {
      const [left, right] = [x, y].map((value) => (isSigned ? BigInt.asIntN(128, value) : value));
      const half = (shift: bigint): bigint => BigInt.asUintN(64, exports[name](x, x >> 64n, y, y >> 64n, shift, 0n));
      const expected = BigInt.asUintN(128, name.endsWith("div") ? left / right : left % right);
      if (((half(64n) << 64n) | half(0n)) !== expected) expect.fail(`${name} of ${x} and ${y}`);
    }
  }
});

test.each(LEVELS)("what is only poison does not trap, at level %i", (level) => {
  const exports = load(
    compiled(
      `${WASM_HEADER}
      define i32 @signed(double %x) { %r = fptosi double %x to i32\n%f = freeze i32 %r\n%z = sub i32 %f, %f\nret i32 %z }
      define i64 @unsigned(float %x) { %r = fptoui float %x to i64\n%f = freeze i64 %r\n%z = sub i64 %f, %f\nret i64 %z }
      define i32 @shift(i8 %x, i8 %n) { %r = ashr i8 %x, %n\n%f = freeze i8 %r\n%w = zext i8 %f to i32\nret i32 %w }
      define void @nothing(ptr %p, i32 %n) {
        call void @llvm.memcpy(ptr %p, ptr %p, i32 %n, i1 false)
        call void @llvm.memset(ptr %p, i8 1, i32 %n, i1 false)
        ret void
      }`,
      level,
    ),
  );
  for (const x of [Number.NaN, 1e30, -1e30]) expect([exports.signed(x), exports.unsigned(x)]).toEqual([0, 0n]);
  expect(exports.shift(-1, 200) >>> 8).toBe(0);
  expect(exports.nothing(-16, 0)).toBeUndefined();
});

test("an address that may wrap is not split into a base and an offset", () => {
  const exports = load(
    compiled(`${WASM_HEADER}
      @table = global [4 x i32] [i32 10, i32 11, i32 12, i32 13]
      define i32 @wraps() {
        %start = ptrtoint ptr @table to i32
        %below = sub i32 %start, 100000000
        %p = inttoptr i32 %below to ptr
        %q = getelementptr i8, ptr %p, i32 100000004
        %r = load i32, ptr %q
        ret i32 %r
      }
      define i32 @fromMiddle(i32 %i) {
        %q = getelementptr inbounds i32, ptr getelementptr inbounds (i8, ptr @table, i32 12), i32 %i
        %r = load i32, ptr %q
        ret i32 %r
      }
      define i32 @constantFirst(i32 %i) {
        %q = getelementptr inbounds [4 x i32], ptr @table, i32 1, i32 %i
        %r = load i32, ptr %q
        ret i32 %r
      }`),
  );
  expect([exports.wraps(), exports.fromMiddle(-1), exports.constantFirst(-1)]).toEqual([11, 12, 13]);
});

test("a 64-bit pointer keeps its bits, and is cut down when it is used", () => {
  const exports = load(
    compiled(`${HEADER}
      @cell = global i32 7
      define i64 @f(i64 %tag) {
        %slot = alloca ptr
        %tagged = getelementptr i8, ptr @cell, i64 %tag
        store volatile ptr %tagged, ptr %slot
        %p = load volatile ptr, ptr %slot
        %value = load i32, ptr %p
        %bits = ptrtoint ptr %p to i64
        %kept = sub i64 %bits, ptrtoint (ptr @cell to i64)
        %wide = zext i32 %value to i64
        %r = or i64 %kept, %wide
        ret i64 %r
      }`),
  );
  expect(exports.f(5n << 48n)).toBe((5n << 48n) | 7n);
});

test("memory can be measured and grown", () => {
  const exports = load(
    compiled(`${WASM_HEADER}
      declare i32 @llvm.wasm.memory.size.i32(i32)
      declare i32 @llvm.wasm.memory.grow.i32(i32, i32)
      define i32 @f() {
        %before = call i32 @llvm.wasm.memory.size.i32(i32 0)
        call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 3)
        %after = call i32 @llvm.wasm.memory.size.i32(i32 0)
        %r = sub i32 %after, %before
        ret i32 %r
      }`),
  );
  expect(exports.f()).toBe(3);
});

test("a 64-bit address below zero is negative", () => {
  const exports = load(
    compiled(`${HEADER}
      @cell = global i32 7
      ${["@cell", "@from0", "%slot"]
        .map(
          (base, i) => `define i64 @from${i}() {
            %slot = alloca i8
            %below = getelementptr i8, ptr ${base}, i64 -9000000
            %x = ptrtoint ptr %below to i64\n%y = ptrtoint ptr ${base} to i64\n%r = sub i64 %x, %y
            ret i64 %r
          }`,
        )
        .join("\n")}`),
  );
  expect([exports.from0(), exports.from1(), exports.from2()]).toEqual(new Array(3).fill(-9000000n));
});
