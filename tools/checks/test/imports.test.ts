import { expect, test } from "vitest";
import { importProblems } from "../src/imports.ts";
import { workspaceOf } from "./workspace.ts";

const sound = {
  "packages/ir-core/package.json": "{}",
  "packages/ir-core/test/a.ts": 'import "@wyrm/ir-text"; import "node:fs"; import "../src/a.ts";',
  "packages/ir-text/package.json": '{ "peerDependencies": { "@wyrm/ir-core": "1" } }',
  "packages/ir-text/src/a.ts": 'import "@wyrm/ir-core/internal"; import "./b.ts"; // import "node:fs";',
  "packages/ir-text/node_modules/other/a.js": 'import "../../../ir-core/a.js";',
  "packages/driver/package.json": '{ "dependencies": { "@wyrm/ir-text": "1" } }',
  "packages/driver/src/a.ts": 'import "@wyrm/ir-text"; import "../package.json";',
  "packages/driver/src/cli/a.ts": 'import "node:fs"; import "commander"; import "../a.ts";',
  "tools/bench/package.json": "{}",
};

test("allowed imports pass", () => {
  expect(importProblems(workspaceOf(sound))).toEqual([]);
});

test.each([
  ["packages/ir-core/src/b.ts", 'import type { A } from "@wyrm/ir-text";', "ir-core may not depend on @wyrm/ir-text"],
  ["packages/ir-core/src/b.ts", 'import "lodash";', "ir-core may not depend on lodash"],
  ["packages/ir-text/src/b.ts", 'export * from "@wyrm/bitcode/reader";', "ir-text may not depend on @wyrm/bitcode"],
  ["packages/ir-text/src/b.ts", 'type A = import("@wyrm/bitcode").A;', "ir-text may not depend on @wyrm/bitcode"],
  ["packages/ir-text/src/b.ts", 'import "../../ir-core/src/a.ts";', "by its name"],
  ["packages/ir-text/test/b.ts", 'import "../../ir-core/src/a.ts";', "by its name"],
  ["tools/bench/src/b.ts", 'import "../../../packages/ir-core/src/a.ts";', "by its name"],
  ["packages/ir-text/src/b.ts", 'import "../test/a.ts";', "outside src"],
  ["packages/ir-text/src/cli/b.ts", 'await import("node:fs");', "Node's modules"],
  ["packages/driver/src/client.ts", 'require("fs");', "Node's modules"],
  ["packages/driver/src/b.ts", 'import "./cli/a.ts";', "may not import the command"],
  ["packages/driver/src/b.ts", 'import "commander";', "commander is not a run-time dependency"],
])("%s may not hold %s", (file, line, problem) => {
  const problems = importProblems(workspaceOf({ ...sound, [file]: `\n${line}` }));
  expect(problems).toEqual([expect.stringMatching(`^${file}:2: .*${problem}`)]);
});

test("manifests obey the same table, and a new package must be in it", () => {
  const manifests = {
    "packages/bitcode/package.json": '{ "dependencies": { "@wyrm/codegen": "1" } }',
    "packages/novel/package.json": "{}",
  };
  expect(importProblems(workspaceOf({ ...sound, ...manifests }))).toEqual([
    "packages/bitcode/package.json: bitcode may not depend on @wyrm/codegen",
    "packages/novel/package.json: add novel to tools/checks/src/imports.ts",
  ]);
});
