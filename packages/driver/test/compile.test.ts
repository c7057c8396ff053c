import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { parseArguments } from "../src/cli/arguments.ts";
import { compile, optimize, upgrade } from "../src/index.ts";
import { BAD, Folder, OLD } from "./command.ts";

const testWithCc = testWithTools("cc");

const mainOf = (body: string, rest = ""): string => `define i32 @main(i32 %argc, ptr %argv) {\n${body}\n}\n${rest}`;

const ECHO = mainOf(
  `%slot = getelementptr ptr, ptr %argv, i64 1
  %word = load ptr, ptr %slot
  call i32 @puts(ptr %word)
  ret i32 %argc`,
  "declare i32 @puts(ptr)",
);

const countedMain = (end: string): string =>
  mainOf(
    `%raw = call ptr @rc.alloc(ptr @type, i64 24)
  %new = call ptr @rc.cast_untyped_to_nonshared(ptr %raw)
  %object = call ptr @rc.adopt(ptr %new)
  ${end}
  ret i32 7`,
    `@type = constant { ptr, ptr, ptr, i64 } { ptr @drop, ptr null, ptr null, i64 0 }
@text = constant [8 x i8] c"dropped\\00"
define void @drop(ptr %object) {
  call i32 @puts(ptr @text)
  ret void
}
declare i32 @puts(ptr)
declare ptr @rc.alloc(ptr, i64)
declare ptr @rc.cast_untyped_to_nonshared(ptr)
declare ptr @rc.adopt(ptr)
declare void @rc.destroy(ptr)`,
  );
const COUNTED = countedMain("call void @rc.destroy(ptr %object)");

test.each([
  ["compile a", { product: "o", task: { kind: "compile" } }],
  ["compile -O0 a -o b.s", { product: "s", task: { O: "0" } }],
  ["compile -S -target x86_64-linux a", { product: "s", task: { target: "x86_64-linux" } }],
  ["run -lz -l ssl -L d -O1 a -S -o=x --help", { paths: ["a"], task: { l: ["z", "ssl"], L: ["d"], O: "1" } }],
  ["run a -S -o=x --help", { task: { arguments: ["-S", "-o=x", "--help"] } }],
  ["run - -help", { paths: ["-"], task: { arguments: ["-help"] } }],
])("%s", (line, request) => {
  expect(parseArguments(line.split(" "))).toMatchObject(request);
});

test("the command and the API make the same code of old IR", () => {
  const folder = new Folder({ "a.ll": OLD });
  expect(new Uint8Array(folder.wyrm("compile a.ll").bytes)).toEqual(compile(OLD, { fileName: "a.ll" }).output);
  expect(folder.wyrm("compile -S a.ll").stdout).toMatch(/^first:\n(?:\s*\..*\n)*\s*movl\s+\(%rdi\), %eax/m);
});

test("a folder is compiled file by file, and a refusal names the construct and its function", () => {
  const asm = 'define void @spin() {\n  call void asm "pause", ""()\n  ret void\n}';
  const folder = new Folder({ "in/a.ll": OLD, "in/b.ll": asm });
  const { status, stderr } = folder.wyrm("compile in --out-dir out");
  expect([status, folder.files("out")]).toEqual([1, ["a.o"]]);
  expect(stderr).toMatch(/^in\/b\.ll:2:3: error: inline assembly.*@spin/);
});

test("a module for another target is refused, unless --target overrides it", () => {
  const folder = new Folder({ "a.ll": `target triple = "aarch64-linux-gnu"\n${OLD}` });
  expect(folder.wyrm("compile a.ll")).toMatchObject({ status: 1, stderr: expect.stringContaining("aarch64") });
  expect(folder.wyrm("compile --target x86_64-linux-gnu a.ll").status).toBe(0);
});

test("a module with no layout is optimised with the target's", () => {
  const size = "ret i64 ptrtoint (ptr getelementptr ({ i32, i64 }, ptr null, i32 1) to i64)";
  expect(compile(`define i64 @size() { ${size} }`, { emit: "s" }).output).toMatch(/\$16, %[er]ax/);
});

