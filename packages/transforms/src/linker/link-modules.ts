/**
 * Links modules into one, keeping and dropping the symbols that `llvm-link` does.
 *
 * All symbols are resolved first (resolve.ts) and the result is built afterwards (build.ts). So a declaration is
 * never replaced by a later definition, and the cost is linear in the inputs however many there are.
 */

import { type Diagnostic, Module } from "@wyrm/ir-core";
import { invalid, uniqueMetadata } from "@wyrm/ir-core/internal";
import { checkCarriersAgree } from "../globals/gc-carriers.ts";
import { GlobalBuilder } from "./build.ts";
import type { Mapper } from "./mapper.ts";
import { mergeFlags } from "./module-flags.ts";
import { Resolution } from "./resolve.ts";
import { mergeTargets } from "./targets.ts";

const FLAGS = "llvm.module.flags";

/** Options of {@link linkModules}. */
export interface LinkOptions {
  /** Hears of inputs that differ in their target, their data layout or a flag that only asks for a warning. */
  readonly onWarning?: (warning: Diagnostic) => void;
}

/**
 * Links current, valid modules of one context into a new module, in order. It takes their function bodies, so they
 * must not be used afterwards. Throws an `IrError` if they conflict, as two definitions of one symbol do.
 */
export function linkModules(modules: readonly Module[], options: LinkOptions = {}): Module {
  const { onWarning = () => {} } = options;
  const result = new Module("linked", modules[0]?.context);
  if (modules.some(({ context }) => context !== result.context)) throw invalid("the modules must share one context");
  if (new Set(modules).size < modules.length) throw invalid("a module cannot be linked with itself");
  checkCarriersAgree(modules);
  mergeTargets(result, modules, onWarning);
  const resolution = new Resolution();
  for (const module of modules) resolution.add(module);
  const builder = new GlobalBuilder(result, modules, resolution);
  builder.build();
  mergeNamedMetadata(result, modules, builder.mapper, onWarning);
  return result;
}

function mergeNamedMetadata(
  result: Module,
  modules: readonly Module[],
  mapper: Mapper,
  warn: (warning: Diagnostic) => void,
): void {
  const lists = result.namedMetadata;
  for (const module of modules) {
    for (const [name, nodes] of module.namedMetadata) {
      if (!lists.has(name)) lists.set(name, []);
      for (const node of nodes) lists.get(name)!.push(mapper.mapNode(node));
    }
  }
  uniqueMetadata(result);
  for (const [name, nodes] of lists) {
    if (name !== FLAGS) {
      lists.set(name, [...new Set(nodes)]);
      continue;
    }
    const originals = modules.flatMap((module) => module.namedMetadata.get(FLAGS) ?? []);
    const flags = originals.map(({ module, sourceOffset }, index) => ({ node: nodes[index]!, module, sourceOffset }));
    lists.set(name, mergeFlags(result, flags, warn));
  }
}
