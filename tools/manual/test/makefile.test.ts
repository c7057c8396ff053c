/** What the guide's own commands do not show of examples/tree/Makefile. */
import { testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { runSteps } from "./scratch.ts";

const test = testWithTools("make");
const tree = { script: "mkdir -p old/a/b && cp examples/hello.ll old/a/b" };
const make = (settings) => `make -f examples/tree/Makefile ${settings}`;

test("other flags redo a file that has not changed", async () => {
  await runSteps([
    tree,
    { script: make("SRC=old/") },
    {
      script: make("FLAGS=--like-llvm"),
      stated: { lang: "text", text: "wyrm upgrade --like-llvm old/a/b/hello.ll ..." },
    },
    { script: "grep bitcast new/a/b/hello.ll" },
  ]);
});

test.for([
  [`touch 'old/a;b.ll'; ${make("")}`, "cannot take the name old/a;b.ll"],
  [make("OUT=old/new"), "OUT must be outside SRC"],
  [make("SRC=none"), "SRC must be a folder"],
  [`echo nonsense > old/bad.ll; ${make("")}`, "old/bad.ll:1:1: error"],
])("%s fails", async ([script, problem]) => {
  await expect(runSteps([tree, { script }])).rejects.toThrow(problem);
});
