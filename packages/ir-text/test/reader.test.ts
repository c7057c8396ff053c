import { readdirSync, readFileSync } from "node:fs";
import { Context, limits } from "@wyrm/ir-core";
import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { parseModule, printModule } from "../src/index.ts";

const reprint = (source) => printModule(parseModule(source));
const eraFile = (name) => readFileSync(new URL(`eras/${name}`, import.meta.url));
const bodyOf = (source, name = "f") => [...parseModule(source).getFunction(name).instructions()];

describe("eras", () => {
  test.each(readdirSync(new URL("eras", import.meta.url)))("%s is dated to a span that holds its release", (name) => {
    const release = Number(name.replace(".ll", ""));
    const { earliest, latest } = parseModule(eraFile(name)).origin;
    expect(earliest).toBeLessThanOrEqual(release);
    expect(latest).toBeGreaterThanOrEqual(release);
    expect(latest - earliest).toBeLessThan(release < 7 ? 0.2 : 7);
  });

  test("an old load and getelementptr get the types they left out", () => {
    const [address, load] = bodyOf(`define i8 @f({ i32, i8 }* %p) {
      %q = getelementptr { i32, i8 }* %p, i32 0, i32 1
      %v = volatile load i8* %q
      ret i8 %v }`);
    expect([address.sourceType, address.type, load.type].map(String)).toEqual(["{ i32, i8 }", "i8*", "i8"]);
    expect(load.isVolatile).toBe(true);
  });

  test.each([
    ["call i32 (i8*, ...)* @g(i8* null, i32 1)", "declare i32 @g(i8*, ...)", "i32 (i8*, ...)"],
    ["call void ()* @g()", "declare void @g()", "void ()"],
    ["call void ()* @g()", "declare void ()* @g()", "void ()* ()"],
    ["call void ()* ()* @g()", "declare void ()* @g()", "void ()* ()"],
    ["call void (i32)* @g()", "declare void (i32)* @g()", "void (i32)* ()"],
    ["call void (...)* bitcast (void ()* @g to void (...)*)(i32 1)", "declare void @g()", "void (...)"],
    ["call void bitcast (i32 (...)* @g to void (i32)*)(i32 1)", "declare i32 @g(...)", "void (i32)"],
  ])("`%s` after or before `%s` has the signature %s", (call, declaration, signature) => {
    const definition = `define void @f() { ${call}\n ret void }`;
    for (const source of [`${declaration}\n${definition}`, `${definition}\n${declaration}`]) {
      expect(String(bodyOf(source)[0].functionType)).toBe(signature);
    }
  });

  test("a function's value in an old tuple becomes a plain metadata argument", () => {
    const [call] = bodyOf(
      "declare void @g(metadata) define void @f(i32 %x) { call void @g(metadata !{i32 %x}) ret void }",
    );
    expect(call.arguments[0].content).toBe(call.function.arguments[0]);
  });

  test("the personality of landing pads moves to the function", () => {
    const module = parseModule(eraFile("3.4.ll"));
    expect(module.getFunction("main").personality.operands[0].name).toBe("__gxx_personality_v0");
  });

  test("structs mix by their fields only in a text that could be from LLVM 2.9", () => {
    const mixed = "%a = type { i32 } %b = type { i32 } define %b @f(%a %x) { ret %b %x }";
    expect(parseModule(mixed).origin.latest).toBe(2.9);
    expect(() => parseModule(`${mixed} attributes #0 = { cold }`)).toThrow("%x has type %a, but %b is expected");
  });

  test("old fields of a subprogram become its flags", () => {
    const source =
      "!n = !{!0} !0 = !DISubprogram(isLocal: true, isDefinition: false, virtuality: DW_VIRTUALITY_virtual)";
    expect(reprint(source)).toContain("spFlags: DISPFlagVirtual | DISPFlagLocalToUnit)");
  });
});

