import { AttributeList, AttributeSet, attribute, Context } from "@wyrm/ir-core";
import { moduleWithOrigin, RawOrigin } from "@wyrm/ir-core/internal";
import { expect, test } from "vitest";
import { upgradeModule } from "../src/index.ts";
import { testChange, testProgram, upgrade } from "./upgrading.ts";

testChange("moves pointees into attributes, on variadic arguments too", {
  rule: "typed-attributes",
  before: `
    %Pair = type { i8*, i64 }
    @pair = global %Pair zeroinitializer
    declare void @make(%Pair* sret, i8** byval, ...)
    define void @f(%Pair* %out, i8** %in) {
      %copy = alloca [2 x i16]
      call void (%Pair*, i8**, ...) @make(%Pair* sret %out, i8** byval %in, [2 x i16]* byval %copy, %Pair* byval @pair, %Pair* byval %out, i32* byval null)
      ret void
    }`,
  after: `
    declare void @make(ptr sret(%Pair), ptr byval(ptr), ...)
    call void (ptr, ptr, ...) @make(ptr sret(%Pair) %out, ptr byval(ptr) %in, ptr byval([2 x i16]) %copy, ptr byval(%Pair) @pair, ptr byval(%Pair) %out, ptr byval(i32) null)`,
});

testChange("respells the attributes of a variable", {
  rule: "memory-attribute",
  before: "@g = global i8 0 readnone",
  after: "attributes #0 = { memory(none) }",
});

testChange("erases pointees inside attributes", {
  before: "declare void @f({ i8* }* byval({ i8* }))",
  after: "declare void @f(ptr byval({ ptr }))",
});

testProgram(
  "the callee of an untyped byval gets a copy of the whole pointee",
  `define i32 @spoil([9 x i32]* byval %row) noinline {
    %last = getelementptr [9 x i32], [9 x i32]* %row, i32 0, i32 8
    %n = load i32, i32* %last
    store volatile i32 0, i32* %last
    ret i32 %n
  }
  define i32 @main() {
    %row = alloca [9 x i32]
    %last = getelementptr [9 x i32], [9 x i32]* %row, i32 0, i32 8
    store i32 21, i32* %last
    %a = call i32 @spoil([9 x i32]* byval %row)
    %b = load i32, i32* %last
    %sum = add i32 %a, %b
    ret i32 %sum
  }`,
);

testChange("an interrupt handler takes its frame by value", {
  rule: "interrupt-frame-byval",
  before: "define x86_intrcc void @f([5 x i64]* %frame) {\nret void\n}",
  after: "define x86_intrcc void @f(ptr byval([5 x i64]) %frame) {",
});

testChange("combines the memory attributes, and leaves those of parameters", {
  rule: "memory-attribute",
  before: `
    declare void @a(i8* readonly nocapture) readonly argmemonly
    declare void @b() writeonly inaccessiblemem_or_argmemonly
    declare void @c() inaccessiblememonly
    define void @d() readonly {
      call void @c() readnone
      ret void
    }`,
  after: `
    declare void @a(ptr readonly captures(none)) #0
    attributes #0 = { memory(argmem: read) }
    attributes #1 = { memory(argmem: write, inaccessiblemem: write) }
    attributes #2 = { memory(inaccessiblemem: readwrite) }
    attributes #3 = { memory(read) }
    attributes #4 = { memory(none) }`,
});

testChange("respells quoted attributes", {
  rule: "frame-pointer-attribute",
  before: `
    declare void @a() "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf"
    declare void @b() "no-frame-pointer-elim"="false" "no-frame-pointer-elim-non-leaf"
    declare void @c() "no-frame-pointer-elim"="false" "null-pointer-is-valid"="false"
    declare void @d() "null-pointer-is-valid"="true" "implicit-section-name"="hot"`,
  after: `
    declare void @d() #3 section "hot"
    attributes #0 = { "frame-pointer"="all" }
    attributes #1 = { "frame-pointer"="non-leaf" }
    attributes #2 = { "frame-pointer"="none" }
    attributes #3 = { null_pointer_is_valid }`,
});

