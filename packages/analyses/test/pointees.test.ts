import { AnalysisCache, Builder, Module } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { pointees } from "../src/index.ts";

/** The inferred types, as text, of the module's globals (`@name`), structs (`%name`) and named local values. */
function infer(text) {
  const module = parseModule(text);
  const before = printModule(module);
  const found = new AnalysisCache().get(pointees, module);
  const locals = module.functions.flatMap((fn) => [...fn.arguments, ...fn.instructions()]);
  const types = Object.fromEntries([
    ...module.globals.map((global) => [`@${global.name}`, `${found.pointeeOf(global)}`]),
    ...module.structs.map((struct) => [`%${struct.name}`, found.fieldsOf(struct).join(", ")]),
    ...locals.map((value) => [value.name, `${found.typeOf(value)}`]),
  ]);
  expect(printModule(module)).toEqual(before);
  return types;
}

test("a list is a recursive struct, through phis, returns and globals", () => {
  const types = infer(`%node = type { i32, ptr }
    @first = global ptr null
    define ptr @last(ptr %head) {
    entry:
      br label %loop
    loop:
      %at = phi ptr [ %head, %entry ], [ %next, %loop ]
      %link = getelementptr %node, ptr %at, i64 0, i32 1
      %next = load ptr, ptr %link
      %end = icmp eq ptr %next, null
      br i1 %end, label %done, label %loop
    done:
      store ptr %head, ptr @first
      ret ptr %at
    }`);
  expect(types).toMatchObject({
    "%node": "i32, %node*",
    "@first": "%node*",
    "@last": "%node* (%node*)",
    link: "%node**",
    next: "%node*",
  });
});

test("stack slots, arrays of pointers and pointers to pointers, in any address space", () => {
  const types = infer(`@names = global [2 x ptr] [ptr @a, ptr @b]
    @a = constant [2 x i8] c"a\\00"
    @b = constant [3 x i8] c"bb\\00"
    define i32 @main(i32 %argc, ptr %argv) { ret i32 0 }
    define double @cell(ptr addrspace(1) %rows, i64 %i) {
      %slot = alloca ptr addrspace(1)
      store ptr addrspace(1) %rows, ptr %slot
      %again = load ptr addrspace(1), ptr %slot
      %at = getelementptr ptr addrspace(3), ptr addrspace(1) %again, i64 %i
      %row = load ptr addrspace(3), ptr addrspace(1) %at
      %x = load double, ptr addrspace(3) %row
      ret double %x
    }`);
  expect(types).toMatchObject({
    "@names": "[2 x i8*]",
    argv: "i8**",
    rows: "double addrspace(3)* addrspace(1)*",
    slot: "double addrspace(3)* addrspace(1)**",
  });
});

test("uses that disagree give i8*, and an allocator or a generic function does not mix its clients", () => {
  const types = infer(`%a = type { i64, i64 }
    %b = type { float, float }
    declare ptr @malloc(i64)
    declare void @release(ptr)
    define void @f(ptr %both, ptr %unused) {
      %x = getelementptr %a, ptr %both, i64 0, i32 1
      %y = getelementptr %b, ptr %both, i64 0, i32 1
      %fresh = call ptr @malloc(i64 16)
      %z = getelementptr %a, ptr %fresh, i64 0, i32 1
      %other = alloca %b
      %either = select i1 true, ptr %fresh, ptr %other
      call void @release(ptr %fresh)
      call void @release(ptr %other)
      call void @release(ptr %unused)
      ret void
    }`);
  expect(types).toMatchObject({ "@f": "void (i8*, i8*)", "@malloc": "i8* (i64)", "@release": "void (i8*)" });
  expect(types).toMatchObject({ fresh: "%a*", either: "i8*" });
});

test("the first field and byte offsets agree with their struct, and derived structs with their base", () => {
  const types = infer(`%base = type { i32, i32 }
    %left = type { %base, i8 }
    %right = type { %base, double }
    declare void @visit(ptr)
    define void @f(ptr %p, ptr %scalar) {
      %tag = load i32, ptr %p
      %raw = getelementptr i8, ptr %p, i64 4
      %own = getelementptr %left, ptr %p, i64 0, i32 1
      %r = alloca %right
      call void @visit(ptr %p)
      call void @visit(ptr %r)
      store i16 0, ptr %scalar
      ret void
    }`);
  expect(types).toMatchObject({ p: "%left*", scalar: "i16*", "@visit": "void (%base*)" });
});

test("attributes decide, and a pointer to a function carries types to its callers", () => {
  const types = infer(`%s = type { i64, i64 }
    %ops = type { ptr }
    @ops = constant %ops { ptr @method }
    declare void @copy(ptr sret(%s), ptr byval({ ptr, i32 }), ptr swifterror)
    define void @method(ptr %self) {
      %x = getelementptr %s, ptr %self, i64 0, i32 1
      ret void
    }
    define void @dispatch(ptr %table, ptr %object) {
      %at = getelementptr %ops, ptr %table, i64 0, i32 0
      %f = load ptr, ptr %at
      call void %f(ptr %object)
      ret void
    }`);
  expect(types).toMatchObject({ "%ops": "void (%s*)*", object: "%s*", "@copy": "void (%s*, { i8*, i32 }*, i8**)" });
});

test("a type that would contain itself ends in i8*", () => {
  const types = infer(`define void @f(ptr %self, ptr %callback) {
      %cell = alloca ptr
      store ptr %cell, ptr %cell
      call void %callback(ptr %callback)
      call void @f(ptr @f, ptr null)
      ret void
    }`);
  expect(types.cell).toBe("i8**");
  expect(types.self).toBe("i8*");
});

test("a builder's hint is a pointee", () => {
  const module = new Module("hints");
  const { context } = module;
  const fn = module.addFunction("f", context.functionType(context.void, [context.ptr]));
  new Builder(module).withPointee(fn.arguments[0], context.double);
  expect(`${new AnalysisCache().get(pointees, module).pointeeOf(fn)}`).toBe("void (double*)");
});

test("long chains of loads and selects neither recurse nor give endless types", () => {
  const lines = Array.from({ length: 6000 }, (_, i) => [
    `%p${i + 1} = load ptr, ptr %p${i}`,
    `%s${i + 1} = select i1 %c, ptr %s${i}, ptr null`,
  ]);
  const types = infer(`define void @f(ptr %p0, ptr %s0, i1 %c) {
    ${lines.flat().join("\n")}
    store float 0.0, ptr %s6000
    ret void }`);
  expect(types.s0).toBe("float*");
  expect(types.p0).toMatch(/^i8\*{1,20}$/);
});
