/** Compiles Objective-C, and runs it on the counting runtime unoptimised, after LLVM's `objc-arc` and after ours. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Builder, isCall } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, toolBytes, toolText } from "@wyrm/testing/commands";
import { runPipeline } from "@wyrm/transforms";
import { arcPasses } from "../../src/index.ts";

const here = import.meta.dirname;

export interface Run {
  readonly name: string;
  readonly output: string;
  readonly retains: number;
  readonly releases: number;
}

export function frontEndOutput(source: string): string {
  const flags = ["-fobjc-arc", "-fobjc-runtime=gnustep-2.0", "-fblocks", "-O2", "-Xclang", "-disable-llvm-passes"];
  return toolText(
    "clang-22",
    [...flags, "-w", "-I", here, "-S", "-emit-llvm", "-x", "objective-c", "-", "-o", "-"],
    source,
  );
}

/** Writes the calls that `clang.arc.attachedcall` stands for, as clang does for some targets. */
export function withExplicitClaims(ir: string): string {
  const module = parseModule(ir);
  for (const at of module.functions.flatMap((fn) => [...fn.instructions()])) {
    if (!isCall(at)) continue;
    const claim = at.bundles.find(({ tag }) => tag === "clang.arc.attachedcall")?.values[0];
    if (at.calledFunction?.name === "llvm.objc.clang.arc.noop.use") at.erase();
    if (claim?.kind !== "function") continue;
    at.bundles = [];
    new Builder(module).moveTo(at.opcode === "invoke" ? at.normalDestination.firstNonPhi! : at.next!).call(claim, [at]);
  }
  return printModule(module);
}

/** `preparation` is the pipeline of LLVM's that runs first. */
export function compareOn(ir: string, preparation: string): Record<"before" | "llvm" | "ours", Run[]> {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-objc-"));
  const [runtime, executable] = [join(folder, "runtime.o"), join(folder, "program")];
  const run = (text: string): Run[] => {
    // An optimising back end would do this, and also fuse calls.
    const lowered = withExplicitClaims(text).replace(/^ .* @llvm\.objc\.clang\.arc\.use\(.*$/gm, "");
    toolBytes("clang-22", ["-w", "-x", "ir", "-", "-x", "none", runtime, "-o", executable], lowered);
    const { status, stdout } = runTool(executable, []);
    const lines = stdout.toString().trimEnd().split("\n");
    if (status !== 0) throw new Error(`the program failed: ${lines.at(-1)}`);
    return lines.map((line) => {
      const [, name, output, retains, releases] = /^(\w+):(.*); (\d+) (\d+)$/.exec(line)!;
      return { name: name!, output: output!, retains: Number(retains), releases: Number(releases) };
    });
  };
  try {
    toolBytes("clang-22", ["-c", join(here, "runtime.c"), "-o", runtime]);
    const prepared = toolText("opt-22", ["-S", `-passes=${preparation}`], ir);
    const module = parseModule(prepared);
    runPipeline(module, [arcPasses["objc-arc"]], { verifyEach: true });
    const llvm = toolText("opt-22", ["-S", "-passes=objc-arc"], prepared);
    return { before: run(prepared), llvm: run(llvm), ours: run(printModule(module)) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
