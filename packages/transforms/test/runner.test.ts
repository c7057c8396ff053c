import { constantInt } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { parsePipeline, pipelines, runPipeline } from "../src/index.ts";

const spell = (pipeline) => pipeline.map((stage) => stage.name ?? `[${spell(stage.passes)}]`).join(" ");

test.each([
  ["", ""],
  [" sroa , gvn ", "sroa gvn"],
  [
    "module(function(sroa,loop(loop-rotate),loop-mssa(licm)),globaldce),verify",
    "sroa loop-rotate licm globaldce verify",
  ],
  ["sroa,cgscc(inline,function(gvn,verify),cgscc(dse))", "sroa [inline gvn dse] verify"],
  ["inline,sroa", "[inline sroa]"],
  ["inline,sroa,globaldce", "inline sroa globaldce"],
  ["default<O0>", "always-inline"],
  ["internalize,default<O2>", `internalize ${spell(pipelines.O2)}`],
])("the pipeline %j", (text, expected) => expect(spell(parsePipeline(text))).toBe(expected));

test.each([
  ["instcombin", 'there is no pass "instcombin"; the nearest is "instcombine"'],
  ["functoin(gvn)", 'the nearest is "function"'],
  ["constructor", "there is no pass"],
  ["sroa<modify-cfg>", "sroa takes no parameters, found <modify-cfg>"],
  ["function<eager-inv>(gvn)", "function takes no parameters"],
  ["default<O3>", "found default<O3>"],
  ["function(globaldce)", "globaldce cannot run inside function(...)"],
  ["function(cgscc(inline))", "cgscc cannot run inside function(...)"],
  ["cgscc(default<O2>)", "default cannot run inside cgscc(...)"],
  ["function(gvn", 'expected a comma or ")" in the pipeline, found its end'],
  ["function", 'expected "(" after function'],
  ["gvn,,dse", 'expected the name of a pass in the pipeline, found ","'],
  ["gvn(dse)", 'expected a comma in the pipeline, found "("'],
  ["gvn<", 'found "<"'],
])("the pipeline %j is refused", (text, problem) => expect(() => parsePipeline(text)).toThrow(problem));

test("nesting without end is refused", () => {
  expect(() => parsePipeline("module(".repeat(100_000))).toThrow("nesting goes beyond the limit");
});

test("extra passes are found, suggested, and preferred to built-in ones", () => {
  const extras = ["mine", "gvn"].map((name) => ({ name, unit: "function", run: () => "none" }));
  expect(parsePipeline("mine,gvn", extras)).toEqual(extras);
  expect(() => parsePipeline("mien", extras)).toThrow('the nearest is "mine"');
});

const TWO = "define i32 @f() {\n  ret i32 1\n}\ndefine i32 @g() {\n  ret i32 2\n}\n";
const breakReturn = (fn) => fn.entry.terminator.setOperand(0, constantInt(fn.module.context.i64, 0));

function verifyEach(source, run) {
  runPipeline(parseModule(source), [{ name: "culprit", unit: "function", run }], { verifyEach: true });
}

test("verifyEach blames the pass and the function", () => {
  const run = (fn) => {
    if (fn.name === "g") breakReturn(fn);
    return "instructions";
  };
  expect(() => verifyEach(TWO, run)).toThrow("the pass culprit on @g left invalid IR");
});

test("verifyEach sees damage to another function", () => {
  const run = (fn) => {
    if (fn.name === "g") breakReturn(fn.module.getFunction("f"));
    return "instructions";
  };
  expect(() => verifyEach(TWO, run)).toThrow("the pass culprit left invalid IR elsewhere");
});

test("verifyEach looks into metadata that is newer than its first look", () => {
  const run = (fn) => {
    if (fn.name === "g") fn.entry.terminator.setMetadata("note", fn.module.tuple(["llvm.loop.estimated_trip_count"]));
    return "instructions";
  };
  expect(() => verifyEach(TWO, run)).toThrow("the pass culprit on @g left invalid IR");
});

test("verifyEach does not visit the whole module for each function", () => {
  const source = Array.from({ length: 30_000 }, (_, i) => `define void @f${i}() {\n  ret void\n}\n`).join("");
  let steps = 0;
  verifyEach(source, () => {
    steps++;
    return "instructions";
  });
  expect(steps).toBe(30_000);
});

test("a pass that runs again repeats no remark", () => {
  const run = (fn, context) => {
    context.remark(fn, () => "nothing to do");
    return "none";
  };
  const pass = { name: "idle", unit: "function", run };
  const symbols = [];
  runPipeline(parseModule(TWO), [pass, pass], { onRemark: ({ symbol }) => symbols.push(symbol) });
  expect(symbols).toEqual(["f", "g"]);
});
