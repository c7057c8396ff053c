import { readFileSync } from "node:fs";
import { runTool, testWithTools } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { RandomConstants } from "../constants/random-constants.ts";
import { upgraded } from "../constants/upgraded.ts";

/** Each file describes the same program in the form of one release. */
const releases = ["3.0", "3.5", "3.6", "3.7"];
const sample = (release: string) => readFileSync(new URL(`debug-${release}.ll`, import.meta.url), "utf8");

/** The definition of the node that the first group of `pattern` names. */
function follow(text: string, pattern: RegExp) {
  return new RegExp(`^${pattern.exec(text)![1]} = (.*)`, "m").exec(text)![1]!;
}

function fieldOf(text: string, node: string, field: string) {
  return follow(`${node}\n${text}`, new RegExp(`${field}: (!\\d+)`));
}

describe.each(releases)("debug info of LLVM %s", (release) => {
  test("keeps scopes, locations, variables and types", () => {
    const { text, warnings } = upgraded(sample(release));
    expect(warnings).toEqual([]);
    const field = (node: string, name: string) => fieldOf(text, node, name);

    const subprogram = follow(text, /^define .* !dbg (!\d+)/m);
    expect(subprogram).toMatch(
      /^distinct !DISubprogram\(name: "sum", .*line: 5, .*DISPFlagDefinition \| DISPFlagOptimized/,
    );
    expect(field(subprogram, "unit")).toMatch(/^distinct !DICompileUnit\(language: DW_LANG_C99, .*"cc".*FullDebug/);
    expect(field(subprogram, "file")).toBe('!DIFile(filename: "sum.c", directory: "/src")');

    const inlined = follow(text, /= load .* !dbg (!\d+)/);
    expect(inlined).toContain("line: 3, column: 1");
    expect(field(inlined, "scope")).toContain('name: "head"');
    expect(field(field(inlined, "inlinedAt"), "scope")).toMatch(/DILexicalBlock.*line: 5, column: 20/);

    const parameter = follow(text, /#dbg_value\(ptr %items, (!\d+), !DIExpression\(\)/);
    expect(parameter).toMatch(/name: "items", arg: 1, .*line: 5,/);
    expect(field(field(parameter, "type"), "baseType")).toMatch(/DW_TAG_structure_type, name: "list".*size: 128/);
    expect(follow(text, /#dbg_value\(i32 7, (!\d+)/)).toContain('name: "seven"');
    expect(field(follow(text, /^@count.* !dbg (!\d+)/m), "var")).toMatch(/name: "count", .*line: 4,/);
    expect(text).toMatch(/name: "next", .*offset: 64/);
    expect(text).toContain("!DISubrange(count: 2)");
    expect(text).not.toContain("@llvm.dbg");
    expect(upgraded(text).text).toBe(text);
  });

  testWithTools("llc-22")("compiles to an object file", () => {
    const result = runTool("llc-22", ["-filetype=obj", "-o", "-"], upgraded(sample(release)).text);
    expect(result).toMatchObject({ status: 0, stderr: "" });
    expect(result.stdout.includes("seven")).toBe(true);
  });
});

test.each(["3.0", "3.5", "3.6"])("tuples of LLVM %s give sound debug info however they are broken", (release) => {
  const random = new RandomConstants(3);
  const source = sample(release);
  const references = source.match(/^!\d+/gm)!;
  const spots = [...source.matchAll(/(?<!^)!\d+|(?<=i32 |\\00)\d+(?=[,}\\"])/gm)];
  let warned = 0;
  for (let round = 0; round < 100; round++) {
    const chosen = new Set(Array.from({ length: 1 + random.below(6) }, () => random.pick(spots)));
    let broken = source;
    for (const { 0: old, index } of [...chosen].sort((a, b) => b.index - a.index)) {
      if (/flags|Version|MDLocation\(line/.test(source.slice(source.lastIndexOf("\n", index), index))) continue;
      const text = random.pick(old.startsWith("!") ? references : ["0", "1", "2048", "786478", "786443", "-1"]);
      broken = broken.slice(0, index) + text + broken.slice(index + old.length);
    }
    if (upgraded(broken).warnings.length > 0) warned++;
  }
  expect(warned).toBeGreaterThan(20);
});

test("LLVM 2.9 listed its descriptions by name and numbered no parameters", () => {
  const { text, warnings } = upgraded(`
    @g = global i8 0
    define void @f(i8* %a, i8* %b) {
      call void @llvm.dbg.declare(metadata !{i8* %a}, metadata !4)
      call void @llvm.dbg.declare(metadata !{i8* %b}, metadata !5)
      call void @f(i8* %a, i8* %b)
      ret void, !dbg !6
    }
    declare void @llvm.dbg.declare(metadata, metadata)
    !llvm.dbg.gv = !{!3}
    !0 = metadata !{i32 524305, i32 0, i32 1, metadata !"a.c", metadata !"/", metadata !"gcc", i1 true, i1 false, metadata !"", i32 0}
    !1 = metadata !{i32 524334, i32 0, metadata !0, metadata !"f", metadata !"f", metadata !"f", metadata !0, i32 2, null, i1 false, i1 true}
    !2 = metadata !{i32 524324, metadata !0, metadata !"char", metadata !0, i32 0, i64 8, i64 8, i64 0, i32 0, i32 6}
    !3 = metadata !{i32 524340, i32 0, metadata !0, metadata !"g", metadata !"g", metadata !"", metadata !0, i32 1, metadata !2, i1 false, i1 true, i8* @g}
    !4 = metadata !{i32 524545, metadata !1, metadata !"a", metadata !0, i32 2, metadata !2}
    !5 = metadata !{i32 524545, metadata !1, metadata !"b", metadata !0, i32 2, metadata !2, i64 1, i64 8, i64 2}
    !6 = metadata !{i32 3, i32 0, metadata !1, null}`);
  expect(warnings).toEqual([]);
  expect(follow(text, /^define .* !dbg (!\d+)/m)).toContain('name: "f"');
  expect(follow(text, /#dbg_declare\(ptr %b, (!\d+), !DIExpression\(DW_OP_plus_uconst, 8, DW_OP_deref\)/)).toContain(
    "arg: 2",
  );
  expect(follow(text, /call void @f.* !dbg (!\d+)/)).toContain("line: 0");
  expect(text).toMatch(/^@g = global i8 0, !dbg/m);
  expect(text).not.toContain("llvm.dbg.gv");
});

test("a chain of 20,000 scopes and inlinings needs no stack", () => {
  const links = Array.from({ length: 20_000 }, (_, i) => {
    const [block, location] = [100 + 2 * i, 101 + 2 * i];
    return `!${block} = metadata !{i32 786443, metadata !1, metadata !${i === 19_999 ? 8 : block + 2}, i32 1, i32 1, i32 ${i}}
      !${location} = metadata !{i32 1, i32 1, metadata !${block}, metadata !${i === 19_999 ? 31 : location + 2}}`;
  });
  const { text, warnings } = upgraded(`${sample("3.5").replace("!dbg !32", "!dbg !101")}${links.join("\n")}`);
  expect(warnings).toEqual([]);
  expect(text.match(/inlinedAt/g)).toHaveLength(20_000);
});

describe("debug info from LLVM 3.7 on", () => {
  const withCall = (call: string) =>
    upgraded(`${sample("3.7").replace(/call .*i32 7.*, !dbg/, `call void @llvm.dbg.${call}, !dbg`)}
      declare void @llvm.dbg.declare(metadata, metadata, metadata)
      declare void @llvm.dbg.addr(metadata, metadata, metadata)`);
  const value = (operations: string) =>
    `value(metadata i32* %items, i64 0, metadata !21, metadata !DIExpression(${operations}))`;
  const address = (name: string, operations: string) =>
    `${name}(metadata i32* %items, metadata !21, metadata !DIExpression(${operations}))`;

  test.each([
    [value("DW_OP_plus, 4"), "DW_OP_plus_uconst, 4"],
    [value("DW_OP_minus, 4"), "DW_OP_constu, 4, DW_OP_minus"],
    [value("DW_OP_bit_piece, 0, 16"), "DW_OP_LLVM_fragment, 0, 16"],
    [value("DW_OP_bit_piece, 0, 32"), ""],
    [
      value("DW_OP_deref, DW_OP_plus, 4, DW_OP_bit_piece, 8, 8"),
      "DW_OP_plus_uconst, 4, DW_OP_deref, DW_OP_LLVM_fragment, 8, 8",
    ],
    [address("declare", "DW_OP_deref"), ""],
    [address("addr", ""), "DW_OP_deref"],
  ])("%s has the operations (%s)", (call, operations) => {
    expect(withCall(call).text.match(/#dbg.*!DIExpression\(.*?\)/g)![1]).toContain(`!DIExpression(${operations})`);
  });

  test("a leading dereference stays for a frame slot and goes for an array of variable length", () => {
    const declared = (count: string) => {
      const call = `%n = ptrtoint i32* %items to i32
        %slot = alloca i32, i32 ${count}
        call void @llvm.dbg.declare(metadata i32* %slot, metadata !21, metadata !DIExpression(DW_OP_deref)), !dbg !31`;
      const source = sample("3.7").replace("%first =", `${call}\n%first =`);
      return upgraded(`${source}declare void @llvm.dbg.declare(metadata, metadata, metadata)`).text;
    };
    expect(declared("1")).toMatch(/#dbg_declare.*DW_OP_deref/);
    expect(declared("%n")).toMatch(/#dbg_declare.*!DIExpression\(\)/);
  });

  test("a definition without a unit gets one", () => {
    const { text } = upgraded('define void @f() !dbg !0 { ret void }\n!0 = distinct !DISubprogram(name: "f", line: 3)');
    expect(fieldOf(text, follow(text, /^define .* !dbg (!\d+)/m), "unit")).toContain("DICompileUnit");
  });

  test("an array that gave no lower bound starts at 0 in every language", () => {
    const { text } = upgraded(sample("3.7").replace("DW_LANG_C99", "DW_LANG_Fortran90"));
    expect(text).toContain("!DISubrange(count: 2, lowerBound: 0)");
  });

  test.each([
    ["emissionKind: 1,", "emissionKind: 1, enums: !{i32 0},", /enums: /],
    ["size: 128,", "size: 128, flags: DIFlagBlockByrefStruct,", /size: 128, align: 64, elements/],
    ["DW_TAG_array_type, baseType: !12", "DW_TAG_array_type", /DW_TAG_unspecified_type/],
    ["line: 4, type: !12,", "line: 4,", /DW_TAG_unspecified_type/],
    ["line: 6, type: !12", "line: 6, type: !10", /DW_TAG_pointer_type, baseType: !\d+, size: 64\)/],
    ["file: !7, line: 2,", "line: 2,", /name: "head", .*file: /],
    ['baseType: !"_ZTS4list"', 'baseType: !"_ZTS4gone"', /DIFlagFwdDecl, identifier: "_ZTS4gone"/],
    ["true, variables: !{})", "true, variables: !{!20})", /name: "head", .*retainedNodes/],
  ])("what LLVM 22 would discard is mended: '%s' as '%s'", (sound, unsound, mended) => {
    const { text, warnings } = upgraded(sample("3.7").replace(sound, unsound));
    expect(text).toMatch(mended);
    expect(warnings).toEqual([]);
  });

  test("'distinct' may be missing only in what could be LLVM 3.7", () => {
    const unit = '!0 = !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: "/"))';
    expect(upgraded(`!llvm.dbg.cu = !{!0}\n${unit}`).text).toContain("distinct !DICompileUnit");
    expect(() => upgraded(unit)).toThrow(/old.ll:1:\d+: error: .*'distinct'/);
  });

  test("a value at an offset becomes unknown", () => {
    const { text, warnings } = withCall("value(metadata i32 7, i64 4, metadata !21, metadata !DIExpression())");
    expect(follow(text, /%items, .*\n.*#dbg_value\((!\d+)/)).toBe("!{}");
    expect(warnings).toEqual(["the value of a variable at an offset"]);
  });

  test("a global that became a constant keeps its value", () => {
    const { text } = upgraded(sample("3.7").replace("variable: i32* @count", "variable: i32 42"));
    expect(text).toContain("expr: !DIExpression(DW_OP_constu, 42, DW_OP_stack_value)");
  });

  test("an import inside a function moves to its subprogram", () => {
    const imports = "imports: !{!DIImportedEntity(tag: DW_TAG_imported_module, scope: !19, entity: !40)}, globals:";
    const namespace = '!40 = !DINamespace(name: "n", scope: null, file: !7, line: 1)';
    const { text } = upgraded(sample("3.7").replace("globals:", imports) + namespace);
    const retained = fieldOf(text, follow(text, /^define .* !dbg (!\d+)/m), "retainedNodes");
    expect(follow(`${retained}\n${text}`, /(!\d+)/)).toContain("DIImportedEntity");
    expect(text).toContain('!DINamespace(name: "n", scope: null)');
  });

  test("a location in another function's subprogram is dropped alone", () => {
    const { text, warnings } = upgraded(sample("3.7").replace(", inlinedAt: !31", ""));
    expect(warnings).toEqual(["a debug location outside its function's subprogram"]);
    expect(text).toMatch(/ret i32 %first, !dbg/);
  });

  test("a missing version is supplied, where LLVM discards everything", () => {
    const source = upgraded(sample("3.7")).text.replace(/^!llvm.module.flags.*/m, "");
    expect(upgraded(source).text).toMatch(/#dbg_value.*"Debug Info Version", i32 3/s);
    const { text, warnings } = upgraded(source, true);
    expect(text).not.toContain("dbg");
    expect(warnings).toEqual(["debug info of version 0"]);
  });
});
