import { printModule } from "@wyrm/ir-text";
import { describe, expect, test } from "vitest";
import { FUNCTION_PLACE } from "../../src/format/attribute-codes.ts";
import {
  AttributeCode,
  Block,
  ConstantCode as C,
  FunctionCode as I,
  MetadataCode as M,
  ModuleCode,
} from "../../src/format/codes.ts";
import { listSymbols, readBitcode } from "../../src/reader.ts";
import { block, F_PTR, functionOf, I32, I32_PTR, I64, type Item, METADATA, moduleOf, names, VOID } from "./records.ts";

const textOf = (...items: Item[]) => printModule(readBitcode(moduleOf(...items)));
const declaration = (linkage: number, attributes = 0): Item => [
  ModuleCode.FUNCTION,
  F_PTR,
  0,
  1,
  linkage,
  attributes,
  0,
  0,
  0,
];
const variable = (linkage: number, initializer = 0): Item => [
  ModuleCode.GLOBALVAR,
  I32_PTR,
  0,
  initializer,
  linkage,
  0,
  0,
];

describe("globals", () => {
  test("take their types from pointers and their names from a symbol table", () => {
    const bitcode = moduleOf(variable(5), declaration(7), [ModuleCode.ALIAS_OLD, I32_PTR, 0, 3], names("g", "f", "a"));
    const module = readBitcode(bitcode);
    expect(printModule(module)).toContain("@g = external dllimport global i32");
    expect(printModule(module)).toContain("declare extern_weak i32 @f(i32*, i32)");
    expect(module.aliases[0]!.aliasee).toBe(module.variables[0]);
    expect(module.origin.latest).toBe(3.2);
    expect(listSymbols(bitcode)).toEqual([
      { name: "g", kind: "variable", linkage: "external", isDeclaration: true },
      { name: "f", kind: "function", linkage: "extern_weak", isDeclaration: true },
      { name: "a", kind: "alias", linkage: "internal", isDeclaration: false },
    ]);
  });

  test.each([
    ["x86_64-unknown-linux-gnu", 11, "g"],
    ["i686-pc-win32", 1, "g"],
    ["x86_64-unknown-linux-gnu", 19, undefined],
    ["x86_64-apple-darwin10.8.0", 11, undefined],
    ["armv7-apple-ios7.0-simulator", 11, undefined],
    ["thumbv7m-none-macho", 11, undefined],
  ])("on %s, linkage code %i implies the comdat %s", (triple, linkage, comdat) => {
    const constants = block(Block.CONSTANTS, [C.NULL]);
    const module = readBitcode(moduleOf([ModuleCode.TRIPLE, triple], variable(linkage, 2), constants, names("g")));
    expect(module.variables[0]!.comdat?.name).toBe(comdat);
  });
});

describe("attributes", () => {
  test("as bit masks", () => {
    const parameter = (1n << 7n) | (16n << 16n) | (1n << 32n);
    const own = (1n << 5n) | (1n << 10n) | (4n << 37n) | (1n << 41n);
    const lists = block(Block.PARAMATTR, [AttributeCode.ENTRY_OLD, 0, 1, 1, parameter, FUNCTION_PLACE, own]);
    const { attributes } = readBitcode(moduleOf(lists, declaration(0, 1))).functions[0]!;
    expect(attributes.result.key).toBe("zeroext=");
    expect(attributes.parameter(0).key).toBe("nocapture= byval=undefined align=16");
    expect(attributes.fn.key).toBe("nounwind= readonly= alignstack=8 uwtable=2");
  });

  test("memory from before errnomem gives the new locations the access of other memory", () => {
    const groups = block(Block.PARAMATTR_GROUP, [AttributeCode.GROUP_ENTRY, 1, FUNCTION_PLACE, 1, 86, 0b01_00_11]);
    const text = textOf(groups, block(Block.PARAMATTR, [AttributeCode.ENTRY, 1]), declaration(0, 1));
    expect(text).toContain("memory(read, argmem: readwrite, inaccessiblemem: none)");
  });
});

