import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { instantiate } from "@wyrm/codegen/wasm32";
import { expect, test } from "vitest";
import { parseArguments } from "../src/cli/arguments.ts";
import { compile, optimize, run } from "../src/index.ts";
import { Folder, OLD } from "./command.ts";

const X86_64 = `target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v64:64:64-v128:128:128-a0:0:64-s0:64:64-f80:128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
`;
const WASM32 = 'target triple = "wasm32-unknown-wasi"\n';

/** In the syntax of LLVM 3.4. */
const HELLO = `${X86_64}
@.str = private unnamed_addr constant [16 x i8] c"Hello, %s! %ld\\0A\\00", align 1

define i32 @main(i32 %argc, i8** %argv) #0 {
  %slot = getelementptr inbounds i8** %argv, i64 1
  %name = load i8** %slot, align 8, !tbaa !0
  %call = call i32 (i8*, ...)* @printf(i8* getelementptr inbounds ([16 x i8]* @.str, i32 0, i32 0), i8* %name, i64 5000000000)
  ret i32 %argc
}

declare i32 @printf(i8*, ...)

attributes #0 = { nounwind uwtable }

!0 = metadata !{metadata !"any pointer", metadata !1}
!1 = metadata !{metadata !"Simple C/C++ TBAA"}
`;
const GREETED = { status: 2, stdout: "Hello, world! 5000000000\n", stderr: "" };

const mainOf = (body: string, rest = ""): string => `define i32 @main(i32 %argc, ptr %argv) {\n${body}\n}\n${rest}`;

/** Prints a line for each number below `count`. */
const counting = (count: number): string =>
  WASM32 +
  mainOf(
    `entry: br label %loop
    loop:
      %i = phi i32 [0, %entry], [%next, %loop]
      call i32 (ptr, ...) @printf(ptr @format, i32 %i)
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, ${count}
      br i1 %more, label %loop, label %done
    done: ret i32 0`,
    '@format = constant [4 x i8] c"%d\\0A\\00"\ndeclare i32 @printf(ptr, ...)',
  );

/** Runs the command with a PATH that has only Node, and perhaps a `cc` that links nothing. */
function withoutToolchain(text: string, line: string, hasBrokenCc = false) {
  const folder = new Folder(hasBrokenCc ? { "bin/cc": "#!/bin/sh\necho no crt1.o >&2\nexit 1\n" } : {});
  mkdirSync(folder.path("bin"), { recursive: true });
  symlinkSync(process.execPath, folder.path("bin/node"));
  if (hasBrokenCc) chmodSync(folder.path("bin/cc"), 0o755);
  return folder.wyrm(line, { input: text, env: { PATH: folder.path("bin") } });
}

test.each([
  ["compile a -o b.WASM", "wasm"],
  ["compile a --emit wasm", "wasm"],
  ["compile a --emit o -o b.wasm", "o"],
  ["compile a --target wasm32", "o"],
])("%s writes %s", (line, product) => {
  expect(parseArguments(line.split(" "))).toMatchObject({ product });
});

test("the triple picks the back end, and a .wasm stands alone", async () => {
  const folder = new Folder({ "a.ll": OLD });
  const sectionsOf = (bytes: Uint8Array) =>
    ["linking", "wyrm.target"].filter((name) => Buffer.from(bytes).includes(name));
  expect(sectionsOf(folder.wyrm("compile --target wasm32-wasi a.ll").bytes)).toEqual(["linking"]);
  expect(folder.wyrm("compile --emit wasm a.ll --out-dir out").status).toBe(0);
  const bytes = new Uint8Array(readFileSync(folder.path("out/a.wasm")));
  expect([bytes, sectionsOf(bytes)]).toEqual([
    compile(OLD, { emit: "wasm", fileName: "a.ll" }).output,
    ["wyrm.target"],
  ]);
  expect(() => compile(WASM32 + OLD, { emit: "s" })).toThrow("no assembly for wasm32");
});

test.each([
  ["", undefined, 4],
  [WASM32, undefined, 4],
  [X86_64, "wasm32", 8],
  ['target triple = "aarch64-linux-gnu"\n', undefined, 8],
])("a stand-alone module keeps its layout, or gets its triple's: %#", async (header, target, size) => {
  const text = `${header}define i32 @size() { ret i32 ptrtoint (ptr getelementptr (ptr, ptr null, i32 1) to i32) }`;
  const { exports } = await instantiate(compile(text, { emit: "wasm", target }).output);
  expect(exports.size!()).toBe(size);
});

test("with only Node on PATH, an x86-64 program in old syntax runs", () => {
  expect(withoutToolchain(HELLO, "run - world")).toMatchObject(GREETED);
});

test("so it does with a cc that cannot link, and with no triple", () => {
  expect(withoutToolchain(HELLO.replace(X86_64, ""), "run - world", true)).toMatchObject(GREETED);
});

test("the API runs it too", async () => {
  expect(await run(HELLO, { argv: ["a", "world"] })).toMatchObject({ status: 2, output: GREETED.stdout, trap: null });
});

test.each([
  ["call void @fopen()\n call void @getenv()", "declare void @fopen()\ndeclare void @getenv()", "@fopen, @getenv"],
  [
    "%list = alloca [24 x i8]\n call void (...) @f(ptr %list)",
    "define void @f(...) { %l = alloca [24 x i8]\n call void @llvm.va_start(ptr %l)\n call void @puts(ptr %l)\n ret void }\ndeclare void @puts(ptr)\ndeclare void @llvm.va_start(ptr)",
    "va_",
  ],
  ["store volatile ptr null, ptr @stdout", "@stdout = external global ptr", "@stdout"],
])("without cc, what the runtime lacks is an error that says what is needed: %#", (body, rest, named) => {
  const { status, stderr } = withoutToolchain(mainOf(`${body}\n ret i32 0`, rest), "run -");
  expect([status, stderr]).toEqual([1, expect.stringContaining(named)]);
  expect(stderr).toContain("<stdin>: error: running this needs x86-64 Linux and a C compiler named cc");
});

