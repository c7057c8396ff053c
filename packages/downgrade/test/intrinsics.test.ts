import { AttributeList, IrError } from "@wyrm/ir-core";
import { intrinsicNames } from "@wyrm/ir-core/internal";
import { printModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { downgradeModule } from "../src/index.ts";
import { current, downgraded, expectDowngrade, RELEASES, X86 } from "./downgrading.ts";
import { caseNames, edgeProgram } from "./edge-cases.ts";
import { moduleWith, sampleOf } from "./intrinsic-samples.ts";

const test = testWithTools(
  ...RELEASES.flatMap((release) => [`llvm-as-${release}`, `opt-${release}`]),
  "lli-14",
  "lli-22",
);

test.skipIf(process.arch !== "x64")("expansions give what LLVM 22 does on edge values", { timeout: 120_000 }, () => {
  const digests = (tool, text) =>
    toolText(tool, ["--jit-kind=mcjit", "-O1"], text)
      .trim()
      .split("\n")
      .map((line, i) => `${caseNames[i]} = ${line}`);
  const expected = digests("lli-22", printModule(current(edgeProgram)));
  expect(expected.length).toBe(caseNames.length);
  // The oldest target needs every expansion.
  expect(digests("lli-14", downgraded(edgeProgram, 7))).toEqual(expected);
});

test("each intrinsic is refused, or becomes what the release knows", { timeout: 120_000 }, () => {
  const samples = intrinsicNames().flatMap((name) => (name.startsWith("llvm.dbg") ? [] : (sampleOf(name) ?? [])));
  expect(samples.length).toBeGreaterThan(400);
  for (const release of RELEASES) {
    const accepted = samples.filter((sample) => {
      try {
        downgradeModule(moduleWith([sample]), { release });
        return true;
      } catch (error) {
        if (error instanceof IrError && /@llvm\..* in @sample.* first release that can/.test(error.problem))
          return false;
        throw error;
      }
    });
    const module = moduleWith(accepted);
    downgradeModule(module, { release });
    // A release gives the intrinsics that it knows its own attributes in place of these.
    const intrinsics = module.functions.filter((fn) => fn.isIntrinsic);
    for (const fn of intrinsics) fn.attributes = AttributeList.empty.with("fn", "optsize");
    const read = toolText(`opt-${release}`, ["-S"], printModule(module, { release }));
    expect(read.match(/Attrs: optsize\n.*/g)).toBeNull();
    expect(intrinsics.map(({ name }) => name).filter((name) => !read.includes(`@${name}(`))).toEqual([]);
  }
});

const inFunction = (body, parameters = "ptr %p") => `${X86}define void @f(${parameters}) {\n${body}\nret void\n}`;

test("calls get the parameters that the release expects", () => {
  const text = inFunction(`%s = alloca [3 x i32], i32 2
    call void @llvm.lifetime.start(ptr %s)
    call void @llvm.lifetime.end(ptr poison)
    %v = call <2 x i32> @llvm.masked.load(ptr align 8 %p, <2 x i1> splat (i1 true), <2 x i32> poison)
    %n = call i64 @llvm.objectsize(ptr %p, i1 false, i1 true, i1 true)
    call void @llvm.va_end(ptr %p)`);
  expectDowngrade(text, 19, "start.p0(i64 24, ptr %s)", "~lifetime.end", "(ptr %p, i32 8, <2 x i1>", "va_end.p0(");
  expectDowngrade(text, 8, "i1 false, i1 true)", "@llvm.va_end(");
});

test("scalable vectors take an intrinsic's former name, or are refused", () => {
  const type = "<vscale x 2 x i64>";
  const text = inFunction(`%r = call ${type} @llvm.vector.splice.right(${type} %v, ${type} %v, i32 1)`, `${type} %v`);
  expectDowngrade(text, 16, "experimental.vector.splice.nxv2i64(", "i32 -1)");
  expect(() => downgraded(text, 12)).toThrow(/:4:\d+: error: LLVM 12 cannot express .*splice.* in @f; .* LLVM 13/);
});

test("three vectors are interleaved lane by lane", () => {
  const program = `define i32 @main() {
    %v = call <6 x i8> @llvm.vector.interleave3(<2 x i8> <i8 1, i8 4>, <2 x i8> <i8 2, i8 5>, <2 x i8> <i8 3, i8 6>)
    %same = icmp ne <6 x i8> %v, <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6>
    %any = call i1 @llvm.vector.reduce.or(<6 x i1> %same)
    %status = zext i1 %any to i32
    ret i32 %status }`;
  expect(toolText("lli-14", [], downgraded(program, 11))).toBe("");
});

test("a library call passes over a local function of its name, and needs a library", () => {
  const text = `${inFunction("%r = call float @llvm.tan(float 1.0)")}\ndefine internal void @tanf() { ret void }`;
  expectDowngrade(text, 16, "declare float @tanf(float)", "internal void @tanf.1()");
  const forGpu = text.replace(X86, 'target triple = "nvptx64-nvidia-cuda"\n');
  expect(() => downgraded(forGpu, 16)).toThrow("LLVM 19");
});

test("a statepoint lists its bundles as arguments", () => {
  const text = `declare void @g()
    define ptr addrspace(1) @f(ptr addrspace(1) %o) gc "statepoint-example" {
      %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) ["deopt"(i32 5), "gc-live"(ptr addrspace(1) %o)]
      %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
      ret ptr addrspace(1) %r }`;
  const old = downgraded(text, 9);
  expect(old).toContain("i32 0, i32 0, i32 0, i32 1, i32 5, i8 addrspace(1)* %o)\n");
  expect(old).toContain("(token %t, i32 8, i32 8)");
});

test("MMX intrinsics get their old type", () => {
  const text = `define <1 x i64> @f(<1 x i64> %a) {
    %r = call <1 x i64> @llvm.x86.mmx.padd.b(<1 x i64> %a, <1 x i64> %a)
    ret <1 x i64> %r }
    declare <1 x i64> @llvm.x86.mmx.padd.b(<1 x i64>, <1 x i64>)`;
  expectDowngrade(text, 19, "declare x86_mmx @llvm.x86.mmx.padd.b(x86_mmx, x86_mmx)");
});

test("an annotation's strings are cast to address space 0", () => {
  const call =
    "call void @llvm.var.annotation(ptr %p, ptr addrspace(1) @s, ptr addrspace(1) @s, i32 1, ptr addrspace(1) null)";
  const text = `${inFunction(call)}\n@s = addrspace(1) constant i8 0`;
  expectDowngrade(text, 15, "@llvm.var.annotation(ptr %p, ptr addrspacecast (ptr addrspace(1) @s to ptr)");
});

test("a library call in a funclet names its pad", () => {
  const text = `declare i32 @__CxxFrameHandler3(...)
    define void @f(ptr %g, float %x) personality ptr @__CxxFrameHandler3 {
      invoke void %g() to label %done unwind label %pad
    pad:
      %c = cleanuppad within none []
      br label %more
    more:
      %r = call float @llvm.tan(float %x)
      cleanupret from %c unwind to caller
    done:
      %s = call float @llvm.sinh(float %x)
      ret void }`;
  expect(expectDowngrade(text, 16)).toMatch(
    /@tanf\(float %x\) #\d \[ "funclet"\(token %c\) \]\n.*@sinhf\(float %x\) #\d\n/s,
  );
});

test("the end of a coroutine says whether it is in the ramp", () => {
  const body = "call void @llvm.coro.end(ptr %p, i1 false, token none)\n%r = call i1 @llvm.coro.is_in_ramp()";
  expectDowngrade(inFunction(body), 16, "%1 = call i1 @llvm.coro.end(ptr %p, i1 false)\n  %r = xor i1 %1, true");
});
