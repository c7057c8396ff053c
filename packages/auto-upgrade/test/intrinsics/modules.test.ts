import { testWithTools, toolText } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { instructionsOf, linesOf, upgraded } from "./upgraded.ts";

describe("lifetime markers", () => {
  const markersLeft = (body: string, likeLlvm = false) => {
    const source = `declare void @llvm.lifetime.start.p0(i64, ptr)
      declare void @llvm.lifetime.end.p0(i64, ptr)
      define void @f(ptr %p, i1 %c, i32 %n) {
        %a = alloca [2 x i32]
        %b = alloca i32, i32 %n
        ${body.replace(/(start|end) (\S+) (%\w+)/g, "call void @llvm.lifetime.$1.p0(i64 $2, ptr $3)")}
        ret void
      }`;
    const markers = upgraded(source, likeLlvm).text.matchAll(/call void @llvm\.lifetime\.(\w+)\.p0\(ptr (%\w+)\)/g);
    return [...markers].map(([, kind, slot]) => `${kind} ${slot}`).join(", ");
  };

  test.each([
    ["of a whole slot stay", "start 8 %a  start -1 %b  end 9 %a", "start %a, start %b, end %a"],
    ["name the slot", "%z = getelementptr [2 x i32], ptr %a, i32 0, i32 0  start 8 %z", "start %a"],
    ["that end part of a slot go", "start 8 %a  end 4 %a", "start %a"],
    ["of a slot that starts in part all go", "start -1 %b  end 8 %a  start 4 %a", "start %b"],
    ["with a size that the slot may exceed go", "start 4 %b  end -1 %b", ""],
    [
      "inside a slot take the slot's along",
      "%z = getelementptr i32, ptr %a, i32 1  end 8 %a  start 4 %z  end -1 %b",
      "end %b",
    ],
    [
      "of either of two slots take both along",
      "%z = select i1 %c, ptr %a, ptr %b  end 8 %a  end -1 %b  start -1 %z",
      "",
    ],
    ["of an argument go alone", "start 8 %p  start 8 %a", "start %a"],
    ["of a pointer that could be any take all along", "%z = load ptr, ptr %p  end 8 %a  start 8 %z", ""],
    [
      "on a cycle of casts go",
      "ret void  dead: %y = bitcast ptr %z to ptr  %z = bitcast ptr %y to ptr  start 8 %z",
      "",
    ],
  ])("%s", (_, body, left) => {
    expect(markersLeft(body)).toBe(left);
  });

  test("cover the whole slot whatever their size, if LLVM's choices are asked for", () => {
    expect(markersLeft("start 8 %a  end 4 %a", true)).toBe("start %a, end %a");
  });
});

testWithTools("opt-22", "lli-22")("old intrinsics compute what they did, after optimization too", () => {
  const { text, rules } = upgraded(`
    @format = constant [21 x i8] c"%d %d %d %d %d %d %d\\00"
    declare i32 @printf(i8*, ...)
    declare void @llvm.lifetime.start(i64, i8*)
    declare void @llvm.lifetime.end(i64, i8*)
    declare void @llvm.memset.i32(i8*, i8, i32, i32)
    declare i32 @llvm.ctlz.i32(i32)
    declare i32 @llvm.atomic.load.nand.i32.p0i32(i32*, i32)
    declare i32 @llvm.atomic.cmp.swap.i32.p0i32(i32*, i32, i32)
    declare <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32>, <4 x i32>, i32)
    declare float @llvm.experimental.vector.reduce.fmul.f32.f32.v2f32(float, <2 x float>)
    define i32 @main() {
      %pair = alloca [2 x i32]
      %bytes = bitcast [2 x i32]* %pair to i8*
      %second = getelementptr [2 x i32], [2 x i32]* %pair, i32 0, i32 1
      call void @llvm.lifetime.start(i64 8, i8* %bytes)
      call void @llvm.memset.i32(i8* %bytes, i8 1, i32 8, i32 4)
      call void @llvm.lifetime.end(i64 4, i8* %bytes)
      %survivor = call i32 @llvm.atomic.load.nand.i32.p0i32(i32* %second, i32 3)
      %missed = call i32 @llvm.atomic.cmp.swap.i32.p0i32(i32* %second, i32 0, i32 5)
      %hit = call i32 @llvm.atomic.cmp.swap.i32.p0i32(i32* %second, i32 -2, i32 6)
      %last = load i32, i32* %second
      %zeros = call i32 @llvm.ctlz.i32(i32 0)
      %spliced = call <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> zeroinitializer, i32 -1)
      %lane = extractelement <4 x i32> %spliced, i32 0
      %product = call fast float @llvm.experimental.vector.reduce.fmul.f32.f32.v2f32(float 0.0, <2 x float> <float 3.0, float 5.0>)
      %whole = fptosi float %product to i32
      %text = getelementptr [21 x i8], [21 x i8]* @format, i32 0, i32 0
      call i32 (i8*, ...) @printf(i8* %text, i32 %survivor, i32 %missed, i32 %hit, i32 %last, i32 %zeros, i32 %lane, i32 %whole)
      ret i32 0
    }`);
  expect(rules).toContain("lifetime-markers");
  for (const program of [text, toolText("opt-22", ["-O2", "-S"], text)]) {
    expect(toolText("lli-22", [], program)).toBe("16843009 -2 -2 6 32 4 15");
  }
});

