import { upgradeModule } from "@wyrm/auto-upgrade";
import { verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { downgradeModule } from "../src/index.ts";

const test = testWithTools("llvm-as-14", "lli-14");

function downgraded(text, release) {
  const module = parseModule(text);
  upgradeModule(module, { likeLlvm: true });
  expect(verifyModule(module)).toEqual([]);
  downgradeModule(module, { release });
  return printModule(module, { release });
}

/** The module for LLVM 14, which must accept it and have each of `parts`. */
function expectTyped(text, ...parts) {
  const typed = downgraded(text, 14);
  expect(runTool("llvm-as-14", ["-o", "/dev/null"], typed).stderr).toBe("");
  expect(typed).not.toMatch(/[ (<]ptr[ ,)>]/);
  for (const part of parts) expect(typed).toContain(part);
  return typed;
}

test("a program reads like a front end's, and runs", () => {
  const typed = expectTyped(
    `%node = type { i32, ptr }
    @format = constant [4 x i8] c"%s\\0A\\00"
    @word = constant [3 x i8] c"ok\\00"
    @tail = global %node { i32 5, ptr null }
    declare ptr @malloc(i64)
    declare i32 @printf(ptr, ...)
    define i32 @main(i32 %argc, ptr %argv) {
      %n = call ptr @malloc(i64 16)
      store i32 2, ptr %n
      %link = getelementptr inbounds %node, ptr %n, i64 0, i32 1
      store ptr @tail, ptr %link
      %next = load ptr, ptr %link
      %value = load i32, ptr %next
      call i32 (ptr, ...) @printf(ptr @format, ptr @word)
      ret i32 %value
    }`,
    "%node = type { i32, %node* }",
    "@main(i32 %argc, i8** %argv)",
    "%n = call i8* @malloc(i64 16)",
    "%next.first = getelementptr %node, %node* %next, i32 0, i32 0",
    "i8* getelementptr inbounds ([3 x i8], [3 x i8]* @word, i32 0, i32 0))",
  );
  const { status, stdout } = runTool("lli-14", [], typed);
  expect([status, `${stdout}`]).toEqual([5, "ok\n"]);
});

test("a value is cast to a type once, where all its uses can see it", () => {
  const typed = expectTyped(`define void @f(ptr %p, i1 %c) {
      br i1 %c, label %a, label %b
    a:
      store i32 0, ptr %p
      store float 0.0, ptr %p
      ret void
    b:
      store i32 1, ptr %p
      ret void
    }`);
  expect(typed.match(/bitcast/g)).toHaveLength(2);
});

test("globals, LLVM's lists and every kind of constant", () => {
  expectTyped(
    `@x = global i32 0
    @far = addrspace(1) global double 0.0
    @table = global { [3 x ptr], <2 x ptr>, i64 } {
      [3 x ptr] [ptr @x, ptr getelementptr (i8, ptr @f, i64 1), ptr inttoptr (i64 8 to ptr)],
      <2 x ptr> <ptr @x, ptr addrspacecast (ptr addrspace(1) @far to ptr)>,
      i64 sub (i64 ptrtoint (ptr @f to i64),
               i64 ptrtoint (ptr getelementptr ({ ptr, ptr }, ptr @table, i64 0, i32 1) to i64)) }
    @label = global ptr blockaddress(@f, %there)
    @llvm.used = appending global [2 x ptr] [ptr @x, ptr @f], section "llvm.metadata"
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr @x }]
    @other = alias i16, ptr @x
    @picked = ifunc void (ptr), ptr @pick
    define ptr @pick() { ret ptr @f }
    define void @f() prefix ptr @x {
      call void dso_local_equivalent @pick()
      %to = load ptr, ptr @label
      indirectbr ptr %to, [label %there]
    there:
      ret void
    }
    !named = !{!0}
    !0 = !{ptr @x, ptr null, ptr getelementptr (i64, ptr @x, i64 1)}`,
    "[2 x i8*] [i8* bitcast (i32* @x to i8*), i8* bitcast (void ()* @f to i8*)]",
    "{ i32 1, void ()* @f, i8* bitcast (i32* @x to i8*) }",
    "@other = alias i16, bitcast (i32* @x to i16*)",
    "!{i32* @x, i8* null, i64* getelementptr (i64, i64* bitcast (i32* @x to i64*), i64 1)}",
  );
});

test("aggregates, vectors and atomics of pointers", () => {
  expectTyped(`define [2 x ptr] @f(ptr %p, { ptr, [2 x ptr] } %s, <2 x ptr> %v) {
      %i = alloca i32
      %d = alloca double
      %inner = extractvalue { ptr, [2 x ptr] } %s, 1
      %with = insertvalue [2 x ptr] %inner, ptr %i, 0
      %t = insertvalue { ptr, [2 x ptr] } %s, ptr %d, 1, 1
      store { ptr, [2 x ptr] } %t, ptr %p
      store [2 x ptr] %with, ptr %p
      %lanes = getelementptr i16, <2 x ptr> %v, i64 1
      %put = insertelement <2 x ptr> %lanes, ptr %d, i32 0
      %mixed = shufflevector <2 x ptr> %put, <2 x ptr> %v, <4 x i32> <i32 0, i32 3, i32 1, i32 2>
      %same = icmp eq <2 x ptr> %put, %v
      %lane = extractelement <4 x ptr> %mixed, i32 1
      %pair = cmpxchg ptr %lane, ptr %i, ptr %d seq_cst seq_cst
      %old = extractvalue { ptr, i1 } %pair, 0
      %sum = atomicrmw add ptr %old, i64 1 seq_cst
      %frozen = freeze ptr %old
      %less = icmp ult ptr %i, %d
      %next = va_arg ptr %frozen, ptr
      ret [2 x ptr] %with
    }`);
});

test("the result of an invoke is cast on its own edge", () => {
  expectTyped(
    `@info = external global ptr
    declare ptr @malloc(i64)
    declare i32 @personality(...)
    define i32 @f(i32 %n, ptr %q) personality ptr @personality {
    entry:
      switch i32 %n, label %try [ i32 0, label %join  i32 1, label %join ]
    try:
      %p = invoke ptr @malloc(i64 4) to label %join unwind label %pad
    join:
      %r = phi ptr [ @info, %entry ], [ %p, %try ], [ @info, %entry ]
      %v = load i32, ptr %r
      ret i32 %v
    pad:
      %e = landingpad { ptr, i32 } catch ptr @info filter [1 x ptr] [ptr @info]
      %thrown = extractvalue { ptr, i32 } %e, 0
      store double 0.0, ptr %thrown
      resume { ptr, i32 } %e
    }`,
    "to label %p.edge unwind label %pad",
    "landingpad { i8*, i32 }",
  );
});

test("no cast stands in the block of a catchswitch", () => {
  expectTyped(`declare i32 @__CxxFrameHandler3(...)
    declare void @g()
    define void @f() personality ptr @__CxxFrameHandler3 {
    entry:
      %a = alloca i16
      %b = alloca i64
      invoke void @g() to label %second unwind label %inner
    second:
      invoke void @g() to label %done unwind label %inner
    inner:
      %p = phi ptr [ %a, %entry ], [ %b, %second ]
      %switch = catchswitch within none [label %handler] unwind label %outer
    handler:
      %pad = catchpad within %switch [ptr null, i32 64, ptr %a]
      store float 0.0, ptr %p
      catchret from %pad to label %done
    outer:
      %q = phi ptr [ %p, %inner ]
      %r = phi ptr [ %a, %inner ]
      %cleanup = cleanuppad within none []
      store double 0.0, ptr %q
      store double 0.0, ptr %r
      cleanupret from %cleanup unwind to caller
    done:
      ret void
    }`);
});

test("musttail, swifterror and calls that differ from their callee", () => {
  expectTyped(
    `%s = type { i32, i32 }
    @s = global %s zeroinitializer
    define ptr @whole(ptr %p, <2 x ptr> %v) { ret ptr @s }
    define ptr @first(ptr %p, <2 x ptr> %v) {
      store i64 0, ptr %p
      %w = getelementptr i16, <2 x ptr> %v, i64 1
      %r = musttail call ptr @whole(ptr %p, <2 x ptr> %w)
      ret ptr %r
    }
    declare void @throws(ptr swifterror)
    declare void @plain(ptr)
    declare void @any(...)
    define void @f(ptr %p) {
      %error = alloca swifterror ptr
      store ptr @s, ptr %error
      call void @throws(ptr swifterror %error)
      %thrown = load ptr, ptr %error
      store float 0.0, ptr %thrown
      %one = call ptr @first(ptr %p, <2 x ptr> zeroinitializer)
      store i32 0, ptr %one
      call void @plain(ptr byval([2 x ptr]) %p)
      call i32 @plain(i64 1)
      call void (...) @any(ptr byval(%s) %p)
      ret void
    }`,
    "%error = alloca swifterror i8*",
    "[2 x i8*]* byval([2 x i8*])",
    "%s* byval(%s)",
  );
});

const ASSEMBLY = `define void @f(ptr %p, ptr %q) {
    store i64 0, ptr %p
    call void asm "", "=*m,*m,r"(ptr elementtype(i32) %p, ptr elementtype(ptr) %q, ptr %q)
    ret void
  }`;

test("an indirect operand of inline assembly points to its element type", () => {
  expectTyped(ASSEMBLY, "(i32* elementtype(i32) %p.cast, i8** elementtype(i8*) %q");
  expect(downgraded(ASSEMBLY, 13)).toContain('"=*m,*m,r"(i32* %p.cast, i8** %q');
});

test("intrinsics have the pointees and the names of their time", () => {
  expectTyped(
    `%s = type { i32, double }
    define void @f(ptr %p, <2 x ptr> %v, <2 x i1> %m) gc "shadow-stack" {
      %root = alloca ptr
      call void @llvm.gcroot(ptr %root, ptr null)
      call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %root, i64 8, i1 false)
      %held = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
      call void @llvm.invariant.end.p0(ptr %held, i64 8, ptr %p)
      %pointers = call <2 x ptr> @llvm.masked.load.v2p0.p0(ptr align 8 %p, <2 x i1> %m, <2 x ptr> %v)
      %reals = call <2 x float> @llvm.masked.gather.v2f32.v2p0(<2 x ptr> align 4 %v, <2 x i1> %m, <2 x float> undef)
      call void @llvm.masked.scatter.v2p0.v2p0(<2 x ptr> %v, <2 x ptr> align 8 %pointers, <2 x i1> %m)
      call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i16) %p)
      call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i32) %p)
      call ptr @llvm.preserve.struct.access.index.p0.p0(ptr elementtype(%s) %p, i32 1, i32 1)
      ret void
    }
    declare i64 @llvm.aarch64.ldxr.p0(ptr)`,
    "@llvm.gcroot(i8**, i8*)",
    "@llvm.memcpy.p0i8.p0i8.i64(",
    "declare {}* @llvm.invariant.start.p0i8(",
    "@llvm.masked.load.v2p0i8.p0v2p0i8(",
    "@llvm.masked.gather.v2f32.v2p0f32(",
    "@llvm.masked.scatter.v2p0i8.v2p0p0i8(",
    "@llvm.aarch64.ldxr.p0i16(i16* %",
    "@llvm.aarch64.ldxr.p0i32(i32* %",
    "@llvm.preserve.struct.access.index.p0f64.p0s_ss(%s* elementtype(%s)",
  );
});

test("a statepoint has the signature of its target", () => {
  expectTyped(
    `define ptr addrspace(1) @get(ptr addrspace(1) %object) {
      store i32 0, ptr addrspace(1) %object
      ret ptr addrspace(1) %object
    }
    define ptr addrspace(1) @f(ptr addrspace(1) %p) gc "statepoint-example" {
      store i64 0, ptr addrspace(1) %p
      %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0,
        ptr elementtype(ptr addrspace(1) (ptr addrspace(1))) @get, i32 1, i32 0, ptr addrspace(1) %p, i32 0, i32 0)
        [ "gc-live"(ptr addrspace(1) %p) ]
      %r = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %token)
      %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
      %out = call ptr addrspace(1) (...) @llvm.experimental.deoptimize.p1(ptr addrspace(1) %r) [ "deopt"() ]
      ret ptr addrspace(1) %out
    }`,
    "@llvm.experimental.gc.statepoint.p0f_p1i32p1i32f(",
    "@llvm.experimental.gc.result.p1i32(",
  );
});
