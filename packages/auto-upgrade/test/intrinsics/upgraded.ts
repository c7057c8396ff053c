import { verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { expect } from "vitest";
import { upgradeModule } from "../../src/index.ts";

/** Upgrades IR, and checks that the result is valid and that a second upgrade leaves it alone. */
export function upgraded(source: string, likeLlvm = false) {
  const once = (text: string) => {
    const module = parseModule(text, { fileName: "old.ll" });
    const rules = new Set<string>();
    upgradeModule(module, { likeLlvm, listener: { applied: ({ id }) => void rules.add(id) } });
    expect(verifyModule(module)).toEqual([]);
    return { text: printModule(module), rules };
  };
  const first = once(source);
  expect(once(first.text)).toEqual({ text: first.text, rules: new Set() });
  return first;
}

export function linesOf(text: string) {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "");
}

/** The instructions of every function, without returns or comments. */
export function instructionsOf(text: string) {
  return linesOf((text.match(/^ {2}(?!ret )[^;\n]*/gm) ?? []).join("\n"));
}