testWithTools("opt-22", "lli-22")("a coroutine of LLVM 14 is split and runs", () => {
  const { text, rules } = upgraded(`
    @steps = global i32 2
    declare i8* @malloc(i64)
    declare token @llvm.coro.id(i32, i8*, i8*, i8*)
    declare i64 @llvm.coro.size.i64()
    declare i8* @llvm.coro.begin(token, i8*)
    declare i8 @llvm.coro.suspend(token, i1)
    declare i1 @llvm.coro.end(i8*, i1)
    declare void @llvm.coro.resume(i8*)
    define i8* @count() "coroutine.presplit"="0" {
      %id = call token @llvm.coro.id(i32 0, i8* null, i8* null, i8* null)
      %size = call i64 @llvm.coro.size.i64()
      %memory = call i8* @malloc(i64 %size)
      %handle = call i8* @llvm.coro.begin(token %id, i8* %memory)
      br label %loop
    loop:
      atomicrmw sub i32* @steps, i32 1 monotonic
      %state = call i8 @llvm.coro.suspend(token none, i1 false)
      switch i8 %state, label %leave [i8 0, label %loop]
    leave:
      %unused = call i1 @llvm.coro.end(i8* %handle, i1 false)
      ret i8* %handle
    }
    define i32 @main() {
      %handle = call i8* @count()
      call void @llvm.coro.resume(i8* %handle)
      %left = load i32, i32* @steps
      ret i32 %left
    }`);
  expect(rules).toContain("presplit-coroutines");
  expect(text).not.toContain("coroutine.presplit");
  expect(toolText("lli-22", [], toolText("opt-22", ["-O1", "-S"], text))).toBe("");
});

testWithTools("opt-22")("hints stay on calls, unless LLVM's choices are asked for and it loses them", () => {
  const source = `declare i64 @llvm.objectsize.i64.p0i8(i8*, i1, i1, i1)
    declare i8* @llvm.strip.invariant.group.p0i8(i8*)
    declare i32 @llvm.ctlz.i32(i32)
    declare i8* @llvm.thread.pointer()
    declare i8* @llvm.arm.thread.pointer()
    declare <1 x i8> @llvm.masked.load.v1i8.p0v1i8(<1 x i8>*, i32, <1 x i1>, <1 x i8>)
    define void @f(i8* %p, <1 x i8>* %q) {
      %a = tail call i64 @llvm.objectsize.i64.p0i8(i8* noundef %p, i1 false, i1 true, i1 false), !hint !{}
      %b = tail call i8* @llvm.strip.invariant.group.p0i8(i8* noundef %p), !hint !{}
      %c = tail call i32 @llvm.ctlz.i32(i32 noundef 1), !hint !{}
      %t = tail call noundef i8* @llvm.thread.pointer(), !hint !{}
      %u = tail call noundef i8* @llvm.arm.thread.pointer(), !hint !{}
      %d = tail call <1 x i8> @llvm.masked.load.v1i8.p0v1i8(<1 x i8>* noundef %q, i32 1, <1 x i1> undef, <1 x i8> undef), !hint !{}
      ret void
    }`;
  expect(instructionsOf(upgraded(source, true).text)).toEqual(instructionsOf(toolText("opt-22", ["-S"], source)));
  expect(upgraded(source).text.match(/tail call.*noundef.*!hint/g)).toHaveLength(6);
});

test("a trampoline's address comes from a second call", () => {
  const { text } = upgraded(`declare i8* @llvm.init.trampoline(i8*, i8*, i8*)
    define i8* @f(i8* %p) {
      %r = call i8* @llvm.init.trampoline(i8* %p, i8* bitcast (i8* (i8*)* @f to i8*), i8* null)
      ret i8* %r
    }`);
  expect(text).toContain(`  call void @llvm.init.trampoline(ptr %p, ptr @f, ptr null)
  %r = call ptr @llvm.adjust.trampoline(ptr %p)
  ret ptr %r`);
});

test("an assumption with a condition and bundles becomes two", () => {
  const { text } = upgraded(`declare void @llvm.assume(i1)
    define void @f(i1 %c, i8* %p) {
      call void @llvm.assume(i1 %c) ["nonnull"(i8* %p)]
      ret void
    }`);
  expect(instructionsOf(text)).toEqual([
    "call void @llvm.assume(i1 %c)",
    'call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]',
  ]);
});

