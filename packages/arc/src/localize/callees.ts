/** What is known of a callee: its body, or its role in the C library. */
import { hasExactDefinition } from "@wyrm/analyses";
import type { IrFunction } from "@wyrm/ir-core";

/** None keeps a pointer or gives one to another thread. `reads`: it only looks at bytes, to print or compare them. */
export type LibraryRole = "allocates" | "reallocates" | "frees" | "reads";

const names: Readonly<Record<LibraryRole, string>> = {
  allocates: "malloc calloc aligned_alloc",
  reallocates: "realloc",
  frees: "free",
  reads: "printf fprintf puts fputs strlen strcmp strncmp memcmp bcmp",
};

const roles: ReadonlyMap<string, LibraryRole> = new Map(
  Object.entries(names).flatMap(([role, list]) => list.split(" ").map((name) => [name, role as LibraryRole] as const)),
);

export function libraryRoleOf(fn: IrFunction): LibraryRole | null {
  return fn.isDeclaration && !fn.attributes.fn.has("nobuiltin") ? (roles.get(fn.name) ?? null) : null;
}

/** Whether a call of a function is sure to do what its instructions say, and no more. */
export function hasKnownBody(fn: IrFunction): boolean {
  return hasExactDefinition(fn) && !fn.attributes.fn.has("naked");
}
