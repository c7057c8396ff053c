import { parseModule } from "@wyrm/ir-text";
import { describe, expect, test } from "vitest";
import { Signatures, ValueType } from "../../../src/wasm32/signatures.ts";
import { IN_OBJECT } from "../../../src/wasm32/target.ts";
import { compileToObject } from "../../../src/wasm32.ts";
import { HEADER } from "../../legalize/batch.ts";
import { compiled, LEVELS, load, WASM_HEADER } from "./support.ts";

// The types are those that llc-22 gives.
test.each([
  ["half @f(half, i1, float)", "i32 i32 f32 -> i32"],
  ["i128 @f(fp128)", "i32 i64 i64 -> "],
  ["i65 @f(i96, i33, {})", "i32 i64 i64 i64 -> "],
  ["<1 x i8> @f(<3 x i8>, <2 x double>)", "i32 i32 i32 f64 f64 -> i32"],
  ["<2 x i1> @f()", "i32 -> "],
  ["{ i8 } @f(ptr byval({ i64, i64 }), ...)", "i32 i32 -> i32"],
  ['i32 @f(...) "no-prototype"', " -> i32"],
])("the type of %s", (declaration, expected) => {
  const module = parseModule(`${WASM_HEADER}declare ${declaration}`);
  const { parameters, results } = new Signatures(module, IN_OBJECT).of(module.getFunction("f")!);
  const names = new Map<number, string>(Object.entries(ValueType).map(([name, type]) => [type, name.toLowerCase()]));
  expect([parameters, results].map((types) => types.map((type) => names.get(type)).join(" ")).join(" -> ")).toBe(
    expected,
  );
});