describe("forward references", () => {
  test("a global that turns out to be of another kind is replaced everywhere", () => {
    const module = parseModule(`@table = global { ptr } { ptr getelementptr (i8, ptr @late, i64 1) }
      define ptr @f() personality ptr @late { ret ptr @late }
      !n = !{!0} !0 = !{ptr @late}
      declare void @late()`);
    const late = module.getFunction("late");
    expect(module.getGlobal("table").initializer.operands[0].operands[0]).toBe(late);
    expect(module.getFunction("f").personality).toBe(late);
    expect(module.getFunction("f").entry.first.returnValue).toBe(late);
    expect(module.namedMetadata.get("n")[0].elements[0]).toBe(late);
  });

  test("a block's address is one constant before, inside and after its function", () => {
    const module = parseModule(`@before = global ptr blockaddress(@f, %1)
      define ptr @f() { br label %1  1: ret ptr blockaddress(@f, %1) }
      @after = global ptr blockaddress(@f, %1)`);
    const block = module.getFunction("f").blocks[1];
    expect(block.first.returnValue.block).toBe(block);
    for (const { initializer } of module.variables) expect(initializer).toBe(block.first.returnValue);
  });

  test("a debug record may mention a later value", () => {
    const [add] = bodyOf("define void @f() { #dbg_value(i32 %x, !{}, !{}, !{}) %x = add i32 1, 2 ret void }");
    expect(add.debugRecords[0].operands[0]).toBe(add);
  });

  test("an intrinsic that is only called is declared once for each signature", () => {
    const module = parseModule("define void @f() { call i8 @llvm.ctpop(i8 1) call i32 @llvm.ctpop(i32 1) ret void }");
    expect(module.functions.map(({ valueType }) => String(valueType))).toEqual(["void ()", "i8 (i8)", "i32 (i32)"]);
  });

  test("groups are filled in, and one that is missing is noted", () => {
    const module = parseModule('declare void @f() #1 #2 attributes #1 = { cold align=8 "a"="b" }');
    const { attributes, align } = module.getFunction("f");
    expect([attributes.fn.items.map(({ name }) => name), align]).toEqual([["cold", "a"], 8]);
    expect(module.origin.omissions).toMatchObject([{ matters: true }]);
  });
});

testWithTools("llvm-as-22", "llvm-dis-22")("literals have the values that LLVM gives them", () => {
  const literals = [
    ...["i8 255", "i8 -129", "i1 1", "i64 9223372036854775808", "i128 -18446744073709551617", "i32 007"],
    ...[
      "i32 u0xFFFF",
      "i32 s0x0F",
      "i32 s0x0",
      "double -0.0",
      "double +1.5E3",
      "double 1.",
      "double 0x1",
      "double 1.0e999",
    ],
    ...["float 0x7FF4000000000000", "float 0x36A0000000000000", "half 0xH7C01", "half 6.25e-2", "bfloat 0xR3F80"],
    ...["x86_fp80 0xK3FFF8000000000000001", "fp128 0xL00000000000000013FFF000000000000", "fp128 0xL1"],
    ...["ppc_fp128 0xM3FF00000000000003C90000000000000", '[5 x i8] c"\\\\\\4a\\x\\"', "[0 x i8] []", "{} {}"],
  ];
  const source = `source_filename = "x"\n${literals.map((literal, i) => `@"\\67${i}" = global ${literal}`).join("\n")}`;
  const expected = toolText("llvm-dis-22", [], toolBytes("llvm-as-22", [], source));
  expect(reprint(source).split("\n").slice(1)).toEqual(expected.split("\n").slice(1));
});

describe("files as people save them", () => {
  const clean = eraFile("14.ll").toString();
  const utf16 = Buffer.from(`\ufeff${clean}`, "utf16le");
  test.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR alone", `; comment\n${clean}`.replaceAll("\n", "\r")],
    ["a UTF-8 byte-order mark", Buffer.from(`\ufeff${clean}`)],
    ["no final newline", clean.trimEnd()],
    ["tabs", clean.replaceAll(" ", "\t")],
    ["UTF-16 LE", utf16],
    ["UTF-16 BE", Buffer.from(utf16).swap16()],
    ["Latin-1 in a comment", Buffer.from(`; caf\xe9\n${clean}`, "latin1")],
  ])("%s reads like a clean file", (_, source) => {
    expect(reprint(source)).toBe(reprint(clean));
  });

  test("bytes that are not UTF-8 survive in names and strings", () => {
    const source = Buffer.from('@"caf\xe9" = global [2 x i8] c"\xff\xc3", section "\x80"', "latin1");
    expect(reprint(source)).toContain('@"caf\\E9" = global [2 x i8] c"\\FF\\C3", section "\\80"');
  });
});

