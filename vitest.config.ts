import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["@wyrm/source"] } },
  test: {
    include: ["**/test/**/*.test.ts"],
    // Loading the sources costs more than most tests, and the libraries keep no global state.
    isolate: false,
    experimental: { fsModuleCache: true },
    // Only a hang should time out, however busy the machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