describe.each(LEVELS)("at level %i", (level) => {
  const exportsOf = (text: string, env = {}, header = WASM_HEADER) => load(compiled(header + text, level), env);

  test("a call is adapted to the type of its callee", () => {
    const exports = exportsOf(
      `define i32 @sum(i32 %x, i32 %y) { %r = add i32 %x, %y\nret i32 %r }
      define i128 @wide(ptr %p) { store i32 9, ptr %p\nret i128 -1 }
      define void @nothing() { ret void }
      @other = alias i32 (i32, i32), ptr @sum
      declare i32 @old(...) "no-prototype"
      define i32 @tooFew() { %r = call i32 @other(i32 4)\nret i32 %r }
      define i32 @tooMany() { %r = call i32 @sum(i32 4, i32 5, double 6.0)\nret i32 %r }
      define float @bits() { %r = call float @sum(float 1.0, i64 0)\nret float %r }
      define i32 @asVariadic() { %r = call i32 (...) @sum(i32 1, i32 2)\nret i32 %r }
      define i32 @ignored() { %p = alloca i32\ncall void @wide(ptr %p)\ncall i32 @nothing()\n%r = load i32, ptr %p\nret i32 %r }
      define i32 @unprototyped() { %r = call i32 @old(i32 1, double 2.5)\nret i32 %r }
      define i32 @hopeless() { %r = call i32 @sum(double 1.0, i32 2)\nret i32 %r }`,
      { old: (x: number, y: number) => x + y * 2 },
    );
    const names = ["tooFew", "tooMany", "bits", "asVariadic", "ignored", "unprototyped"];
    expect(names.map((name) => exports[name]())).toEqual([4, 9, 1, 3, 9, 6]);
    expect(() => exports.hopeless()).toThrow("unreachable");
  });

  test("unnamed arguments go through a buffer", () => {
    const types = ["i8", "i64", "double", "i128", "i32", "<4 x i32>", "{ i8, i64 }"];
    const values =
      "i8 1, i64 2, double 3.0, i128 4, i32 5, <4 x i32> <i32 0, i32 0, i32 0, i32 6>, { i8, i64 } { i8 0, i64 7 }";
    const seen: unknown[] = [];
    const exports = exportsOf(
      `declare void @see(i8, i64, double, i128, i32, <4 x i32>, { i8, i64 })
      define void @take(i32 %n, ...) {
        %first = alloca ptr\n%list = alloca ptr
        call void @llvm.va_start(ptr %first)
        call void @llvm.va_copy(ptr %list, ptr %first)
        ${types.map((type, i) => `%a${i} = va_arg ptr %list, ${type}`).join("\n")}
        call void @see(${types.map((type, i) => `${type} %a${i}`)})
        ret void
      }
      @pointer = global ptr @take
      define void @f() {
        call void (i32, ...) @take(i32 0, ${values})
        call void @take(i32 0, ${values})
        %callee = load ptr, ptr @pointer
        call void (i32, ...) %callee(i32 0, ${values})
        ret void
      }`,
      { see: (...parts: unknown[]) => seen.push(parts) },
    );
    exports.f();
    expect(seen).toEqual(new Array(3).fill([1, 2n, 3, 4n, 0n, 5, 0, 0, 0, 6, 0, 7n]));
  });

  test.each([WASM_HEADER, HEADER])("the callee of a byval argument changes only a copy", (header) => {
    const { f } = exportsOf(
      `define i32 @spoil(ptr byval([40 x i32]) %a, ptr byval(i32) align 64 %b) {
        %last = getelementptr i32, ptr %a, i32 39
        %old = load i32, ptr %last
        store i32 0, ptr %last
        store i32 0, ptr %b
        %address = ptrtoint ptr %b to i32
        %misalignment = and i32 %address, 63
        %r = add i32 %old, %misalignment
        ret i32 %r
      }
      define i32 @f() {
        %a = alloca [40 x i32]
        %last = getelementptr i32, ptr %a, i32 39
        store i32 5, ptr %last
        %x = call i32 @spoil(ptr byval([40 x i32]) %a, ptr byval(i32) align 64 %last)
        %y = load i32, ptr %last
        %r = mul i32 %x, %y
        ret i32 %r
      }`,
      {},
      header,
    );
    expect(f()).toBe(25);
  });

  test.each([WASM_HEADER, HEADER])("dynamic and aligned slots are apart, and the stack is given back", (header) => {
    const seen: number[] = [];
    const exports = exportsOf(
      `declare void @see(i32)
      define void @show(ptr %p) { %n = ptrtoint ptr %p to i32\ncall void @see(i32 %n)\nret void }
      define void @f(i32 %n) {
        %fixed = alloca i8, align 256
        %saved = call ptr @llvm.stacksave()
        %first = alloca i8, i32 %n, align 128
        call void @llvm.stackrestore(ptr %saved)
        %second = alloca i8, i32 %n, align 128
        %third = alloca i8, i32 %n
        ${["fixed", "first", "second", "third"].map((name) => `call void @show(ptr %${name})`).join("\n")}
        ret void
      }`,
      { see: (address: number) => seen.push(address) },
      header,
    );
    exports.f(33);
    exports.f(33);
    const [fixed] = seen;
    expect(fixed % 256).toBe(0);
    expect(seen.map((address) => fixed - address)).toEqual([0, 128, 128, 176, 0, 128, 128, 176]);
  });

  test("promised tail calls use no stack", () => {
    const { even } = exportsOf(`
      @next = global ptr @even
      define tailcc i32 @even(i32 %n) {
        %slot = alloca [64 x i8]
        store volatile i8 0, ptr %slot
        %done = icmp eq i32 %n, 0
        br i1 %done, label %end, label %more
      more:
        %r = tail call tailcc i32 @odd(i32 %n)
        ret i32 %r
      end:
        ret i32 1
      }
      define tailcc i32 @odd(i32 %n) {
        %less = sub i32 %n, 1
        %callee = load ptr, ptr @next
        %r = musttail call tailcc i32 %callee(i32 %less)
        ret i32 %r
      }`);
    expect(even(1_000_000)).toBe(1);
  });

  test("loads and calls keep their order on the operand stack", () => {
    const { f } = exportsOf(`
      @count = thread_local global i32 1
      define i32 @bump() { %old = atomicrmw add ptr @count, i32 1 seq_cst\nfence seq_cst\nret i32 %old }
      define i32 @digits(i32 %a, i32 %b, i32 %c, i32 %d) {
        %1 = mul i32 %a, 1000\n%2 = mul i32 %b, 100\n%3 = mul i32 %c, 10
        %4 = add i32 %1, %2\n%5 = add i32 %3, %d\n%6 = add i32 %4, %5
        ret i32 %6
      }
      define i32 @f() {
        %a = load i32, ptr @count
        call i32 @bump()
        %b = call i32 @bump()
        %c = call i32 @bump()
        %d = load i32, ptr @count
        store i32 0, ptr @count
        %r = call i32 @digits(i32 %d, i32 %c, i32 %b, i32 %a)
        ret i32 %r
      }`);
    expect(f()).toBe(4321);
  });
});

