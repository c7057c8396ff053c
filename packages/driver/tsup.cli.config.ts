/** Bundles the command with everything it imports, from sources. CommonJS, since commander fails in an ESM bundle. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig, type Options } from "tsup";

const RUN_AND_SAVE = `
  const { script, cachePath } = require("./bin/wyrm.js");
  process.on("exit", () => require("node:fs").writeFileSync(cachePath, script.createCachedData()));`;

/** Makes a code cache that bin/wyrm.js loads. It holds the functions that these runs call, each adding to the last. */
async function saveCodeCache(command: readonly string[]): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "wyrm-build-"));
  const wyrm = (...args: string[]) => execFileSync(process.execPath, ["-e", RUN_AND_SAVE, "wyrm", ...command, ...args]);
  try {
    wyrm("warm-up.ll", "-o", join(scratch, "warm-up.bc"));
    wyrm(scratch, "-S", "--out-dir", scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function bundle(name: string, warmUp: readonly string[], leftOut: string[]): Options {
  return {
    entry: { [name]: "src/cli/main.ts" },
    outDir: "dist-cli",
    format: "cjs",
    target: "node20",
    noExternal: [/./],
    esbuildOptions(options) {
      options.conditions = ["@wyrm/source"];
      options.external = leftOut;
      // Less to read at each start. Names stay, for stack traces.
      options.minifyWhitespace = true;
      options.lineLimit = 120;
      // A script that is compiled from a code cache cannot use `import()`.
      options.supported = { "dynamic-import": false };
    },
    onSuccess: () => saveCodeCache(warmUp),
  };
}

// Each bundle is whole. The first lacks the optimiser and the back end, whose mere size would slow the start of every command.
rmSync("dist-cli", { recursive: true, force: true });
export default defineConfig([
  bundle(
    "wyrm",
    ["upgrade"],
    [
      "./opt/optimizer.ts",
      "./opt/plugins.ts",
      "./link.ts",
      "./migrate/migrate.ts",
      "./graph/draw.ts",
      "./compile.ts",
      "./execute.ts",
      "./run-wasm.ts",
      "@wyrm/downgrade",
    ],
  ),
  bundle("wyrm-full", ["opt", "-O2"], []),
]);