describe("errors", () => {
  const inBody = (text) => `define void @f(i32 %a, ptr %p) {\n${text}\nret void }`;
  test.each([
    ["@g = global\u00a0i32 0", "1:12: error: found a non-breaking space (U+00A0)"],
    ["\u001b[1m@g = global i32 0", "1:1: error: found a terminal colour code"],
    ["source_filename = \u201cx\u201d", "1:19: error: found a typographic quotation mark"],
    ['\n@g = global [1 x i8] c"a', "2:23: error: this string has no closing quote"],
    ["@g = global i32", "1:16: error: expected a constant of type i32, found the end of the file"],
    ["@g = global i32 null", "1:17: error: expected a constant of type i32, found 'null'"],
    ["@g = global float 0.1", "1:19: error: float cannot hold 0.1 exactly"],
    ["@g = global [2 x i8] [i8 1]", "1:22: error: [2 x i8] has 2 members, but this constant lists 1"],
    ["@g = global [1 x i8] [i16 1]", "1:23: error: this member has type i16, but i8 is expected"],
    ["@g = global ptr @h", "1:17: error: @h is never defined or declared"],
    ["@g = global i8 0\n@g = global i8 0", "2:1: error: @g is already defined"],
    ["@g = global ptr addrspace(1) @h @h = global i8 0", "1:30: error: @h has type ptr, but ptr addrspace(1) is"],
    ["@g = global i8 0, comdat", "1:19: error: the comdat $g is never defined"],
    ["@g = external global %missing", "1:22: error: the type %missing is never defined"],
    ["@g = global ptr blockaddress(@g, %b)", "1:34: error: @g has no blocks"],
    ["%t = type %t", "1:1: error: the type %t is defined as itself"],
    ["declare void @f(void*)", "1:21: error: 'void*' is not a type"],
    ["!n = !{!7}", "1:8: error: !7 is never defined"],
    ["!0 = !DILocation(line: 1)", "1:6: error: DILocation needs the field 'scope'"],
    ["!0 = !DIFile(name: 1)", "1:14: error: DIFile has no field 'name'"],
    ["!0 = !DIBasicType(size: 1, size: 2)", "1:28: error: the field 'size' is given twice"],
    [inBody("%x = add i32 %a, %y"), "2:18: error: %y is never defined in this function"],
    [inBody("%x = add i64 %a, 1"), "2:14: error: %a has type i32, but i64 is expected"],
    [inBody("%x = add i64 %y, 1 %y = add i32 1, 1"), "2:14: error: %y has type i32, but i64 is expected"],
    [inBody("%a = add i32 1, 1"), "2:1: error: %a is already defined"],
    [inBody("%0 = add i32 1, 1"), "2:1: error: expected %1 or a higher number, found %0"],
    [inBody("%x = store i32 1, ptr %p"), "2:1: error: this store has no result"],
    [inBody("%x = load ptr %p"), "2:11: error: expected a type and a comma before the pointer"],
    [inBody("store i32 1, ptr %p, align 3"), "2:28: error: an alignment must be a power of two"],
    [inBody("%x = extractvalue i32 %a, 0"), "2:1: error: i32 has no member at [0]"],
    [inBody("next:\nlast:"), "3:1: error: expected an instruction, as the block has no terminator yet"],
    [inBody("%x = malloc i32"), "2:6: error: the malloc instruction is older than LLVM 2.9"],
  ])("%j", (source, message) => {
    expect(() => parseModule(source, { fileName: "bad.ll" })).toThrow(`bad.ll:${message}`);
  });
});

describe("limits", () => {
  const depth = limits.nesting * 40;
  test.each([
    ["types", `@g = external global ${"[1 x ".repeat(depth)}i8${"]".repeat(depth)}`],
    ["pointers", `@g = external global i8${"*".repeat(depth)}`],
    ["constants", `@g = global i8 ${"add (i8 1, i8 ".repeat(depth)}1${")".repeat(depth)}`],
    ["metadata", `!0 = ${"!{".repeat(depth)}${"}".repeat(depth)}`],
    ["debug nodes", `!0 = ${"!DISubroutineType(types: ".repeat(depth)}null${")".repeat(depth)}`],
    ["type names", Array.from({ length: depth }, (_, i) => `%t${i} = type %t${i + 1}`).join("\n")],
  ])("nested %s are refused at the limit", (_, source) => {
    expect(() => parseModule(source)).toThrow(/:\d+:\d+: error: nesting goes beyond the limit/);
  });

  test("a type that doubles at each step is refused before anything spells it", () => {
    const steps = Array.from({ length: 60 }, (_, i) => `%t${i + 1} = type void (%t${i}*, %t${i}*)`);
    expect(() => parseModule(`%t0 = type i8\n${steps.join("\n")}`)).toThrow(/:\d+:1: error: a type goes beyond/);
  });

  test("integers beyond the limit are refused", () => {
    expect(() => parseModule(`@g = external global i${limits.integerWidth + 1}`)).toThrow("must have 1 to");
    expect(() => parseModule(`@g = global i8 ${"9".repeat(3e6)}`)).toThrow("wider than the limit");
  });

  test("huge numbers and zeros take no room", () => {
    const source = `@g = global [4000000000000 x i64] zeroinitializer !4000000000 = !{}
      define i32 @f() { %4000000000 = add i32 1, 1 ret i32 %4000000000 }`;
    expect(reprint(source)).toContain("%1 = add i32 1, 1\n  ret i32 %1");
  });
});

test("modules in one context share their types", () => {
  const context = new Context();
  const typeOf = () => parseModule("@g = external global [2 x i8]", { context }).getGlobal("g").valueType;
  expect(typeOf()).toBe(typeOf());
});
