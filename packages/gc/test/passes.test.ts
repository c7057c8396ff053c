import { Context, verifyGc } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { testReadme, testWithTools, toolText } from "@wyrm/testing";
import { exportStock, linkModules, passes, pipelines, restoreGcStrategies, runPipeline } from "@wyrm/transforms";
import { expect, test } from "vitest";
import { gcLoweringWith, gcPasses, gcPipeline } from "../src/index.ts";

const REF = "ptr addrspace(1)";
const GC = 'gc "statepoint-example"';
const PRELUDE = "declare void @g()\ndeclare void @use(...)\ndeclare i32 @personality(...)\n";

function after(pipeline, text, context = new Context()) {
  const module = parseModule(PRELUDE + text, { context, fileName: "a.ll" });
  runPipeline(module, pipeline ?? gcPipeline(module, pipelines.O2), { verifyEach: true });
  expect(verifyGc(module)).toEqual([]);
  return module;
}

const rewritten = (text) => printModule(after([gcPasses["rewrite-statepoints-for-gc"]], text));
const liveLists = (text) =>
  [...text.matchAll(/"gc-live"\((.*)\) \]/g)].map(([, list]) => list.replaceAll(`${REF} `, ""));

test("a cheap offset is recomputed, and a walking pointer keeps its base", () => {
  const text = rewritten(`define void @f(${REF} %p, i1 %c) ${GC} {
entry:
  %field = getelementptr i8, ${REF} %p, i64 8
  call void @g()
  br label %loop
loop:
  %at = phi ${REF} [%field, %entry], [%next, %loop]
  call void @g()
  %next = getelementptr i8, ${REF} %at, i64 8
  br label %loop
}`);
  expect(liveLists(text)).toEqual(["%p", expect.stringMatching(/^%p\d+, %at$/)]);
});

test("a choice between objects gets a choice of bases", () => {
  const text = rewritten(`define ${REF} @f(${REF} %p, ${REF} %q, i1 %c) ${GC} {
  %field = getelementptr i8, ${REF} %p, i64 8
  %s = select i1 %c, ${REF} %field, ${REF} %q
  call void @g()
  ret ${REF} %s
}`);
  expect(text).toContain(`%s.base = select i1 %c, ${REF} %p, ${REF} %q`);
  expect(liveLists(text)).toEqual(["%s.base, %s"]);
});

