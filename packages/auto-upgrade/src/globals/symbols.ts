/** Linkages, visibilities, comdats and sections that later releases spell differently or refuse. */
import type { GlobalValue, GlobalVariable, IrFunction } from "@wyrm/ir-core";
import { targetOf } from "@wyrm/ir-core/internal";
import { mayPredate, seemsToPredate } from "../era.ts";
import type { Rule, Upgrade } from "../rule.ts";

const privateLinkages: Rule = {
  id: "linker-private",
  release: 3.5,
  change: "The linkages `linker_private` and `linker_private_weak` were removed.",
  action: "Both become `private`.",
};

const autoHide: Rule = {
  id: "auto-hide-linkage",
  release: 3.4,
  change: "The linkage `linkonce_odr_auto_hide`, once `linker_private_weak_def_auto`, was removed.",
  action: "It becomes `linkonce_odr` with `unnamed_addr`, which lets the linker hide the symbol just the same.",
};

const localVisibility: Rule = {
  id: "local-visibility",
  release: 3.5,
  change: "A `private` or `internal` symbol must have the default visibility.",
  action: "Its visibility, which had no effect, is removed.",
};

const dllStorage: Rule = {
  id: "dll-storage",
  release: 16,
  change: "A local symbol cannot have a DLL storage class, nor can a symbol with one be `hidden`.",
  action: "A local symbol loses its storage class. Any other loses its visibility, which Windows ignored.",
};

const importedAliases: Rule = {
  id: "dllimport-alias",
  release: 3.9,
  change: "An alias cannot be `dllimport`.",
  action: "It is defined in its module, so the storage class is removed.",
};

const implicitComdats: Rule = {
  id: "implicit-comdats",
  release: 3.5,
  change: "Comdats became explicit. Before, back ends gave one to each `weak` or `linkonce` definition.",
  action: "Each such definition gets a comdat of its own name, on targets that have comdats.",
};

const declaredComdats: Rule = {
  id: "declaration-comdat",
  release: 3.8,
  change: "A declaration or an `available_externally` definition cannot be in a comdat.",
  action: "It leaves the comdat, to which it added nothing.",
};

const prefixCode: Rule = {
  id: "prefix-to-prologue",
  release: 3.6,
  change: "`prefix` data moved in front of a function's address, and `prologue` took over its old place.",
  action: "The `prefix` of an older function becomes its `prologue`.",
};

const categorySections: Rule = {
  id: "objc-category-section",
  release: 6,
  change: "The section of Objective-C category lists is spelled without spaces.",
  action: "The spaces are removed, so that the lists of old and new modules are joined.",
};

export const symbolRules: readonly Rule[] = [
  privateLinkages,
  autoHide,
  localVisibility,
  dllStorage,
  importedAliases,
  implicitComdats,
  declaredComdats,
  prefixCode,
  categorySections,
];

export function upgradeSymbols(upgrade: Upgrade): void {
  const { module } = upgrade;
  // LLVM adds them to bitcode only, and there the reader has done it.
  const addsComdats =
    !upgrade.likeLlvm && module.origin.latest < implicitComdats.release && targetOf(module.targetTriple).hasComdats;
  for (const global of module.globals) {
    upgradeLinkage(upgrade, global);
    if (global.visibility !== "default" || global.dllStorage !== null) upgradeVisibility(upgrade, global);
    if (global.kind === "variable" || global.kind === "function") upgradeComdat(upgrade, global, addsComdats);
    if (global.kind === "function" && global.prefix !== null) upgradePrefix(upgrade, global);
    if (global.kind === "variable" && global.section.startsWith("__DATA, __objc_catlist")) {
      global.section = global.section
        .split(",")
        .map((part) => part.trim())
        .join(",");
      upgrade.applied(categorySections, global.sourceOffset);
    }
  }
}

function upgradeLinkage(upgrade: Upgrade, global: GlobalValue): void {
  const { linkage, sourceOffset } = global;
  if (linkage === "linker_private" || linkage === "linker_private_weak") {
    global.linkage = "private";
    global.visibility = "default";
    upgrade.applied(privateLinkages, sourceOffset);
  } else if (linkage === "linkonce_odr_auto_hide" || linkage === "linker_private_weak_def_auto") {
    // LLVM reads it from bitcode as a strong definition, of which there can only be one.
    if (upgrade.likeLlvm && upgrade.module.origin.format === "bitcode") {
      global.linkage = "external";
    } else {
      global.linkage = "linkonce_odr";
      global.unnamedAddress = "unnamed_addr";
    }
    upgrade.applied(autoHide, sourceOffset);
  }
}

function upgradeVisibility(upgrade: Upgrade, global: GlobalValue): void {
  const { module } = upgrade;
  const { hasLocalLinkage, visibility, sourceOffset } = global;
  if (hasLocalLinkage && visibility !== "default" && seemsToPredate(module, localVisibility.release)) {
    global.visibility = "default";
    upgrade.applied(localVisibility, sourceOffset);
  }
  const isTooHidden = visibility === "hidden" || (visibility === "protected" && global.dllStorage === "dllimport");
  const isMisfit = global.dllStorage !== null && (hasLocalLinkage || isTooHidden);
  if (isMisfit && upgrade.applies(dllStorage) && mayPredate(module, dllStorage.release)) {
    if (hasLocalLinkage) global.dllStorage = null;
    else global.visibility = "default";
    upgrade.applied(dllStorage, sourceOffset);
  }
  if (global.kind === "alias" && global.dllStorage === "dllimport" && mayPredate(module, importedAliases.release)) {
    global.dllStorage = null;
    upgrade.applied(importedAliases, sourceOffset);
  }
}

function upgradeComdat(upgrade: Upgrade, global: GlobalVariable | IrFunction, addsComdats: boolean): void {
  const { module } = upgrade;
  const isEmitted = !global.isDeclaration && global.linkage !== "available_externally";
  if (global.comdat === null) {
    if (!addsComdats || !isEmitted || global.name === "" || !/^(weak|linkonce)/.test(global.linkage)) return;
    global.comdat = module.comdat(global.name);
    upgrade.applied(implicitComdats, global.sourceOffset);
  } else if (!isEmitted && seemsToPredate(module, declaredComdats.release)) {
    global.comdat = null;
    upgrade.applied(declaredComdats, global.sourceOffset);
  }
}

/** Bitcode needs nothing, since `prologue` took over the old field. LLVM leaves text as it is. */
function upgradePrefix(upgrade: Upgrade, fn: IrFunction): void {
  if (upgrade.likeLlvm || fn.prologue !== null || upgrade.module.origin.latest >= prefixCode.release) return;
  fn.prologue = fn.prefix;
  fn.prefix = null;
  upgrade.applied(prefixCode, fn.sourceOffset);
}