testChange("a strictfp call outside a strictfp function becomes nobuiltin", {
  rule: "strictfp-calls",
  before: `
    declare void @g()
    define void @loose() {
      call void @g() strictfp
      ret void
    }
    define void @strict() strictfp {
      call void @g() strictfp
      ret void
    }`,
  after: `
    call void @g() #1
    call void @g() #0
    attributes #0 = { strictfp }
    attributes #1 = { nobuiltin }`,
});

testChange("an extension after the parameters describes the result", {
  rule: "trailing-result-attributes",
  before: "define i8 @f(i8* %p) zeroext {\n%n = load i8* %p\nret i8 %n\n}",
  after: "define zeroext i8 @f(ptr %p) {",
});

testChange("drops align from an integer", {
  rule: "misfit-attributes",
  before: "declare void @f(i32 align 4, i8* align 4)",
  after: "declare void @f(i32, ptr align 4)",
});

test("leaves a misfit that no release of that time allowed", () => {
  expect(upgrade("declare void @f(i32 align 4, ptr)").faults).toHaveLength(1);
  expect(upgrade("declare void @f(i32 nonnull, i8*)").faults).toHaveLength(1);
});

test("drops any misfit from bitcode, and moves a function's alignment", () => {
  const module = moduleWithOrigin("", new Context(), new RawOrigin("bitcode", () => null));
  const { context } = module;
  const fn = module.addFunction("f", context.functionType(context.void, [context.i32, context.ptr]));
  const both = AttributeSet.of(["nonnull", "signext"]);
  fn.attributes = new AttributeList(AttributeSet.of([attribute("align", 32)]), AttributeSet.of(["noundef"]), [
    both,
    both,
  ]);
  upgradeModule(module);
  const { attributes } = fn;
  const names = [attributes.fn, attributes.result, ...attributes.parameters].map((set) =>
    set.items.map(({ name }) => name),
  );
  expect(names).toEqual([[], [], ["signext"], ["nonnull"]]);
  expect(fn.align).toBe(32);
});

testChange("marks the atomics of a function that allowed unsafe ones", {
  rule: "amdgpu-unsafe-fp-atomics",
  before: `
    define void @f(ptr %p) "amdgpu-unsafe-fp-atomics"="true" {
      %a = atomicrmw fadd ptr %p, float 1.0 monotonic, align 4
      %b = atomicrmw add ptr %p, i32 1 monotonic, align 4
      ret void
    }`,
  after: `
    define void @f(ptr %p) {
    %a = atomicrmw fadd ptr %p, float 1.000000e+00 monotonic, align 4, !amdgpu.no.fine.grained.host.memory !0, !amdgpu.no.remote.memory.access !0, !amdgpu.ignore.denormal.mode !0
    %b = atomicrmw add ptr %p, i32 1 monotonic, align 4`,
});

testChange("copies branch protection from module flags to functions", {
  rule: "arm-branch-protection",
  before: `
    target triple = "aarch64-unknown-linux-gnu"
    define void @inherits() {
      ret void
    }
    define void @declines() "branch-target-enforcement"="false" "sign-return-address"="all" {
      ret void
    }
    !llvm.module.flags = !{!0, !1}
    !0 = !{i32 1, !"branch-target-enforcement", i32 1}
    !1 = !{i32 1, !"sign-return-address", i32 1}`,
  after: `
    attributes #0 = { "branch-target-enforcement" "sign-return-address"="non-leaf" "sign-return-address-key"="a_key" }
    attributes #1 = { "sign-return-address"="all" "sign-return-address-key"="a_key" }
    !0 = !{i32 8, !"branch-target-enforcement", i32 2}
    !1 = !{i32 8, !"sign-return-address", i32 2}`,
});

testChange("marks what LLVM 2.9 knew by name to return twice", {
  rule: "returns-twice",
  before: "declare i32 @_setjmp(i8*)\ndeclare i32 @setjump(i8*)",
  after: "declare i32 @_setjmp(ptr) #0\ndeclare i32 @setjump(ptr)\nattributes #0 = { returns_twice }",
});

test("leaves a later setjmp as it is", () => {
  expect(upgrade("declare i32 @setjmp(ptr)").applied).toEqual([]);
});
