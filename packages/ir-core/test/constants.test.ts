import { testWithTools, toolText } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import {
  bytesOfText,
  Context,
  constantAggregate,
  constantBytes,
  constantExpression,
  constantFloat,
  constantFloatBits,
  constantInt,
  constantSplat,
  constantString,
  isZero,
  limits,
  Module,
  memberOf,
  poisonOf,
  type Type,
  textOfBytes,
  undefOf,
  zeroOf,
} from "../src/index.ts";
import { convertFloatBits, numberOfFloatBits } from "../src/internal.ts";

const context = new Context();
const { i1, i8, i32, i64, i128, half, float, double, ptr } = context;

describe("types", () => {
  test("equal types are one object, but named structs are not", () => {
    const make = () => context.functionType(context.arrayType(i8, 3), [context.structType([ptr], true)], true);
    expect(make()).toBe(make());
    expect(String(make())).toBe("[3 x i8] (<{ ptr }>, ...)");
    expect(context.arrayType(i8, 3n)).toBe(context.arrayType(i8, 3));
    expect(context.vectorType(i8, 2, true)).not.toBe(context.vectorType(i8, 2));
    const module = new Module("", context);
    expect(module.createStruct("", [i8])).not.toBe(module.createStruct("", [i8]));
  });

  test("what LLVM has no type for is refused", () => {
    expect(() => context.integerType(0)).toThrow("the width of an integer type");
    expect(() => context.vectorType(i8, 0)).toThrow("the length of a vector");
    expect(() => context.arrayType(context.void, 1)).toThrow("cannot have type void");
    let type: Type = i8;
    expect(() => {
      for (let i = 0; i < limits.nesting; i++) type = context.arrayType(type, 1);
    }).toThrow("nesting goes beyond the limit");
  });

  test("a type cannot mix two contexts or two modules", () => {
    context.structType([i8]);
    expect(() => context.structType([new Context().i8])).toThrow();
    const structs = [1, 2].map(() => new Module("", context).createStruct("s"));
    expect(() => context.structType(structs)).toThrow();
  });
});

describe("integers", () => {
  test("they wrap to their width, and read back signed or unsigned", () => {
    expect(constantInt(i8, 255)).toBe(constantInt(i8, -1n));
    expect([constantInt(i8, 384).signed, constantInt(i8, -1).unsigned]).toEqual([-128n, 255n]);
    expect(constantInt(i1, 1).signed).toBe(-1n);
    expect(constantInt(i32, -0)).toBe(zeroOf(i32));
  });

  test("wide ones are exact", () => {
    expect(constantInt(i128, 1n << 100n)).toBe(constantInt(i128, 1n << 100n));
    expect(constantInt(i128, 1n << 100n)).not.toBe(constantInt(i128, 1n << 101n));
    expect(constantInt(i64, 2n ** 53n + 1n).signed).toBe(2n ** 53n + 1n);
    expect(() => constantInt(i64, 2 ** 53)).toThrow("pass a bigint");
  });
});

describe("each value has one form", () => {
  const [pair, vector, array] = [context.structType([i8, i8]), context.vectorType(i8, 2), context.arrayType(i8, 2)];
  const [zero, one] = [zeroOf(i8), constantInt(i8, 1)];

  test("zeros, undef and poison", () => {
    expect(constantAggregate(pair, [zero, zero])).toBe(zeroOf(pair));
    expect(constantAggregate(pair, [undefOf(i8), undefOf(i8)])).toBe(undefOf(pair));
    expect(constantAggregate(pair, [undefOf(i8), poisonOf(i8)]).kind).toBe("aggregate");
    expect(constantBytes(context, new Uint8Array(2))).toBe(zeroOf(array));
    expect(isZero(constantFloat(double, -0))).toBe(false);
  });

  test("splats and strings", () => {
    expect(constantAggregate(vector, [one, one])).toBe(constantSplat(vector, one));
    expect(constantAggregate(array, [constantInt(i8, 65), zero])).toBe(constantString(context, "A"));
    expect(constantBytes(context, Uint8Array.of(0xfe))).not.toBe(constantBytes(context, Uint8Array.of(0xff)));
  });

  test("members are found in every form", () => {
    expect(memberOf(constantString(context, "\x01"), 0)).toBe(one);
    expect(memberOf(constantSplat(vector, one), 1)).toBe(one);
    expect(memberOf(poisonOf(pair), 1)).toBe(poisonOf(i8));
    expect(memberOf(zeroOf(array), 2)).toBe(null);
    expect(() => constantAggregate(pair, [one])).toThrow("has 2 members, but 1 are given");
  });

  test("expressions differ by each detail", () => {
    const make = (details: object) =>
      constantExpression("getelementptr", ptr, [zeroOf(ptr), one], { sourceType: i8, ...details });
    const variants = [
      {},
      { sourceType: i32 },
      { flags: ["nuw"] },
      { inRange: { start: 0n, end: 1n } },
      { inRangeIndex: 0 },
    ];
    expect(new Set([...variants, ...variants].map(make)).size).toBe(variants.length);
  });
});