testWithCc("run passes arguments as they are, returns the status and leaves no file", () => {
  const folder = new Folder({ "a.ll": ECHO });
  mkdirSync(folder.path("tmp"));
  const result = folder.wyrm("run a.ll $(x);-S -o", { env: { ...process.env, TMPDIR: folder.path("tmp") } });
  expect(result).toMatchObject({ status: 3, stdout: "$(x);-S\n", stderr: "" });
  expect(readdirSync(folder.path("tmp"))).toEqual([]);
});

testWithCc("run adds the maths, atomic and C++ libraries", () => {
  const body = `%block = call ptr @_Znwm(i64 16)
  atomicrmw volatile xchg ptr %block, i128 1 seq_cst, align 16
  store volatile double 27.0, ptr %block
  %cube = load volatile double, ptr %block
  %root = call double @cbrt(double %cube)
  %status = fptosi double %root to i32
  ret i32 %status`;
  const folder = new Folder({ "a.ll": mainOf(body, "declare ptr @_Znwm(i64)\ndeclare double @cbrt(double)") });
  expect(folder.wyrm("run a.ll")).toMatchObject({ status: 3, stderr: "" });
});

testWithCc("run finds a shared library by -L and -l", () => {
  const folder = new Folder({
    "a.ll": mainOf("%r = call i32 @nine()\n ret i32 %r", "declare i32 @nine()"),
    "lib/nine.ll": "define i32 @nine() { ret i32 9 }",
  });
  expect(folder.wyrm("run a.ll")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/nine.*could not link[^\n]*\n$/s),
  });
  const script = "$WYRM compile lib/nine.ll -o n.o && cc -shared n.o -o lib/libnine.so && $WYRM run -L lib -lnine a.ll";
  expect(folder.shell(script)).toMatchObject({ status: 9, stderr: "" });
});

testWithCc("run reports a signal as a shell does", () => {
  const folder = new Folder({ "a.ll": mainOf("call void @abort()\n unreachable", "declare void @abort()") });
  expect(folder.wyrm("run a.ll")).toMatchObject({ status: 134, stderr: "wyrm: the program was ended by SIGABRT\n" });
});

testWithCc("ending run ends the program", async () => {
  const body = "call i64 @write(i32 1, ptr %argv, i64 1)\n call i32 @pause()\n ret i32 0";
  const folder = new Folder({ "a.ll": mainOf(body, "declare i64 @write(i32, ptr, i64)\ndeclare i32 @pause()") });
  const child = folder.start("run a.ll");
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  expect(await once(child, "close")).toEqual([143, null]);
});

test("run refuses bad input before it links", () => {
  const { status, stderr } = new Folder({ "a.ll": BAD }).wyrm("run a.ll");
  expect([status, stderr.split(": error")[0]]).toEqual([1, "a.ll:2:11"]);
});

testWithCc.for(["-O0", "-O2"])("run %s lowers reference counting and links its runtime", (level) => {
  const result = new Folder({ "a.ll": COUNTED }).wyrm(`run ${level} a.ll`);
  expect(result).toMatchObject({ status: 7, stdout: "dropped\n", stderr: "" });
});

test("-O2 lowers reference counting, and refuses a leak", () => {
  expect(optimize(COUNTED).output).not.toContain("@rc.");
  expect(optimize(COUNTED, { passes: "rc-verify" }).output).toContain("call void @rc.destroy");
  const { status, stderr } = new Folder({ "a.ll": countedMain("") }).wyrm("opt -O2 -S a.ll");
  expect(status).toBe(1);
  expect(stderr).toMatch(/^a\.ll:\d+:\d+: error: .*%object/);
});

test("extensions are lowered for LLVM, unless they are asked for", () => {
  const text = "define ptr @f(ptr %p) {\n  %q = load nonnull ptr, ptr %p\n  ret ptr %q\n}";
  const folder = new Folder({ "a.ll": text });
  expect(folder.wyrm("upgrade a.ll").stdout).toContain("load ptr, ptr %p, align 8, !nonnull");
  expect(folder.shell("$WYRM as --extensions a.ll | $WYRM dis --extensions").stdout).toContain("load nonnull ptr");
  expect(upgrade(text).output).toContain("!nonnull");
  expect(upgrade(text, { extensions: true }).output).toContain("load nonnull ptr");
});
