import { expect, test } from "vitest";
import { compileToWasm, ExitError, instantiate, run } from "../../../src/wasm32.ts";
import { headers, moduleOf, printing, stringConstant } from "./support.ts";

const LIBRARY = `${stringConstant("greeting", "grüß")}@counter = global i32 41
declare i32 @puts(ptr)
declare i64 @twice(i64)
define i64 @greet(i64 %n) {
  call i32 @puts(ptr @greeting)
  %result = call i64 @twice(i64 %n)
  ret i64 %result
}`;
const twice = (n: bigint) => 2n * n;

const mainOf = (body: string, rest = "") => moduleOf(`define i32 @main(i32 %argc, ptr %argv) {\n${body}\n}\n${rest}`);

test("a module and its bytes give the same instance", async () => {
  for (const source of [moduleOf(LIBRARY), compileToWasm(moduleOf(LIBRARY))]) {
    const { exports, memory, addressOf, stringAt, takeOutput } = await instantiate(source, { imports: { twice } });
    expect([Object.keys(exports), exports.greet!(21n)]).toEqual([["greet"], 42n]);
    expect([takeOutput(), takeOutput(), stringAt(addressOf("greeting"))]).toEqual(["grüß\n", "", "grüß"]);
    expect(new DataView(memory.buffer).getInt32(addressOf("counter"), true)).toBe(41);
    expect(() => addressOf("greet")).toThrow("no variable @greet");
  }
});

test("every missing import is named, whatever its name", async () => {
  const names = ["fopen", "toString", "__proto__", '"a b"'];
  const text = names.map(
    (name, i) => `declare void @${name}()\ndefine void @f${i}() { call void @${name}()\n ret void }\n`,
  );
  const error = await instantiate(moduleOf(`${text.join("")}declare void @unused()`)).catch((thrown) => thrown);
  expect(error.problem.match(/@(?:"a b"|\w+)/g).sort()).toEqual(names.map((name) => `@${name}`).sort());
});

test("the caller's imports win over both halves of the runtime", async () => {
  const module = mainOf(
    "%block = call ptr @malloc(i32 5)\n %r = call i32 @puts(ptr %block)\n ret i32 %r",
    "declare ptr @malloc(i32)\ndeclare i32 @puts(ptr)",
  );
  const imports = { malloc: (size: number) => size + 1, puts: (pointer: number) => pointer + 1 };
  expect(await run(module, { imports })).toEqual({ status: 7, trap: null, output: "" });
  await expect(run(compileToWasm(module), { imports })).rejects.toThrow("compiled into the bytes: @malloc");
});

test("our free never gets the blocks of another malloc", async () => {
  const rest = "define ptr @malloc(i32) { ret ptr null }\ndeclare void @free(ptr)";
  await expect(run(mainOf("call void @free(ptr %argv)\n ret i32 0", rest))).rejects.toThrow("missing import @free");
});

test("foreign bytes are refused", async () => {
  await expect(instantiate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))).rejects.toThrow("that Wyrm compiled");
  await expect(instantiate(Uint8Array.of(1, 2, 3))).rejects.toMatchObject({ kind: "invalid" });
});

test("an exception from an import passes through, and the stack is given back", async () => {
  const text = `declare void @visit(ptr)\ndeclare void @exit(i32)
    define void @f() { %slot = alloca [1000 x i8]\n call void @visit(ptr %slot)\n ret void }
    define void @quit() { call void @exit(i32 300)\n unreachable }`;
  const slots = new Set<number>();
  const visit = (slot: number) => {
    slots.add(slot);
    throw new RangeError("mine");
  };
  const { exports } = await instantiate(moduleOf(text), { imports: { visit } });
  for (let i = 0; i < 3; i++) expect(exports.f).toThrow("mine");
  expect(slots.size).toBe(1);
  expect(exports.quit).toThrow(new ExitError(300));
  await expect(run(mainOf("call void @f()\n ret i32 0", text), { imports: { visit } })).rejects.toThrow("mine");
});

test.each([
  ["wasm32", "__main_argc_argv"],
  ["linux", "main"],
] as const)("on %s, %s gets argc and argv", async (target, entry) => {
  const text = `${headers[target]}declare i32 @puts(ptr)
    define hidden i32 @${entry}(i32 %argc, ptr %argv) {
    entry: br label %loop
    loop:
      %at = phi ptr [%argv, %entry], [%next, %print]
      %word = load ptr, ptr %at
      %isEnd = icmp eq ptr %word, null
      br i1 %isEnd, label %done, label %print
    print:
      call i32 @puts(ptr %word)
      %next = getelementptr ptr, ptr %at, i32 1
      br label %loop
    done: ret i32 %argc
    }`;
  const argv = ["name", "", "é", "x".repeat(70_000)];
  expect(await run(moduleOf(text), { argv })).toEqual({ status: 4, trap: null, output: `${argv.join("\n")}\n` });
});