describe("floats", () => {
  test.each([
    ["half", 65504, 0x7bffn],
    ["half", 65520, 0x7c00n],
    ["half", 2 ** -25, 0n],
    ["half", 3 * 2 ** -25, 2n],
    ["bfloat", 1 + 2 ** -8, 0x3f80n],
    ["float", Number.NaN, 0x7fc00000n],
    ["x86_fp80", -2, 0xc0008000000000000000n],
    ["fp128", 1, 0x3fffn << 112n],
    ["ppc_fp128", 1, 0x3ff0000000000000n],
  ] as const)("%s of %d", (format, value, bits) => {
    expect(constantFloat(context[format], value).bits).toBe(bits);
  });

  test("rounding to float agrees with the engine", () => {
    for (let i = 1; i < 3000; i++) {
      const value = Math.sin(i) * 2 ** ((i % 300) - 160);
      expect(numberOfFloatBits("float", constantFloat(float, value).bits)).toBe(Math.fround(value));
    }
  });

  test("a NaN keeps its payload, and stays signalling", () => {
    expect(constantFloatBits(half, 0x7c01n)).not.toBe(constantFloatBits(half, 0x7c02n));
    expect(convertFloatBits("double", convertFloatBits("float", 0xff800001n, "double"), "float")).toBe(0xff800001n);
  });

  testWithTools("opt-22")("conversions from double agree with LLVM", () => {
    const values = Array.from({ length: 200 }, (_, i) => constantFloat(double, Math.cos(i) * 2 ** ((i % 50) - 30)));
    const formats = ["half", "bfloat", "x86_fp80", "fp128"] as const;
    const cases = formats.flatMap((format) => values.map(({ bits }) => ({ type: context[format], bits })));
    const functions = cases.map(
      ({ type, bits }, i) => `define i${type.bits} @f${i}() {
        %x = ${type.bits < 64 ? "fptrunc" : "fpext"} double 0x${bits.toString(16)} to ${type}
        %y = bitcast ${type} %x to i${type.bits}
        ret i${type.bits} %y }`,
    );
    const folded = toolText("opt-22", ["-S", "-passes=instsimplify"], functions.join("\n"));
    const expected = [...folded.matchAll(/ret i(\d+) (-?\d+)/g)].map(([, bits, value]) =>
      BigInt.asUintN(Number(bits), BigInt(value!)),
    );
    expect(cases.map(({ type, bits }) => convertFloatBits("double", bits, type.format))).toEqual(expected);
  });
});

test("any bytes survive as a name", () => {
  const samples = [
    [0xff],
    [0xc3, 0xa9, 0xc3],
    [0xed, 0xb2, 0x80],
    [0xef, 0xbb, 0xbf],
    [0xef, 0xbf, 0xbd],
    [0xf0, 0x90, 0x82, 0x80, 0x80],
  ];
  for (const bytes of samples) expect([...bytesOfText(textOfBytes(Uint8Array.from(bytes)))]).toEqual(bytes);
  expect(textOfBytes(Uint8Array.of(0xc3, 0xa9))).toBe("é");
});
