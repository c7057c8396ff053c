/** Each analysis of control flow against its definition, written with no thought for speed. */
import { AnalysisCache, verifyModule } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  blockOrder,
  callGraph,
  dominanceFrontiers,
  dominators,
  liveness,
  loops,
  postDominators,
} from "../src/index.ts";
import { forAll, functionOf, graphs, numbersOf, reached } from "./random-graphs.ts";

function setUp(graph, bodyOf = undefined) {
  const fn = functionOf(graph, bodyOf);
  const nodes = [...graph.keys()];
  const live = [...reached(graph, [0])].sort((a, b) => a - b);
  const reachedWithout = nodes.map((node) => reached(graph, [0], node));
  return {
    fn,
    nodes,
    live,
    blocks: fn.blocks,
    get: (analysis) => new AnalysisCache().get(analysis, fn),
    dominates: (a, b) => !reachedWithout[a].has(b),
    sourcesOf: (node) => live.filter((source) => graph[source].includes(node)),
  };
}

/** The one of a node's strict ancestors that all the others are ancestors of. */
function nearest(nodes, node, isAncestor) {
  const above = nodes.filter((other) => other !== node && isAncestor(other, node));
  return above.find((candidate) => above.every((other) => isAncestor(other, candidate)));
}

test("the block order holds the reachable blocks, and only an edge of a cycle goes backwards", () => {
  forAll(graphs, (graph) => {
    const { live, blocks, get } = setUp(graph);
    const order = get(blockOrder);
    expect(numbersOf(order.reversePostOrder)).toEqual(live);
    for (const node of live) {
      const backwards = graph[node].filter((target) => order.rankOf(blocks[target]) <= order.rankOf(blocks[node]));
      expect(backwards.filter((target) => !reached(graph, [target]).has(node))).toEqual([]);
    }
  });
});

test("a dominator is a block without which another cannot be reached", () => {
  forAll(graphs, (graph) => {
    const { nodes, live, blocks, get, dominates } = setUp(graph);
    const tree = get(dominators);
    expect(blocks.map((a) => blocks.map((b) => tree.dominates(a, b)))).toEqual(
      nodes.map((a) => nodes.map((b) => dominates(a, b))),
    );
    expect(live.map((node) => tree.immediateDominator(blocks[node])?.id)).toEqual(
      live.map((node) => nearest(live, node, dominates)),
    );
  });
});

test("a post-dominator is a block without which another cannot reach an exit", () => {
  forAll(graphs, (graph) => {
    const { nodes, blocks, get } = setUp(graph);
    const tree = get(postDominators);
    const exits = numbersOf(tree.exits);
    const trapped = nodes.filter((a) => [...reached(graph, [a])].every((b) => reached(graph, [b]).has(a)));
    const exitsFrom = (node, avoided = -1) => exits.filter((exit) => reached(graph, [node], avoided).has(exit));
    expect(trapped).toEqual(expect.arrayContaining(exits));
    expect(trapped.map((node) => exitsFrom(node).length)).toEqual(trapped.map(() => 1));

    const postDominates = (a, b) => exitsFrom(b, a).length === 0;
    expect(blocks.map((a) => blocks.map((b) => tree.postDominates(a, b)))).toEqual(
      nodes.map((a) => nodes.map((b) => postDominates(a, b))),
    );
    expect(blocks.map((block) => tree.immediatePostDominator(block)?.id)).toEqual(
      nodes.map((node) => nearest(nodes, node, postDominates)),
    );
  });
});

test("a frontier is where dominance ends, and iterating it reaches a fixed point", () => {
  forAll(graphs, (graph) => {
    const { live, blocks, get, dominates, sourcesOf } = setUp(graph);
    const frontiers = get(dominanceFrontiers);
    const expected = graph.map((_, a) =>
      live.filter((b) => sourcesOf(b).some((source) => dominates(a, source)) && (a === b || !dominates(a, b))),
    );
    expect(blocks.map((block) => numbersOf(frontiers.of(block)))).toEqual(expected);
    expect(blocks.map((block) => numbersOf(frontiers.iterated([block])))).toEqual(
      expected.map((frontier) => live.filter((node) => reached(expected, frontier).has(node))),
    );
  });
});

test("a loop is what reaches a latch without passing its header", () => {
  forAll(graphs, (graph) => {
    const { nodes, live, blocks, get, dominates, sourcesOf } = setUp(graph);
    const naive = live.flatMap((header) => {
      const latches = sourcesOf(header).filter((source) => dominates(header, source));
      const body = live.filter((n) => n === header || latches.some((latch) => reached(graph, [n], header).has(latch)));
      return latches.length === 0 ? [] : [{ header, latches, body }];
    });
    const around = (node) =>
      naive.filter(({ body }) => body.includes(node)).sort((a, b) => a.body.length - b.body.length);
    const forest = get(loops);
    const found = forest.outermostFirst.toSorted((a, b) => a.header.id - b.header.id);
    expect(
      found.map((loop) => ({
        header: loop.header.id,
        latches: numbersOf(loop.latches),
        body: numbersOf(loop.blocks),
        contained: nodes.filter((node) => loop.contains(blocks[node])),
        depth: loop.depth,
        parent: loop.parent?.header.id,
        children: numbersOf(loop.children.map(({ header }) => header)),
        exiting: numbersOf(loop.exitingBlocks),
        exits: numbersOf(loop.exitBlocks),
      })),
    ).toEqual(
      naive.map(({ header, latches, body }) => ({
        header,
        latches,
        body,
        contained: body,
        depth: around(header).length,
        parent: around(header)[1]?.header,
        children: naive.map((loop) => loop.header).filter((inner) => around(inner)[1]?.header === header),
        exiting: body.filter((node) => graph[node].some((target) => !body.includes(target))),
        exits: nodes.filter((node) => !body.includes(node) && body.some((source) => graph[source].includes(node))),
      })),
    );
    expect(blocks.map((block) => forest.loopOf(block)?.header.id)).toEqual(
      nodes.map((node) => around(node)[0]?.header),
    );
  });
});

