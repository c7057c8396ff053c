import { runTool, testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { intrinsicRules } from "../../src/intrinsics/index.ts";
import { instructionsOf, linesOf, upgraded } from "./upgraded.ts";

const parameters =
  "i8* %p, i32* %q, i32 %n, i1 %c, float %x, <4 x i32> %u, <2 x i32> %v, <2 x float> %w, <2 x i1> %m, ...";

/** A module around some instructions, with a declaration for each function that they call. */
function moduleOf(body: string, globals = "") {
  const calls = body.matchAll(/call (?:fast )?(.*?) (\(.*\) )?(@[\w.]+)\((.*)\)/g);
  const declarations = [...calls].map(([, result, listed, callee, values]) => {
    const types =
      listed ?? `(${values!.replace(/ (align \d+ |nonnull )?(%\w+|@\w+|-?\d+|true|false|null|!".*?")(?=,|$)/g, "")})`;
    return `declare ${result} ${callee}${types}`;
  });
  const definition = `define void @f(${parameters}) gc "statepoint-example" {\n${body}\nret void\n}`;
  return [globals, ...new Set(declarations), definition].join("\n");
}

const strict = 'metadata !"fpexcept.strict"';
const heap = "@h = external addrspace(1) global i8\ndeclare i32 @g(i32)";
const statepoint = "call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0";

const cases: [rule: string, before: string, after: string, globals?: string][] = [
  [
    "intrinsic-names",
    `call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 %n, i1 false)
     call void @llvm.memset.p0i32.i32(i32* %q, i8 0, i32 %n, i1 false)`,
    `call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 false)
     call void @llvm.memset.p0.i32(ptr %q, i8 0, i32 %n, i1 false)`,
  ],
  [
    "intrinsic-names",
    `%a = call <2 x i32> @llvm.arm.neon.vld1.v2i32.p0i8(i8* %p, i32 4)
     %b = call <2 x i32> @llvm.arm.neon.vld1.v2i32.p0s_struct.pairs(%struct.pair* null, i32 4)
     call void @llvm.unheard.of.p0i8(i8* %p)`,
    `%a = call <2 x i32> @llvm.arm.neon.vld1.v2i32.p0(ptr %p, i32 4)
     %b = call <2 x i32> @llvm.arm.neon.vld1.v2i32.p0(ptr null, i32 4)
     call void @llvm.unheard.of.p0i8(ptr %p)`,
    "%struct.pair = type { i32, i32 }",
  ],
  ["intrinsic-attributes", "call void @llvm.trap()", "call void @llvm.trap()"],
  [
    "intrinsic-element-types",
    "%r = call i32 @llvm.aarch64.stxr.p0i32(i64 1, i32* %q)",
    "%r = call i32 @llvm.aarch64.stxr.p0(i64 1, ptr elementtype(i32) %q)",
  ],
  [
    "overloads-3.5",
    "%r = call i16 @llvm.convert.to.fp16(float %x)",
    "%r = call i16 @llvm.convert.to.fp16.f32(float %x)",
  ],
  [
    "overloads-4",
    "%r = call {}* @llvm.invariant.start(i64 1, i8* %p)",
    "%r = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)",
  ],
  ["overloads-10", "%r = call i8* @llvm.frameaddress(i32 0)", "%r = call ptr @llvm.frameaddress.p0(i32 0)"],
  [
    "overloads-13",
    "%r = call float @llvm.powi.f32(float %x, i32 %n)",
    "%r = call float @llvm.powi.f32.i32(float %x, i32 %n)",
  ],
  [
    "overloads-16",
    "%r = call i32 @llvm.annotation.i32(i32 %n, i8* %p, i8* %p, i32 1)",
    "%r = call i32 @llvm.annotation.i32.p0(i32 %n, ptr %p, ptr %p, i32 1)",
  ],
  ["overloads-18", "%r = call i8* @llvm.stacksave()", "%r = call ptr @llvm.stacksave.p0()"],
  ["overloads-19", "call void @llvm.va_start(i8* %p)", "call void @llvm.va_start.p0(ptr %p)"],
  ["overloads-21", "%r = call i8* @llvm.thread.pointer()", "%r = call ptr @llvm.thread.pointer.p0()"],
  ["thread-pointer", "%r = call i8* @llvm.arm.thread.pointer()", "%r = call ptr @llvm.thread.pointer.p0()"],
  ["local-escape", "call void (...) @llvm.frameescape()", "call void (...) @llvm.localescape()"],
  [
    "launder-invariant-group",
    "%r = call i8* @llvm.invariant.group.barrier(i8* %p)",
    "%r = call ptr @llvm.launder.invariant.group.p0(ptr %p)",
  ],
  [
    "recover-frame-pointer",
    "%r = call i8* @llvm.x86.seh.recoverfp(i8* %p, i8* %p)",
    "%r = call ptr @llvm.eh.recoverfp(ptr %p, ptr %p)",
  ],
  [
    "vector-reductions",
    `%a = call i32 @llvm.experimental.vector.reduce.umax.i32.v2i32(<2 x i32> %v)
     %b = call fast float @llvm.experimental.vector.reduce.v2.fmul.f32.v2f32(float %x, <2 x float> %w)`,
    `%a = call i32 @llvm.vector.reduce.umax.v2i32(<2 x i32> %v)
     %b = call fast float @llvm.vector.reduce.fmul.v2f32(float %x, <2 x float> %w)`,
  ],
  [
    "reduction-start",
    `%a = call float @llvm.experimental.vector.reduce.fadd.f32.f32.v2f32(float %x, <2 x float> %w)
     %b = call fast float @llvm.experimental.vector.reduce.fadd.f32.f32.v2f32(float %x, <2 x float> %w)`,
    `%a = call float @llvm.vector.reduce.fadd.v2f32(float %x, <2 x float> %w)
     %b = call fast float @llvm.vector.reduce.fadd.v2f32(float -0.000000e+00, <2 x float> %w)`,
  ],
  [
    "subvectors",
    `%a = call <1 x i32> @llvm.experimental.vector.extract.v1i32.v2i32(<2 x i32> %v, i64 1)
     %b = call i32 @llvm.experimental.vector.extract.last.active.v2i32(<2 x i32> %v, <2 x i1> %m, i32 0)`,
    `%a = call <1 x i32> @llvm.vector.extract.v1i32.v2i32(<2 x i32> %v, i64 1)
     %b = call i32 @llvm.experimental.vector.extract.last.active.v2i32(<2 x i32> %v, <2 x i1> %m, i32 0)`,
  ],
  ["get-rounding", "%r = call i32 @llvm.flt.rounds()", "%r = call i32 @llvm.get.rounding()"],
  [
    "vector-shuffles",
    "%r = call <4 x i32> @llvm.experimental.vector.interleave2.v4i32(<2 x i32> %v, <2 x i32> %v)",
    "%r = call <4 x i32> @llvm.vector.interleave2.v4i32(<2 x i32> %v, <2 x i32> %v)",
  ],
  [
    "step-vector",
    "%r = call <2 x i8> @llvm.experimental.stepvector.v2i8()",
    "%r = call <2 x i8> @llvm.stepvector.v2i8()",
  ],
  [
    "partial-reductions",
    "%r = call <2 x i32> @llvm.experimental.vector.partial.reduce.add.v2i32.v2i32(<2 x i32> %v, <2 x i32> %v)",
    "%r = call <2 x i32> @llvm.vector.partial.reduce.add.v2i32.v2i32(<2 x i32> %v, <2 x i32> %v)",
  ],
  [
    "vector-splice",
    `%a = call <2 x i32> @llvm.experimental.vector.splice.v2i32(<2 x i32> %v, <2 x i32> %v, i32 -2)
     %b = call <2 x i32> @llvm.vector.splice.v2i32(<2 x i32> %v, <2 x i32> %v, i32 1)`,
    `%a = call <2 x i32> @llvm.vector.splice.right.v2i32(<2 x i32> %v, <2 x i32> %v, i32 2)
     %b = call <2 x i32> @llvm.vector.splice.left.v2i32(<2 x i32> %v, <2 x i32> %v, i32 1)`,
  ],
  [
    "predicated-splat",
    "%r = call <2 x i32> @llvm.experimental.vp.splat.v2i32(i32 %n, <2 x i1> %m, i32 2)",
    `%1 = insertelement <2 x i32> poison, i32 %n, i32 0
     %r = shufflevector <2 x i32> %1, <2 x i32> poison, <2 x i32> zeroinitializer`,
  ],
  [
    "prefetch-cache",
    "call void @llvm.prefetch(i8* %p, i32 1, i32 2)",
    "call void @llvm.prefetch.p0(ptr %p, i32 1, i32 2, i32 1)",
  ],
  ["count-zeros", "%r = tail call i32 @llvm.cttz.i32(i32 %n)", "%r = tail call i32 @llvm.cttz.i32(i32 %n, i1 false)"],
  [
    "stack-map-ids",
    "call void (i32, i32, ...) @llvm.experimental.stackmap(i32 -1, i32 0, i32 %n)",
    "call void (i64, i32, ...) @llvm.experimental.stackmap(i64 4294967295, i32 0, i32 %n)",
  ],
  [
    "object-size-flags",
    `%a = call i32 @llvm.objectsize.i32(i8* %p, i1 true)
     %b = call i32 @llvm.objectsize.i32.p0i8(i8* %p, i1 false, i1 true)`,
    `%a = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 true, i1 false, i1 false)
     %b = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)`,
  ],
  [
    "constrained-rounding",
    `%r = call float @llvm.experimental.constrained.ceil.f32(float %x, metadata !"round.dynamic", ${strict})`,
    `%r = call float @llvm.experimental.constrained.ceil.f32(float %x, ${strict})`,
  ],
  [
    "column-major-matrices",
    "call void @llvm.matrix.columnwise.store.v2i32.p0i32(<2 x i32> %v, i32* %q, i32 %n, i32 2, i32 1)",
    "call void @llvm.matrix.column.major.store.v2i32.i32(<2 x i32> %v, ptr %q, i32 %n, i1 false, i32 2, i32 1)",
  ],
  [
    "annotation-arguments",
    "%r = call i32* @llvm.ptr.annotation.p0i32(i32* %q, i8* %p, i8* %p, i32 7)",
    "%r = call ptr @llvm.ptr.annotation.p0.p0(ptr %q, ptr %p, ptr %p, i32 7, ptr null)",
  ],
  [
    "xray-event-sizes",
    "call void @llvm.xray.typedevent(i16 3, i8* %p, i32 %n)",
    `%1 = zext i32 %n to i64
     call void @llvm.xray.typedevent(i64 3, ptr %p, i64 %1)`,
  ],
  [
    "memory-transfer-alignment",
    `call void @llvm.memcpy.p0i8.p0i8.i32(i8* nonnull %p, i8* %p, i32 %n, i32 4, i1 true)
     call void @llvm.memmove.i32(i8* %p, i8* %p, i32 %n, i32 0)
     call void @llvm.memset.i32(i8* %p, i8 0, i32 %n, i32 12)`,
    `call void @llvm.memcpy.p0.p0.i32(ptr nonnull align 4 %p, ptr align 4 %p, i32 %n, i1 true)
     call void @llvm.memmove.p0.p0.i32(ptr %p, ptr %p, i32 %n, i1 false)
     call void @llvm.memset.p0.i32(ptr align 4 %p, i8 0, i32 %n, i1 false)`,
  ],
  [
    "atomic-copy-bytes",
    "call void @llvm.memcpy.element.atomic.p0i8.p0i8(i8* align 4 %p, i8* align 4 %p, i32 %n, i32 4)",
    `%1 = mul i32 %n, 4
     call void @llvm.memcpy.element.unordered.atomic.p0.p0.i32(ptr align 4 %p, ptr align 4 %p, i32 %1, i32 4)`,
  ],
  [
    "masked-alignment",
    `%a = call <2 x i32> @llvm.masked.load.v2i32(<2 x i32>* null, i32 0, <2 x i1> %m, <2 x i32> %v)
     call void @llvm.masked.store.v2i32(<2 x i32> %v, <2 x i32>* null, i32 2, <2 x i1> %m)
     %ps = getelementptr i32, i32* %q, <2 x i32> %v
     %b = call <2 x i32> @llvm.masked.gather.v2i32(<2 x i32*> %ps, i32 0, <2 x i1> %m, <2 x i32> %v)
     call void @llvm.masked.scatter.v2i32.v2p0i32(<2 x i32> %v, <2 x i32*> %ps, i32 1, <2 x i1> %m)`,
    `%a = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 null, <2 x i1> %m, <2 x i32> %v)
     call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr align 2 null, <2 x i1> %m)
     %ps = getelementptr i32, ptr %q, <2 x i32> %v
     %b = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 %ps, <2 x i1> %m, <2 x i32> %v)
     call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %v, <2 x ptr> align 1 %ps, <2 x i1> %m)`,
  ],
  [
    "lifetime-markers",
    `%a = alloca i8, align 1
     call void @llvm.lifetime.start(i64 1, i8* nonnull %a)
     call void @llvm.lifetime.end(i64 1, i8* %p)`,
    `%a = alloca i8, align 1
     call void @llvm.lifetime.start.p0(ptr nonnull %a)`,
  ],
  ["unordered-test", "%r = call i1 @llvm.isunordered.f32(float %x, float %x)", "%r = fcmp uno float %x, %x"],
  [
    "atomic-intrinsics",
    `%a = call i32 @llvm.atomic.load.umin.i32.p0i32(i32* %q, i32 %n)
     call void @llvm.memory.barrier(i1 true, i1 false, i1 false, i1 false, i1 false)
     %b = call i32 @llvm.atomic.cmp.swap.i32.p0i32(i32* %q, i32 %a, i32 0)
     %d = call i32 @llvm.atomic.swap.i32.p0i32(i32* %q, i32 %b)`,
    `%a = atomicrmw umin ptr %q, i32 %n monotonic, align 4
     fence seq_cst
     %1 = cmpxchg ptr %q, i32 %a, i32 0 monotonic monotonic, align 4
     %b = extractvalue { i32, i1 } %1, 0
     %d = atomicrmw xchg ptr %q, i32 %b monotonic, align 4`,
  ],
  ["stack-protector-check", "call void @llvm.stackprotectorcheck(i8** null)", ""],
  [
    "frame-allocation",
    `%a = call i8* @llvm.frameallocate(i32 24)
     store i8 0, i8* %a, align 1`,
    `%a = alloca [24 x i8], align 16
     call void (...) @llvm.localescape(ptr %a)
     store i8 0, ptr %a, align 1`,
  ],
  ["jump-intrinsics", "%r = tail call i32 @llvm.setjmp(i8* %p)", "%r = call i32 @setjmp(ptr %p) #0"],
  ["coroutine-parameters", "%r = call i1 @llvm.coro.param(i8* %p, i8* %p)\n%s = and i1 %r, %c", "%s = and i1 true, %c"],
  [
    "coroutine-end",
    `%unused = call i1 @llvm.coro.end(i8* %p, i1 false)
     %r = call i1 @llvm.coro.end(i8* %p, i1 true)
     %s = and i1 %r, %c`,
    `call void @llvm.coro.end(ptr %p, i1 false, token none)
     call void @llvm.coro.end(ptr %p, i1 true, token none)
     %1 = call i1 @llvm.coro.is_in_ramp()
     %r = xor i1 %1, true
     %s = and i1 %r, %c`,
  ],
  [
    "statepoint-bundles",
    `%t = call token (i64, i32, i32 (i32)*, i32, i32, ...) @llvm.experimental.gc.statepoint.p0f_i32i32f(i64 7, i32 0, i32 (i32)* @g, i32 1, i32 1, i32 %n, i32 1, i1 %c, i32 1, float %x, i8 addrspace(1)* null, i8 addrspace(1)* @h)
     %r = call i8 addrspace(1)* @llvm.experimental.gc.relocate.p1i8(token %t, i32 10, i32 11)`,
    `%t = ${statepoint}(i64 7, i32 0, ptr elementtype(i32 (i32)) @g, i32 1, i32 1, i32 %n, i32 0, i32 0) [ "gc-transition"(i1 %c), "deopt"(float %x), "gc-live"(ptr addrspace(1) null, ptr addrspace(1) @h) ]
     %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)`,
    heap,
  ],
  [
    "statepoint-tokens",
    `%t = call i32 (i32 (i32)*, i32, i32, ...) @llvm.experimental.gc.statepoint.p0f_i32i32f(i32 (i32)* @g, i32 1, i32 0, i32 %n, i32 0, i8 addrspace(1)* @h)
     %a = call i32 @llvm.experimental.gc.result.int.i32(i32 %t)
     %b = call i8 addrspace(1)* @llvm.experimental.gc.relocate.p1i8(i32 %t, i32 5, i32 5)`,
    `%t = ${statepoint}(i64 2882400000, i32 0, ptr elementtype(i32 (i32)) @g, i32 1, i32 0, i32 %n, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) @h) ]
     %a = call i32 @llvm.experimental.gc.result.i32(token %t)
     %b = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)`,
    heap,
  ],
  [
    "pointer-mask-width",
    "%r = call i8* @llvm.ptrmask.p0i8.i32(i8* %p, i32 -8)",
    "%r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 4294967288)",
  ],
  [
    "mips-slides",
    "%r = call <4 x i32> @llvm.mips.sld.w(<4 x i32> %u, i32 %n)",
    "%r = call <4 x i32> @llvm.mips.sld.w(<4 x i32> undef, <4 x i32> %u, i32 %n)",
  ],
  [
    "nvptx-load-alignment",
    `%a = call i32 @llvm.nvvm.ldu.global.i.i32(i32* %q)
     %b = call i32 @llvm.nvvm.ldu.global.i.i32(i32* %q), !align !{i32 16}`,
    `%a = call i32 @llvm.nvvm.ldu.global.i.i32.p0(ptr %q, i32 4)
     %b = call i32 @llvm.nvvm.ldu.global.i.i32.p0(ptr %q, i32 16)`,
  ],
  [
    "literal-results",
    `%r = call %pair @llvm.uadd.with.overflow.i32(i32 %n, i32 1)
     %s = extractvalue %pair %r, 1`,
    `%1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %n, i32 1)
     %2 = extractvalue { i32, i1 } %1, 0
     %3 = insertvalue %pair poison, i32 %2, 0
     %4 = extractvalue { i32, i1 } %1, 1
     %r = insertvalue %pair %3, i1 %4, 1
     %s = extractvalue %pair %r, 1`,
    "%pair = type { i32, i1 }",
  ],
];

test.each(cases)("%s", (rule, before, after, globals) => {
  const { text, rules } = upgraded(moduleOf(before, globals));
  expect(instructionsOf(text)).toEqual(linesOf(after));
  expect(rules).toContain(rule);
});

testWithTools("llvm-as-22")("LLVM 22 accepts every result", () => {
  for (const [rule, before, , globals] of cases) {
    const { stderr } = runTool("llvm-as-22", ["-disable-output"], upgraded(moduleOf(before, globals)).text);
    expect(stderr, rule).toBe("");
  }
});

test("every rule has a case here or in modules.test.ts", () => {
  const elsewhere =
    "assumed-bundles objc-runtime-calls outlined-handlers presplit-coroutines trampoline-address type-tests";
  const tested = new Set([...cases.map(([rule]) => rule), ...elsewhere.split(" ")]);
  expect(intrinsicRules.map(({ id }) => id).sort()).toEqual([...tested].sort());
});
