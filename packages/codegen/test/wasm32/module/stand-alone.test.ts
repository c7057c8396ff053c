import { printModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { segmentsOf } from "../../../src/wasm32/module/memory.ts";
import { compileToObject, compileToWasm } from "../../../src/wasm32.ts";
import { exportsOf, moduleOf, Wasm } from "./support.ts";

const bytesOf = (text: string, options = {}) => compileToWasm(moduleOf(text), options);
const load = (text: string, imports = {}, options = {}) => exportsOf(bytesOf(text, options), imports);
const namesOf = (list: { module?: string; name: string }[]) =>
  list.map(({ module, name }) => (module ? `${module}.${name}` : name));
const words = (exports: ReturnType<typeof load>, name: string, count: number) => [
  ...new Int32Array(exports.memory.buffer, exports[name].value, count),
];

test("what is not local is exported, and only what is reached is imported", () => {
  const compiled = new Wasm.Module(
    bytesOf(`
      @visible = hidden global i32 1
      @local = internal global i32 2
      declare void @plain()
      declare void @unused()
      declare void @moved() "wasm-import-module"="host" "wasm-import-name"="other"
      declare ptr @malloc(i32) "wasm-import-module"="host"
      define internal void @dead() { call void @unused() ret void }
      define internal void @renamed() "wasm-export-name"="entry" { call void @moved() ret void }
      define weak ptr @"\\01f"() { call void @plain() %p = call ptr @malloc(i32 1) ret ptr %p }`),
  );
  expect(namesOf(Wasm.Module.imports(compiled)).sort()).toEqual(["env.plain", "host.malloc", "host.other"]);
  expect(namesOf(Wasm.Module.exports(compiled)).sort()).toEqual([
    "__indirect_function_table",
    "__stack_pointer",
    "entry",
    "f",
    "memory",
    "visible",
  ]);
});

test("a global with one of our export names gets another", () => {
  const exports = load("@memory = global i32 5\n@memory_ = global i32 6");
  expect([...words(exports, "memory__", 1), ...words(exports, "memory_", 1)]).toEqual([5, 6]);
});

test("initialisers hold addresses, table slots and distances", () => {
  const exports = load(`
    @array = global [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4096
    @third = alias i32, getelementptr (i32, ptr @array, i32 2)
    @seven = alias i32 (), ptr @f
    @shared = common global i32 0
    @own = thread_local global i32 9
    @table = constant { ptr, ptr, ptr, ptr, i32 } { ptr getelementptr (i8, ptr @third, i32 -4), ptr @f, ptr @seven, ptr @own,
      i32 sub (i32 ptrtoint (ptr @array to i32), i32 ptrtoint (ptr @table to i32)) }
    define i32 @f() { ret i32 7 }
    define i32 @sum() {
      %a = load i32, ptr @third
      %b = call i32 @seven()
      %c = load i32, ptr @own
      %d = load i32, ptr @shared
      %ab = add i32 %a, %b
      %cd = add i32 %c, %d
      %sum = add i32 %ab, %cd
      ret i32 %sum
    }`);
  const { array, own, table, third, sum, __indirect_function_table: slots } = exports;
  expect(words(exports, "table", 5)).toEqual([array.value + 4, 1, 1, own.value, array.value - table.value]);
  expect([array.value % 4096, third.value - array.value, slots.get(0), slots.get(1)(), sum()]).toEqual([
    0,
    8,
    null,
    7,
    19,
  ]);
});

test("a 64-bit pointer takes 8 bytes", () => {
  const exports = load(`
    target datalayout = "e-i64:64"
    target triple = "aarch64-linux-gnu"
    @x = global i32 3
    @pair = global [2 x ptr] [ptr @x, ptr @second]
    define i32 @second() {
      %p = load ptr, ptr @pair
      %x = load i32, ptr %p
      ret i32 %x
    }`);
  expect([...words(exports, "pair", 4), exports.second()]).toEqual([exports.x.value, 0, 1, 0, 3]);
});

test("a weak symbol that nothing defines is null", () => {
  const exports = load(`
    @v = extern_weak global i32
    declare extern_weak void @f()
    @both = global [2 x ptr] [ptr @v, ptr @f]
    define ptr @address() { ret ptr @f }
    define void @call() { call void @f() ret void }`);
  expect([...words(exports, "both", 2), exports.address()]).toEqual([0, 0, 0]);
  expect(exports.call).toThrow(Wasm.RuntimeError);
});

const STRUCTORS = `
  @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
    { i32, ptr, ptr } { i32 200, ptr @two, ptr null }, { i32, ptr, ptr } { i32 101, ptr @one, ptr null }]
  @llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [
    { i32, ptr, ptr } { i32 101, ptr @one, ptr null }, { i32, ptr, ptr } { i32 200, ptr @two, ptr null }]
  declare void @log(i32)
  define internal void @one() { call void @log(i32 1) ret void }
  define internal i32 @two() { call void @log(i32 2) ret i32 0 }`;

test("constructors run once, before the first call, and destructors in reverse", () => {
  const seen: number[] = [];
  const text = `${STRUCTORS}\ndefine double @f(i32 %n, double %x) { call void @log(i32 %n) ret double %x }`;
  const { f, _initialize, _finalize } = load(text, { env: { log: (n: number) => seen.push(n) } });
  expect(f(7, 0.5)).toBe(0.5);
  for (const again of [_initialize, _finalize, _finalize]) again();
  expect(seen).toEqual([1, 2, 7, 2, 1]);
});

test("a WASI command runs them around _start", () => {
  const seen: number[] = [];
  const text = `${STRUCTORS}\ndefine void @_start() { call void @log(i32 7) ret void }`;
  const { _start, _initialize } = load(text, { env: { log: (n: number) => seen.push(n) } });
  _start();
  expect([seen, _initialize]).toEqual([[1, 2, 7, 2, 1], undefined]);
});

test("a stack that overflows traps, and leaves the variables alone", () => {
  const exports = load(
    `@canary = global i32 42
    define void @deep(i32 %depth) {
      %slot = alloca [1000 x i8]
      call void @llvm.memset.p0.i32(ptr %slot, i8 1, i32 1000, i1 true)
      %next = sub i32 %depth, 1
      %done = icmp eq i32 %next, 0
      br i1 %done, label %exit, label %again
    again:
      call void @deep(i32 %next)
      br label %exit
    exit:
      ret void
    }`,
    {},
    { stackSize: 20_001 },
  );
  exports.deep(19);
  expect(() => exports.deep(21)).toThrow("out of bounds");
  expect(words(exports, "canary", 1)).toEqual([42]);
});

test.each([0, -16, 1.5, 2 ** 31, Number.NaN])("a stack size of %d is an error", (stackSize) => {
  expect(() => bytesOf("", { stackSize })).toThrow("the stack size must be");
});

test("zeros take no room in the file, and addresses may pass 2 GiB", () => {
  const bytes = bytesOf(`
    @sparse = global { i8, [1000000 x i8], i8 } { i8 1, [1000000 x i8] zeroinitializer, i8 2 }
    @huge = global [2200000000 x i8] zeroinitializer
    @last = global i32 0
    define i32 @set() { store i32 5, ptr @last ret i32 ptrtoint (ptr @last to i32) }`);
  const { memory, sparse, last, set } = exportsOf(bytes);
  const view = new DataView(memory.buffer);
  expect(bytes.length).toBeLessThan(500);
  expect(set()).toBe(last.value);
  expect([view.getInt8(sparse.value), view.getInt8(sparse.value + 1000001), view.getInt8(last.value >>> 0)]).toEqual([
    1, 2, 5,
  ]);
});

test("segments are joined until an engine takes their number", () => {
  const images = Array.from({ length: 100_001 }, (_, i) => [i * 32, Uint8Array.of(1)] as const);
  expect(segmentsOf(images.slice(0, 10)).length).toBe(10);
  expect(segmentsOf(images).length).toBe(1);
});

test("a linker's symbols bound the sections and the heap", () => {
  const exports = load(`
    @a = internal constant i32 1, section "list"
    @between = global i32 9
    @b = internal constant i32 0, section "list"
    @c = internal constant i32 3, section "list"
    @__start_list = external global i8
    @__stop_list = extern_weak global i8
    @__heap_base = external global i8
    @marks = global [3 x ptr] [ptr @__start_list, ptr @__stop_list, ptr @__heap_base]`);
  const [start, stop, heap] = words(exports, "marks", 3) as [number, number, number];
  expect([...new Int32Array(exports.memory.buffer.slice(start, stop))]).toEqual([1, 0, 3]);
  expect(heap).toBeGreaterThanOrEqual(exports.marks.value + 12);
});

test("a declaration may have other integer widths than the runtime's definition", () => {
  const { length } = load(`
    @text = constant [4 x i8] c"abc\\00"
    declare i64 @strlen(ptr)
    define i64 @length() { %n = call i64 @strlen(ptr @text) ret i64 %n }`);
  expect(length()).toBe(3n);
});

test("a trap names its function, and custom sections are kept", () => {
  const bytes = bytesOf(`
    define internal void @"fäils\\FF"() { unreachable }
    define void @f() { call void @"fäils\\FF"() ret void }
    !wasm.custom_sections = !{!0}
    !0 = !{!"note", !"\\01\\FF"}`);
  expect(exportsOf(bytes).f).toThrow(expect.objectContaining({ stack: expect.stringContaining("fäils") }));
  expect([...new Uint8Array(Wasm.Module.customSections(new Wasm.Module(bytes), "note")[0])]).toEqual([1, 255]);
});

test("the module is left as it was", () => {
  const module = moduleOf(
    `${STRUCTORS}\ndeclare ptr @malloc(i32)\ndefine i32 @main() { call ptr @malloc(i32 1) ret i32 0 }`,
  );
  const before = printModule(module);
  compileToWasm(module, { level: 2 });
  compileToObject(module, { level: 2 });
  expect(printModule(module)).toBe(before);
});
