/** Makes executables of the benchmarks and their twins. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { constantInt, type MetadataNode, type Module } from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";
import { cached, toolText } from "@wyrm/testing/commands";
import type { Benchmark } from "./index.ts";

const twins = join(import.meta.dirname, "../twins");
const cache = join(import.meta.dirname, "../../../.cache/arc-bench");

/** Compiles a source text, unless the same has been compiled before. */
function compiled(label: string, tool: string, flags: readonly string[], source: string): string {
  const digest = createHash("sha256")
    .update([tool, ...flags, source].join("\0"))
    .digest("hex");
  return cached(join(cache, `${label}-${digest.slice(0, 16)}`), (out) =>
    toolText(tool, [...flags, "-", "-o", out], source),
  );
}

function twinSource(file: string): string {
  return readFileSync(join(twins, file), "utf8");
}

function threadStarter(): string {
  return compiled("thread", "clang-22", ["-c", "-xc"], twinSource("thread.c"));
}

/** Only LLVM's back end runs, and none of its optimiser. */
export function executableOf(module: Module, level: "-O0" | "-O2"): string {
  // As clang does for the twins, say that it is an executable and not a shared library.
  const flag = (behaviour: number, name: string): MetadataNode =>
    module.tuple([constantInt(module.context.i32, behaviour), name, constantInt(module.context.i32, 2)]);
  module.namedMetadata.set("llvm.module.flags", [flag(8, "PIC Level"), flag(7, "PIE Level")]);
  const flags = [level, "-Xclang", "-disable-llvm-passes", "-xir"];
  return compiled(module.name, "clang-22", [threadStarter(), "-pthread", ...flags], printModule(module));
}

export function twinOf(name: Benchmark, kind: "shared_ptr" | "manual", size: number): string {
  const flags = ["-O2", `-DSIZE=${size}L`, "-pthread", threadStarter()];
  return kind === "manual"
    ? compiled(`${name}.c`, "clang-22", [...flags, "-xc"], twinSource(`${name}.c`))
    : compiled(`${name}.cpp`, "clang++-22", [...flags, "-std=c++20", "-xc++"], twinSource(`${name}.cpp`));
}
