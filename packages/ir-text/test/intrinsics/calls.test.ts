import { isCall } from "@wyrm/ir-core";
import { intrinsicCallProblem, intrinsicDeclarationProblem } from "@wyrm/ir-core/internal";
import { parseModule } from "@wyrm/ir-text";
import { runTool, testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";

const statepoint = (callee: string, rest: string, bundles = "") =>
  `%t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr ${callee} @g, ${rest}) ${bundles}\n`;
const plain = "elementtype(void ())";
const live = statepoint(plain, "i32 0, i32 0, i32 0, i32 0", '["gc-live"(ptr addrspace(1) %h)]');
const setup = "%t = call token @llvm.call.preallocated.setup(i32 1)\n";
const strict = 'metadata !"fpexcept.strict"';

/** A body in which `«right|wrong»` marks the fault, and words of the problem that the wrong one has. */
const cases: [body: string, problem: string][] = [
  ["call «i16|i8» @llvm.bswap.«i16|i8»(«i16|i8» 1)", "multiple of 16"],
  ["call «i2|i1» @llvm.scmp.«i2|i1».i8(i8 1, i8 2)", "at least 2 bits"],
  ["call i8 @llvm.smul.fix.i8(i8 1, i8 1, i32 «7|8»)", "scale from 0 to 7"],
  ["call i8 @llvm.udiv.fix.sat.i8(i8 1, i8 1, i32 «8|9»)", "scale from 0 to 8"],
  ["call i1 @llvm.is.fpclass.f32(float 0.0, i32 «1023|1024»)", "classes"],
  ['call half @llvm.fptrunc.round.f16.f32(float 0.0, metadata !"round.«upward|dynamic»")', "rounding mode"],
  ["call «<2 x i32>|i32» @llvm.lround.«v2|»i32.v2f32(<2 x float> undef)", "as many integer"],
  ["call <2 x i«9|8»> @llvm.vp.zext.v2i«9|8».v2i8(<2 x i8> undef, <2 x i1> undef, i32 2)", "wider integer"],
  [
    'call <2 x i1> @llvm.vp.icmp.v2i8(<2 x i8> undef, <2 x i8> undef, metadata !"«eq|oeq»", <2 x i1> undef, i32 2)',
    "predicate",
  ],
  [
    `call i1 @llvm.experimental.constrained.fcmp.f32(float 0.0, float 0.0, metadata !"«oeq|true»", ${strict})`,
    "predicate",
  ],
  [
    `call float @llvm.experimental.constrained.sqrt.f32(float 0.0, metadata !"round.«dynamic|up»", ${strict})`,
    "rounding",
  ],
  ['call float @llvm.experimental.constrained.ceil.f32(float 0.0, metadata !"fpexcept.«ignore|no»")', "exception"],
  [`call «double|half» @llvm.experimental.constrained.fpext.«f64|f16».f32(float 0.0, ${strict})`, "wider float"],
  ["call «i32|float» @llvm.vector.reduce.add.v2«i|f»32(<2 x «i32|float»> undef)", "vector of integer"],
  ["call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> undef, i64 «2|1»)", "multiple of 2"],
  ["call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> undef, <2 x i8> undef, i64 «2|4»)", "lies inside"],
  ["call <2 x i8> @llvm.vector.splice.left.v2i8(<2 x i8> undef, <2 x i8> undef, i32 «1|2»)", "from 0 to 1"],
  [
    "call <vscale x 2 x i8> @llvm.vector.splice.right.nxv2i8(<vscale x 2 x i8> undef, <vscale x 2 x i8> undef, i32 «4|5»)",
    "from 0 to 4",
  ],
  ["call <2 x i«8|4»> @llvm.stepvector.v2i«8|4»()", "8 bits"],
  ["call <2 x i«1|8»> @llvm.get.active.lane.mask.v2i«1|8».i32(i32 0, i32 1)", "i1"],
  ["call i32 @llvm.experimental.get.vector.length.i32(i32 1, i32 «1|0», i1 true)", "1 or more"],
  ["call <2 x i8> @llvm.vector.partial.reduce.add.v2i8.v«4|3»i8(<2 x i8> undef, <«4|3» x i8> undef)", "multiple"],
  ["call <4 x i8> @llvm.matrix.transpose.v4i8(<4 x i8> undef, i32 2, i32 «2|3»)", "2 by 3"],
  [
    "call <1 x i8> @llvm.matrix.multiply.v1i8.v2i8.v2i8(<2 x i8> undef, <2 x i8> undef, i32 1, i32 «2|1», i32 1)",
    "1 by 1",
  ],
  ["call <4 x i8> @llvm.matrix.column.major.load.v4i8.i64(ptr %p, i64 «2|1», i1 false, i32 2, i32 2)", "stride"],
  ["call void @llvm.lifetime.start.p0(ptr «%slot|%p»)", "alloca"],
  ["call ptr @llvm.invariant.start.p0(i64 «-1|-2», ptr %p)", "size"],
  ["call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 4 %p, i8 0, i32 12, i32 «4|3»)", "power of two"],
  [
    "call void @llvm.memcpy.element.unordered.atomic.p0.p0.i32(ptr align 4 %p, ptr align «4|2» %p, i32 8, i32 4)",
    "its source",
  ],
  ["call void @llvm.prefetch.p0(ptr %p, i32 0, i32 «3|4», i32 1)", "locality"],
  ["call ptr @llvm.ptrmask.p0.i«64|32»(ptr %p, i«64|32» 1)", "i64 mask"],
  ["call i«64|32» @llvm.get.dynamic.area.offset.i«64|32»()", "stack address"],
  ["call void @llvm.stackprotector(ptr %p, ptr «%slot|%p»)", "alloca"],
  ["call void @llvm.init.trampoline(ptr %p, ptr «@g|%p», ptr %p)", "function"],
  ["call ptr @llvm.threadlocal.address.p0(ptr «@local|@shared»)", "thread-local"],
  ["call ptr« | addrspace(1) »@llvm.thread.pointer.p«0|1»()", "address space"],
  ["call void @llvm.«va_end|va_start».p0(ptr %p)", "variadic"],
  ["call ptr @llvm.preserve.array.access.index.p0.p0(ptr «elementtype(i8)|» %p, i32 0, i32 0)", "elementtype"],
  ["call void (...) @llvm.localescape(ptr «%slot|%p»)", "allocas"],
  ["call void (...) @llvm.localescape()\n«|call void (...) @llvm.localescape()»", "only once"],
  ["call void (...) @llvm.localescape(ptr %slot)\ncall ptr @llvm.localrecover(ptr @f, ptr %p, i32 «0|1»)", "index"],
  [`${setup}call ptr @llvm.call.preallocated.arg(token %t, i32 «0|1») preallocated(i8)`, "index"],
  [`${setup}call void @llvm.call.preallocated.teardown(token «%t|none»)`, "token"],
  [`${setup}call void @g(ptr preallocated(i8) %p«|, ptr preallocated(i8) %p») ["preallocated"(token %t)]`, "number"],
  ["call void @llvm.gcroot(ptr «%slot|%p», ptr @shared)", "alloca"],
  ["call void @llvm.gcroot(ptr %slot, ptr «@shared|null»)", "metadata"],
  [statepoint(`«${plain}|»`, "i32 0, i32 0, i32 0, i32 0"), "elementtype"],
  [statepoint(plain, "i32 0, i32 «3|4», i32 0, i32 0"), "flags"],
  [statepoint(plain, "i32 0, i32 0, i32 0«, i32 0|»"), "two zeros"],
  [statepoint("elementtype(void (i8))", "i32 1, i32 0, «i8|i9» 0, i32 0, i32 0"), "arguments that fit"],
  [`${live}call void @llvm.«donothing()|call.preallocated.teardown(token %t)»`, "only users"],
  [
    `${statepoint("elementtype(i8 ())", "i32 0, i32 0, i32 0, i32 0")}call i«8|9» @llvm.experimental.gc.result.i«8|9»(token %t)`,
    "result type",
  ],
  [`${live}call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 «0|1»)`, "indices"],
  [`${live}call ptr addrspace(«1|2») @llvm.experimental.gc.relocate.p«1|2»(token %t, i32 0, i32 0)`, "result like"],
  [
    "call ptr addrspace(«1|2») @llvm.experimental.gc.get.pointer.base.p«1|2».p1(ptr addrspace(1) %h)",
    "argument's type",
  ],
  ['call void @llvm.assume(i1 «true|false») ["nonnull"(ptr %p)]', "condition"],
  ['call void @llvm.assume(i1 true) ["«cold|chilly»"()]', "named after"],
  ['call void @llvm.assume(i1 true) ["align"(ptr %p«, i64 8|»)]', "alignment"],
  ['call void (i1, ...) @llvm.experimental.guard(i1 true) «["deopt"()]|»', "deopt"],
  ['call void (...) @llvm.experimental.deoptimize.isVoid() ["deopt"()]\n«|fence seq_cst»', "returned at once"],
  ["call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr «null|@shared»)", "constant global"],
  ['call void @llvm.reloc.none(metadata !«"name"|{}»)', "string"],
];

function modulesOf(body: string) {
  return ["$1", "$2"].map(
    (choice) => `@local = thread_local global i8 0
      @shared = global i8 0
      declare void @g()
      define void @f(ptr %p, ptr addrspace(1) %h) vscale_range(2, 4) gc "statepoint-example" {
        %slot = alloca i8
        ${body.replace(/«(.*?)\|(.*?)»/g, choice)}
        ret void
      }`,
  );
}

function problemsOf(source: string) {
  const calls = [...parseModule(source).getFunction("f")!.instructions()].filter(isCall);
  return calls.flatMap(
    (call) => intrinsicDeclarationProblem(call.calledFunction ?? call.function!) ?? intrinsicCallProblem(call) ?? [],
  );
}

test.each(cases)("%s", (body, problem) => {
  const [right, wrong] = modulesOf(body);
  expect(problemsOf(right!)).toEqual([]);
  expect(problemsOf(wrong!)[0]).toContain(problem);
});

testWithTools("llvm-as-22")("LLVM accepts and refuses the same calls", () => {
  for (const [body] of cases) {
    const [right, wrong] = modulesOf(body).map((source) => runTool("llvm-as-22", ["-disable-output"], source).stderr);
    expect(right, body).toBe("");
    expect(wrong, body).toContain("does not verify");
  }
});

test.each([
  ["i32 @llvm.sqrt.f32(i32)", "llvm.sqrt must have a type of the form anyfloat ($0), but is declared as i32 (i32)"],
  ["void @llvm.trap(...)", "llvm.trap must have a type of the form void (), but is declared as void (...)"],
  ["float @llvm.sqrt.f64(float)", "with these types @llvm.sqrt.f64 must be named @llvm.sqrt.f32"],
  ["float @llvm.sqrt.f32(float)", null],
  ["void @llvm.unheard.of(i8)", null],
])("declare %s", (declaration, problem) => {
  expect(intrinsicDeclarationProblem(parseModule(`declare ${declaration}`).functions[0]!)).toBe(problem);
});
