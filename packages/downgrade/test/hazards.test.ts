import { testWithTools, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { downgraded, expectDowngrade, X86 } from "./downgrading.ts";

const test = testWithTools("llvm-as-14", "llvm-as-19", "llc-14");

const calling = (call, parameter = "i32 %a") =>
  `${X86}define i32 @f(${parameter}, ptr %p) {\n%r = call i32 @llvm.${call}\nret i32 %r\n}`;

test("an operand that an expansion reads twice is frozen, if it may be undef", () => {
  const least = "umin(i32 %a, i32 5)";
  expectDowngrade(calling(least), 11, "%1 = freeze i32 %a", "icmp ult i32 %1, 5", "i32 %1, i32 5");
  expectDowngrade(calling(least, "i32 noundef %a"), 11, "~freeze");
  expectDowngrade(calling(least), 9, "~volatile");
  expectDowngrade(
    calling(least)
      .replace("%r =", "%b = select i1 1, i32 undef, i32 %a\n%r =")
      .replace("(i32 %a, i32 5", "(i32 %b, i32 5"),
    9,
    "store volatile i32 %b",
  );
  expectDowngrade(calling("uadd.sat(i32 %a, i32 5)"), 7, "store volatile i32 %a");
  expectDowngrade(calling("fshl(i32 %a, i32 %a, i32 5)"), 7, "~volatile");
  expectDowngrade(calling("vector.reduce.add(<4 x i32> %a)", "<4 x i32> %a"), 11, "~freeze");
  const update = `define void @f(ptr %p, i32 %a) { atomicrmw usub_cond ptr %p, i32 %a monotonic\nret void }`;
  expectDowngrade(update, 14, "freeze i32 %a");
});

test("a select that keeps poison back is guarded", () => {
  const text = `define i1 @f(ptr %p, i1 %c, i32 %a) {
    %sum = add nsw i32 %a, 1
    %other = mul nsw i32 %a, 3
    %test = icmp sgt i32 %sum, 0
    %both = select i1 %c, i1 %test, i1 false
    ret i1 %both }`;
  expectDowngrade(text, 13, "i1 %test, i1 false", "~freeze");
  expectDowngrade(text, 12, "%1 = freeze i1 %test", "i1 %1, i1 false", "add nsw");
  expectDowngrade(text, 9, "%sum = add i32", "mul nsw", "~volatile");
});

test("a frozen i1 is 0 or 1, whatever its slot held", () => {
  const text = `${X86}define i32 @f(ptr %p, {i8, i1} %pair) {
    %any = select i1 true, i1 undef, i1 undef
    %frozen = freeze i1 %any
    %other = freeze {i8, i1} %pair
    %wide = zext i1 %frozen to i32
    ret i32 %wide }`;
  expect(toolText("llc-14", [], expectDowngrade(text, 9, "~alloca i1", "~alloca {"))).toMatch(/and.\s+\$1,/);
});

test("a freeze goes if it is idle, and never hides a managed pointer's base", () => {
  const text = (attribute) => `define ptr addrspace(1) @f(ptr addrspace(1) ${attribute} %o) gc "statepoint-example" {
    %field = getelementptr i8, ptr addrspace(1) %o, i64 8
    %frozen = freeze ptr addrspace(1) %field
    ret ptr addrspace(1) %frozen }`;
  expectDowngrade(text("noundef"), 9, "ret i8 addrspace(1)* %field");
  expect(() => downgraded(text(""), 9)).toThrow(/:3:.*a freeze of a managed pointer in @f.*LLVM 10/);
});

test("a cast of a phi stays in its block when an earlier cast leaves it", () => {
  const text = `define void @f(ptr %x, ptr %y) {
      %v = alloca i64
      br label %b
    b:
      %p = phi ptr [%x, %0]
      %q = phi ptr [%y, %0]
      store float 0.0, ptr %v
      store i16 0, ptr %p
      store i32 0, ptr %p
      store i16 0, ptr %q
      store i32 0, ptr %q
      br label %c
    c:
      store i16 0, ptr %p
      store float 0.0, ptr %v
      store i16 0, ptr %q
      ret void }`;
  expect(expectDowngrade(text, 14)).toMatch(/%q = phi.*\n.*%q.cast = bitcast/);
});

test("stack slots stay in the entry block when a loop splits it", () => {
  const text = `declare void @llvm.localescape(...)
    define void @f(ptr %p) {
      atomicrmw udec_wrap ptr %p, i32 1 acq_rel
      %slot = alloca i32
      call void (...) @llvm.localescape(ptr %slot)
      ret void }`;
  expectDowngrade(text, 14, "{\n  %slot = alloca i32");
});

test("a call that is its own argument leaves no dangling use", () => {
  const call = "%x = call i32 @llvm.expect.with.probability(i32 %x, i32 1, double 0.5)";
  expectDowngrade(`define i32 @f() { ret i32 0\ndead:\n${call}\nret i32 %x }`, 14, "ret i32 undef");
});

test("a pattern whose size the older layout would change is refused", () => {
  const call = "call void @llvm.experimental.memset.pattern(ptr %p, i129 1, i64 2, i1 false)";
  const text = `${X86}define void @f(ptr %p) {\n${call}\nret void }`;
  expectDowngrade(text, 19, "getelementptr i129");
  expect(() => downgraded(text, 17)).toThrow("memset.pattern");
});

test("llc compiles what it had no code for", () => {
  const text = `${X86}define i64 @f(half %h) {
    %r = call i64 @llvm.lrint.i64.f16(half %h)
    call void @llvm.pseudoprobe(i64 1, i64 1, i32 0, i64 -1)
    ret i64 %r }`;
  expect(toolText("llc-14", [], downgraded(text, 14))).toContain("rintf");
  const tested = `define i1 @f(ptr %p) { %t = call i1 @llvm.public.type.test(ptr %p, metadata !"a")\nret i1 %t }`;
  expectDowngrade(tested, 19, "ret i1 true");
});

test.each([
  ["arm64-apple-macosx14", "exp10(float %x)", "@__exp10f("],
  ["x86_64-pc-windows-msvc", "ldexp(float %x, i32 1)", "double @ldexp("],
  ["x86_64-pc-windows-msvc", "tan(float %x)", "@tanf("],
  ["i686-pc-windows-msvc", "tan(float %x)", "double @tan("],
])("the library of %s has what %s calls", (triple, call, part) => {
  const text = `target triple = "${triple}" define float @f(float %x) { %r = call float @llvm.${call}\nret float %r }`;
  expectDowngrade(text, 14, part);
});

test("AMDGPU's lane moves lose their suffix", () => {
  const text = (type) => `declare ${type} @llvm.amdgcn.readfirstlane.${type}(${type})
    define void @f() { call ${type} @llvm.amdgcn.readfirstlane.${type}(${type} 1)\nret void }`;
  expectDowngrade(text("i32"), 14, "call i32 @llvm.amdgcn.readfirstlane(i32 1)");
  expectDowngrade(text("i64"), 19, "readfirstlane.i64(");
  expect(() => downgraded(text("i64"), 18)).toThrow(/:2:.*readfirstlane.i64 in @f.*LLVM 19/);
});

test.each([
  ["declare i64 @llvm.amdgcn.ballot.i64(i1)", 11, "@llvm.amdgcn.ballot.i64"],
  ["declare void @llvm.x86.serialize()", 11, "@llvm.x86.serialize"],
  ["declare void @llvm.loongarch.dbar(i32)", 16, "@llvm.loongarch.dbar"],
  ['target triple = "x86_64-unknown-uefi"', 17, "uefi in the triple"],
  ['target triple = "arm64-apple-xros1.0"', 18, "xros1.0 in the triple"],
  ['!llvm.module.flags = !{!0} !0 = !{i32 1, !"override-stack-alignment", i32 8}', 13, "override-stack-alignment"],
  ['target triple = "x86_64-pc-linux" declare void @f(half)', 15, "half for @f"],
])("%s gets a warning before %i", (text, first, part) => {
  const warningsFor = (release) => {
    const heard = [];
    const rest = "\ndeclare void @llvm.x86.sse2.pause()";
    downgraded(text + rest, release, { dropped: (_, what, matters, at) => matters && heard.push([what, at >= 0]) });
    return heard;
  };
  expect(warningsFor(first - 1)).toEqual([[expect.stringContaining(part), true]]);
  expect(warningsFor(first)).toEqual([]);
});
