/** How globals look to a linker. */
import { type GlobalValue, IrError, type Module } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { isDefinedHere } from "./special-globals.ts";

/** A name that starts with this is to be used as it is. */
const VERBATIM = "\u0001";
const WEAK_LINKAGES = new Set(["weak", "weak_odr", "linkonce", "linkonce_odr", "extern_weak"]);

export const isWeak = ({ linkage }: GlobalValue): boolean => WEAK_LINKAGES.has(linkage);

export const linkerNameOf = (name: string): string => (name.startsWith(VERBATIM) ? name.slice(1) : name);

/** Two globals can have one name for the linker. Then the definition speaks for both. */
export function globalNamed(module: Module, name: string): GlobalValue | null {
  const [plain, verbatim] = [name, VERBATIM + name].map((each) => {
    const global = module.getGlobal(each);
    return global?.linkage === "private" ? null : global;
  });
  if (!plain || !verbatim) return plain ?? verbatim ?? null;
  if (!isDefinedHere(verbatim)) return plain;
  if (!isDefinedHere(plain)) return verbatim;
  const at = module.origin.locate(verbatim.sourceOffset);
  throw new IrError("invalid", at, `the symbol ${quoteName(name)} is defined twice`);
}
