import { mkdirSync, truncateSync } from "node:fs";
import { IrError, limits } from "@wyrm/ir-core";
import { expect, test } from "vitest";
import { Excerpts } from "../src/cli/excerpts.ts";
import { failure } from "../src/cli/outcome.ts";
import { upgrade } from "../src/index.ts";
import { BAD, Folder, manyFunctions, OLD } from "./command.ts";

test.each([
  ["UTF-8", Buffer.from(BAD)],
  ["CRLF", Buffer.from(BAD.replaceAll("\n", "\r\n"))],
  ["CR", Buffer.from(BAD.replaceAll("\n", "\r"))],
  ["UTF-16LE", Buffer.from(`\ufeff${BAD}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${BAD}`, "utf16le").swap16()],
])("an error in %s has its position, line and caret", (_, content) => {
  const { status, stdout, stderr } = new Folder({ "bad.ll": content }).wyrm("upgrade bad.ll");
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^bad\.ll:2:11: error: .*%missing.*\n {2}ret i32 %missing\n {10}\^\n$/);
});

test("a byte-order mark does not move the caret on the first line", () => {
  const { stderr } = new Folder({ "a.ll": "\ufeff@g = global oops" }).wyrm("verify a.ll");
  expect(stderr).toMatch(/^a\.ll:1:13: .*\n@g = global oops\n {12}\^\n$/);
});

test.each([
  ["tabs", "\ta\t!", "    a    !", 9],
  ["wide and combining characters", "é日e\u0301!", "é日e\u0301!", 4],
  ["escapes", "\x1b[2J\u009b\u202e!", "\\1B[2J<U+009B><U+202E>!", 22],
  ["bytes that are not UTF-8", Buffer.from("\xff\xc3!", "latin1"), "\\FF\\C3!", 6],
  ["a huge line", `${"é".repeat(1e6)}!${"é".repeat(1e6)}`, `...${"é".repeat(50)}!${"é".repeat(51)}...`, 53],
])("the caret finds its character past %s", (_, line, text, caret) => {
  const bytes = Buffer.from(line);
  expect(new Excerpts(bytes).at(1, bytes.indexOf("!") + 1)).toEqual({ text, caret });
});

test("the end of the input has a place", () => {
  expect(new Excerpts(Buffer.from("a\nbc")).at(2, 3)).toEqual({ text: "bc", caret: 2 });
  expect(new Excerpts(Buffer.from("a\n")).at(2, 1)).toEqual({ text: "", caret: 0 });
});

test.each(["text", "json"])("no name or line can send an escape to the terminal in %s", (format) => {
  const folder = new Folder({ "in/\x1b[31m\u009b.ll": '@g = global i8* @"\x1b]0;x\x07\u009b"' });
  const { status, stderr } = folder.wyrm(`verify in --diagnostics ${format}`);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^[ -~\n]+$/);
});

test("--diagnostics json gives one line for each module", () => {
  const folder = new Folder({ "a.ll": OLD, "bad.ll": BAD });
  const { stderr } = folder.wyrm("upgrade a.ll bad.ll --out-dir out --report --diagnostics json");
  const source = { text: "  ret i32 %missing", caret: 10 };
  const error = { severity: "error", problem: expect.any(String), at: { file: "bad.ll", line: 2, column: 11 }, source };
  expect(
    stderr
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { file: "a.ll", status: 0, output: "out/a.ll", diagnostics: [], report: upgrade(OLD, { fileName: "a.ll" }).report },
    { file: "bad.ll", status: 1, output: null, diagnostics: [error] },
  ]);
});

test("--report tells the era, the reasons and the rules on standard error", () => {
  const { stdout, stderr } = new Folder({ "a.ll": OLD }).wyrm("upgrade a.ll --report");
  expect(stdout).toBe(upgrade(OLD, { fileName: "a.ll" }).output);
  expect(stderr).toMatch(
    /^a\.ll: text from LLVM 2\.9 to 3\.6\n {2}Clues:\n.*\(line 2\).*Rules applied:.*opaque-pointers/s,
  );
});

test("cut-off bitcode gives a bit offset", () => {
  const bitcode = upgrade(OLD, { emit: "bc" }).output;
  const { status, stderr } = new Folder({ "a.bc": bitcode.subarray(0, 100) }).wyrm("dis a.bc");
  expect(status).toBe(1);
  expect(stderr).toMatch(/^a\.bc: bit \d+: error: .*\n$/);
});

test("what is no input at all is named", () => {
  const folder = new Folder({ "c/main.c": "int main() {}", "huge.ll": "" });
  mkdirSync(folder.path("empty"));
  truncateSync(folder.path("huge.ll"), limits.fileSize + 1);
  expect(folder.wyrm("verify absent.ll empty c c/main.c huge.ll").stderr.split("\n")).toEqual([
    "absent.ll: error: cannot read this file: no such file or directory",
    "empty: error: this folder is empty",
    "c: error: this folder has no .ll files or bitcode in it",
    "c/main.c:1:1: error: expected LLVM IR, found C or C++ source; `clang -S -emit-llvm` makes IR",
    "int main() {}",
    "^",
    "huge.ll: error: the input is larger than the limit of 1073741824 bytes",
    "wyrm: 5 of 5 inputs failed",
    "",
  ]);
  expect(folder.wyrm("upgrade empty")).toMatchObject({ status: 1, stderr: "empty: error: this folder is empty\n" });
});

test("running out of heap fails that module alone, with a message", () => {
  const folder = new Folder({ "in/big.ll": manyFunctions(200_000), "in/small.ll": OLD });
  const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=48" };
  const { status, stderr } = folder.wyrm("upgrade in --out-dir out", { env });
  expect(stderr).toMatch(/^in\/big\.ll: error: out of memory/);
  expect(status).toBe(1);
  expect(folder.files("out")).toEqual(["small.ll"]);
});

test.each([new TypeError("oops"), new IrError("internal", null, "oops")])("our own bug has status 70", (error) => {
  expect(failure(error, "a.ll")).toMatchObject({
    status: 70,
    messages: [{ problem: expect.stringMatching(/^internal error.*oops/), at: { file: "a.ll" }, stack: error.stack }],
  });
});
