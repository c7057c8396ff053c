/** The part of the built-in runtime that goes inside a stand-alone module. The rest is JavaScript, in ../host. */
import { Module } from "@wyrm/ir-core";
import { allocator } from "./allocator.ts";
import { Routine } from "./routine.ts";
import { strings } from "./strings.ts";

export function isInLibrary(name: string): boolean {
  return Object.hasOwn(allocator, name) || Object.hasOwn(strings, name);
}

/** Definitions of the functions that `module` declares, but for those that the host will supply. */
export function runtimeLibrary(module: Module, supplied: ReadonlySet<string> = new Set()): Module {
  const library = new Module("<runtime>", module.context);
  library.targetTriple = module.targetTriple;
  library.dataLayout = module.dataLayout;
  const malloc = module.getGlobal("malloc");
  // Our `free` and `realloc` would misread the blocks of another `malloc`.
  const hasOwnHeap = supplied.has("malloc") || (malloc?.isDeclaration === false && !malloc.hasLocalLinkage);
  for (const [name, definition] of Object.entries(hasOwnHeap ? strings : { ...strings, ...allocator })) {
    const fn = module.getFunction(name);
    const isWanted = fn !== null && (fn.isDeclaration || fn.linkage === "available_externally");
    if (isWanted && !supplied.has(name)) Routine.define(library, name, definition, false);
  }
  return library;
}