test.each([
  ["ret i32 259", 3, "<>"],
  ["call void @exit(i32 -1)\n unreachable", 255, "<>"],
  ["call void @abort()\n unreachable", 134, "<"],
])("constructors and destructors run around %j", async (body, status, output) => {
  const structor = (list: string, character: number) => `
    @llvm.global_${list} = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @${list}, ptr null }]
    define internal void @${list}() { call i32 @putchar(i32 ${character})\n ret void }`;
  const rest = `declare void @exit(i32)\ndeclare void @abort()\ndeclare i32 @putchar(i32)`;
  expect(await run(mainOf(body, rest + structor("ctors", 60) + structor("dtors", 62)))).toMatchObject({
    status,
    output,
  });
});

test.each([
  ["unreachable", 132, "a trap or unreachable code in @main"],
  ["%zero = sub i32 %argc, 1\n %r = sdiv i32 1, %zero\n ret i32 %r", 136, "divide by zero in @main"],
  ["%r = load i32, ptr inttoptr (i32 -64 to ptr)\n ret i32 %r", 139, "memory access out of bounds in @main"],
  ["%r = call i32 @puts(ptr inttoptr (i32 -64 to ptr))\n ret i32 %r", 139, "memory access out of bounds in @main"],
  ["call i32 @main(i32 0, ptr null)\n ret i32 0", 139, "stack overflow in @main"],
  [
    "%a = alloca [99999 x i8]\n store i8 0, ptr %a\n call i32 @main(i32 0, ptr %a)\n ret i32 0",
    139,
    "stack overflow in @main",
  ],
  ["%a = alloca [9999999 x i8]\n store volatile i8 0, ptr %a\n ret i32 0", 139, "stack overflow in @main"],
])("a trap is a result: %j", async (body, status, trap) => {
  expect(await run(mainOf(body, "declare i32 @puts(ptr)"))).toEqual({ status, trap, output: "" });
});

test("a module without main is an error", async () => {
  await expect(run(moduleOf("define void @f() { ret void }"))).rejects.toThrow("no @main");
});

test("output is bytes, buffered until a flush, and in order across streams", async () => {
  const body = `call i32 @putchar(i32 255)
    call void @putchar(i64 0)
    call i32 @fflush(ptr null)
    call i32 @putchar(i32 1)
    call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @two)
    call i32 @putchar(i32 3)
    unreachable`;
  const rest = `${stringConstant("two", "\x02")}declare i32 @putchar(i32)\ndeclare i32 @fflush(ptr)\ndeclare i32 @dprintf(i32, ptr, ...)`;
  const pieces: string[] = [];
  await run(mainOf(body, rest), { bufferSize: 99, onOutput: (bytes, stream) => pieces.push(`${stream} ${bytes}`) });
  expect(pieces).toEqual(["stdout 255,0", "stdout 1", "stderr 2", "stdout 3"]);
});

test("printf works when the call's type is not variadic, as it does on x86-64", async () => {
  const text = printing([["%d %s", "i32 5", "ptr @text"]]).replace("call i32 (ptr, ...)", "call i32");
  expect((await run(moduleOf(headers.linux + text))).output).toBe("5 wyrmling");
});

test("so do functions that old C declares without a prototype", async () => {
  const text = `${headers.linux}declare i32 @puts(...)\ndeclare ptr @malloc(...)
    define i32 @main() {
      %text = call ptr (...) @malloc(i32 4)
      store i32 65, ptr %text
      call i32 (...) @puts(ptr %text)
      ret i32 0
    }`;
  expect((await run(moduleOf(text))).output).toBe("A\n");
});

test("an import that catches an inner call's exception gets that call's stack back", async () => {
  const text = `declare void @again()\ndeclare void @fail(ptr)
    define void @inner() { %slot = alloca i8\n call void @fail(ptr %slot)\n ret void }
    define void @outer() { call void @again()\n ret void }`;
  const slots = new Set<number>();
  const imports = {
    fail(slot: number) {
      slots.add(slot);
      throw new Error("mine");
    },
    again() {
      for (let i = 0; i < 3; i++) expect(exports.inner).toThrow("mine");
    },
  };
  const { exports } = await instantiate(moduleOf(text), { imports });
  exports.outer!();
  expect(slots.size).toBe(1);
});

test.each([
  ["wasm32", "alloca i8, i32 -16"],
  ["linux", "alloca i8, i64 4294967296"],
  ["linux", "alloca i64, i64 -2"],
] as const)("on %s, %s does not wrap around into the variables", async (target, allocation) => {
  const text = `${headers[target]}@victim = global [64 x i8] zeroinitializer
    define i32 @main() { %p = ${allocation}\n store volatile i8 1, ptr %p\n ret i32 0 }`;
  expect(await run(moduleOf(text))).toMatchObject({ status: 139, trap: "stack overflow in @main" });
});

test("nor does a huge frame reach the heap", async () => {
  const text = `declare ptr @malloc(i32)
    define void @f() { %p = alloca [2000000000 x i8]\n store volatile i8 1, ptr %p\n ret void }
    define i32 @main() { call ptr @malloc(i32 2400000000)\n call void @f()\n ret i32 0 }`;
  expect(await run(moduleOf(text))).toMatchObject({ status: 139, trap: "stack overflow in @f" });
});
