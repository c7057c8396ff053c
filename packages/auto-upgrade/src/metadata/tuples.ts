/** Reads metadata whose shape cannot be trusted. */
import { isConstant, type Metadata, type Module } from "@wyrm/ir-core";
import { elementsOf } from "@wyrm/ir-core/internal";

export type Element = Metadata | null;

/** The unsigned value of an integer constant; null for anything else. */
export function integerIn(value: unknown): bigint | null {
  return isConstant(value) && value.kind === "int" ? value.unsigned : null;
}

/** Adds to a list in a map, which is made on first need. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [item]);
  else list.push(item);
}

/** A tuple of the elements of `list` and then `more`. */
export function extended(module: Module, list: Element, more: readonly Element[]): Metadata {
  return module.tuple([...elementsOf(list), ...more]);
}
