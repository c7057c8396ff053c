import { type BasicBlock, DominatorTree, type IrFunction } from "@wyrm/ir-core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseModule } from "../../src/index.ts";

function functionWithEdges(successors: readonly (readonly number[])[]): IrFunction {
  const blocks = successors.map(
    (targets, i) => `b${i}: indirectbr ptr null, [${targets.map((to) => `label %b${to}`)}]`,
  );
  return parseModule(`define void @f() {\n${blocks.join("\n")}\n}`).functions[0]!;
}

function reachedWithout(fn: IrFunction, avoided: BasicBlock | null) {
  const reached = new Set(fn.entry === avoided ? [] : [fn.entry!]);
  for (const block of reached) for (const next of block.successors) if (next !== avoided) reached.add(next);
  return reached;
}

const graphs = fc
  .integer({ min: 1, max: 24 })
  .chain((size) =>
    fc.array(fc.array(fc.nat(size - 1), { maxLength: 3, size: "max" }), { minLength: size, maxLength: size }),
  );

test("a block dominates those that cannot be reached without it", () => {
  const property = fc.property(graphs, (edges) => {
    const fn = functionWithEdges(edges);
    const { blocks } = fn;
    const tree = new DominatorTree(fn);
    const reachable = reachedWithout(fn, null);
    const dominated = blocks.map((block) => {
      const reached = reachedWithout(fn, block);
      return blocks.map((other) => !reached.has(other));
    });
    expect(blocks.map((a) => blocks.map((b) => tree.dominates(a, b)))).toEqual(dominated);
    expect(blocks.map((block) => tree.isReachable(block))).toEqual(blocks.map((block) => reachable.has(block)));

    // The nearest of a block's dominators is the one that all the others dominate.
    const parents = blocks.map((block, b) => {
      const above = [...blocks.keys()].filter((a) => a !== b && dominated[a]![b] && reachable.has(block));
      return above.find((a) => above.every((other) => dominated[other]![a])) ?? -1;
    });
    const indexOf = (block: BasicBlock | null) => blocks.indexOf(block!);
    expect(blocks.map((block) => indexOf(tree.immediateDominator(block)))).toEqual(parents);
    const children = blocks.map((block) => new Set(tree.children(block).map(indexOf)));
    expect(children).toEqual(blocks.map((_, a) => new Set([...blocks.keys()].filter((b) => parents[b] === a))));
    const walk = (block: BasicBlock): BasicBlock[] => [block, ...tree.children(block).flatMap(walk)];
    expect(tree.preorder.map(indexOf)).toEqual(walk(fn.entry!).map(indexOf));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a long ladder needs no deep stack", () => {
  const size = 50_000;
  const fn = functionWithEdges(Array.from({ length: size }, (_, i) => (i + 1 < size ? [i + 1, size - 1, 1] : [])));
  const tree = new DominatorTree(fn);
  expect(tree.immediateDominator(fn.blocks[size - 2]!)?.name).toBe(`b${size - 3}`);
  expect(tree.immediateDominator(fn.blocks[size - 1]!)?.name).toBe("b0");
});

test("the order of instructions decides within a block, whatever their ids", () => {
  const fn = parseModule("define i8 @f() { %a = add i8 1, 1 %b = add i8 %a, 1 ret i8 %b }").functions[0]!;
  const [a, b] = fn.instructions();
  expect(new DominatorTree(fn).dominatesUse(a!, { user: b!, index: 0 })).toBe(true);
  a!.insertAfter(b!);
  expect(new DominatorTree(fn).dominatesUse(a!, { user: b!, index: 0 })).toBe(false);
});

test("a removed block, and one of another function, is unreachable", () => {
  const fn = functionWithEdges([[1, 2], [2], []]);
  const [, removed, last] = fn.blocks;
  removed!.remove();
  const tree = new DominatorTree(fn);
  expect(tree.preorder.map(({ name }) => name)).toEqual(["b0", "b2"]);
  expect(tree.dominates(removed!, last!)).toBe(false);
  expect(tree.isReachable(functionWithEdges([[]]).entry!)).toBe(false);
});
