/**
 * Debug info of every era. Each step brings it to the form that the next one takes:
 * calls to records, tuples to the nodes of LLVM 3.7, those to current nodes, and last the locations in each function.
 */
import { constantInt, type Module, stripDebugInfo } from "@wyrm/ir-core";
import { elementsOf, uniqueMetadata } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../../rule.ts";
import { findFlag, merging, setFlag } from "../module-flags.ts";
import { debugRecords, debugVersion, localImports } from "../rules.ts";
import { integerIn } from "../tuples.ts";
import { isDefinition } from "./chains.ts";
import { DebugEdit } from "./debug-edit.ts";
import { upgradeExpressions } from "./expressions.ts";
import { linkGlobals, linkSubprograms, moveLocalImports } from "./links.ts";
import { settleLocations } from "./locations.ts";
import { callsToRecords } from "./records.ts";
import { removeOldFields, repairNodes } from "./repairs.ts";
import { translateTuples } from "./translate-module.ts";
import { resolveTypeReferences } from "./type-references.ts";

const VERSION_FLAG = "Debug Info Version";
const CURRENT_VERSION = 3n;

export function upgradeDebugInfo(upgrade: Upgrade): void {
  const { module, likeLlvm } = upgrade;
  const isInCode = (upgrade.applies(debugRecords) && callsToRecords(upgrade)) || upgrade.hasLocations;
  const flag = findFlag(module, VERSION_FLAG);
  const version = integerIn(elementsOf(flag)[2]) ?? 0n;
  const isLikeBitcodeReader = likeLlvm && module.origin.format === "bitcode";

  let edit = new DebugEdit(upgrade);
  const hasNodes = edit.all("DISubprogram").length > 0 || edit.all("DICompileUnit").length > 0;
  const mayHaveTuples = isInCode || hasDebugRoots(module) || module.origin.latest === 3.6;
  const isTuples = version < CURRENT_VERSION && mayHaveTuples && !hasNodes && !isLikeBitcodeReader;
  if (isTuples) {
    translateTuples(upgrade);
    edit = new DebugEdit(upgrade);
    edit.hasChanged = true;
  }
  const isEarly = isTuples || predatesUnitLinks(edit);
  const mends = isEarly && !isLikeBitcodeReader;

  if (isEarly || module.origin.earliest < 3.9) resolveTypeReferences(edit, isEarly);
  linkSubprograms(edit, isEarly);
  linkGlobals(edit);
  if (upgrade.applies(localImports)) moveLocalImports(edit);
  if (!isTuples) upgradeExpressions(edit);
  removeOldFields(edit);
  // Where LLVM can read the input, to be like it is to leave the faults for which it discards debug info.
  if (mends || !likeLlvm || (!isLikeBitcodeReader && module.origin.latest < 4)) repairNodes(edit, mends);
  if (edit.hasChanged) uniqueMetadata(module);
  if (mends) settleLocations(upgrade);

  if (version === CURRENT_VERSION || !(isInCode || hasDebugRoots(module))) return;
  const sourceOffset = flag?.sourceOffset ?? -1;
  if (version < CURRENT_VERSION && (mends || !likeLlvm) && module.namedMetadata.has("llvm.dbg.cu")) {
    setFlag(module, merging.warning, VERSION_FLAG, constantInt(module.context.i32, CURRENT_VERSION));
    upgrade.applied(debugVersion, sourceOffset);
  } else if (stripDebugInfo(module)) {
    upgrade.dropped(debugVersion, `debug info of version ${version}`, true, sourceOffset);
  }
}

function hasDebugRoots(module: Module): boolean {
  for (const name of module.namedMetadata.keys()) if (name.startsWith("llvm.dbg.")) return true;
  return module.globals.some((global) => global.getMetadata("dbg") !== null);
}

/** Whether the nodes are those of LLVM 3.7 or 3.8, when a subprogram did not name its unit and little was checked. */
function predatesUnitLinks(edit: DebugEdit): boolean {
  const { earliest, latest, format } = edit.module.origin;
  if (edit.all("DICompileUnit").some((unit) => unit.get("subprograms") !== null)) return true;
  const subprograms = edit.all("DISubprogram");
  if (latest < 3.9) return subprograms.length > 0 || edit.all("DICompileUnit").length > 0;
  const lacksUnit = subprograms.some((subprogram) => isDefinition(subprogram) && subprogram.get("unit") === null);
  return format === "text" && earliest < 3.9 && lacksUnit;
}