test("bit sets become type metadata", () => {
  const { text } = upgraded(`@table = constant [2 x i64] zeroinitializer
    declare i1 @llvm.bitset.test(i8*, metadata)
    define i1 @f(i8* %p) {
      %r = call i1 @llvm.bitset.test(i8* %p, metadata !"shape")
      ret i1 %r
    }
    !llvm.bitsets = !{!0, !1}
    !0 = !{!"shape", [2 x i64]* @table, i32 8}
    !1 = !{!"shape", null, i32 0}`);
  expect(instructionsOf(text)).toEqual(['%r = call i1 @llvm.type.test(ptr %p, metadata !"shape")']);
  expect(linesOf(text)).toContain("@table = constant [2 x i64] zeroinitializer, !type !0");
  expect(text.match(/^!.*/gm)).toEqual(['!0 = !{i64 8, !"shape"}']);
});

test("Objective-C's runtime calls become intrinsics only in a module with the old marker", () => {
  const source = `declare i8* @objc_retain(i8*)
    declare i32 @objc_release(i8*)
    declare void @clang.arc.use(...)
    define void @f(i8* %p) {
      %a = tail call i8* @objc_retain(i8* %p)
      %b = call i32 @objc_release(i8* %p)
      call void (...) @clang.arc.use(i8* %p)
      ret void
    }`;
  const callees = (text: string) => instructionsOf(text).map((line) => /@[\w.]+/.exec(line)![0]);
  expect(callees(upgraded(source).text)).toEqual(["@objc_retain", "@objc_release", "@llvm.objc.clang.arc.use"]);
  const { text } = upgraded(`${source}\n!clang.arc.retainAutoreleasedReturnValueMarker = !{!0}\n!0 = !{!"nop # mark"}`);
  expect(callees(text)).toEqual(["@llvm.objc.retain", "@objc_release", "@llvm.objc.clang.arc.use"]);
  expect(text).toContain('!{i32 1, !"clang.arc.retainAutoreleasedReturnValueMarker", !"nop ; mark"}');
});

test("an invoked statepoint of LLVM 3.7 gets a landing pad that is a token", () => {
  const { text } = upgraded(`declare void @g()
    declare i32 @llvm.experimental.gc.statepoint.p0f_isVoidf(i64, i32, void ()*, i32, i32, ...)
    declare i8 addrspace(1)* @llvm.experimental.gc.relocate.p1i8(i32, i32, i32)
    define i8 addrspace(1)* @f(i8 addrspace(1)* %h) personality void ()* @g {
      invoke i32 (i64, i32, void ()*, i32, i32, ...) @llvm.experimental.gc.statepoint.p0f_isVoidf(i64 0, i32 0, void ()* @g, i32 0, i32 0, i32 0, i32 0, i8 addrspace(1)* %h)
        to label %done unwind label %failed
    done:
      ret i8 addrspace(1)* null
    failed:
      %pad = landingpad { i8*, i32 } cleanup
      %token = extractvalue { i8*, i32 } %pad, 1
      %moved = call i8 addrspace(1)* @llvm.experimental.gc.relocate.p1i8(i32 %token, i32 7, i32 7)
      ret i8 addrspace(1)* %moved
    }`);
  expect(text).toContain('gc "statepoint-example"');
  expect(text).toContain("%pad = landingpad token");
  expect(text).toContain("@llvm.experimental.gc.relocate.p1(token %pad, i32 0, i32 0)");
});

test("declarations may trade names, and metadata follows them", () => {
  const { text } = upgraded(`declare i8 @llvm.ctpop.i16(i8)
    declare i16 @llvm.ctpop.i8(i16)
    !named = !{!0}
    !0 = !{ptr @llvm.ctpop.i16}`);
  expect(text).toContain("declare i8 @llvm.ctpop.i8(i8)");
  expect(text).toContain("declare i16 @llvm.ctpop.i16(i16)");
  expect(text).toContain("!0 = !{ptr @llvm.ctpop.i8}");
});

test.each([
  ["void @llvm.eh.endcatch()", "", "Windows exception handling"],
  ["void @llvm.memset.i32(i8*, i8, i32, i32)", "i8* null, i8 0, i32 0, i32 %n", "constant integer as its alignment"],
  ["float @llvm.ctlz.f32(float)", "float 0.0", "in no release of LLVM"],
  ["i32 @llvm.atomic.swap.i32.p0i32(i32*, i8)", "i32* null, i8 0", "in no release of LLVM"],
  [
    "void @llvm.masked.store.v1i8(<1 x i8>, <1 x i8>*, i32, <1 x i1>)",
    "<1 x i8> undef, <1 x i8>* null, i32 3, <1 x i1> undef",
    "power of two, not 3",
  ],
])("a call of %s is refused at its line", (declaration, values, problem) => {
  const call = declaration.replace(/\(.*/, `(${values})`);
  const source = `declare ${declaration}\ndefine void @f(i32 %n) {\ncall ${call}\nret void\n}`;
  expect(() => upgraded(source)).toThrow(new RegExp(`^old\\.ll:3:\\d+: error: .*${problem}`));
});
