import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { staleReports } from "../src/api.ts";
import { packagesIn } from "../src/workspace.ts";
import { workspaceOf } from "./workspace.ts";

test("a report goes stale when a type that an export reaches changes", () => {
  const exports = { ".": { import: "./dist/index.js" }, "./package.json": "./package.json" };
  const declarations = (type: string): string =>
    `interface Options { size: ${type} }\ndeclare function read(options: Options): void;\nexport { read };`;
  const root = workspaceOf({
    "lib/package.json": JSON.stringify({ name: "lib", exports }),
    "lib/dist/index.d.ts": declarations("number"),
    "lib/api/removed.api.md": "",
  });
  const stale = (update: boolean): string[] => staleReports(packagesIn(root)[0]!, update).map((file) => basename(file));

  expect(stale(true)).toEqual(["index.api.md", "removed.api.md"]);
  expect(stale(false)).toEqual([]);
  writeFileSync(join(root, "lib/dist/index.d.ts"), declarations("bigint"));
  expect(stale(false)).toEqual(["index.api.md"]);
  expect(readFileSync(join(root, "lib/api/index.api.md"), "utf8")).toContain("size: number");
  writeFileSync(join(root, "lib/dist/index.d.ts"), declarations("Missing"));
  expect(() => stale(false)).toThrow();
});