test("a value is live where a path leads to a use without passing its definition", () => {
  forAll(fc.tuple(graphs, fc.array(fc.nat(99), { minLength: 13, maxLength: 13 })), ([graph, picks]) => {
    const { nodes, live, dominates } = setUp(graph);
    // Block N defines %vN, and %pN by a phi if it has predecessors.
    const edgesInto = (node) => nodes.flatMap((source) => graph[source].filter((to) => to === node).map(() => source));
    const namesIn = (node) => (edgesInto(node).length > 0 ? [`p${node}`, `v${node}`] : [`v${node}`]);
    const choose = (end, excluded, salt) => {
      const names = ["x", ...live.filter((home) => home !== excluded && dominates(home, end)).flatMap(namesIn)];
      return names[picks[salt % picks.length] % names.length];
    };
    const usedIn = nodes.map((node) => choose(node, node, node));
    const usedOnEdges = nodes.map((from) => new Map(graph[from].map((to) => [to, choose(from, -1, from + 3 * to)])));
    const { fn, blocks, get } = setUp(graph, (node) => {
      const inputs = edgesInto(node).map((source) => `[ %${usedOnEdges[source].get(node)}, %b${source} ]`);
      const phi = inputs.length > 0 ? `%p${node} = phi i32 ${inputs.join(", ")}\n` : "";
      return `${phi}%v${node} = add i32 %${usedIn[node]}, ${inputs.length > 0 ? `%p${node}` : 1}`;
    });
    expect(verifyModule(fn.module)).toEqual([]);

    const leaves = (name, node) => graph[node].some((target) => usedOnEdges[node].get(target) === name);
    const isLiveIn = (name, node) =>
      [...reached(graph, [node], name === "x" ? -1 : Number(name.slice(1)))].some(
        (at) => usedIn[at] === name || leaves(name, at),
      );
    const isLiveOut = (name, node) => leaves(name, node) || graph[node].some((target) => isLiveIn(name, target));
    const names = ["x", ...nodes.flatMap(namesIn)].sort();
    const expected = (holds) => nodes.map((node) => names.filter((name) => live.includes(node) && holds(name, node)));
    const sets = get(liveness);
    const sorted = (set) => [...set].map(({ name }) => name).sort();
    expect(blocks.map((block) => sorted(sets.liveIn(block)))).toEqual(expected(isLiveIn));
    expect(blocks.map((block) => sorted(sets.liveOut(block)))).toEqual(expected(isLiveOut));
  });
});

test("a cycle of the call graph is what calls each other, and callees come first", () => {
  forAll(graphs, (graph) => {
    const bodies = graph.map((callees) => callees.map((callee) => `call void @f${callee}()\n`).join(""));
    const module = parseModule(bodies.map((body, node) => `define void @f${node}() {\n${body}ret void\n}\n`).join(""));
    const calls = new AnalysisCache().get(callGraph, module);
    const cycles = calls.cycles.map(numbersOf);
    const nodes = [...graph.keys()];
    const placeOf = (node) => cycles.findIndex((cycle) => cycle.includes(node));
    expect(cycles.flat()).toHaveLength(graph.length);
    for (const a of nodes) {
      expect(cycles[placeOf(a)]).toEqual(nodes.filter((b) => reached(graph, [a]).has(b) && reached(graph, [b]).has(a)));
      expect(graph[a].filter((callee) => placeOf(callee) > placeOf(a))).toEqual([]);
      expect(numbersOf(calls.callersOf(module.functions[a]))).toEqual(nodes.filter((b) => graph[b].includes(a)));
    }
  });
});

test("no analysis recurses along a long chain of blocks", () => {
  const length = 20_000;
  const fn = functionOf(
    Array.from({ length }, (_, node) => [node === length - 1 ? 1 : node + 1]),
    (node) => (node === length - 1 ? "%y = add i32 %x, 1" : ""),
  );
  const cache = new AnalysisCache();
  expect(cache.get(postDominators, fn).postDominates(fn.blocks.at(-1), fn.entry)).toBe(true);
  expect(cache.get(loops, fn).outermostFirst[0].blocks).toHaveLength(length - 1);
  expect([...cache.get(liveness, fn).liveIn(fn.entry)]).toEqual(fn.arguments);
});
