import { expect, test } from "vitest";
import { compileToWasm, instantiate, run } from "../../../src/wasm32.ts";
import { headers, moduleOf, stringConstant } from "./support.ts";

const FORMATS = stringConstant("one", "%d,") + stringConstant("two", "%d %g");

test.each(["(...)", "(ptr, i32)", "(ptr)", "(ptr, i32, ...)"])(
  "printf works if it is declared with %s",
  async (list) => {
    for (const header of [headers.linux, headers.wasm32]) {
      const text = `${header}${FORMATS}declare i32 @printf${list}
      define i32 @main() {
        call i32 @printf(ptr @one, i32 42)
        call i32 (...) @printf(ptr @two, i32 7, double 0.5)
        ret i32 0
      }`;
      expect((await run(moduleOf(text))).output).toBe("42,7 0.5");
    }
  },
);

test("so does snprintf, if the declaration names too few parameters", async () => {
  const text = `${headers.linux}${FORMATS}declare i32 @snprintf(ptr, ...)\ndeclare i32 @puts(ptr)
    define i32 @main() {
      %buffer = alloca [8 x i8]
      call i32 (ptr, ...) @snprintf(ptr %buffer, i64 6, ptr @two, i32 7, double 0.25)
      call i32 @puts(ptr %buffer)
      ret i32 0
    }`;
  expect((await run(moduleOf(text))).output).toBe("7 0.2\n");
});

test("the caller's own printf gets what is declared", async () => {
  const text =
    "declare i32 @printf(ptr, i32)\ndefine i32 @main() { %r = call i32 @printf(ptr null, i32 9)\nret i32 %r }";
  expect((await run(moduleOf(text), { imports: { printf: (_: number, n: number) => n } })).status).toBe(9);
});

test("an import without a prototype loses no argument", async () => {
  const seen: number[][] = [];
  const text = `declare void @log(...)
    define void @main() { call void (...) @log(i32 1)\ncall void (...) @log(i32 2, double 3.0)\nret void }`;
  await run(moduleOf(text), { imports: { log: (...args: number[]) => seen.push(args) } });
  expect(seen).toEqual([
    [1, 0],
    [2, 3],
  ]);
});

test("a library call is refused if a declaration without a prototype would cost it its arguments", async () => {
  const text = `declare double @fmod(...)\n@taken = global ptr @fmod
    define double @f(double %x, double %y) { %r = frem double %x, %y\nret double %r }`;
  await expect(instantiate(moduleOf(text))).rejects.toThrow(/@fmod, which is declared without a prototype/);
});

test("a weak function is null unless the caller supplies it", async () => {
  const text = "declare extern_weak void @hook()\ndefine i1 @main() { %r = icmp ne ptr @hook, null\nret i1 %r }";
  const results = [await run(moduleOf(text)), await run(moduleOf(text), { imports: { hook() {} } })];
  expect(results.map(({ status }) => status)).toEqual([0, 1]);
});

test("sizes that are declared wider than a pointer are not cut short", async () => {
  const { exports } = await instantiate(
    moduleOf(`${headers.wasm32}declare ptr @malloc(i64)\ndeclare ptr @calloc(i64, i64)\ndeclare ptr @realloc(ptr, i32)
      define ptr @one(i64 %n) { %p = call ptr @malloc(i64 %n)\nret ptr %p }
      define ptr @many(i64 %n) { %p = call ptr @calloc(i64 %n, i64 2)\nret ptr %p }
      define ptr @narrow(i32 %n) { %p = call ptr @realloc(ptr null, i32 %n)\nret ptr %p }`),
  );
  expect([exports.one!(2n ** 32n + 8n), exports.many!(2n ** 40n + 1n), exports.narrow!(-1)]).toEqual([0, 0, 0]);
  expect([exports.one!(8n), exports.many!(8n), exports.narrow!(8)]).not.toContain(0);
});

test("our free does not get the blocks of a malloc that asks to be imported", () => {
  const bytes = compileToWasm(
    moduleOf(`declare ptr @malloc(i32) "wasm-import-module"="heap"\ndeclare void @free(ptr)
      define void @f() { %p = call ptr @malloc(i32 1)\ncall void @free(ptr %p)\nret void }`),
  );
  return expect(instantiate(bytes, { imports: { malloc: () => 0 } })).rejects.toThrow("missing import @free");
});

test("where a long double is a double, fp128 still has its maths", async () => {
  const { exports } = await instantiate(
    moduleOf(`${headers.windows}declare double @floorl(double)\ndeclare fp128 @llvm.sqrt.f128(fp128)
      define double @f(double %x) {
        %whole = call double @floorl(double %x)
        %wide = fpext double %whole to fp128
        %root = call fp128 @llvm.sqrt.f128(fp128 %wide)
        %r = fptrunc fp128 %root to double
        ret double %r
      }`),
  );
  expect(exports.f!(9.5)).toBe(3);
});
