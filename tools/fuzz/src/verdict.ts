/** What every input must end in. */
import { fileKindOf, findBitcode, writeBitcode } from "@wyrm/bitcode";
import { loadModule } from "@wyrm/driver";
import { type Diagnostic, IrError, type Module } from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";
import type { Fault } from "./protocol.ts";

const STACK_FRAMES_COMPARED = 2;

/** An input must give verified modules that can be written and read back, or an `IrError` with a position. */
export function verdictOn(input: Uint8Array, likeLlvm: boolean): "accepted" | "refused" | Fault {
  let modules: Module[];
  try {
    const found = findBitcode(input, "case").modules.map(({ bytes }) => bytes);
    modules = (found.length > 1 ? found : [input]).map(
      (bytes) => loadModule(bytes, { fileName: "case", likeLlvm }).module,
    );
  } catch (error) {
    if (!(error instanceof IrError) || error.kind === "internal") return faultOf("exception", error);
    const isPlaced = ({ at }: Diagnostic): boolean => at !== null && ("line" in at || fileKindOf(input) !== null);
    const unplaced = [error, ...error.others].find((diagnostic) => !isPlaced(diagnostic));
    return unplaced === undefined
      ? "refused"
      : { group: `no position: ${gist(unplaced.problem)}`, detail: error.stack! };
  }
  for (const module of modules) {
    const fault =
      roundTripFault("text", likeLlvm, () => printModule(module)) ??
      roundTripFault("bitcode", likeLlvm, () => writeBitcode(module));
    if (fault !== null) return fault;
  }
  return "accepted";
}

function roundTripFault(format: string, likeLlvm: boolean, write: () => Uint8Array | string): Fault | null {
  let output: Uint8Array | string | null = null;
  try {
    output = write();
    loadModule(output, { fileName: "output", likeLlvm });
    return null;
  } catch (error) {
    // A format may have no way to say what the other can, such as a zero byte in an attribute.
    if (output === null && error instanceof IrError && error.kind === "unsupported" && error.at !== null) return null;
    return faultOf(`writing ${format} and reading it back`, error);
  }
}

/** Our own errors are told apart by their words, since a few helpers throw them all, and others by their stack. */
function faultOf(stage: string, error: unknown): Fault {
  const { name, stack = "" } = error instanceof Error ? error : new Error(String(error));
  if (error instanceof IrError) return { group: `${stage}: ${gist(error.problem)}`, detail: stack };
  const frames = Array.from(stack.matchAll(/^ +at (?:new )?([\w.$]+)/gm), ([, frame]) => frame);
  return { group: `${stage}: ${name} in ${frames.slice(0, STACK_FRAMES_COMPARED).join(" < ")}`, detail: stack };
}

/** A message without the names and numbers that differ from case to case. */
function gist(problem: string): string {
  return problem.replace(/'[^']*'|"[^"]*"|[%@!][-\w.$]+|\d+/g, "_").slice(0, 60);
}
