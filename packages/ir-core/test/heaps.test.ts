import { expect, test } from "vitest";
import {
  allHeaps,
  Builder,
  cloneBlocks,
  cloneFunction,
  declareHeap,
  heapEffectsOf,
  heapOf,
  Module,
  setHeap,
  setHeapEffects,
  usesExtensions,
} from "../src/index.ts";

const module = new Module();
const heap = (path) => declareHeap(module, ...path.split("/"));

test.each([
  ["vm/a", "vm/a", true, "vm/a"],
  ["vm/a/x", "vm", true, "vm"],
  ["vm/a/x", "vm/b", false, "vm"],
  ["vm/a", "other/b", true, undefined],
  ["rc", "vm", false, undefined],
  ["rc/weak", "rc", true, "rc"],
  ["vm/rc", "other", true, undefined],
])("%s and %s", (first, second, overlap, common) => {
  for (const [a, b] of [
    [first, second],
    [second, first],
  ]) {
    expect([heap(a).overlaps(heap(b)), heap(a).commonAncestor(heap(b))?.path]).toEqual([overlap, common]);
    expect(allHeaps(module).some((each) => each.overlaps(heap(a)))).toBe(true);
  }
});

function sample(options) {
  const { context } = module;
  const fn = module.addFunction(module.freeName("f"), context.functionType(context.void, [context.ptr]));
  const builder = new Builder(module).moveTo(fn.addBlock());
  const load = builder.load(fn.arguments[0], { type: context.ptr, ...options });
  return { fn, load, ret: builder.ret() };
}

test("tags and lists read back, the lists without what another entry contains", () => {
  const { fn, load, ret } = sample({ heap: heap("vm/a") });
  expect(heapOf(load)).toBe(heap("vm").child("a"));
  setHeapEffects(fn, { reads: ["vm/b", "vm/a/x", "vm/a", "vm/b"].map(heap), writes: [] });
  expect(heapEffectsOf(fn).reads.map(({ path }) => path)).toEqual(["vm/a", "vm/b"]);
  expect(() => setHeap(ret, heap("vm"))).toThrow("ret cannot be tagged");
  expect(() => setHeapEffects(load, { reads: [], writes: [] })).toThrow("can have lists");
  expect(usesExtensions(module)).toBe(false);
});

test("a copy of a function keeps noalias, and a copy within one does not", () => {
  const { fn } = sample({ attributes: ["noalias", "nonnull"] });
  const namesIn = (block) => block.first.attributes.result.items.map(({ name }) => name);
  expect(usesExtensions(module)).toBe(true);
  expect(namesIn(cloneFunction(fn, "copy").entry)).toEqual(["noalias", "nonnull"]);
  expect(namesIn(cloneBlocks(fn.blocks)[0])).toEqual(["nonnull"]);
});
