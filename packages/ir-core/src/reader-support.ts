/** The members of a module that only Wyrm's own readers, writers and upgrades may reach. */
import type { ConstantExpression } from "./constants/constants.ts";
import type { Context } from "./context.ts";
import { IrFunction } from "./function.ts";
import { GlobalAlias, GlobalIFunc, type GlobalValue, GlobalVariable } from "./globals.ts";
import type { NodeValue } from "./metadata/di-table.ts";
import type { RawNode } from "./metadata/nodes.ts";
import { Module } from "./module.ts";
import type { Origin } from "./origin.ts";
import type { FunctionType, PointerType, Type } from "./types/types.ts";
import { writable } from "./writable.ts";

/** An empty module for a reader to fill. */
export function moduleWithOrigin(name: string, context: Context, origin: Origin): Module {
  const module = new Module(name, context);
  writable(module).origin = origin;
  return module;
}

/** A global outside the module's lists, whose `type` may be a typed pointer. An alias or ifunc has no target yet. */
export function createGlobal<Kind extends GlobalValue["kind"]>(
  module: Module,
  kind: Kind,
  type: PointerType,
  valueType: Type,
): Extract<GlobalValue, { kind: Kind }> {
  const globalClass = kind === "variable" ? GlobalVariable : kind === "alias" ? GlobalAlias : GlobalIFunc;
  const global =
    kind === "function"
      ? new IrFunction(module, type, valueType as FunctionType)
      : new globalClass(module, type, valueType);
  return global as Extract<GlobalValue, { kind: Kind }>;
}

/** Puts a global from `createGlobal` at the end of its list. */
export function insertGlobal<T extends GlobalValue>(global: T, name: string): T {
  return global.module.insertGlobal(global, name);
}

/** Makes a function a definition whose body `load` builds when someone first looks at it. */
export function deferBody(fn: IrFunction, load: () => void): void {
  fn.bodyLoader = load;
}

/** Leaves named metadata and the globals' attachments and contents to `load`, until someone first looks at one. */
export function deferDetails(module: Module, load: () => void): void {
  module.detailsLoader = load;
}

/** Reads every body that a lazy reader has put off. */
export function loadBodies(module: Module): void {
  for (const fn of module.functions) void fn.entry;
}

/** The module's shared node with this content; if there is none, the one that `make` gives becomes it. */
export function internNode(module: Module, kind: string, values: readonly NodeValue[], make: () => RawNode): RawNode {
  return module.nodeTable.intern(kind, values, make);
}

/** Every node made for the module, indexed by id, whether or not anything still refers to it. */
export function allNodes(module: Module): readonly RawNode[] {
  return module.nodes;
}

export function expressionFlagBits(expression: ConstantExpression): number {
  return expression.flagBits;
}

/** False if a constant certainly mentions no global and no named struct. */
export function belongsToModule(constant: ConstantExpression["operands"][number]): boolean {
  return !constant.pool.isShared;
}