describe("constants", () => {
  test("may come before their operands, and leave the source type to the pointer", () => {
    const constants = block(
      Block.CONSTANTS,
      [C.SETTYPE, I32],
      [C.CE_CAST, 9, I32_PTR, 2],
      [C.SETTYPE, I32_PTR],
      [C.CE_INBOUNDS_GEP, I32_PTR, 0, I64, 3],
      [C.SETTYPE, I64],
      [C.INTEGER, 7],
    );
    expect(textOf(variable(0, 2), constants, names("g"))).toContain(
      "@g = global i32 ptrtoint (i32* getelementptr inbounds (i32, i32* @g, i64 -3) to i32)",
    );
  });

  test("inline assembly takes its signature from its pointer type", () => {
    const asm = block(Block.CONSTANTS, [C.SETTYPE, F_PTR], [C.INLINEASM_OLD, 1, 3, "nop", 6, "=r,r,r"]);
    expect(textOf(...functionOf(1, asm, [I.CALL, 0, 0, 3, 1, 2], [I.RET, 4]))).toContain(
      'call i32 asm sideeffect "nop", "=r,r,r"(i32* %0, i32 %1)',
    );
  });
});

describe("instructions", () => {
  test("leave types to pointers", () => {
    const text = textOf(
      ...functionOf(
        1,
        [I.ALLOCA, I32_PTR, I32, 2, 3],
        [I.INBOUNDS_GEP_OLD, 3, 2],
        [I.LOAD, 4, 0, 1],
        [I.STORE_OLD, 1, 5, 3, 0],
        [I.ATOMICRMW_OLD, 1, 5, 1, 0, 6, 1],
        [I.CALL, 0, 1, 0, 4, 6],
        [I.RET, 7],
      ),
    );
    expect(text).toContain(
      [
        "  %3 = alloca i32, i32 %1, align 4",
        "  %4 = getelementptr inbounds i32, i32* %3, i32 %1",
        "  %5 = load volatile i32, i32* %4",
        "  store i32 %5, i32* %0, align 4",
        "  %6 = atomicrmw add i32* %0, i32 %5 seq_cst",
        "  %7 = tail call i32 @f(i32* %4, i32 %6)",
      ].join("\n"),
    );
  });

  test.each([
    [[], null, "i32"],
    [[2], "monotonic", "i32"],
    [[2, 0], "monotonic", "{ i32, i1 }"],
  ])("cmpxchg ending in %j", (tail, failureOrdering, type) => {
    const module = readBitcode(moduleOf(...functionOf(1, [I.CMPXCHG_OLD, 1, 2, 2, 0, 6, 0, ...tail], [I.RET, 2])));
    const exchange = module.functions[0]!.entry!.first!;
    expect(exchange).toMatchObject({ ordering: "seq_cst", syncScope: "singlethread", failureOrdering });
    expect(String(exchange.type)).toBe(type);
  });

  test("a switch with ranges becomes plain cases", () => {
    const ranges: Item = [I.SWITCH, 0x4b5 << 16, I32, 2, 1, 1, 2, 1, 18, 0, 2, 6, 1];
    const text = textOf(...functionOf(2, ranges, [I.RET, 2]));
    expect(text.match(/i32 \d(?=, label)/g)).toEqual(["i32 9", "i32 1", "i32 2", "i32 3"]);
  });

  test("a landingpad's personality moves to the function", () => {
    const body: Item[] = [[I.INVOKE, 0, 0, 1, 2, 0, 1, 2], [I.RET, 3], [I.LANDINGPAD_OLD, I32, 0, 1, 0], [I.UNWIND]];
    const [fn] = readBitcode(moduleOf(...functionOf(3, ...body))).functions;
    expect(fn!.personality).toBe(fn);
    expect([...fn!.instructions()].map(({ opcode }) => opcode)).toEqual(["invoke", "ret", "landingpad", "unwind"]);
  });
});

