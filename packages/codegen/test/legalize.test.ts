import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packFloat, unpackFloat } from "@wyrm/ir-core/internal";
import { parseModule } from "@wyrm/ir-text";
import { testWithTools, toolBytes } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { Legalizer } from "../src/legalize/legalizer.ts";
import { Op } from "../src/low/opcodes.ts";
import type { Target } from "../src/low/target.ts";
import { target } from "../src/x86-64/target.ts";
import { compileToObject } from "../src/x86-64.ts";
import { Batch, families, generate, HEADER } from "./legalize/batch.ts";
import { checkLowFunction } from "./legalize/invariants.ts";
import { printLowFunction } from "./legalize/print.ts";
import { completed, shownBy } from "./legalize/programs.ts";
import { bareTarget } from "./legalize/targets.ts";
import { floats, Random, someFloat, someInteger } from "./legalize/values.ts";

const programs = join(import.meta.dirname, "legalize/programs");

/** Compiles for an x86-64 that claims to be able to do less, which reaches the expansions that other targets need. */
function compileWith(text: string, level: 0 | 2, limits: Partial<Target> = {}): Uint8Array {
  const full = { ...target };
  Object.assign(target, limits);
  try {
    return compileToObject(parseModule(text), { level });
  } finally {
    Object.assign(target, full);
  }
}

function lowered(text: string, on: Target = target): string {
  const module = parseModule(HEADER + text);
  const low = new Legalizer(module, on, { optimize: true }).lower(module.getFunction("f")!);
  checkLowFunction(low, on);
  return printLowFunction(low).replace(/v\d+/g, "v");
}

describe("against LLVM", () => {
  const withLlvm = testWithTools("llc-22", "cc");
  // For a long run, raise these.
  const [seed, count] = [Number(process.env.WYRM_SEED ?? 1), Number(process.env.WYRM_CASES ?? 280)];

  withLlvm("random operations give the same bytes", { timeout: count * 500 }, () => {
    const batch = new Batch(seed, count);
    try {
      expect(batch.differences(compileWith(batch.text, 0))).toEqual([]);
      expect(batch.differences(compileWith(batch.text, 2))).toEqual([]);
      expect(batch.differences(compileWith(batch.text, 2, { supports: () => false }))).toEqual([]);
    } finally {
      batch.dispose();
    }
  });

  withLlvm("they do without vector registers too", { timeout: count * 500 }, () => {
    const batch = new Batch(
      seed + 1,
      count / 2,
      Object.keys(families).filter((name) => name !== "passing"),
    );
    try {
      expect(batch.differences(compileWith(batch.text, 0, { hasVectors: false }))).toEqual([]);
    } finally {
      batch.dispose();
    }
  });

  withLlvm("a wrong operation shows", { timeout: 60_000 }, () => {
    const batch = new Batch(1, 4, ["wideProduct"]);
    try {
      expect(batch.differences(compileWith(batch.text.replaceAll("%r = mul", "%r = add"), 0))).toHaveLength(4);
    } finally {
      batch.dispose();
    }
  });

  for (const name of readdirSync(programs)) {
    testWithTools("llc-22", "opt-22", "cc")(name, { timeout: 60_000 }, () => {
      const text = completed(readFileSync(join(programs, name), "utf8"));
      // LLVM leaves matrices to its optimiser.
      const plain = toolBytes("opt-22", ["-passes=lower-matrix-intrinsics"], text);
      const expected = shownBy(toolBytes("llc-22", ["-filetype=obj", "-relocation-model=pic"], plain));
      expect(shownBy(compileWith(text, 0))).toEqual(expected);
      expect(shownBy(compileWith(text, 2))).toEqual(expected);
    });
  }
});