const invoking = (clause: string, attribute = ""): string =>
  `%r = invoke i32 @g() ${attribute} to label %next unwind label %pad\npad:\n%p = landingpad { ptr, i32 } ${clause}\nresume { ptr, i32 } %p\nnext:`;
const around = (code: string, header = WASM_HEADER, rest = ""): string =>
  `${header}define void @f(ptr %x, ...) personality ptr @g {\n${code}\nret void\n}\ndeclare i32 @g()\n${rest}`;

test.each([invoking("cleanup"), invoking("catch ptr null", "nounwind")])(
  "an invoke that cannot unwind is a call",
  (code) => {
    let calls = 0;
    load(compiled(around(code)), { g: () => calls++ }).f(0, 0);
    expect(calls).toBe(1);
  },
);

test("an object's callees may unwind", () => {
  expect(() => compileToObject(parseModule(around(invoking("cleanup"))))).toThrow("exception handling ('invoke')");
});

test.each([
  ["exception handling ('invoke')", invoking("catch ptr null")],
  ["exception handling ('invoke')", invoking("cleanup"), WASM_HEADER, "declare void @__cxa_throw(ptr, ptr, ptr)"],
  ["exception handling ('resume')", "resume { ptr, i32 } zeroinitializer\nnext:"],
  ["a call that returns twice, such as setjmp,", "call i32 @setjmp(ptr %x)", WASM_HEADER, "declare i32 @setjmp(ptr)"],
  [
    "a musttail call that is variadic, mistyped or has a byval argument",
    "musttail call void (ptr, ...) @f(ptr %x, ...)",
  ],
  ["the va_list of 'x86_64-unknown-linux-gnu'", "call void @llvm.va_start(ptr %x)", HEADER],
  ["the va_list of 'x86_64-unknown-linux-gnu'", "va_arg ptr %x, i32", HEADER],
  ["the type x86_fp80", "load x86_fp80, ptr %x", HEADER],
  ["the calling convention 'ghccc'", "call ghccc void %x()"],
  ["the intrinsic @llvm.returnaddress", "call ptr @llvm.returnaddress(i32 0)"],
  ["address space 10", "load ptr addrspace(10), ptr %x"],
])("refuses %s", (construct, code, header = WASM_HEADER, rest = "") => {
  const problem = `${construct} cannot be compiled for wasm32, in function @f`;
  expect(() => compiled(around(code, header, rest))).toThrow(
    expect.objectContaining({ kind: "unsupported", problem, at: expect.objectContaining({ line: 4 }) }),
  );
});

test("refuses more parameters than an engine takes", () => {
  expect(() => compiled(around("call void %x(<1001 x i8> zeroinitializer)"))).toThrow(
    "a function type with more than 1000 parameters cannot be compiled for wasm32, in function @f",
  );
});

test("refuses more locals than an engine takes", () => {
  const code = "%v = load volatile [50001 x i32], ptr %x\nstore volatile [50001 x i32] %v, ptr %x";
  expect(() => compiled(around(code), 0)).toThrow(
    "code that needs more than 50000 locals cannot be compiled for wasm32, in function @f",
  );
});

test("refuses a pointer that is wider than those of address space 0", () => {
  expect(() => compiled(around("load ptr addrspace(2), ptr %x", 'target datalayout = "e-p:32:32-p2:64:64"\n'))).toThrow(
    "a pointer of 64 bits, in address space 2, cannot be compiled for wasm32, in function @f",
  );
});

test.each(["powerpc64-unknown-linux-gnu", "mips", "s390x-ibm-linux", "armeb-none-eabi", "aarch64_be-linux"])(
  "refuses %s, although the module has no layout",
  (triple) => {
    expect(() => compiled(`target triple = "${triple}"`)).toThrow(`the big-endian '${triple}'`);
  },
);
