import { Builder, constantInt, DataLayout, Module, zeroOf } from "@wyrm/ir-core";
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
