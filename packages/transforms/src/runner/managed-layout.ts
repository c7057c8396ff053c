import { DataLayout, type Module } from "@wyrm/ir-core";

/**
 * The module's layout with every managed address space non-integral, whether or not the front end said so. Otherwise a
 * pass could keep a managed pointer as an integer, where no collector finds it.
 */
export function withManagedSpaces({ dataLayout, functions }: Module): DataLayout {
  const missing = new Set<number>();
  for (const { gcStrategy } of functions) {
    for (const space of gcStrategy?.managedAddressSpaces ?? [])
      if (!dataLayout.isNonIntegral(space)) missing.add(space);
  }
  if (missing.size === 0) return dataLayout;
  return DataLayout.parse([dataLayout.text, `ni:${[...missing].join(":")}`].filter(Boolean).join("-"));
}
