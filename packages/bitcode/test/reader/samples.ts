import { readFileSync } from "node:fs";
import { toolBytes } from "@wyrm/testing";

/** The bitcode that a release of LLVM makes of a file in this folder. */
export function assemble(release: number, name: string): Uint8Array {
  return toolBytes(`llvm-as-${release}`, [], readFileSync(new URL(name, import.meta.url)));
}

/** The lines of a module's text that are not comments. */
export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.replace(/\s*; (preds =|No predecessors).*/, ""))
    .filter((line) => line !== "" && !line.startsWith(";"));
}
