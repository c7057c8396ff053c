/** What docs/heaps-and-attributes.md says of its two examples. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, testWithTools, toolText } from "@wyrm/testing";
import { parsePipeline, runPipeline } from "@wyrm/transforms";
import { expect } from "vitest";

const test = testWithTools("opt-22", "lli-22");
const pathOf = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
const [loop, captures, guide] = ["examples/heaps/loop.ll", "examples/captures.ll", "docs/heaps-and-attributes.md"].map(
  (name) => readFileSync(pathOf(name), "utf8"),
);

function wyrm(text, passes, remarks = []) {
  const module = parseModule(text);
  const onRemark = ({ pass, symbol, message }) => remarks.push(`${pass} in @${symbol}: ${message}`);
  runPipeline(module, parsePipeline(`${passes},export-stock`), { verifyEach: true, onRemark });
  return printModule(module);
}

const ours = (text) => wyrm(text, "default<O2>");
const theirs = (text) => toolText("opt-22", ["-O2", "-S"], wyrm(text, "export-heaps"));

/** The instructions of a function that can run more than once. */
function repeatedIn(text, name) {
  return parseModule(text)
    .getFunction(name)
    .blocks.filter((block) => {
      const reached = new Set(block.successors);
      for (const each of reached) for (const successor of each.successors) reached.add(successor);
      return reached.has(block);
    })
    .flatMap((block) => [...block]);
}

const fieldLoadsIn = (instructions) =>
  instructions.filter(({ opcode, pointer }) => opcode === "load" && pointer.kind !== "variable").length;
const opcodesIn = (text, name) => [...parseModule(text).getFunction(name).instructions()].map(({ opcode }) => opcode);

test("with heaps no field is loaded in the loop, and without them each load stays", () => {
  const bare = loop.replace(/,? !heap(\.effects)? !\d+/g, "");
  const printed = new Set();
  for (const optimize of [ours, theirs]) {
    const texts = [loop, bare].map(optimize);
    expect(texts.map((text) => fieldLoadsIn(repeatedIn(text, "fill")))).toEqual([0, 6]);
    const args = ["-extra-module", pathOf("examples/heaps/runtime.ll"), "-", "5000"];
    for (const text of texts) printed.add(toolText("lli-22", args, text));
  }
  const [n, top] = [5000n, 1000000000007n];
  expect([...printed]).toEqual([`${((n * (n - 1n)) / 2n) * (top / 13n) + n * ((top % 13n) + top)}\n`]);
});

test("a call that only reads a heap keeps the store before it, and only we forward the load past it", () => {
  const effectsBy = (optimize) =>
    opcodesIn(optimize(loop), "report").filter((opcode) => /load|store|call/.test(opcode));
  expect(effectsBy(ours)).toEqual(["call", "store", "call", "store"]);
  expect(effectsBy(theirs)).toEqual(["call", "store", "call", "load", "store"]);
});

test("with attributes the null checks fold, loads leave the loop, and LLVM vectorises with no overlap check", () => {
  const bare = captures.replace(/load [\w() ]+ ptr,/g, "load ptr,");
  const [optimized, unaided] = [captures, bare].map(ours);
  expect([optimized, unaided].map((text) => text.includes("call void @abort"))).toEqual([false, true]);
  expect([optimized, unaided].map((text) => fieldLoadsIn(repeatedIn(text, "body")))).toEqual([1, 3]);
  const vectorised = [captures, optimized, bare].map(theirs);
  const isUnchecked = (text) => text.includes("vector.body") && !text.includes("vector.memcheck");
  expect(vectorised.map(isUnchecked)).toEqual([true, true, false]);
  for (const text of [optimized, unaided, ...vectorised]) expect(runTool("lli-22", [], text).status).toBe(0);
});

test("the remarks in the guide are made", () => {
  const remarks = [];
  for (const text of [loop, captures]) wyrm(text, "default<O2>", remarks);
  const quoted = guide.match(/(?<=^\.\.\. )[a-z-]+ in @\w+: .*$/gm);
  expect(quoted.length).toBeGreaterThan(5);
  for (const remark of quoted) expect(remarks).toContain(remark);
});
