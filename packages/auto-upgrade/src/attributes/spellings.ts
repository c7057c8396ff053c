/** Attributes that changed their spelling. Each function takes one set and gives it back if it is current. */
import {
  type Attribute,
  type AttributeName,
  type AttributeSet,
  attribute,
  capturesAttribute,
  type MemoryAccess,
  memoryAttribute,
  stringAttribute,
} from "@wyrm/ir-core";
import type { Rule } from "../rule.ts";

export interface Respelling {
  readonly rule: Rule;
  readonly respell: (set: AttributeSet) => AttributeSet;
}

export function withoutStrings(set: AttributeSet, ...names: string[]): AttributeSet {
  return set.filter((item) => item.kind !== "string" || !names.includes(item.name));
}

/** What each old attribute allowed. Several together allow only what all of them do. */
function memoryLimits(): [AttributeName, Attribute][] {
  const any: MemoryAccess = "readwrite";
  return [
    ["readnone", memoryAttribute("none")],
    ["readonly", memoryAttribute("read")],
    ["writeonly", memoryAttribute("write")],
    ["argmemonly", memoryAttribute("none", { argmem: any })],
    ["inaccessiblememonly", memoryAttribute("none", { inaccessiblemem: any })],
    ["inaccessiblemem_or_argmemonly", memoryAttribute("none", { argmem: any, inaccessiblemem: any })],
  ];
}

const memoryEffects: Respelling = {
  rule: {
    id: "memory-attribute",
    release: 16,
    change:
      "`memory(...)` replaced `readnone`, `readonly`, `writeonly`, `argmemonly`, `inaccessiblememonly` and " +
      "`inaccessiblemem_or_argmemonly` on functions and calls.",
    action: "They are combined into one `memory(...)`.",
  },
  respell(set) {
    const limits = memoryLimits().filter(([name]) => set.has(name));
    if (limits.length === 0) return set;
    let bits = set.get("memory")?.value ?? -1n;
    for (const [, limit] of limits) if (limit.kind === "integer") bits &= limit.value;
    return set.without(...limits.map(([name]) => name)).with(attribute("memory", bits));
  },
};

const framePointer: Respelling = {
  rule: {
    id: "frame-pointer-attribute",
    release: 10,
    change: '`"frame-pointer"` replaced `"no-frame-pointer-elim"` and `"no-frame-pointer-elim-non-leaf"`.',
    action: 'They become `"frame-pointer"` with the value `all`, `non-leaf` or `none`.',
  },
  respell(set) {
    const [always, inNonLeaves] = ["no-frame-pointer-elim", "no-frame-pointer-elim-non-leaf"];
    const rest = withoutStrings(set, always, inNonLeaves);
    if (rest === set) return set;
    const fallback = set.getString(inNonLeaves) === undefined ? "none" : "non-leaf";
    return rest.with(stringAttribute("frame-pointer", set.getString(always) === "true" ? "all" : fallback));
  },
};

const nullPointer: Respelling = {
  rule: {
    id: "null-pointer-attribute",
    release: 11,
    change: 'The keyword `null_pointer_is_valid` replaced `"null-pointer-is-valid"`.',
    action: 'The value `"true"` becomes the keyword, and any other is removed.',
  },
  respell(set) {
    const rest = withoutStrings(set, "null-pointer-is-valid");
    return set.getString("null-pointer-is-valid") === "true" ? rest.with("null_pointer_is_valid") : rest;
  },
};

const captures: Respelling = {
  rule: {
    id: "captures-attribute",
    release: 21,
    change: "`captures(...)` replaced `nocapture`.",
    action: "`nocapture` becomes `captures(none)`.",
  },
  respell: (set) => (set.has("nocapture") ? set.without("nocapture").with(capturesAttribute([])) : set),
};

export const functionRespellings: readonly Respelling[] = [memoryEffects, framePointer, nullPointer];
export const parameterRespellings: readonly Respelling[] = [captures];
