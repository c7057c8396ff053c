/**
 * Debug info of every era. Each step brings it to the form that the next one takes:
 * calls to records, tuples to the nodes of LLVM 3.7, those to current nodes, and last the locations in each function.
 */
import { constantInt, type Module, stripDebugInfo } from "@wyrm/ir-core";
import { allNodes, uniqueMetadata } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../../rule.ts";
import { findFlag, merging, setFlag } from "../module-flags.ts";
import { debugVersion } from "../rules.ts";
import { elementsOf, integerIn } from "../tuples.ts";
import { upgradeExpressions } from "./expressions.ts";
import { settleLocations } from "./locations.ts";
import { upgradeNodes } from "./nodes.ts";
import { callsToRecords } from "./records.ts";
import { translateTuples } from "./translate-module.ts";

const VERSION_FLAG = "Debug Info Version";
const CURRENT_VERSION = 3n;

export function upgradeDebugInfo(upgrade: Upgrade, hasLocations: boolean): void {
  const { module, likeLlvm } = upgrade;
  const hasRecords = callsToRecords(upgrade);
  const flag = findFlag(module, VERSION_FLAG);
  const version = integerIn(elementsOf(flag)[2]) ?? 0n;
  const needsFlag = version !== CURRENT_VERSION && (hasLocations || hasRecords || hasDebugRoots(module));
  const isTuples =
    needsFlag && !allNodes(module).some(({ kind }) => kind === "DISubprogram" || kind === "DICompileUnit");
  const isReadableByLlvm = !isTuples || module.origin.format === "bitcode";
  const isDiscarded = needsFlag && (version > CURRENT_VERSION || (likeLlvm && isReadableByLlvm));
  const sourceOffset = flag?.sourceOffset ?? -1;

  if (isTuples && !isDiscarded) translateTuples(upgrade);
  const { hasChanged, predatesChecks } = upgradeNodes(upgrade, isTuples && !isDiscarded);
  const hasNewExpressions = !isTuples && upgradeExpressions(upgrade);
  if (hasChanged || hasNewExpressions) uniqueMetadata(module);
  if (isDiscarded) {
    stripDebugInfo(module);
    upgrade.dropped(debugVersion, `debug info of version ${version}`, true, sourceOffset);
    return;
  }
  if (predatesChecks) settleLocations(upgrade);
  if (needsFlag && hasDebugRoots(module)) {
    setFlag(module, merging.warning, VERSION_FLAG, constantInt(module.context.i32, CURRENT_VERSION));
    upgrade.applied(debugVersion, sourceOffset);
  } else if (needsFlag && stripDebugInfo(module)) {
    upgrade.dropped(debugVersion, "debug info that belongs to no compile unit", true, sourceOffset);
  }
}

function hasDebugRoots(module: Module): boolean {
  for (const name of module.namedMetadata.keys()) if (name.startsWith("llvm.dbg.")) return true;
  return module.globals.some((global) => global.getMetadata("dbg") !== null);
}
