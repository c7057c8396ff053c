/**
 * LLVM stops at a GC strategy that it does not know. So a custom one is written under the name of a built-in one that
 * fits, its carrier, and `!gc.carriers` lists pairs such as `!{!"statepoint-example", !"mine"}`.
 */
import { IrError, type IrFunction, type Module } from "@wyrm/ir-core";
import { elementsOf, invalid, quoteString, valueName } from "@wyrm/ir-core/internal";

const CARRIERS = "gc.carriers";

/** The real name for each carrier. */
function carriedIn(module: Module): Map<string, string> {
  const carried = new Map<string, string>();
  for (const node of module.namedMetadata.get(CARRIERS) ?? []) {
    const [carrier, name, ...rest] = elementsOf(node);
    const isPair = typeof carrier === "string" && typeof name === "string" && rest.length === 0;
    if (!isPair || (carried.get(carrier) ?? name) !== name) {
      const problem = `!${CARRIERS} needs pairs of a carrier and a strategy's name, with one strategy for each carrier`;
      throw new IrError("invalid", module.origin.locate(node.sourceOffset), problem);
    }
    carried.set(carrier, name);
  }
  return carried;
}

function setCarried(module: Module, carried: ReadonlyMap<string, string>): void {
  const pairs = [...carried].map((pair) => module.tuple(pair));
  if (pairs.length > 0) module.namedMetadata.set(CARRIERS, pairs);
  else module.namedMetadata.delete(CARRIERS);
}

/** What each name that the module's functions give as their `gc` stands for. */
function meaningsIn(module: Module): Map<string, string> {
  const carried = carriedIn(module);
  for (const { gc } of module.functions) if (gc !== "" && !carried.has(gc)) carried.set(gc, gc);
  return carried;
}

/** Whether there was anything to export. */
export function exportGcStrategies(module: Module): boolean {
  const custom = module.functions.filter((fn) => fn.gcStrategy?.isBuiltIn === false);
  if (custom.length === 0) return false;
  const meanings = meaningsIn(module);
  const carried = carriedIn(module);
  // Those that have no choice go first.
  custom.sort((a, b) => a.gcStrategy!.carriers.length - b.gcStrategy!.carriers.length);
  const chosen = custom.map((fn) => {
    const { name, carriers } = fn.gcStrategy!;
    const carrier = carriers.find((it) => meanings.get(it) === name) ?? carriers.find((it) => !meanings.has(it));
    if (carrier === undefined) throw noCarrierFor(fn, carriers);
    for (const table of [meanings, carried]) table.set(carrier, name);
    return carrier;
  });
  for (const [index, fn] of custom.entries()) fn.gc = chosen[index]!;
  setCarried(module, carried);
  return true;
}

function noCarrierFor(fn: IrFunction, carriers: readonly string[]): IrError {
  const reason =
    carriers.length > 0
      ? `the module has another strategy under ${carriers.join(" and ")}`
      : "LLVM's statepoints need just address space 1 to be managed, nullRelocatesToNull and undefRelocatesToUndef";
  const problem = `the GC strategy ${quoteString(fn.gc)} of ${valueName(fn)} cannot be exported: ${reason}`;
  return new IrError("unsupported", fn.module.origin.locate(fn.sourceOffset), problem);
}

/**
 * Gives functions back the custom GC strategies that `exportStock` wrote under carrier names. One that the context does
 * not know stays with its carrier.
 */
export function restoreGcStrategies(module: Module): void {
  if (!module.namedMetadata.has(CARRIERS)) return;
  const carried = carriedIn(module);
  const known = new Map([...carried].filter(([, name]) => module.context.getGcStrategy(name) !== null));
  if (known.size === 0) return;
  for (const fn of module.functions) fn.gc = known.get(fn.gc) ?? fn.gc;
  setCarried(module, new Map([...carried].filter(([carrier]) => !known.has(carrier))));
}

/** Once they are linked, nothing could tell two strategies of one name apart. */
export function checkCarriersAgree(modules: readonly Module[]): void {
  const agreed = new Map<string, string>();
  for (const [carrier, name] of modules.flatMap((module) => [...meaningsIn(module)])) {
    const other = agreed.get(carrier) ?? name;
    if (other !== name) {
      const clash = `gc ${quoteString(carrier)} stands for both ${quoteString(other)} and ${quoteString(name)}`;
      throw invalid(`${clash}; register the custom strategies before reading the modules`);
    }
    agreed.set(carrier, name);
  }
}
