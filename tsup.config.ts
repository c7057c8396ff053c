/** Builds the library in the working directory. Its entry points are the `@wyrm/source` files of its `exports`. */
import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

type Exports = Record<string, { "@wyrm/source"?: string }>;

const exports: Exports = JSON.parse(readFileSync("package.json", "utf8")).exports;

export default defineConfig({
  entry: Object.values(exports).flatMap((conditions) => conditions["@wyrm/source"] ?? []),
  format: ["esm", "cjs"],
  platform: "neutral",
  // Entry points share chunks, so each class exists once whichever entry it is reached through.
  splitting: true,
  // Without this, tsup makes split CommonJS by a route that turns every `?.` and `??` into a helper call.
  treeshake: true,
  // Checking is the job of `npm run typecheck`, and would treble the time here.
  dts: { compilerOptions: { ignoreDeprecations: "6.0", noCheck: true } },
  clean: true,
});
