import { parseModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { ImageMaker } from "../../src/data/image.ts";
import { assemble, objectBy, quietly, routes, scratch, TARGET } from "./support.ts";

const address = (global) => `i64 ptrtoint (ptr ${global} to i64)`;
const inData = (offset) => `getelementptr (i8, ptr @data, i64 ${offset})`;

/** None holds the address of a symbol, which would differ from one link to the next. */
const initializers = [
  "i1 true",
  "i7 -1",
  "i24 -2",
  "i64 -9223372036854775807",
  "i65 -3",
  "i200 -1234567890123456789012345678901234567890",
  "half 0xH3C01",
  "bfloat 0xR3F81",
  "float -0.0",
  "double 0x7FF4000000000001",
  "x86_fp80 0xK4000C90FDAA22168C235",
  "fp128 0xL0123456789ABCDEF4000921FB54442D1",
  '[6 x i8] c"a\\22\\5C\\0A\\FF1"',
  "{ i8, i32, [2 x i16], i1, [100 x i8], i8 } { i8 1, i32 2, [2 x i16] [i16 0, i16 4], i1 true, [100 x i8] zeroinitializer, i8 5 }",
  "<{ i8, i64, {}, i16 }> <{ i8 1, i64 -2, {} undef, i16 3 }>",
  "[2 x i24] [i24 -1, i24 -1]",
  "<3 x i16> <i16 1, i16 poison, i16 3>",
  "<4 x float> splat (float 1.5)",
  "<11 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0, i1 1>",
  "<3 x i5> <i5 -1, i5 2, i5 9>",
  "<2 x i24> <i24 -2, i24 7>",
  "i64 bitcast (<2 x i32> <i32 1, i32 2> to i64)",
  "ptr inttoptr (i32 -1 to ptr)",
  "ptr getelementptr ({ i8, [4 x i32] }, ptr null, i32 -2, i32 1, i8 3)",
  `i64 sub (${address(inData(9))}, ${address("@data")})`,
  `i16 trunc (i64 sub (${address("@data")}, ${address("@alias")}) to i16)`,
];

/** Each is shown as its distance from `@data`. */
const pointers = [
  "ptr @data",
  "ptr @alias",
  `ptr ${inData(-5)}`,
  `ptr ${inData("-9223372036854775801")}`,
  `i64 add (${address("@data")}, i64 77)`,
  `ptr inttoptr (i64 sub (${address("@data")}, i64 3) to ptr)`,
  `ptr addrspace(1) addrspacecast (ptr ${inData(2)} to ptr addrspace(1))`,
  "<2 x ptr> <ptr @alias, ptr @data>",
];

const typeOf = (initializer) =>
  parseModule(`@v = global ${initializer}\n@data = external global i8\n@alias = external global i8`).variables[0]
    .valueType;
const sizeOf = (initializer) => `i64 ptrtoint (ptr getelementptr (${typeOf(initializer)}, ptr null, i32 1) to i64)`;
const all = [...initializers, ...pointers];
const MODULE = `
  @data = global [16 x i8] c"0123456789abcdef"
  @alias = alias i8, ptr ${inData(6)}
  ${all.map((initializer, i) => `@v${i} = internal global ${initializer}`).join("\n")}
  @list = constant [${all.length} x { ptr, i64 }] [
    ${all.map((initializer, i) => `{ ptr, i64 } { ptr @v${i}, ${sizeOf(initializer)} }`).join(",\n")}]
  @.word = private unnamed_addr constant [5 x i8] c"word\\00"
  @table = constant [3 x i32] [
    i32 trunc (i64 sub (${address("@.word")}, ${address("@table")}) to i32),
    i32 trunc (i64 sub (${address("@seven")}, ${address("@table")}) to i32),
    i32 trunc (i64 sub (${address("dso_local_equivalent @abs")}, ${address("@table")}) to i32)]
  define internal i32 @seven() { ret i32 7 }
  declare i32 @abs(i32)
`;
const MAIN = `
  #include <stdio.h>
  extern char data[];
  extern const int table[];
  extern const struct { unsigned char *at; long size; } list[];
  int main(void) {
    for (int i = 0; i < ${initializers.length}; i++, puts(""))
      for (int j = 0; j < list[i].size; j++) printf("%02x", list[i].at[j]);
    for (int i = ${initializers.length}; i < ${all.length}; i++)
      for (int j = 0; j < list[i].size / 8; j++) printf("%lx\\n", ((unsigned long *)list[i].at)[j] - (unsigned long)data);
    const char *base = (const char *)table;
    printf("%s %d %d\\n", base + table[0], ((int (*)(void))(base + table[1]))(), ((int (*)(int))(base + table[2]))(-8));
  }
`;

testWithTools(
  "llc-22",
  "llvm-mc-22",
  "as",
  "cc",
)("initialisers have the bytes and addresses that llc gives them", () => {
  const file = scratch();
  quietly("cc", ["-c", file("main.c", MAIN), "-o", file("main.o")]);
  const outputWith = (object) => {
    quietly("cc", [file("main.o"), object, "-o", file("program")]);
    return toolText(file("program"), []).split("\n");
  };
  quietly("llc-22", ["-relocation-model=pic", "-filetype=obj", file("llc.ll", TARGET + MODULE), "-o", file("llc.o")]);
  const expected = outputWith(file("llc.o"));
  expect(expected.at(-2)).toBe("word 7 8");
  for (const route of routes)
    expect(outputWith(objectBy(route, file, (output) => assemble(MODULE, output))), route).toEqual(expected);
});

test("zeros at the end of a constant are not held", () => {
  const module = parseModule("@v = global { i8, [1099511627776 x i8] } { i8 1, [1099511627776 x i8] zeroinitializer }");
  const image = new ImageMaker(module.dataLayout).imageOf(module.variables[0].initializer);
  expect(image).toEqual({ size: 2 ** 40 + 1, bytes: Uint8Array.of(1), relocations: [] });
  expect(assemble("@v = global [1099511627776 x i8] zeroinitializer", "object").length).toBeLessThan(1000);
});

test("an expression on vectors is worked out lane by lane", () => {
  const module = parseModule("@v = global <2 x ptr> getelementptr (i32, ptr @v, <2 x i64> <i64 3, i64 -4>)");
  const { relocations } = new ImageMaker(module.dataLayout).imageOf(module.variables[0].initializer);
  expect(relocations.map(({ offset, target, addend }) => `${offset}: ${target.name} ${addend}`)).toEqual([
    "0: v 12",
    "8: v -16",
  ]);
});

test.each([
  [`i64 xor (${address("@a")}, i64 1)`, "a linker cannot work out this 'xor' constant of type i64"],
  [`i64 add (${address("@a")}, ${address("@b")})`, "a linker cannot work out this 'add' constant of type i64"],
  [`i64 sub (i64 0, ${address("@a")})`, "a linker cannot work out this 'sub' constant of type i64"],
  ["i24 ptrtoint (ptr @a to i24)", "a linker cannot work out this 'ptrtoint' constant of type i24"],
  [
    `i64 sub (${address("@a")}, ${address("@b")})`,
    "an object file cannot hold the distance between symbols that the linker places apart",
  ],
  [
    `i64 sub (${address("@one")}, ${address("@two")})`,
    "an object file cannot hold the distance between symbols that the linker places apart",
  ],
  ["ptr @t", "the address of a thread-local variable is not known before the program runs"],
  ['i8 1, section ".bss.mine"', "the section .bss.mine can hold only zeros"],
  ['[4294967296 x i8] zeroinitializer, section "mine"', "the output would need 2 GB or more"],
  ["i8 1, comdat($large)", "ELF has no comdat of the kind 'largest'"],
])("%s is refused", (initializer, problem) => {
  const others =
    "@a = external global i8\n@b = external global i8\n@t = thread_local global i8 0\n$large = comdat largest\n@one = private unnamed_addr constant i32 1\n@two = private unnamed_addr constant i32 2";
  expect(() => assemble(`@v = global ${initializer}\n${others}`, "object")).toThrow(
    `test.ll:1:1: error: ${problem}, in @v`,
  );
});
