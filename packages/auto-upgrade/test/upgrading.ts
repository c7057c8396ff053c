import { IrError, verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { upgradeModule } from "../src/index.ts";

/** Upgrades a text, and tells what the listener heard and what the verifier makes of the result. */
export function upgrade(source: string, likeLlvm = false) {
  const module = parseModule(source, { fileName: "old.ll" });
  const applied = new Set<string>();
  const warnings: string[] = [];
  upgradeModule(module, {
    likeLlvm,
    listener: {
      applied: (rule) => applied.add(rule.id),
      dropped: (_, what, matters) => matters && warnings.push(what),
    },
  });
  const faults = verifyModule(module).map(({ problem }) => problem);
  return { module, text: printModule(module), applied: [...applied], warnings, faults };
}

/** The lines that matter, without comments and indentation. */
export function linesOf(text: string) {
  return text
    .split("\n")
    .map((line) => line.replace(/(^|\s+); .*/, "").trim())
    .filter((line) => line !== "" && !line.startsWith("source_filename"));
}

/** The error that the upgrade throws. */
export function refusal(source: string): IrError {
  const module = parseModule(source, { fileName: "old.ll" });
  try {
    upgradeModule(module);
  } catch (error) {
    if (error instanceof IrError) return error;
    throw error;
  }
  throw new Error("the upgrade succeeded");
}

interface Change {
  before: string;
  /** Lines that the output must have, in this order. */
  after: string;
  /** A rule that must be reported. */
  rule?: string;
  likeLlvm?: boolean;
}

/** Tests one upgrade: its output, that it is valid and final, and that LLVM 22 would not change it. */
export function testChange(name: string, { before, after, rule, likeLlvm }: Change) {
  test(name, () => {
    const { module, text, applied, faults } = upgrade(before, likeLlvm);
    const expected = linesOf(after);
    const lines = linesOf(text);
    expect(
      lines.filter((line) => expected.includes(line)),
      text,
    ).toEqual(expected);
    expect(faults).toEqual([]);
    if (rule !== undefined) expect(applied).toContain(rule);

    upgradeModule(module, { likeLlvm: likeLlvm ?? false, listener: { applied: ({ id }) => expect.unreachable(id) } });
    expect(printModule(module)).toBe(text);
    expect(upgrade(text, likeLlvm)).toMatchObject({ text, applied: [] });
  });
  testWithTools("llvm-as-22", "llvm-dis-22")(`${name}, and LLVM 22 agrees`, () => {
    const { text } = upgrade(before, likeLlvm);
    expect(linesOf(toolText("llvm-dis-22", [], toolBytes("llvm-as-22", [], text)))).toEqual(linesOf(text));
  });
}

/** Tests that an old program's `main` still returns 42. */
export function testProgram(name: string, source: string) {
  testWithTools("lli-22")(name, () => {
    const { text, faults } = upgrade(source);
    expect(faults).toEqual([]);
    const { status, stderr } = runTool("lli-22", [], text);
    expect({ status, stderr }, text).toEqual({ status: 42, stderr: "" });
  });
}