describe("metadata", () => {
  const named = (...ids: number[]): Item[] => [
    [M.NAME, "n"],
    [M.NAMED_NODE, ...ids],
  ];
  const nodeText = (...records: Item[]) =>
    /^!0 = (.*)/m.exec(textOf(block(Block.METADATA, [M.STRING_OLD, "s"], ...records, ...named(records.length))))![1];

  test.each([false, true])("typed nodes may mention later strings, and equal ones merge (lazy: %s)", (lazy) => {
    const node: Item = [M.OLD_NODE, METADATA, 2, VOID, 0, I32_PTR, 0];
    const metadata = block(
      Block.METADATA,
      node,
      node,
      [M.STRING_OLD, ""],
      [M.OLD_NODE, METADATA, 3],
      ...named(0, 1, 3),
    );
    const text = printModule(readBitcode(moduleOf(variable(0), metadata, names("g")), { lazy }));
    expect(text).toContain('!n = !{!0, !0, !1}\n\n!0 = !{!"", null, i32* @g}\n!1 = distinct !{!1}');
  });

  test("a location among typed nodes is a tuple, and a function-local attachment is an omission", () => {
    const [header, ...rest] = functionOf(
      1,
      block(Block.METADATA, [M.OLD_FN_NODE, I32, 2]),
      [I.RET, 2],
      [I.DEBUG_LOC, 3, 4, 1, 0],
      block(Block.METADATA_ATTACHMENT, [M.ATTACHMENT, 0, 9, 1]),
    );
    const module = readBitcode(moduleOf(header!, block(Block.METADATA, [M.OLD_NODE], [M.KIND, 9, "k"]), ...rest));
    expect(printModule(module)).toContain("= !{i32 3, i32 4, !1, null}");
    expect(module.origin.omissions).toMatchObject([{ what: "function-local metadata attachments", matters: true }]);
  });

  test.each<[string, Item]>([
    ["!DISubrange(count: -1, lowerBound: -3)", [M.SUBRANGE, 0, -1, 5]],
    ['!DIEnumerator(name: "s", value: -3)', [M.ENUMERATOR, 0, 5, 1]],
    ['!DIEnumerator(name: "s", value: 18446744073709551615, isUnsigned: true)', [M.ENUMERATOR, 2, 1, 1]],
    ['!DILocalVariable(name: "s", arg: 2, scope: null, line: 7)', [M.LOCAL_VAR, 0, 0x101, 0, 1, 0, 7, 0, 2, 0, 0]],
    [
      '!DIImportedEntity(tag: DW_TAG_imported_module, name: "s", scope: null)',
      [M.IMPORTED_ENTITY, 0, 0x3a, 0, 0, 7, 1],
    ],
    ['!DITemplateValueParameter(value: !"s")', [M.TEMPLATE_VALUE, 0, 0x30, 0, 0, 1]],
    ['!DIStringType(name: "s", size: 16, align: 8)', [M.STRING_TYPE, 0, 0x12, 1, 0, 0, 16, 8, 0]],
    [
      'distinct !DISubprogram(name: "s", scope: null, line: 2, scopeLine: 3, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized | DISPFlagMainSubprogram)',
      [M.SUBPROGRAM, 0, 0, 1, 0, 0, 2, 0, 1, 1, 3, 0, 0, 0, 1 << 21, 1, 0, 0, 0],
    ],
  ])("%s", (expected, record) => {
    expect(nodeText(record)).toBe(expected);
  });

  test.each([
    [0, [0x06, 0x22, 4, 0x9d, 0, 8], [0x23, 4, 0x06, 0x1000, 0, 8]],
    [2, [0x06, 0x1c, 4], [0x06, 0x10, 4, 0x1c]],
    [3, [0x06, 0x10, 4, 0x22], [0x06, 0x10, 4, 0x22]],
  ])("an expression of version %i is brought up to date", (version, elements, expected) => {
    const module = readBitcode(moduleOf(block(Block.METADATA, [M.EXPRESSION, version << 1, ...elements], ...named(0))));
    expect(module.namedMetadata.get("n")![0]).toHaveProperty("elements", expected);
  });
});
