import { describe, expect, test } from "vitest";
import { constantInt, dwarf, isNode, type MetadataNode, Module } from "../src/index.ts";
import { RawNode, uniqueMetadata } from "../src/internal.ts";
import { sampleFunction } from "./sample.ts";

test("equal nodes are one node unless they are distinct", () => {
  const module = new Module();
  const one = constantInt(module.context.i32, 1);
  expect(module.tuple(["a", one, null])).toBe(module.tuple(["a", one, null]));
  expect(module.tuple(["a"], true)).not.toBe(module.tuple(["a"]));
  expect(module.diNode("DIBasicType", { size: 8n })).toBe(module.diNode("DIBasicType", { size: 8, name: "" }));
  expect(module.diExpression([-1])).toBe(module.diExpression([2n ** 64n - 1n]));
  expect(module.diExpression([])).not.toBe(module.tuple([]));
});

test("fields have the defaults of the text, and are read and set by name", () => {
  const node = new Module().diNode("DIBasicType", { name: "int" });
  expect([node.get("tag"), node.get("size")]).toEqual([dwarf("DW_TAG_base_type"), 0]);
  node.set("size", 32);
  expect(node.get("size")).toBe(32);
  expect([isNode(node, "DIBasicType"), isNode(node, "tuple"), isNode("text")]).toEqual([true, false, false]);
  expect(() => dwarf("DW_TAG_nonsense")).toThrow("has no name 'DW_TAG_nonsense'");
});

test("an edited node is no longer found by its old contents", () => {
  const module = new Module();
  const node = module.tuple(["old"]);
  node.setElement(0, "new");
  expect(module.tuple(["old"]).elements).toEqual(["old"]);
});

describe("uniqueMetadata", () => {
  const loose = (module: Module, ...values: (MetadataNode | string)[]) => new RawNode(module, "tuple", values, false);

  test("it merges from the leaves up, and redirects whatever holds a node", () => {
    const { module, builder, fn, x } = sampleFunction();
    const [a, b, c, d] = [1, 2, 3, 4].map(() => loose(module, loose(module, "leaf").node).node);
    module.namedMetadata.set("list", [a!]);
    fn.setMetadata("note", b!);
    const ret = builder.ret(x);
    ret.setMetadata("note", c!);
    const holder = module.tuple([d!], true);
    uniqueMetadata(module);
    const merged = module.tuple([module.tuple(["leaf"])]);
    for (const held of [
      module.namedMetadata.get("list")![0],
      fn.getMetadata("note"),
      ret.getMetadata("note"),
      holder.elements[0],
    ]) {
      expect(held).toBe(merged);
    }
  });

  test("a node that mentions itself becomes distinct", () => {
    const module = new Module();
    const node = loose(module);
    node.values.push(node.node);
    uniqueMetadata(module);
    expect(node.isDistinct).toBe(true);
  });

  test("two long chains become one", () => {
    const module = new Module();
    const ends = [1, 2].map(() => {
      let node = loose(module, "start").node;
      for (let i = 0; i < 30_000; i++) node = loose(module, node).node;
      return node;
    });
    module.namedMetadata.set("ends", ends);
    uniqueMetadata(module);
    expect(new Set(module.namedMetadata.get("ends")).size).toBe(1);
  });
});
