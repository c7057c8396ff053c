/** Which globals stand or fall together. */
import type { Comdat, Constant, GlobalValue, GlobalVariable, IrFunction, Module } from "@wyrm/ir-core";

/** Finds the variable or function that an address lies in, following each alias once however often it is asked. */
export function objectFinder(): (address: Constant) => GlobalVariable | IrFunction | null {
  const objects = new Map<Constant, GlobalVariable | IrFunction | null>();
  return (address) => {
    const path: Constant[] = [];
    let at: Constant | undefined = address;
    while (at !== undefined && at.kind !== "variable" && at.kind !== "function" && !objects.has(at)) {
      objects.set(at, null);
      path.push(at);
      at = at.kind === "alias" ? at.aliasee : at.operands.find(({ kind }) => kind !== "int");
    }
    const object = at?.kind === "variable" || at?.kind === "function" ? at : ((at && objects.get(at)) ?? null);
    for (const step of path) objects.set(step, object);
    return object;
  };
}

/** A module's comdats and their members. An alias is a member where its target is. */
export class ComdatGroups {
  readonly members = new Map<Comdat, GlobalValue[]>();
  private readonly comdats = new Map<GlobalValue, Comdat>();

  constructor(module: Module) {
    const objectOf = objectFinder();
    for (const global of module.globals) {
      const comdat = objectOf(global)?.comdat;
      if (!comdat) continue;
      this.comdats.set(global, comdat);
      if (!this.members.has(comdat)) this.members.set(comdat, []);
      this.members.get(comdat)!.push(global);
    }
  }

  comdatOf(global: GlobalValue): Comdat | null {
    return this.comdats.get(global) ?? null;
  }
}