describe("against exact arithmetic, where LLVM is wrong or needs a newer runtime", () => {
  /** Each row is an instruction on `%x`, the type and bits of `%x`, and the result's type and bits. */
  function expectResults(rows: readonly (readonly [string, string, string, bigint])[]): void {
    const instructions = [...new Map(rows.map(([code, argument, result]) => [code, [argument.split(" ")[0], result]]))];
    const functions = instructions.map(
      ([code, [from, to]]) =>
        `define void @"${code}"(${from} %x) {\n%r = ${code}\ncall void (...) @show(${to} %r)\nret void\n}`,
    );
    const calls = rows.map(([code, argument]) => `call void @"${code}"(${argument})`);
    const text = completed(`${functions.join("\n")}\ndefine void @test() {\n${calls.join("\n")}\nret void\n}`);
    expect(shownBy(compileWith(text, 0))).toEqual(rows.map((row) => row[3]));
  }
  const random = new Random(3);
  const twenty = <T>(make: () => T): T[] => Array.from({ length: 20 }, make);

  testWithTools("cc")("integers round once to any format", { timeout: 60_000 }, () => {
    const rows = floats.flatMap(({ name }) =>
      (name === "bfloat" ? [8, 32, 64, 300] : [129, 1100]).flatMap((bits) =>
        twenty(() => {
          const [lane, isSigned] = [someInteger(random, bits), random.below(2) === 0];
          const value = isSigned ? BigInt.asIntN(bits, lane) : lane;
          const exact = {
            kind: "finite",
            isNegative: value < 0n,
            significand: value < 0n ? -value : value,
            exponent: 0,
          } as const;
          return [
            `${isSigned ? "s" : "u"}itofp i${bits} %x to ${name}`,
            `i${bits} ${BigInt.asIntN(bits, lane)}`,
            name,
            packFloat(name as "half", exact),
          ] as const;
        }),
      ),
    );
    expectResults(rows);
  });

  testWithTools("cc")("integers of thousands of bits compute exactly", { timeout: 120_000 }, () => {
    const bits = Number(process.env.WYRM_BITS ?? 2049);
    const [x, y, type] = [-random.bits(bits - 1), random.bits(bits >> 1), `i${bits}`];
    const count = BigInt(bits - 70);
    const rows = [
      [`mul ${type} %x, %x`, x, x * x],
      [`sdiv ${type} ${x}, %x`, y, x / y],
      [`srem ${type} ${x}, %x`, y, x % y],
      [`ashr ${type} ${x}, %x`, count, x >> count],
      [`call ${type} @llvm.fshl(${type} ${y}, ${type} 0, ${type} %x)`, count + BigInt(bits), y << count],
      [`call ${type} @llvm.cttz(${type} %x, i1 false)`, 1n << count, count],
    ] as const;
    expectResults(
      rows.map(([code, operand, result]) => [code, `${type} ${operand}`, type, BigInt.asUintN(bits, result)]),
    );
  });

  testWithTools("cc")("floats round once to bfloat", { timeout: 60_000 }, () => {
    const rows = floats.slice(2).flatMap((kind) => {
      const tie = kind.float(0n, kind.bias, 1n << BigInt(kind.significandBits - (kind.bits === 80 ? 9 : 8)));
      const lanes = [tie, tie + 1n, tie - 1n, ...twenty(() => someFloat(random, kind))];
      return lanes.map(
        (lane) =>
          [
            `fptrunc ${kind} %x to bfloat`,
            `${kind} ${kind.constant([lane])}`,
            "bfloat",
            packFloat("bfloat", unpackFloat(kind.name as "half", lane)),
          ] as const,
      );
    });
    expectResults(rows);
  });
});

