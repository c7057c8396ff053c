import { declareHeap, heapEffectsOf, heapOf, IrError, usesExtensions, verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { linkModules, parsePipeline, runPipeline } from "../src/index.ts";

const HEAPS = `
!0 = !{!"vm"}
!1 = !{!"x", !0}
!2 = !{!"y", !0}
!3 = !{!"rc"}
`;

function run(text, passes) {
  const module = parseModule(text + HEAPS);
  runPipeline(module, parsePipeline(passes), { verifyEach: true });
  return module;
}

function listsOf(fn) {
  const effects = heapEffectsOf(fn);
  return effects && [effects.reads, effects.writes].map((list) => list.map(({ path }) => path).join(" "));
}

const CALLEES = `
declare !heap.effects !{!{!2}, !{!3}} void @known()
declare void @unknown()
declare i32 @reader(ptr) memory(read)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1) memory(argmem: write)
@constant = constant i32 1`;

test.each([
  ["load i32, ptr %p, !heap !1\n store i32 0, ptr %p, !heap !2", ["vm/x", "vm/y"]],
  ["load i32, ptr %p, !heap !1\n load i32, ptr %p, !heap !0", ["vm", ""]],
  ["call void @known()\n call void @f(ptr %p)", ["vm/y", "rc"]],
  ["call void @unknown(), !heap.effects !{!{}, !{!1}}", ["", "vm/x"]],
  ["store i32 0, ptr %slot\n load i32, ptr @constant", ["", ""]],
  ["call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 false)", ["", ""]],
  ["store i32 0, ptr %slot, !heap !1", ["", "vm/x"]],
  ["load i32, ptr %p\n store i32 0, ptr %p, !heap !1", ["any rc", "vm/x"]],
  ["call i32 @reader(ptr %p)", ["any rc", ""]],
  ["atomicrmw add ptr %p, i32 1 monotonic, !heap !3", ["rc", "rc"]],
  ["atomicrmw add ptr %p, i32 1 acq_rel, !heap !3", null],
  ["cmpxchg ptr %p, i32 0, i32 1 monotonic acquire, !heap !3", null],
  ["fence release", null],
  ["call void @unknown()", null],
  ["call void %p()", null],
  ['call void @known() [ "unknown"() ]', null],
])("infers the lists of: %s", (body, expected) => {
  const module = run(
    `${CALLEES}\ndefine void @f(ptr %p) {\n %slot = alloca i32\n ${body}\n ret void\n}`,
    "infer-heaps",
  );
  expect(listsOf(module.getFunction("f"))).toEqual(expected);
});

test("infers nothing from a body that may be replaced, and never widens what was stated", () => {
  const module = run(
    `define linkonce_odr void @replaceable(ptr %p) {\n store i32 0, ptr %p, !heap !1\n ret void\n}
     define void @stated(ptr %p) !heap.effects !{!{!0}, !{!1}} {\n store i32 0, ptr %p\n ret void\n}`,
    "infer-heaps",
  );
  expect(module.functions.map(listsOf)).toEqual([null, ["", "vm/x"]]);
});

test("functions that call each other get the same lists", () => {
  const fn = (name, other, heap) =>
    `define void @${name}(ptr %p) {\n store i32 0, ptr %p, !heap ${heap}\n call void @${other}(ptr %p)\n ret void\n}\n`;
  const module = run(fn("a", "b", "!1") + fn("b", "a", "!2"), "infer-heaps");
  expect(module.functions.map(listsOf)).toEqual([0, 1].map(() => ["", "vm/x vm/y"]));
});

test("export names each scope by its path, keeps other scopes, and changes nothing the second time", () => {
  const text = `${CALLEES}
    define void @f(ptr %p) {
      store i32 0, ptr %p, !heap !1, !noalias !{!{!"mine", !{!"domain"}}}
      store i32 0, ptr %p, !heap !0
      store i32 0, ptr %p, !heap !{!"vm/x"}
      call void @known()
      call void @unknown()
      ret void
    }`;
  const module = run(text, "export-heaps");
  const namesIn = (list) => list?.elements.map((scope) => scope.elements[0]).join(" ") ?? "";
  const scopes = [...module.getFunction("f").instructions()].map((each) =>
    ["alias.scope", "noalias"].map((kind) => namesIn(each.getMetadata(kind))),
  );
  expect(scopes.slice(0, 5)).toEqual([
    ["vm/x", "mine rc vm/y"],
    ["vm", "rc"],
    ["vm\\/x", "rc"],
    ["", "vm/x"],
    ["", ""],
  ]);
  const once = printModule(module);
  const again = parseModule(once);
  runPipeline(again, parsePipeline("export-heaps"), { afterStep: (_, change) => expect(change).toBe("none") });
  expect(once).not.toContain("distinct");
});

test("linking makes equal paths one heap, and keeps attributes", () => {
  const first = parseModule(
    `define ptr @f(ptr %p) {\n %q = load nonnull ptr, ptr %p, !heap !1\n ret ptr %q\n}${HEAPS}`,
  );
  const text = `define void @g(ptr %p) {\n store i32 0, ptr %p, !heap !{!"x", !{!"vm"}}\n ret void\n}`;
  const linked = linkModules([first, parseModule(text, { context: first.context })]);
  expect(verifyModule(linked)).toEqual([]);
  for (const fn of linked.functions) expect(heapOf(fn.entry.first)).toBe(declareHeap(linked, "vm", "x"));
  expect(usesExtensions(linked)).toBe(true);
});

test("a pass may refuse its input at a position", () => {
  const refusal = new IrError("invalid", { file: "a.ll", line: 1, column: 1 }, "no");
  const refuse = () => {
    throw refusal;
  };
  expect(() => runPipeline(parseModule(""), [{ name: "refuse", unit: "module", run: refuse }])).toThrow(refusal);
});
