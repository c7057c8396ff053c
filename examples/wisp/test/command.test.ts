import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "@wyrm/codegen/wasm32";
import { runTool, testWithTools, toolText } from "@wyrm/testing";
import { buildSync } from "esbuild";
import { expect } from "vitest";
import { inFolder } from "./harness.ts";

testWithTools("cc")("the command runs, builds, prints IR and reports errors", async () => {
  const wasm = inFolder((folder) => {
    const path = (name) => join(folder, name);
    const entryPoints = [fileURLToPath(new URL("../src/main.ts", import.meta.url))];
    buildSync({ entryPoints, outfile: path("wisp.cjs"), bundle: true, platform: "node", conditions: ["@wyrm/source"] });
    const wisp = (...args) => {
      const { status, stdout, stderr } = runTool(process.execPath, [path("wisp.cjs"), ...args]);
      return [status, stdout.toString(), stderr];
    };
    const [good, bad] = [path("good.wisp"), path("bad.wisp")];
    writeFileSync(good, "fn main() { print(6 * 7); }");
    expect(wisp("run", good)).toEqual([0, "42\n", ""]);
    expect(wisp("ir", good, "--debug")[1]).toContain("mul i64 6, 7");
    wisp("build", good, path("good.o"));
    toolText("cc", [path("good.o"), "-o", path("good")]);
    expect(toolText(path("good"), [])).toBe("42\n");

    writeFileSync(bad, "fn main() {\n  print(x);\n}");
    expect(wisp("run", bad)).toEqual([1, "", `${bad}:2:9: error: 'x' is not defined\n`]);
    writeFileSync(bad, "fn main() { 1 / 0; }");
    expect(wisp("run", bad)).toEqual([1, "", `${bad}:1:15: panic: division by zero\n`]);
    expect(wisp("run", path("missing.wisp"))).toEqual([1, "", expect.stringMatching(/^wisp: ENOENT.*\n$/)]);

    wisp("build", good, path("good.wasm"));
    return readFileSync(path("good.wasm"));
  });
  expect(await run(wasm)).toMatchObject({ status: 0, output: "42\n" });
});
