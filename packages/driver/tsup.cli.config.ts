/** Bundles the command with everything it imports, from sources. CommonJS, since commander fails in an ESM bundle. */
import { defineConfig } from "tsup";

export default defineConfig({
  entry: { wyrm: "src/cli/main.ts" },
  outDir: "dist-cli",
  format: "cjs",
  target: "node20",
  noExternal: [/./],
  clean: true,
  esbuildOptions(options) {
    options.conditions = ["@wyrm/source"];
  },
});
