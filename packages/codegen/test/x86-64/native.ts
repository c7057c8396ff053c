/** Compiling modules with us or with llc, and running them. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { verifyModule } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { runTool, type ToolResult, toolBytes } from "@wyrm/testing";
import { compileToObject } from "../../src/x86-64.ts";

export const levels = [0, 2] as const;

export function compiled(text: string, level: 0 | 2): Uint8Array {
  const module = parseModule(text);
  verifyModule(module);
  return compileToObject(module, { level, checkAllocation: true });
}

export function compiledByLlvm(text: string, level = "-O0"): Uint8Array {
  return toolBytes("llc-22", [level, "-mtriple=x86_64-linux-gnu", "-relocation-model=pic", "-filetype=obj"], text);
}

export function linkAndRun(...objects: Uint8Array[]): ToolResult {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-"));
  try {
    const paths = objects.map((_, i) => join(folder, `${i}.o`));
    for (const [i, path] of paths.entries()) writeFileSync(path, objects[i]!);
    toolBytes("cc", [...paths, "-o", join(folder, "program"), "-Wl,--as-needed", "-lm", "-lstdc++"]);
    return runTool(join(folder, "program"), []);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Seeded choices. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }
}
