/** The part of the built-in runtime that goes inside a stand-alone module. The rest is JavaScript, in ../host. */
import { Module } from "@wyrm/ir-core";
import { isDefinedHere } from "../../data/special-globals.ts";
import { asksForImport } from "../external-names.ts";
import { allocator } from "./allocator.ts";
import { type Definition, Routine } from "./routine.ts";
import { strings } from "./strings.ts";

export function isInLibrary(name: string): boolean {
  return Object.hasOwn(allocator, name) || Object.hasOwn(strings, name);
}

/** Definitions of the functions that `module` declares, but for those that the host will supply. */
export function runtimeLibrary(module: Module, supplied: ReadonlySet<string> = new Set()): Module {
  const library = new Module("<runtime>", module.context);
  library.targetTriple = module.targetTriple;
  library.dataLayout = module.dataLayout;
  const define = (name: string, definition: Definition): void => {
    if (!supplied.has(name)) Routine.define(library, name, definition, false);
  };
  for (const [name, definition] of Object.entries(strings)) if (isWanted(module, name)) define(name, definition);
  // Our `free` and `realloc` would misread the blocks of another `malloc`.
  if (supplied.has("malloc") || hasOwnMalloc(module)) return library;
  const wanted = Object.keys(allocator).filter((name) => isWanted(module, name));
  if (wanted.length === 0) return library;
  // Cutting such a size down to a 32-bit `size_t` would give a small block for a huge request.
  const isWide = wanted.some((name) => module.getFunction(name)!.valueType.parameters.includes(module.context.i64));
  // The others call `malloc`, so it comes first.
  for (const name of ["malloc", ...wanted]) define(name, isWide ? withWideSizes(allocator[name]!) : allocator[name]!);
  return library;
}

function isWanted(module: Module, name: string): boolean {
  const fn = module.getFunction(name);
  return fn !== null && !isDefinedHere(fn);
}

function hasOwnMalloc(module: Module): boolean {
  const malloc = module.getGlobal("malloc");
  return malloc !== null && (malloc.isDeclaration ? asksForImport(malloc) : !malloc.hasLocalLinkage);
}

function withWideSizes({ type: [result, ...parameters], body }: Definition): Definition {
  return { type: [result, ...parameters.map((each) => (each === "size" ? "i64" : each))], body };
}
