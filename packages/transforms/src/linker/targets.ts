/** Merges what modules say of their target: the triple, the data layout and module-level assembly. */
import type { Diagnostic, Module } from "@wyrm/ir-core";

/** The first triple and layout that are given hold, except that an Apple triple takes the latest system version. */
export function mergeTargets(result: Module, modules: readonly Module[], warn: (warning: Diagnostic) => void): void {
  for (const module of modules) {
    const { targetTriple, dataLayout, inlineAsm } = module;
    const warnOf = (what: string, found: string, kept: string): void => {
      const problem = `the ${what} is "${found}", but the linked module has "${kept}"`;
      warn({ severity: "warning", at: module.origin.locate(-1), problem });
    };
    if (result.dataLayout.text === "") result.dataLayout = dataLayout;
    if (dataLayout.text !== "" && dataLayout.text !== result.dataLayout.text) {
      warnOf("data layout", dataLayout.text, result.dataLayout.text);
    }
    result.targetTriple ||= targetTriple;
    if (targetTriple !== "" && familyOf(targetTriple) !== familyOf(result.targetTriple)) {
      warnOf("target triple", targetTriple, result.targetTriple);
    } else if (targetTriple.includes("-apple-") && versionOf(targetTriple) > versionOf(result.targetTriple)) {
      result.targetTriple = targetTriple;
    }
    if (inlineAsm !== "") result.inlineAsm += modeDirectivesFor(targetTriple) + inlineAsm;
  }
}

/** Equal for triples whose code can be mixed: ARM with Thumb, and any versions of one Apple system. */
function familyOf(triple: string): string {
  return triple.replace(/^thumb/, "arm").replace(/(-apple-[a-z]+)[\d.]*/, "$1");
}

function versionOf(triple: string): number {
  const [major = 0, minor = 0, patch = 0] = (/-apple-[a-z]+([\d.]*)/.exec(triple)?.[1] ?? "").split(".").map(Number);
  return (major * 1000 + minor) * 1000 + patch;
}

/** Assembly for 32-bit ARM must say which instruction set it is in, once it follows another module's. */
function modeDirectivesFor(triple: string): string {
  if (triple.startsWith("thumb")) return ".text\n.balign 2\n.thumb\n";
  return /^arm(?!64)/.test(triple) ? ".text\n.balign 4\n.arm\n" : "";
}
