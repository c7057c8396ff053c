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

testWithTools("cc")("setjmp is known without its attribute, and when called with another type", () => {
  const text = readFileSync(new URL("setjmp.ll", folder), "utf8")
    .replaceAll(" returns_twice", "")
    .replace("@_setjmp(ptr)", "@_setjmp(...)");
  for (const level of levels) expect(linkAndRun(compiled(text, level)).status).toBe(0);
});
