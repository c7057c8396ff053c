/** `!llvm.module.flags`. Each flag is a tuple of how it merges, its name and its value. */
import { constantInt, isConstant, isNode, type MetadataNode, type Module } from "@wyrm/ir-core";
import { elementsOf } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { linkerOptions, moduleFlags } from "./rules.ts";
import { type Element, integerIn } from "./tuples.ts";

const FLAGS = "llvm.module.flags";

export const merging = { error: 1n, warning: 2n, override: 4n, max: 7n, min: 8n } as const;

export function findFlag(module: Module, name: string): MetadataNode | undefined {
  return module.namedMetadata.get(FLAGS)?.find((flag) => elementsOf(flag)[1] === name);
}

function makeFlag(module: Module, behaviour: bigint, name: string, value: Element): MetadataNode {
  return module.tuple([constantInt(module.context.i32, behaviour), name, value]);
}

/** Adds a flag, or replaces those of that name. */
export function setFlag(module: Module, behaviour: bigint, name: string, value: Element): void {
  const flags = module.namedMetadata.get(FLAGS) ?? [];
  const others = flags.filter((flag) => elementsOf(flag)[1] !== name);
  module.namedMetadata.set(FLAGS, [...others, makeFlag(module, behaviour, name, value)]);
}

export function upgradeModuleFlags(upgrade: Upgrade): void {
  const { module } = upgrade;
  const { i8, i32 } = module.context;
  const flags = module.namedMetadata.get(FLAGS) ?? [];
  const collection = integerIn(elementsOf(findFlag(module, "Objective-C Garbage Collection"))[2]) ?? 0n;
  flags.forEach((flag, index) => {
    const current = currentFlag(module, flag);
    if (current === null) return;
    current.sourceOffset = flag.sourceOffset;
    flags[index] = current;
    upgrade.applied(moduleFlags, flag.sourceOffset);
  });

  const add = (behaviour: bigint, name: string, value: Element): void => {
    if (findFlag(module, name) !== undefined) return;
    setFlag(module, behaviour, name, value);
    upgrade.applied(moduleFlags, -1);
  };
  if (findFlag(module, "Objective-C Image Info Version") !== undefined) {
    add(merging.override, "Objective-C Class Properties", constantInt(i32, 0));
  }
  // Swift kept its versions in the upper bytes of this flag.
  if (collection > 0xffn) {
    add(merging.error, "Swift ABI Version", constantInt(i32, (collection >> 8n) & 0xffn));
    add(merging.error, "Swift Major Version", constantInt(i8, collection >> 24n));
    add(merging.error, "Swift Minor Version", constantInt(i8, collection >> 16n));
  }
  copyLinkerOptions(upgrade);
}

/** Null if the flag is current, or too malformed to tell. */
function currentFlag(module: Module, flag: MetadataNode): MetadataNode | null {
  const elements = elementsOf(flag);
  const [, name, value = null] = elements;
  const behaviour = integerIn(elements[0]);
  if (elements.length !== 3 || behaviour === null || typeof name !== "string") return null;
  const mustMatch = behaviour === merging.error;
  if (name === "branch-target-enforcement" || name.startsWith("sign-return-address")) {
    return mustMatch ? makeFlag(module, merging.min, name, value) : null;
  }
  switch (name) {
    case "PIC Level":
      return mustMatch || behaviour === merging.max ? makeFlag(module, merging.min, name, value) : null;
    case "PIE Level":
      return mustMatch ? makeFlag(module, merging.max, name, value) : null;
    case "Objective-C Image Info Section":
      if (typeof value !== "string" || !value.includes(" ")) return null;
      return makeFlag(module, behaviour, name, value.replaceAll(" ", ""));
    case "Objective-C Garbage Collection":
      if (!isConstant(value) || value.kind !== "int" || value.type.bits === 8) return null;
      return makeFlag(module, merging.error, name, constantInt(module.context.i8, value.unsigned));
    case "amdgpu_code_object_version":
      return makeFlag(module, behaviour, "amdhsa_code_object_version", value);
    default:
      return null;
  }
}

function copyLinkerOptions(upgrade: Upgrade): void {
  const { module } = upgrade;
  const flag = findFlag(module, "Linker Options");
  const list = elementsOf(flag)[2];
  if (!isNode(list, "tuple") || module.namedMetadata.has("llvm.linker.options")) return;
  const options = list.elements.filter((option) => isNode(option));
  if (options.length < list.elements.length) {
    upgrade.refuse("invalid", "each of the 'Linker Options' must be a tuple of strings", list.sourceOffset);
  }
  module.namedMetadata.set("llvm.linker.options", options);
  upgrade.applied(linkerOptions, flag!.sourceOffset);
}