test("facts that moving falsifies go, and how arguments are passed stays", () => {
  const text = rewritten(`declare void @narrow(i8 signext) memory(none)
define void @f(${REF} noalias nonnull dereferenceable(8) %p) nofree ${GC} {
  %v = load i8, ${REF} %p, !invariant.load !{}
  call void @narrow(i8 %v) "statepoint-id"="7"
  ret void
}`);
  expect(text).toContain(`@f(${REF} nonnull %p) gc`);
  expect(text).toMatch(/statepoint\.p0\(i64 7, .*, i8 signext %v,/);
  expect(text).not.toMatch(/invariant|memory\(none/);
});

test.each([
  [`%s = alloca ${REF}\ncall void (...) @use(ptr %s)`, "a.ll:5:1: error: in @f: a managed pointer is in stack memory"],
  ["%n = call i32 (...) @personality()\ncall void (...) @use(i32 %n)", "the result of a variadic call"],
  [`call void @g() returns_twice\nload i8, ${REF} %p`, "returns twice"],
])("the rewrite refuses %s", (body, problem) => {
  expect(() => rewritten(`define void @f(${REF} %p) ${GC} {\n${body}\nret void\n}`)).toThrow(problem);
});

test.each([
  ["i64", "", 2],
  ["i32", "", 1],
  ["i64", "call void @g()", 1],
])("a loop over %s with '%s' has %i polls", (type, call, polls) => {
  const module = after(
    null,
    `declare void @yield()
define internal void @gc.safepoint_poll() { call void @yield() ret void }
define void @f(${type} %n, ptr %p) ${GC} {
entry:
  br label %loop
loop:
  %i = phi ${type} [0, %entry], [%next, %loop]
  store volatile i8 0, ptr %p
  ${call}
  %next = add ${type} %i, 1
  %more = icmp ne ${type} %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}`,
  );
  expect(printModule(module).match(/elementtype\(void \(\)\) @yield/g)).toHaveLength(polls);
});

test("a shadow-stack frame has the roots with metadata first, and is unlinked before a musttail call", () => {
  const module = after(
    [gcPasses["shadow-stack-gc-lowering"]],
    `declare void @llvm.gcroot(ptr, ptr)
define void @f() gc "shadow-stack" {
  %plain = alloca ptr
  %pair = alloca [2 x ptr]
  call void @llvm.gcroot(ptr %plain, ptr null)
  call void @llvm.gcroot(ptr %pair, ptr @g)
  musttail call void @g()
  ret void
}`,
  );
  const text = printModule(module);
  expect(text).toContain("alloca { ptr, ptr, [2 x ptr], ptr }");
  expect(text).toContain("{ i32 2, i32 1, [1 x ptr] [ptr @g] }");
  expect(text).toMatch(/store ptr %\d+, ptr @llvm_gc_root_chain, align 8\n {2}musttail/);
});

test("an embedder's barrier replaces gcwrite, and the function loses its inferred effects", () => {
  const lowering = gcLoweringWith({ write: (b, ...operands) => void b.call(b.module.getFunction("use"), operands) });
  const module = after(
    [lowering],
    `declare void @llvm.gcwrite(ptr, ptr, ptr)
define void @f(ptr %v, ptr %o, ptr %f) memory(argmem: readwrite) gc "erlang" {
  call void @llvm.gcwrite(ptr %v, ptr %o, ptr %f)
  ret void
}`,
  );
  expect(printModule(module)).toContain("@use(ptr %v, ptr %o, ptr %f)");
  expect(module.getFunction("f").attributes.fn.has("memory")).toBe(false);
});

function contextWith(facts = {}) {
  const context = new Context();
  const relocation = { nullRelocatesToNull: true, undefRelocatesToUndef: true };
  context.registerGcStrategy({
    name: "mine",
    useStatepoints: true,
    useRS4GC: true,
    managedAddressSpaces: [1],
    ...relocation,
    ...facts,
  });
  return context;
}
const KEEP = `define ${REF} @f(${REF} %p) gc "mine" { call void @g() ret ${REF} %p }\n`;

testWithTools("llc-22")("a custom strategy goes to LLVM under a free carrier, and comes back", () => {
  const module = after(null, `${KEEP}define void @h() ${GC} { ret void }`, contextWith());
  exportStock(module);
  const text = printModule(module);
  expect(text).toContain('!{!"coreclr", !"mine"}');
  expect(toolText("llc-22", ["-mtriple=x86_64-linux-gnu"], text)).toContain(".llvm_stackmaps");
  const names = [contextWith(), new Context()].map((context) => {
    const read = parseModule(text, { context });
    restoreGcStrategies(read);
    return [read.getFunction("f").gc, read.namedMetadata.has("gc.carriers")];
  });
  expect(names).toEqual([
    ["mine", false],
    ["coreclr", true],
  ]);
  const context = new Context();
  const inputs = [text, 'define void @k() gc "coreclr" { ret void }'].map((it) => parseModule(it, { context }));
  expect(() => linkModules(inputs)).toThrow('stands for both "mine" and "coreclr"');
});

test("a strategy that no carrier fits is not exported", () => {
  expect(() => exportStock(after([], KEEP, contextWith({ nullRelocatesToNull: false })))).toThrow("cannot be exported");
});

testReadme(new URL("../README.md", import.meta.url));

test.each([
  ["coreclr", "null"],
  ["unknown", "%n"],
])("under %s, relocating null gives %s", (name, result) => {
  const module = parseModule(`${PRELUDE}define ${REF} @f() gc "${name}" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(${REF} null) ]
  %n = call ${REF} @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ${REF} %n
}
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ${REF} @llvm.experimental.gc.relocate.p1(token, i32, i32)`);
  runPipeline(module, [passes.instcombine]);
  expect(printModule(module)).toContain(`ret ${REF} ${result}\n`);
});
