import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["@wyrm/source"] } },
  test: {
    include: ["**/test/**/*.test.ts"],
    // Only a hang should time out, however busy the machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