test("a trap keeps the output so far, and has a native status", () => {
  const body = "call i32 @putchar(i32 33)\n call void @abort()\n unreachable";
  const folder = new Folder({ "a.ll": mainOf(body, "declare void @abort()\ndeclare i32 @putchar(i32)") });
  expect(folder.wyrm("run --target wasm32 a.ll")).toMatchObject({
    status: 134,
    stdout: "!",
    stderr: "wyrm: the program was ended by abort\n",
  });
});

test("calls nest as deeply as native ones, and no deeper than the stack", () => {
  const descend = `define i32 @descend(i32 %n) {
      %isLast = icmp eq i32 %n, 0
      br i1 %isLast, label %last, label %more
    more:
      %less = sub i32 %n, 1
      call i32 @descend(i32 %less)
      br label %last
    last: ret i32 9
  }`;
  const text = (depth: number) => WASM32 + mainOf(`%r = call i32 @descend(i32 ${depth})\n ret i32 %r`, descend);
  const folder = new Folder({ "deep.ll": text(400_000), "endless.ll": text(-1) });
  expect(folder.wyrm("run -O0 deep.ll")).toMatchObject({ status: 9, stderr: "" });
  expect(folder.wyrm("run -O0 endless.ll")).toMatchObject({
    status: 139,
    stderr: "wyrm: the program was ended by stack overflow in @descend\n",
  });
});

test("a slow pipe gets all the output, and a closed one ends the program quietly", () => {
  const folder = new Folder({ "long.ll": counting(100_000), "endless.ll": counting(-1) });
  const lines = Array.from({ length: 100_000 }, (_, i) => `${i}\n`).join("");
  expect(folder.shell("$WYRM run long.ll | (sleep 1; cat)")).toMatchObject({ status: 0, stdout: lines });
  expect(folder.shell("$WYRM run endless.ll | head -1")).toMatchObject({ status: 141, stdout: "0\n", stderr: "" });
});

test("an interrupt ends a program, even one that waits for a pipe", async () => {
  const child = new Folder({ "a.ll": counting(-1) }).start("run a.ll");
  await once(child.stdout, "readable");
  await new Promise((resume) => setTimeout(resume, 200));
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
});

const COUNTED = mainOf(
  `%raw = call ptr @rc.alloc(ptr @type, i64 24)
  %object = call ptr @rc.cast_untyped_to_nonshared(ptr %raw)
  store volatile ptr %object, ptr @kept
  call void @rc.nonshared_release(ptr %object)
  ret i32 7`,
  `@type = constant { ptr, ptr, ptr, i64 } { ptr @drop, ptr null, ptr null, i64 0 }
@kept = global ptr null
define void @drop(ptr %object) { call i32 @putchar(i32 33)\n ret void }
declare i32 @putchar(i32)
declare ptr @rc.alloc(ptr, i64)
declare ptr @rc.cast_untyped_to_nonshared(ptr)
declare void @rc.nonshared_release(ptr)`,
);

test.each([WASM32, X86_64])("reference counting works on the built-in runtime: %#", async (header) => {
  expect(await run(header + COUNTED)).toMatchObject({ status: 7, output: "!" });
});

test("so does a checking build that was made for Linux", async () => {
  const { output } = await run(optimize(X86_64 + COUNTED, { passes: "rc-runtime-checking" }).output, { level: 0 });
  expect(output).toMatch(/^!rc: .*alloc=1 .*leaked=0\n$/);
});

test.each([WASM32, X86_64])("a collector finds roots on the shadow stack: %#", async (header) => {
  const text = `${header}@llvm_gc_root_chain = external global ptr
    declare void @llvm.gcroot(ptr, ptr)
    declare ptr @malloc(i32)
    define void @collect() noinline {
      %frame = load ptr, ptr @llvm_gc_root_chain
      %root = getelementptr ptr, ptr %frame, i32 2
      %old = load ptr, ptr %root
      %value = load i32, ptr %old
      %new = call ptr @malloc(i32 4)
      store i32 %value, ptr %new
      store i32 0, ptr %old
      store ptr %new, ptr %root
      ret void
    }
    define i32 @main() gc "shadow-stack" {
      %root = alloca ptr
      call void @llvm.gcroot(ptr %root, ptr null)
      %object = call ptr @malloc(i32 4)
      store i32 40, ptr %object
      store ptr %object, ptr %root
      call void @collect()
      %moved = load ptr, ptr %root
      %value = load i32, ptr %moved
      %hasMoved = icmp ne ptr %moved, %object
      %status = select i1 %hasMoved, i32 %value, i32 1
      ret i32 %status
    }`;
  expect(await run(text)).toMatchObject({ status: 40, trap: null });
});

test("run gives a module with no triple the pointers of x86-64, as the command does", async () => {
  const text = "define i32 @main() { ret i32 ptrtoint (ptr getelementptr (ptr, ptr null, i32 1) to i32) }";
  expect(await run(text)).toMatchObject({ status: 8 });
  expect(await run(text, { target: "wasm32" })).toMatchObject({ status: 4 });
});
