/** `memory(...)` for targets that tell fewer kinds of memory apart, or none. What is said only ever gets weaker. */
import { type AttributeLike, type MemoryLocation, memoryAccessOf, memoryAttribute } from "@wyrm/ir-core";
import { memoryAccesses } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";
import { attributeRules } from "./rules.ts";

/** The rule that changes the attribute, with what replaces it; null if the target has it as it is. */
export function oldMemory(run: DowngradeRun, value: bigint): [Rule, AttributeLike[]] | null {
  // One bit for reading and one for writing.
  const at = (location: MemoryLocation): number => memoryAccesses.indexOf(memoryAccessOf(value, location));
  const onTarget = [at("target_mem0"), at("target_mem1")].filter((access) => access !== at("other"));
  const hidden = onTarget.reduce((all, access) => all | access, at("inaccessiblemem"));
  const mergesErrno = run.needs(attributeRules.errno) && at("errnomem") !== at("other");
  const other = at("other") | (mergesErrno ? at("errnomem") : 0);
  if (run.needs(attributeRules.memory)) return [attributeRules.memory, oldKeywords(at("argmem"), hidden, other)];
  if (!mergesErrno && onTarget.length === 0) return null;
  const merged = memoryAttribute(memoryAccesses[other]!, {
    argmem: memoryAccessOf(value, "argmem"),
    inaccessiblemem: memoryAccesses[hidden]!,
    errnomem: memoryAccesses[mergesErrno ? other : at("errnomem")]!,
  });
  return [mergesErrno ? attributeRules.errno : attributeRules.targetMemory, [merged]];
}

function oldKeywords(argument: number, hidden: number, other: number): AttributeLike[] {
  const access = memoryAccesses[argument | hidden | other]!;
  if (access === "none") return ["readnone"];
  const keywords: AttributeLike[] = access === "readwrite" ? [] : [access === "read" ? "readonly" : "writeonly"];
  if (other !== 0) return keywords;
  if (hidden === 0) return [...keywords, "argmemonly"];
  return [...keywords, argument === 0 ? "inaccessiblememonly" : "inaccessiblemem_or_argmemonly"];
}
