import { type Fault, verifyModule } from "@wyrm/ir-core";
import { runTool, testWithTools } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { parseModule } from "../../src/index.ts";
import { caseFiles } from "./cases.ts";

const EXPECTATION = /^ *; \^ (.*)/;

function expectedFaults(text: string) {
  let blamed = 0;
  return text.split("\n").flatMap((line, index) => {
    const expectation = EXPECTATION.exec(line);
    if (expectation === null) blamed = index + 1;
    return expectation === null ? [] : [`${blamed}: ${expectation[1]}`];
  });
}

function describeFault({ at, problem, concernsDebugInfo }: Fault) {
  return `${at !== null && "line" in at ? at.line : "nowhere"}: ${concernsDebugInfo ? "debug info" : "error"}: ${problem}`;
}

function verdictOfLlvm(text: string) {
  const { status, stderr } = runTool("llvm-as-22", ["-disable-output"], text);
  if (stderr.includes("ignoring invalid debug info")) return "debug info";
  return status === 0 && stderr === "" ? "valid" : "error";
}

describe.each(caseFiles)("$file", ({ cases }) => {
  test.each(cases)("$name", ({ text }) => {
    expect(verifyModule(parseModule(text)).map(describeFault)).toEqual(expectedFaults(text));
  });

  testWithTools("llvm-as-22")("LLVM 22 agrees on each case", { timeout: 60_000 }, () => {
    for (const { name, text } of cases)
      expect(verdictOfLlvm(text), name).toBe(expectedFaults(text)[0]?.split(": ")[1] ?? "valid");
  });
});
