import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseArguments } from "../src/cli/arguments.ts";
import { optimize } from "../src/index.ts";
import { BAD, Folder } from "./command.ts";

const SLOTS = `define internal i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, i32* %slot
  %v = load i32* %slot
  %sum = add i32 %v, %v
  ret i32 %sum
}
define i32 @answer() {
  %r = call i32 @twice(i32 21)
  ret i32 %r
}
`;

const wyrm = (line: string, files = {}) => new Folder({ "a.ll": SLOTS, ...files }).wyrm(line);

test.each([
  ["opt a -O2", { product: "bc", task: { O: "2" } }],
  ["opt a -o b.ll", { product: "ll" }],
  ["opt -S a -o b.bc", { product: "ll" }],
  ["opt -opt-bisect-limit -1 -disable-output a", { product: "nothing", task: { optBisectLimit: -1 } }],
  ["opt -print-after=a,b -print-after c -", { paths: ["-"], task: { printAfter: ["a", "b", "c"] } }],
  ["link a b", { paths: ["a", "b"], product: "bc" }],
  ["graph dom a -o b.mmd", { paths: ["a"], product: "mermaid", task: { graph: "dom" } }],
])("%s", (line, request) => {
  expect(parseArguments(line.split(" "))).toMatchObject(request);
});

test("-O2 optimises old IR, and -O0 only upgrades it", () => {
  const { stdout, ...rest } = wyrm("opt -O2 -verify-each -S a.ll");
  expect(rest).toMatchObject({ status: 0, stderr: "" });
  expect(stdout).toContain("ret i32 42");
  expect(stdout).not.toContain("@twice");
  expect(wyrm("opt -O0 -S a.ll").stdout).toBe(wyrm("upgrade a.ll").stdout);
  expect(optimize(SLOTS, { fileName: "a.ll" }).output).toBe(stdout);
});

test("the API takes passes, and blames invalid IR on them", () => {
  const { output } = optimize(SLOTS, { passes: "mem2reg" });
  expect(output).toContain("add i32 %x, %x");
  const run = (fn) => {
    fn.entry.terminator.erase();
    return "cfg";
  };
  expect(() => optimize(SLOTS, { passes: [{ name: "cut", unit: "function", run }] })).toThrow("a pass left invalid IR");
});

test.each([
  ["-passes=mem2regs", 'the nearest is "mem2reg"'],
  ["-O2 -print-after=gnv", 'the nearest is "gvn"'],
  ["-O3", "0, 1, 2"],
  ["-O2 -passes=gvn", "cannot be used with"],
  ["-O2 --plugin p.mjs", "only where -passes= names them"],
  ["-opt-bisect-limit=x", "-1 for no limit"],
])("bad usage: opt %s", (flags, complaint) => {
  expect(wyrm(`opt ${flags} a.ll`, { "p.mjs": PLUGIN })).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(complaint),
  });
});

test("-opt-bisect-limit lists the steps and skips the later ones", () => {
  const { stdout, stderr } = wyrm("opt -S -passes=simplifycfg,mem2reg,globaldce -opt-bisect-limit=1 a.ll");
  expect(stderr.split("\n")).toEqual([
    "BISECT: running pass (1) simplifycfg on @twice",
    "BISECT: NOT running pass (2) mem2reg on @twice",
    "BISECT: NOT running pass (3) simplifycfg on @answer",
    "BISECT: NOT running pass (4) mem2reg on @answer",
    "BISECT: NOT running pass (5) globaldce on the module",
    "",
  ]);
  expect(stdout).toContain("alloca");
});

test("-print-after shows only what the pass ran on", () => {
  const { stderr } = wyrm("opt -disable-output -passes=mem2reg,simplifycfg -print-after=mem2reg a.ll");
  expect(stderr).toMatch(
    /^; After mem2reg on @twice\ndefine internal i32 @twice\(i32 %x\) \{\n {2}%sum = add i32 %x, %x\n/,
  );
  expect(stderr.match(/^; After|^define/gm)).toHaveLength(4);
});

test("-internalize-public-api-list keeps its names", () => {
  const files = { "b.ll": ["main", "kept", "hidden"].map((name) => `define void @${name}() { ret void }\n`).join("") };
  const { stdout } = wyrm("opt -S -passes=internalize -internalize-public-api-list=kept,absent b.ll", files);
  expect(stdout.match(/internal void @\w+/g)).toEqual(["internal void @hidden"]);
});

test("a folder gives the same on threads, and a bad file stops nothing", () => {
  const folder = new Folder({ "in/a.ll": SLOTS, "in/bad.ll": BAD, "in/sub/b.ll": SLOTS });
  const [one, two] = [1, 2].map((jobs) => folder.wyrm(`opt -O2 -stats in --out-dir out${jobs} -j${jobs}`));
  expect(two).toEqual(one);
  expect(one.status).toBe(1);
  expect(folder.files("out2")).toEqual(["a.bc", "sub/b.bc"]);
});

const manual = readFileSync(new URL("../../../docs/optimiser.md", import.meta.url), "utf8");
const PLUGIN = /```js\n(.*?)```/s.exec(manual)![1]!;

test("the manual's plugin runs, with remarks, statistics and times", () => {
  const line = "opt -S --plugin p.mjs -passes=mem2reg,double-to-shift -verify-each --remarks -stats -time-passes a.ll";
  const { status, stdout, stderr } = wyrm(line, { "p.mjs": PLUGIN });
  expect(status).toBe(0);
  expect(stdout).toContain("shl i32 %x, 1");
  expect(stderr).toMatch(/^a\.ll:5:\d+: remark: double-to-shift in @twice: x \+ x became a shift$/m);
  expect(stderr).toMatch(/^ +1 {2}double-to-shift: additions replaced$/m);
  expect(stderr).toMatch(/^ +[\d.]+ +2 {2}double-to-shift$/m);
});

test("a plugin may export a pass by name, and log from a thread", () => {
  const plugin =
    'export const hello = { name: "hello", unit: "module", run() { console.error("hi"); return "none"; } };';
  const result = wyrm("opt --plugin p.mjs -passes=hello a.ll --out-dir out -j2", { "p.mjs": plugin });
  expect(result).toMatchObject({ status: 0, stderr: "hi\n" });
});

test.each([
  [undefined, "p.mjs: error: cannot read this plugin"],
  ["export default {", "p.mjs: error: cannot load this plugin: SyntaxError"],
  ["export const x = 1;", "p.mjs: error: expected this plugin to export passes"],
  [
    'export default { name: "mine", unit: "function", run() {} };',
    "the pass mine on @twice failed: TypeError: expected",
  ],
])("a faulty plugin is bad input, not our bug: %s", (plugin, complaint) => {
  const result = wyrm("opt -S --plugin p.mjs -passes=mine a.ll", plugin === undefined ? {} : { "p.mjs": plugin });
  expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(complaint) });
});
