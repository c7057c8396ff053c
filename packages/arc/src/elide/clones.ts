/** Private copies of functions, whose convention may change, and the removal of what they leave unused. */
import { hasExactDefinition } from "@wyrm/analyses";
import { isMustTail } from "@wyrm/analyses/internal";
import { cloneFunction, type IrFunction, isCall, type Value } from "@wyrm/ir-core";
import { mayChange } from "../model/eligibility.ts";

export function mayClone(fn: IrFunction): boolean {
  if (!mayChange(fn) || !hasExactDefinition(fn) || fn.comdat !== null || fn.valueType.isVariadic) return false;
  for (const at of fn.instructions()) {
    if (at.parent!.hasAddressTaken || isMustTail(at)) return false;
    if (!isCall(at)) continue;
    // Assembly may define labels, and escaped locals are found by their function's name.
    if (at.callee.kind === "asm" || at.calledFunction?.name === "llvm.localescape") return false;
    if (at.attributes.fn.has("noduplicate") || at.calledFunction?.attributes.fn.has("noduplicate")) return false;
  }
  return true;
}

export class Clones {
  private readonly originals = new Map<IrFunction, IrFunction>();

  originalOf(fn: IrFunction): IrFunction {
    return this.originals.get(fn) ?? fn;
  }

  /** `map` gains the copy of each value. */
  add(fn: IrFunction, suffix: string, map = new Map<Value, Value>()): IrFunction {
    const original = this.originalOf(fn);
    const clone = cloneFunction(fn, fn.module.freeName(`${original.name}.${suffix}`), map);
    Object.assign(clone, { linkage: "internal", visibility: "default", dllStorage: null, isDsoLocal: true });
    this.originals.set(clone, original);
    return clone;
  }

  /** Removes the clones and local originals that nothing else needs. A clone may then take its original's name. */
  sweep(): void {
    const unused = new Set([...this.originals].flat().filter((fn) => fn.hasLocalLinkage));
    const callees = new Map([...unused].map((fn) => [fn, [] as IrFunction[]]));
    const needed: IrFunction[] = [];
    for (const fn of unused) {
      for (const user of fn.users) {
        const caller = "kind" in user && user.kind === "instruction" ? user.function : null;
        (callees.get(caller!) ?? needed).push(fn);
      }
    }
    for (const fn of needed) if (unused.delete(fn)) for (const callee of callees.get(fn)!) needed.push(callee);
    for (const fn of unused) for (const block of fn.blocks) block.remove();
    for (const fn of unused) fn.remove();
    for (const [clone, { name, module }] of this.originals) {
      if (!unused.has(clone) && name !== "" && module.getGlobal(name) === null) clone.name = name;
    }
    this.originals.clear();
  }
}
