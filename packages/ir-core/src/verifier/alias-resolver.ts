import type { Constant } from "../constants/constants.ts";
import type { GlobalAlias } from "../globals.ts";
import { stripPointerCasts } from "../intrinsics/pointer-casts.ts";

/** Finds what a pointer comes to under its casts and aliases. */
export class AliasResolver {
  private readonly targets = new Map<GlobalAlias, Constant>();

  /** In a cycle of aliases it gives one of them. */
  resolve(pointer: Constant): Constant {
    const passed: GlobalAlias[] = [];
    let at = stripPointerCasts(pointer) as Constant;
    while (at.kind === "alias" && !at.isDeclaration && !this.targets.has(at)) {
      passed.push(at);
      this.targets.set(at, at);
      at = stripPointerCasts(at.aliasee) as Constant;
    }
    const target = (at.kind === "alias" && this.targets.get(at)) || at;
    for (const alias of passed) this.targets.set(alias, target);
    return target;
  }
}
