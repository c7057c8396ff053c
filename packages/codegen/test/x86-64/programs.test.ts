import { readdirSync, readFileSync } from "node:fs";
import { testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { compiled, levels, linkAndRun } from "./native.ts";

const folder = new URL("programs/", import.meta.url);

for (const name of readdirSync(folder)) {
  for (const level of levels) {
    testWithTools("cc")(`${name} returns 0 at level ${level}`, { timeout: 60_000 }, () => {
      expect(linkAndRun(compiled(readFileSync(new URL(name, folder), "utf8"), level)).status).toBe(0);
    });
  }
}
