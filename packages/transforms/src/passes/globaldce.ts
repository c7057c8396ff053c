/**
 * Deletes the globals that nothing needs.
 *
 *   before: define internal void @a() { call void @b() ... }       after: define i32 @main() { ... }
 *           define internal void @b() { call void @a() ... }
 *           define i32 @main() { ... }
 *
 * What another module may ask for is live, `llvm.used` among it, and so is whatever a live global mentions or shares
 * a comdat with. Debug info and named metadata keep nothing alive: they lose their mention of what goes.
 * Cost: one walk of the live code, and of the metadata if anything goes.
 */
import { isDiscardable } from "@wyrm/analyses";
import {
  type Attachment,
  type DebugRecord,
  type GlobalValue,
  type Module,
  type ModulePass,
  poisonOf,
} from "@wyrm/ir-core";
import { allNodes, valuesIn } from "@wyrm/ir-core/internal";
import { ComdatGroups } from "../globals/groups.ts";
import { contentsOf, globalFinder, mentionTester } from "../globals/references.ts";

export const globaldce: ModulePass = {
  name: "globaldce",
  unit: "module",
  run(module, context) {
    const { live, records } = findLive(module);
    const dead = module.globals.filter((global) => !live.has(global));
    if (dead.length === 0) return "none";
    for (const global of dead) {
      context.count(global.isDeclaration ? "declarations deleted" : "definitions deleted");
      global.remove();
    }
    const mentionsDead = mentionTester((global) => !live.has(global));
    for (const record of records) record.mapValues((value) => (mentionsDead(value) ? poisonOf(value.type) : value));
    for (const node of allNodes(module)) {
      for (let i = 0; i < node.values.length; i++) if (mentionsDead(node.values[i])) node.setElement(i, null);
    }
    return "instructions";
  },
};

/** The live globals, and the debug records in their bodies. */
function findLive(module: Module): { live: Set<GlobalValue>; records: DebugRecord[] } {
  const groups = new ComdatGroups(module);
  const live = new Set(module.globals.filter((global) => !global.isDeclaration && !isDiscardable(global)));
  const records: DebugRecord[] = [];
  const keep = globalFinder((global) => live.add(global));
  // Such as `!associated` and `!callees`, which would mean something else without their globals.
  const keepAttached = (attachments: readonly Attachment[]): void => {
    for (const { node } of attachments) if (node.kind === "tuple") node.elements.forEach(keep);
  };
  for (const global of live) {
    const comdat = groups.comdatOf(global);
    if (comdat !== null) {
      groups.members.get(comdat)?.forEach(keep);
      groups.members.delete(comdat);
    }
    contentsOf(global).forEach(keep);
    keepAttached(global.attachments);
    if (global.kind !== "function") continue;
    for (let block = global.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) {
        for (const operand of at.operands) {
          if (operand.kind === "metadata") valuesIn(operand.content).forEach(keep);
          else keep(operand);
        }
        keepAttached(at.attachments);
        for (const record of at.debugRecords) records.push(record);
      }
    }
  }
  return { live, records };
}
