/** `!nvvm.annotations`: each entry is a global, then pairs of a key and a value. */
import {
  attribute,
  callingConventions,
  type IrFunction,
  isGlobal,
  type MetadataNode,
  stringAttribute,
} from "@wyrm/ir-core";
import { elementsOf } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { nvvmAnnotations } from "./rules.ts";
import { type Element, integerIn } from "./tuples.ts";

export function upgradeNvvmAnnotations(upgrade: Upgrade): void {
  const { module } = upgrade;
  const entries = module.namedMetadata.get("nvvm.annotations");
  if (entries === undefined || !upgrade.applies(nvvmAnnotations)) return;
  const remaining: MetadataNode[] = [];
  for (const entry of new Set(entries)) {
    const [global, ...pairs] = elementsOf(entry);
    // An optimiser that deleted the global left a null here.
    if (!isGlobal(global)) continue;
    const kept: Element[] = [];
    for (let i = 0; i < pairs.length; i += 2) {
      const [key, value] = [pairs[i], pairs[i + 1] ?? null];
      if (global.kind === "function" && typeof key === "string" && annotate(global, key, value)) {
        upgrade.applied(nvvmAnnotations, entry.sourceOffset);
      } else {
        kept.push(...pairs.slice(i, i + 2));
      }
    }
    if (kept.length > 0) remaining.push(module.tuple([global, ...kept]));
  }
  module.namedMetadata.set("nvvm.annotations", remaining);
}

/** Returns whether the function itself now says what the annotation did. */
function annotate(fn: IrFunction, key: string, value: Element): boolean {
  if (key === "grid_constant") return markGridConstants(fn, value);
  const number = integerIn(value);
  if (number === null) return false;
  const set = (name: string, text: string): true => {
    fn.attributes = fn.attributes.with("fn", stringAttribute(`nvvm.${name}`, text));
    return true;
  };
  const dimension = /^(maxntid|reqntid|cluster_dim(?=_))_?([xyz])$/.exec(key);
  if (dimension !== null) {
    const sizes = fn.attributes.fn.getString(`nvvm.${dimension[1]}`)?.split(",") ?? [];
    sizes["xyz".indexOf(dimension[2]!)] = `${number}`;
    return set(dimension[1]!, Array.from(sizes, (size) => size ?? "1").join());
  }
  switch (key) {
    case "kernel":
      if (number !== 0n) fn.callingConvention = callingConventions.ptx_kernel;
      return true;
    case "align":
      return alignParameter(fn, Number(number >> 16n), Number(number & 0xffffn));
    case "cluster_max_blocks":
      return set("maxclusterrank", `${number}`);
    case "maxclusterrank":
    case "minctasm":
    case "maxnreg":
      return set(key, `${number}`);
    default:
      return false;
  }
}

/** Position 0 is the result. */
function alignParameter(fn: IrFunction, position: number, bytes: number): boolean {
  if (position > fn.arguments.length || bytes === 0 || (bytes & (bytes - 1)) !== 0) return false;
  fn.attributes = fn.attributes.with(position === 0 ? "result" : position - 1, attribute("alignstack", bytes));
  return true;
}

function markGridConstants(fn: IrFunction, list: Element): boolean {
  const positions = elementsOf(list).map((element) => Number(integerIn(element)));
  if (positions.some((position) => position < 1 || position > fn.arguments.length)) return false;
  for (const position of positions) {
    fn.attributes = fn.attributes.with(position - 1, stringAttribute("nvvm.grid_constant"));
  }
  return true;
}
