/** The rules of heaps and value attributes. LLVM knows neither, so it is no oracle here. */
import { AttributeList, verifyModule } from "@wyrm/ir-core";
import { expect, test } from "vitest";
import { parseModule } from "../../src/index.ts";

const SHARED = `
declare void @g()
!0 = !{!"vm"}
!1 = !{!"x", !0}
!2 = !{!"y", !0}
!3 = !{!"a", !4}
!4 = !{!"b", !3}
!5 = distinct !{!"vm"}`;

function faultsOf(line, header = "") {
  const module = parseModule(`define void @f(ptr %p) ${header} {\n${line}\nret void\n}${SHARED}`);
  return verifyModule(module).map(({ at, problem }) => `${at.line}: ${problem}`);
}

test.each([
  ["call void @g(), !heap !1", "!heap is for load, store, atomicrmw or cmpxchg, not for call"],
  ["load i8, ptr %p, !heap.effects !{!{}, !{}}", "!heap.effects is for call or invoke, not for load"],
  ["load i8, ptr %p, !heap !{}", "!heap has a heap that is not a name, or a name and a parent"],
  ['load i8, ptr %p, !heap !{!"x", null}', "!heap has a heap that is not a name, or a name and a parent"],
  ['load i8, ptr %p, !heap !{!"x", !0, !0}', "!heap has a heap that is not a name, or a name and a parent"],
  ["load i8, ptr %p, !heap !3", "!heap has a heap that is its own ancestor"],
  ['load i8, ptr %p, !heap !{!"x", !5}', "!heap has a distinct heap, but heaps are known by their paths"],
  ["call void @g(), !heap.effects !{!{}}", "!heap.effects must hold two lists: the heaps read, and the heaps written"],
  ["call void @g(), !heap.effects !{!1, !1}", "!heap.effects has a heap that is not a name, or a name and a parent"],
  ["load nonnull i8, ptr %p", "'nonnull' is for a pointer, not for i8"],
  ["load zeroext i8, ptr %p", "'zeroext' is not an attribute of a load or an inttoptr"],
  ['load "mine" i8, ptr %p', `"mine" is not an attribute of a load or an inttoptr`],
  ["load range(i16 0, 1) i8, ptr %p", "'range' is for i16, not for i8"],
  ["inttoptr nofpclass(nan) i64 0 to ptr", "'nofpclass' is for a floating-point value, not for ptr"],
])("refuses %s", (line, problem) => {
  expect(faultsOf(line)).toEqual([`2: ${problem}`]);
});

test("a function's lists must cover its tagged accesses", () => {
  const header = "!heap.effects !{!{!1}, !{!2}}";
  const fault = (deed) => [`2: this ${deed}, which the !heap.effects of @f rule out`];
  expect(faultsOf("store i8 0, ptr %p, !heap !1", header)).toEqual(fault('store writes the heap "vm/x"'));
  expect(faultsOf("atomicrmw add ptr %p, i8 1 monotonic, !heap !2", header)).toEqual(
    fault('atomicrmw reads the heap "vm/y"'),
  );
  expect(faultsOf('load i8, ptr %p, !heap !{!"rc"}', header)).toEqual(fault('load reads the heap "rc"'));
  for (const tag of ["!0", "!1", '!{!"other"}']) expect(faultsOf(`load i8, ptr %p, !heap ${tag}`, header)).toEqual([]);
  expect(faultsOf("load i8, ptr %p, !heap !3", header)).toEqual(["2: !heap has a heap that is its own ancestor"]);
});

test("only a function has lists, and only one pair", () => {
  const lists = "!heap.effects !{!{}, !{}}";
  expect(faultsOf("", `${lists} ${lists}`)).toEqual(["1: the !heap.effects of @f is given twice"]);
  expect(faultsOf("", "!heap !1")).toEqual(["1: the !heap of @f is for a load, a store or an atomic operation"]);
  expect(verifyModule(parseModule(`@v = global i8 0, ${lists}`))).toMatchObject([
    { problem: "the !heap.effects of @v is for a function, a call or an invoke" },
  ]);
});

test("other conversions, and other places of a load, take no attributes", () => {
  const module = parseModule("define void @f(ptr %p) {\nptrtoint ptr %p to i64\nload i8, ptr %p\nret void\n}");
  const [cast, load] = module.getFunction("f").instructions();
  cast.attributes = AttributeList.empty.with("result", "noundef");
  load.attributes = AttributeList.empty.with(0, "noundef");
  expect(verifyModule(module).map(({ problem }) => problem)).toEqual([
    "ptrtoint cannot have attributes",
    "load can have attributes only on its result",
  ]);
});