describe("low IR", () => {
  test("keeps its promises on a target that has the least", { timeout: 60_000 }, () => {
    const sources = readdirSync(programs).map((name) => readFileSync(join(programs, name), "utf8"));
    const texts = [generate(5, 140).text, ...sources.map(completed)];
    const on = { ...bareTarget, hasF80: true, supports: (op: number) => op === Op.FrameAddress };
    for (const module of texts.map((text) => parseModule(text.replace("e-m:e-", "e-m:e-p:32:32-")))) {
      const legalizer = new Legalizer(module, on, { optimize: true });
      for (const fn of module.functions) if (!fn.isDeclaration) checkLowFunction(legalizer.lower(fn), on);
    }
  });

  test("a pointer is never cut down to fit a register", () => {
    expect(() => lowered("define void @f(ptr %p) {\nret void\n}", bareTarget)).toThrow("a pointer of 64 bits");
  });

  test("wide sums are carry chains, and a widening product is two multiplications", () => {
    const text = lowered(`define i128 @f(i64 %x, i64 %y, i128 %z) {
      %a = zext i64 %x to i128\n%b = zext i64 %y to i128\n%p = mul i128 %a, %b\n%s = add i128 %p, %z\nret i128 %s\n}`);
    expect(text.match(/= \w+/g)?.slice(4)).toEqual(["= Mul", "= UMulHigh", "= UAddOverflow", "= Flag", "= AddCarry"]);
  });

  test("a comparison of wide vectors selects without narrowing its mask", () => {
    const text = lowered(`define <4 x double> @f(<4 x double> %x, <4 x double> %y) {
      %c = fcmp ole <4 x double> %x, %y\n%r = select <4 x i1> %c, <4 x double> %y, <4 x double> %x\nret <4 x double> %r\n}`);
    expect(text.match(/FCmp/g)).toHaveLength(2);
    expect(text).not.toMatch(/Shuffle|Interleave|Extract/);
  });

  test("a dense switch is one table, however many inputs its phi has", () => {
    const numbers = Array.from({ length: 2000 }, (_, i) => i);
    const module = parseModule(`define i32 @f(i32 %x) {
      switch i32 %x, label %b0 [${numbers.map((i) => `i32 ${i}, label %b${i}`).join("\n")}]
      ${numbers.map((i) => `b${i}:\nbr label %end`).join("\n")}
      end:\n%r = phi i32 ${numbers.map((i) => `[${i}, %b${i}]`)}\nret i32 %r\n}`);
    const low = new Legalizer(module, target, { optimize: false }).lower(module.getFunction("f")!);
    expect(low.op.subarray(0, low.count).filter((op) => op === Op.JumpTable)).toHaveLength(1);
    expect(low.count).toBeLessThan(3 * numbers.length);
  });
});

test.each([
  ['call void asm "nop", ""()', "inline assembly with a body"],
  ['%r = call i64 asm "", "={rsp}"()', "inline assembly that reads the register {rsp}"],
  ["call void @llvm.x86.sse2.pause()", "the target intrinsic @llvm.x86.sse2.pause"],
  ["%r = call ptr @llvm.coro.frame()", "the intrinsic @llvm.coro.frame"],
  ["%r = load <vscale x 4 x i32>, ptr null", "the scalable vector type <vscale x 4 x i32>"],
  ["%r = alloca <vscale x 4 x i32>", "the scalable vector type <vscale x 4 x i32>"],
  ["%r = load ppc_fp128, ptr null", "the type ppc_fp128"],
  ["%r = load i8, ptr addrspace(256) null", "address space 256"],
  ["%r = load [9999999 x i8], ptr null", "a value as large as [9999999 x i8]"],
  ['call void @f() ["deopt"()]', 'the operand bundle "deopt"'],
  ['callbr void asm "", ""() to label %next []\nnext:', "the instruction 'callbr'"],
  [
    "invoke void @f() to label %next unwind label %pad\npad:\n%p = cleanuppad within none []\nunreachable\nnext:",
    "the funclet instruction 'cleanuppad'",
  ],
])("refuses %s", (code, construct) => {
  const declarations = "declare void @llvm.x86.sse2.pause()";
  const problem = `${construct} cannot be compiled for x86-64, in function @f`;
  expect(() => lowered(`define void @f() personality ptr @f {\n${code}\nret void\n}\n${declarations}`)).toThrow(
    expect.objectContaining({ kind: "unsupported", problem, at: expect.objectContaining({ line: 4 }) }),
  );
});
