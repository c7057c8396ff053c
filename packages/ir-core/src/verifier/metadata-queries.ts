/** Questions about metadata whose shape is not yet known to be right. */
import { ConstantInt } from "../constants/constants.ts";
import type { NodeValue } from "../metadata/di-table.ts";
import { isNode, type Metadata } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";

export type Elements = readonly (NodeValue | undefined)[];

const NO_ELEMENTS: readonly Metadata[] = [];

/** The elements of a tuple. Anything else has none. */
export function elementsOf(value: unknown): readonly (Metadata | null)[] {
  return isNode(value, "tuple") ? value.elements : NO_ELEMENTS;
}

export function isInteger(value: unknown, bits?: number): value is ConstantInt {
  return value instanceof ConstantInt && (bits === undefined || value.type.bits === bits);
}

/** The signed value of an integer constant, rounded if it is huge. */
export function integerIn(value: unknown): number | null {
  return isInteger(value) ? Number(value.compact) : null;
}

export function moduleFlag(module: Module, name: string): NodeValue | undefined {
  return elementsOf(module.namedMetadata.get("llvm.module.flags")?.find((flag) => elementsOf(flag)[1] === name))[2];
}
