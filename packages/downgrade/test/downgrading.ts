import { upgradeModule } from "@wyrm/auto-upgrade";
import { type Module, verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool } from "@wyrm/testing";
import { expect } from "vitest";
import { type DowngradeListener, downgradeModule } from "../src/index.ts";

/** The older releases whose tools the tests use. */
export const RELEASES = [14, 15, 16, 19];

export const X86 = `target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
`;

export function current(text: string): Module {
  const module = parseModule(text);
  upgradeModule(module, { likeLlvm: true });
  expect(verifyModule(module)).toEqual([]);
  return module;
}

export function downgraded(text: string, release: number, listener: DowngradeListener = {}): string {
  const module = current(text);
  downgradeModule(module, { release, listener });
  return printModule(module, { release });
}

/**
 * Expects each of `parts` in the module for a release, or with a leading `~` not in it. An assembler must accept it
 * without a warning: the release's own, or for one that is not at hand the next that is.
 */
export function expectDowngrade(text: string, release: number, ...parts: string[]): string {
  const old = downgraded(text, release);
  for (const part of parts) {
    if (part.startsWith("~")) expect(old).not.toContain(part.slice(1));
    else expect(old).toContain(part);
  }
  const reader = RELEASES.find((each) => each >= release) ?? 22;
  expect(runTool(`llvm-as-${reader}`, ["-disable-output"], old).stderr).toBe("");
  return old;
}
