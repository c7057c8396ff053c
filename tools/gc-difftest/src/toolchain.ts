import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileToObject } from "@wyrm/codegen/x86-64";
import type { Module } from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";
import { toolBytes } from "@wyrm/testing/commands";

const ROOT = join(import.meta.dirname, "../../..");
const TIME_LIMIT_MS = 120_000;

export const backEnds = ["wyrm", "llc"] as const;
export type BackEnd = (typeof backEnds)[number];

export interface Run {
  readonly lines: readonly string[];
  /** Null if it ended well. */
  readonly failure: string | null;
}

export function objectOf(module: Module, backEnd: BackEnd, level: 0 | 2): Uint8Array {
  if (backEnd === "wyrm") return compileToObject(module, { level, checkAllocation: level > 0 });
  return toolBytes("llc-22", [`-O${level}`, "-filetype=obj", "-relocation-model=pic", "-o", "-"], printModule(module));
}

/** Links objects with the example's collector, which it compiles once, and runs them. */
export class Toolchain {
  private readonly folder: string;
  private readonly compiled = new Map<string, string>();

  constructor(folder: string) {
    this.folder = folder;
  }

  run(object: Uint8Array, { isStressed = true, hasMain = false } = {}): Run {
    const [file, program] = [join(this.folder, "program.o"), join(this.folder, "program")];
    writeFileSync(file, object);
    const sources = ["examples/gc/collector.c", ...(hasMain ? [] : ["tools/gc-difftest/src/harness.c"])];
    // LLVM's stack maps hold addresses in a read-only section.
    toolBytes("cc", ["-no-pie", file, ...sources.map((source) => this.compile(source)), "-lstdc++", "-o", program]);
    const env = isStressed ? { GC_STRESS: "1" } : {};
    const { status, signal, stdout, stderr } = spawnSync(program, { env, encoding: "utf8", timeout: TIME_LIMIT_MS });
    return {
      lines: stdout.split("\n").slice(0, -1),
      failure: status === 0 ? null : stderr.trim() || `${signal ?? status}`,
    };
  }

  private compile(source: string): string {
    if (!this.compiled.has(source)) {
      const object = join(this.folder, `${this.compiled.size}.o`);
      const flags = ["-O2", "-Wall", "-Werror", "-fexceptions", `-I${join(ROOT, "packages/gc/include")}`];
      toolBytes("cc", [...flags, "-c", join(ROOT, source), "-o", object]);
      this.compiled.set(source, object);
    }
    return this.compiled.get(source)!;
  }
}
