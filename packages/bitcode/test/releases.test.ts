import type { Module } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, testWithTools } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { readBitcode, writeBitcode } from "../src/index.ts";
import { dumped, sample } from "./llvm.ts";

const RELEASES = Array.from({ length: 16 }, (_, index) => 7 + index);
/** Those whose tools are compared with. `WYRM_RELEASES=7,9` names others, which need `llvm-as-7` and so on. */
const ORACLES = (process.env.WYRM_RELEASES ?? "14,22").split(",").map(Number);

const PIECE = /«(~?)(\d+)(?:-(\d+))? ([^»]*)»/g;
const TYPED_POINTER = /(?:void \([%\w]*\)|\[2 x i32\]|%?\w+)\*/g;
const template = new TextDecoder().decode(sample("releases"));

/** The sample as a release has it, and with the piece at the offset `added` in any case. */
function textFor(release: number, added = -1) {
  const text = template.replace(PIECE, (_, _tilde, first, last = 22, piece, offset) =>
    offset === added || (release >= +first && release <= +last) ? piece : "",
  );
  return release < 15 ? text : text.replace(TYPED_POINTER, "ptr");
}

function llvm(tool: string, input: string | Uint8Array) {
  const { status, stdout, stderr } = runTool(tool, ["-o", "-"], input);
  expect({ tool, status, stderr }).toEqual({ tool, status: 0, stderr: "" });
  return stdout;
}

const writers = { text: printModule, bitcode: writeBitcode };
const parse = (text: string): Module => parseModule(text, { fileName: "in.ll" });

describe.each(ORACLES)("LLVM %i", (release) => {
  const [as, dis] = [`llvm-as-${release}`, `llvm-dis-${release}`];
  const shown = (bitcode: Uint8Array) => String(llvm(dis, bitcode)).replace(/ *(; preds|source_filename) = .*/g, "");

  testWithTools(as, dis)("reads our text and our bitcode as it reads the original", () => {
    const module = parse(textFor(release));
    const expected = shown(llvm(as, textFor(release)));
    expect(shown(llvm(as, printModule(module, { release })))).toBe(expected);
    expect(shown(writeBitcode(module, { release }))).toBe(expected);
  });

  testWithTools(as)("writes records of the same lengths for globals and debug info", () => {
    const lengths = (bitcode: Uint8Array) => {
      const blocks = dumped(bitcode).match(/<METADATA_BLOCK[\s\S]*?<\/METADATA_BLOCK>|<FUNCTION .*/g)!;
      const records = blocks.join().matchAll(/<(\w+) .*op(\d+)=\S*\/>/g);
      const varied = /^(NODE|NAME|NAMED_NODE|INDEX|INDEX_OFFSET|STRINGS|ENUMERATOR|UnknownCode.*)$/;
      return new Set([...records].filter(([, name]) => !varied.test(name!)).map(([, name, last]) => `${name} ${last}`));
    };
    const text = textFor(release);
    expect(lengths(writeBitcode(parse(text), { release }))).toEqual(lengths(llvm(as, text)));
  });
});

test.each(RELEASES)("we read back what we write for LLVM %i", (release) => {
  const module = parse(textFor(release));
  const text = printModule(module, { release });
  expect(printModule(parse(text), { release })).toBe(text);
  const back = readBitcode(writeBitcode(module, { release }), { fileName: "in.ll" });
  expect(back.origin.producer).toMatch(`LLVM${release}.`);
  expect(printModule(back, { release })).toBe(text);
});

test("the releases on either side of those that have something refuse it, and say which has it", () => {
  let count = 0;
  for (const { 1: tilde, 2: first, 3: last = 22, 4: piece, index } of template.matchAll(PIECE)) {
    if (tilde) continue;
    const sides = [
      [+first! - 1, `first release that can is LLVM ${first}`] as const,
      [+last + 1, `is LLVM ${last}`] as const,
    ];
    for (const [release, advice] of sides.filter(([each]) => each >= 7 && each < 22)) {
      const module = parse(textFor(release, index));
      for (const write of Object.values(writers)) {
        expect(() => write(module, { release }), piece).toThrow(new RegExp(`^in.ll:\\d+:\\d+: error: .*${advice}$`));
        count++;
      }
    }
  }
  expect(count).toBeGreaterThan(150);
});

test.each([
  [
    14,
    "define void @f() {\n  store i8 0, ptr null\n  ret void\n}",
    "2:3: error: LLVM 14 cannot take the type ptr in @f",
  ],
  [17, "declare void @f(i8*)", "the last release that can is LLVM 16"],
  [15, "declare void @f(i8*, ptr)", "all typed or all opaque"],
  [11, "declare void @f(i8* sret(i32))", "sret(i32) on the type i8* in @f; the first release that can is LLVM 12"],
  [12, "declare void @f(i8* byval)", "the attribute 'byval' without a type"],
  [10, "!n = !{!0}\n!0 = !DISubrange(lowerBound: 1)", "a DISubrange with no count"],
  [6, "", "the targets are 7 to 22"],
  [14.5, "", "the targets are 7 to 22"],
])("LLVM %d refuses %j", (release, text, message) => {
  for (const write of Object.values(writers)) expect(() => write(parse(text), { release })).toThrow(message);
});

test("what only one form of a release can hold is refused in the other", () => {
  const alloca = parse("define void @f() {\n  alloca i8, addrspace(3)\n  ret void\n}");
  expect(printModule(alloca, { release: 13 })).toContain("addrspace(3)");
  expect(() => writeBitcode(alloca, { release: 14 })).toThrow(
    "in.ll:2:3: error: LLVM 14 bitcode cannot hold an alloca",
  );
  const near = parse("declare void @f()\n@g = global void ()* dso_local_equivalent @f");
  expect(() => writeBitcode(near, { release: 12 })).toThrow("LLVM 12 bitcode cannot hold dso_local_equivalent");
  const phi = parse("define void @f() {\n  ret void\ndead:\n  phi i8\n  ret void\n}");
  expect(printModule(readBitcode(writeBitcode(phi, { release: 15 })))).toContain("phi i8");
  expect(() => printModule(phi, { release: 15 })).toThrow("in.ll:4:3: error: the text of LLVM 15 cannot hold a phi");
  const early = parse("@g = global ptr dso_local_equivalent @f\ndeclare void @f()");
  expect(printModule(readBitcode(writeBitcode(early, { release: 15 })))).toContain("dso_local_equivalent @f");
  expect(() => printModule(early, { release: 15 })).toThrow("cannot hold dso_local_equivalent @f before");
});

test("a module with typed pointers stays so in bitcode, though it names none", () => {
  const module = parse("@g = global i8 0\ndefine void @f() {\n  store i8 1, i8* @g\n  ret void\n}");
  expect(printModule(readBitcode(writeBitcode(module, { release: 16 })))).toContain("i8* @g");
});
