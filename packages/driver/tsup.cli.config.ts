/** Bundles the command with everything it imports, from sources. CommonJS, since commander fails in an ESM bundle. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "tsup";

const RUN_AND_SAVE = `
  const { script, cachePath } = require("./bin/wyrm.js");
  process.on("exit", () => require("node:fs").writeFileSync(cachePath, script.createCachedData()));`;

/** Makes the code cache that bin/wyrm.js loads. It holds the functions that these runs call, each adding to the last. */
async function saveCodeCache(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "wyrm-build-"));
  const wyrm = (...args: string[]) => execFileSync(process.execPath, ["-e", RUN_AND_SAVE, "wyrm", ...args]);
  try {
    wyrm("upgrade", "warm-up.ll", "-o", join(scratch, "warm-up.bc"));
    wyrm("upgrade", scratch, "--out-dir", scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

export default defineConfig({
  entry: { wyrm: "src/cli/main.ts" },
  outDir: "dist-cli",
  format: "cjs",
  target: "node20",
  noExternal: [/./],
  clean: true,
  esbuildOptions(options) {
    options.conditions = ["@wyrm/source"];
    // Less to read at each start. Names stay, for stack traces.
    options.minifyWhitespace = true;
    options.lineLimit = 120;
    // A script that is compiled from a code cache cannot use `import()`.
    options.supported = { "dynamic-import": false };
  },
  onSuccess: saveCodeCache,
});
