import { attribute, Builder, constantInt, DataLayout, declareHeap, heapOf, Module, zeroOf } from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";
import { testReadme, testWithTools } from "@wyrm/testing";
import { runPipeline } from "@wyrm/transforms";
import { afterAll, expect, test } from "vitest";
import { arcPasses, arcPipeline, RcBuilder, type RcStyle } from "../src/index.ts";
import { programOf, removeScratchFiles } from "./native.ts";

afterAll(removeScratchFiles);

function start(style: RcStyle = "ownership") {
  const module = new Module("sample");
  const b = new Builder(module);
  return { module, b, rc: new RcBuilder(b, style), ...module.context };
}

/** A parent owns a child, which refers back weakly. Each prints its number as it dies. */
function family(style: RcStyle): Module {
  const { module, b, rc, i32, ptr } = start(style);
  const printf = module.addFunction("printf", module.context.functionType(i32, [ptr], true));
  const destructor = rc.addFunction("say", module.context.void, [ptr]);
  for (const fn of [printf, destructor]) fn.attributes = fn.attributes.with("fn", "nounwind");
  const Node = rc.defineType("Node", { id: i32, child: "strong", parent: "weak" }, { destructor });
  const literal = rc.defineStatic("literal", Node, { id: constantInt(i32, 9) });
  const print = (value) => b.call(printf, [b.string("%d "), value]);
  b.moveTo(destructor.addBlock());
  print(b.load(rc.field(destructor.arguments[0], Node, "id")));
  b.ret();

  b.moveTo(rc.addFunction("main", i32, []).addBlock());
  const parent = rc.create(Node, { id: 1, child: rc.create(Node, { id: 2 }) });
  rc.assign(parent, rc.field(parent, Node, "child"), rc.create(Node, { id: 3, child: rc.copy(literal), parent }));
  const child = rc.loadCopy(parent, rc.field(parent, Node, "child"));
  const printHasParent = () => {
    const locked = rc.loadWeak(rc.field(child, Node, "parent"));
    print(b.select(b.icmp("ne", locked, zeroOf(ptr)), constantInt(i32, 100), 200));
    rc.destroy(locked);
  };
  printHasParent();
  rc.destroy(rc.move(parent));
  printHasParent();
  rc.assignWeak(child, rc.field(child, Node, "parent"), literal);
  printHasParent();
  rc.destroy(child);
  b.ret(0);
  return module;
}

for (const style of ["ownership", "nonshared", "shared"] as const) {
  testWithTools("clang-22")(`a program means the same in the ${style} style`, () => {
    const module = family(style);
    runPipeline(module, [arcPasses["rc-verify"], arcPasses["rc-opt"], arcPasses["rc-runtime-checking"]]);
    expect(programOf([module])()).toEqual({
      status: 0,
      out: "2 100 1 200 100 3 ",
      err: expect.stringMatching(/leaked=0/),
    });
  });
}

test("a leak in IR that has no source is still the user's fault", () => {
  const { module, b, rc, i32 } = start();
  b.moveTo(rc.addFunction("leaky", i32, ["owned"]).addBlock()).ret(0);
  expect(() => runPipeline(module, arcPipeline("O0"))).toThrow(expect.objectContaining({ kind: "invalid" }));
});

test("the header takes 16 bytes on a 32-bit target too", () => {
  const { module, rc, i8 } = start();
  module.dataLayout = DataLayout.parse("p:32:32");
  expect(module.dataLayout.structLayout(rc.defineType("Byte", { value: i8 }).struct).offsets[1]).toBe(16);
});

test("promises that cannot hold are refused", () => {
  const { rc, i32, i64 } = start();
  expect(() => rc.defineType("T", { back: "weak" }, { isQuiet: true })).toThrow(
    "cannot have a destructor or a weak field",
  );
  expect(() => rc.addFunction("f", { lender: 0 }, ["owned"])).toThrow("must be lent by a borrowed parameter");
  expect(() => rc.defineStatic("s", rc.defineType("U", { n: i32 }), { n: zeroOf(i64) })).toThrow("must have type i32");
});

testReadme(new URL("../README.md", import.meta.url));
testReadme(new URL("../../../docs/arc.md", import.meta.url), new URL("..", import.meta.url));

test.each(["ownership", "nonshared"] as const)("in %s style, lowered accesses are in their fields' heaps", (style) => {
  const { module, b, rc, i32 } = start(style);
  const Cell = rc.defineType("Cell", { id: i32, next: "strong" }, { heap: declareHeap(module, "cells") });
  const fn = rc.addFunction("f", "owned", ["borrowed"]);
  const [cell] = fn.arguments;
  b.moveTo(fn.addBlock());
  const made = rc.create(Cell, { id: rc.get(cell, Cell, "id"), next: rc.get(cell, Cell, "next") });
  rc.set(cell, Cell, "next", rc.copy(made));
  rc.set(cell, Cell, "id", 7);
  b.ret(made);
  runPipeline(module, [arcPasses["rc-verify"], arcPasses["rc-lower"]]);
  const accesses = [...fn.instructions()].filter(({ opcode }) => opcode === "load" || opcode === "store");
  expect(accesses.map((access) => `${access.opcode} ${heapOf(access)?.name}`).join(", ")).toBe(
    "load id, load next, store id, store next, load next, store next, store next, store id",
  );
});

test("what is promised of a reference that is read stays on its load, in a form that LLVM reads", () => {
  const { module, b, rc } = start();
  const Cell = rc.defineType("Cell", { next: "strong" });
  const fn = rc.addFunction("f", "owned", ["borrowed"]);
  b.moveTo(fn.addBlock());
  b.ret(rc.get(fn.arguments[0], Cell, "next", { attributes: ["nonnull", "noundef", attribute("align", 16)] }));
  runPipeline(module, [arcPasses["rc-lower"]]);
  expect(printModule(module)).toMatch(/load ptr, ptr %next.slot, align 8, !nonnull !\d, !align !\d, !noundef !\d/);
});

test("a call through a pointer has the conventions of its signature", () => {
  const { module, b, rc, ptr } = start();
  const fn = rc.addFunction("apply", "owned", [ptr, "owned"]);
  b.moveTo(fn.addBlock());
  b.ret(b.call(fn.arguments[0], [fn.arguments[1]], rc.signature("owned", ["owned"])));
  runPipeline(module, [arcPasses["rc-verify"]]);
  expect(printModule(module)).toContain('call "rc.owned" ptr %0(ptr "rc.owned" %1)');
});
