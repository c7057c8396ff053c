import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { compileToObject } from "../../../src/wasm32.ts";
import { clangObject, exportsOf, link, linkAndRun, moduleOf, Wasm } from "./support.ts";

const test = testWithTools("clang-22", "llc-22", "wasm-ld-22", "llvm-readobj-22");
const objectOf = (text: string) => compileToObject(moduleOf(text));

test.each([
  ["i32 @main()", "ret i32 4", 4],
  ["i32 @main(i32 %argc, ptr %argv)", "ret i32 %argc", 3],
  ["i32 @main(i32 %argc)", "ret i32 %argc", 3],
  ["void @main()", "ret void", 0],
  ["hidden i32 @__main_argc_argv(i32 %argc, ptr %argv)", "ret i32 %argc", 3],
])("wasi-libc starts %s", (head, exit, status) => {
  const text = `
    @text = private constant [3 x i8] c"hi\\00"
    declare i32 @puts(ptr)
    define ${head} { call i32 @puts(ptr @text) ${exit} }`;
  expect(linkAndRun(objectOf(text))).toEqual({ status, output: "hi\n" });
});

test("symbols have the flags that llc gives them", () => {
  const text = `
    target triple = "wasm32-unknown-wasi"
    @plain = global i32 1
    @kept = hidden global i32 0, section "own"
    @local = internal thread_local global ptr @absent
    @absent = extern_weak global i32
    @inner = weak alias i8, getelementptr (i8, ptr @plain, i32 1)
    @same = hidden alias void (), ptr @f
    @llvm.used = appending global [2 x ptr] [ptr @kept, ptr @once], section "llvm.metadata"
    declare void @renamed() "wasm-import-module"="host" "wasm-import-name"="other"
    declare extern_weak void @maybe()
    define linkonce_odr void @once() { call void @maybe() ret void }
    define void @f() "wasm-export-name"="entry" { call void @renamed() ret void }
    define i32 @main() { ret i32 0 }`;
  const symbolsOf = (object: Uint8Array) =>
    toolText("llvm-readobj-22", ["--symbols", "-"], object)
      .replace(/(ElementIndex|Segment): .*/g, "")
      .split("Symbol {")
      .map((entry) => entry.replace(/[\s}\]]+/g, " ").trim())
      .filter((entry) => /^Name: [a-z]|__original_main/.test(entry))
      .sort();
  const expected = symbolsOf(toolBytes("llc-22", ["-filetype=obj"], text));
  expect(expected).toHaveLength(12);
  expect(symbolsOf(objectOf(text))).toEqual(expected);
});

test("our symbols and clang's find each other", () => {
  const ours = objectOf(`
    @array = global [3 x i32] [i32 1, i32 2, i32 3], align 256
    @second = alias i32, getelementptr (i32, ptr @array, i32 1)
    @shared = common global i32 0
    @theirs = external global [2 x i32]
    @absent = extern_weak global i32
    @pointers = constant [3 x ptr] [ptr getelementptr (i32, ptr @theirs, i32 1), ptr @twice, ptr @absent]
    @relative = constant [2 x i32] [i32 0, i32 sub (i32 ptrtoint (ptr @second to i32), i32 ptrtoint (ptr @relative to i32))]
    @a = internal constant i32 4, section "list"
    @llvm.used = appending global [1 x ptr] [ptr @a], section "llvm.metadata"
    declare i32 @twice(i32)
    define weak i32 @replaced() { ret i32 0 }
    define i32 @apply(ptr %f) {
      %x = call i32 @replaced()
      %y = call i32 %f(i32 %x)
      ret i32 %y
    }`);
  const theirs = clangObject(`
    #include <stdio.h>
    extern int array[], second, relative[], __start_list[], __stop_list[], apply(int (*)(int));
    extern struct { int *element; int (*function)(int); int *absent; } pointers;
    int theirs[] = { 5, 6 }, shared = 8;
    int twice(int x) { return 2 * x; }
    int replaced(void) { return 10; }
    int main() {
      int *volatile at = array;
      printf("%d %d %d %d ", (int)at % 256, second, *pointers.element, pointers.absent == 0);
      printf("%d %d ", apply(pointers.function), *(int *)((long)relative + relative[1]));
      printf("%d %d", *__start_list, __stop_list - __start_list);
    }`);
  expect(linkAndRun(ours, theirs)).toEqual({ status: 0, output: "0 2 6 1 20 2 4 1" });
});

test("constructors and destructors run by priority, and once for a comdat", () => {
  const printer = (name: string) =>
    `define internal void @${name}() { call i32 @putchar(i32 ${name.charCodeAt(0)}) ret void }`;
  const entry = (priority: number, name: string, key = "null") =>
    `{ i32, ptr, ptr } { i32 ${priority}, ptr @${name}, ptr ${key} }`;
  const object = objectOf(`
    $once = comdat any
    @once = linkonce_odr global i32 1, comdat
    @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [${entry(300, "c", "@once")}, ${entry(101, "a")}]
    @llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [${entry(101, "z")}, ${entry(300, "x", "@once")}]
    declare i32 @putchar(i32)
    ${["a", "c", "x", "z"].map(printer).join("\n")}`);
  const main = clangObject(`
    #include <stdio.h>
    __attribute__((constructor(200))) static void b(void) { putchar('b'); }
    __attribute__((destructor(200))) static void y(void) { putchar('y'); }
    int main() { putchar('-'); }`);
  expect(linkAndRun(object, object, main).output).toBe("aabc-xyzz");
});

test("import and export names reach the linked module, and what is unused does not", () => {
  const object = objectOf(`
    declare i32 @f() "wasm-import-module"="host" "wasm-import-name"="other"
    declare void @missing()
    define void @unused() { call void @missing() ret void }
    define hidden i32 @g() "wasm-export-name"="entry" { %x = call i32 @f() ret i32 %x }`);
  expect(Wasm.validate(object)).toBe(true);
  expect(exportsOf(link([object], "--no-entry"), { host: { other: () => 5 } }).entry()).toBe(5);
});

test("the linker refuses to put our plain atomics in a shared memory", () => {
  expect(() => link([objectOf("@x = thread_local global i32 0")], "--no-entry", "--shared-memory")).toThrow(
    "disallowed",
  );
});

test("only an object with a tail call asks for that feature", () => {
  const linkWith = (call: string) => () =>
    link(
      [objectOf(`define void @f(ptr %f) { ${call} void %f(ptr %f) ret void }`)],
      ...["--no-entry", "--features=bulk-memory,mutable-globals,nontrapping-fptoint,sign-ext"],
    );
  expect(linkWith("call")).not.toThrow();
  expect(linkWith("musttail call")).toThrow("'tail-call'");
});
