/** Random functions for the property tests, and the plainest way to ask what reaches what. */
import { parseModule } from "@wyrm/ir-text";
import fc from "fast-check";

/** The successors of each node. Nothing leads to node 0. Cycles of every kind and unreachable nodes are common. */
export const graphs = fc.integer({ min: 1, max: 11 }).chain((last) => {
  const targets = fc.array(fc.integer({ min: 1, max: last }), { maxLength: 3 });
  const some = targets.filter((list) => list.length > 0);
  return fc.tuple(some, ...Array.from({ length: last }, () => fc.oneof(some, targets)));
});

/** Checks a property of many seeded cases. */
export function forAll(arbitrary, property) {
  fc.assert(fc.property(arbitrary, property), { seed: 20, numRuns: 300 });
}

/** A function with a block `bN` for each node, which starts with `bodyOf(N)`. */
export function functionOf(graph, bodyOf = (_node) => "") {
  const blocks = graph.map(([first, ...others], node) => {
    const cases = others.map((target, index) => `i32 ${index}, label %b${target}`).join(" ");
    const branch = others.length === 0 ? `br label %b${first}` : `switch i32 0, label %b${first} [ ${cases} ]`;
    return `b${node}:\n${bodyOf(node)}\n${first === undefined ? "ret void" : branch}\n`;
  });
  return parseModule(`define void @f(i32 %x) {\n${blocks.join("")}}`).functions[0];
}

/** The nodes at the end of a path from one of `starts` that never touches `avoided`. */
export function reached(graph, starts, avoided = -1) {
  const nodes = new Set(starts.filter((node) => node !== avoided));
  for (const node of nodes) for (const target of graph[node]) if (target !== avoided) nodes.add(target);
  return nodes;
}

/** The sorted numbers in names such as `b3`. */
export function numbersOf(named) {
  return [...named].map(({ name }) => Number(name.slice(1))).sort((a, b) => a - b);
}
