/** Chooses between two comdats of one name. */
import type { Comdat, GlobalValue, GlobalVariable, Module } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { objectFinder } from "../globals/groups.ts";
import { type LinkedSymbol, linkError, nameOf, sizeOf } from "./symbols.ts";

/** A comdat of the result. */
export interface LinkedComdat {
  readonly comdat: Comdat;
  readonly module: Module;
  readonly members: LinkedSymbol[];
}

export type ComdatChoice = "held" | "incoming" | "both";

/** Which group stays. `member` is one of the incoming group's, which errors point at. */
export function chooseComdat(incoming: Comdat, member: GlobalValue, held: LinkedComdat): ComdatChoice {
  const refuse = (problem: string): never => {
    const text = `the comdat $${quoteName(incoming.name)} cannot be linked with that of ${nameOf(held.module)}`;
    throw linkError(member.module, member.sourceOffset, `${text}: ${problem}`);
  };
  const selections = [incoming.selection, held.comdat.selection];
  const isLargest = selections.includes("largest") && selections.every((each) => each === "largest" || each === "any");
  if (!isLargest && selections[0] !== selections[1]) refuse(`it selects by ${selections.join(" here and by ")} there`);
  const selection = isLargest ? "largest" : incoming.selection;
  if (selection === "any") return "held";
  if (selection === "nodeduplicate") return "both";

  const leaderIn = (module: Module): GlobalVariable => {
    const global = module.getGlobal(incoming.name);
    const object = global && objectFinder()(global);
    return object?.kind === "variable" ? object : refuse(`selecting by ${selection} needs a variable of its name`);
  };
  const [mine, theirs] = [leaderIn(member.module), leaderIn(held.module)];
  if (selection === "largest") return sizeOf(mine) > sizeOf(theirs) ? "incoming" : "held";
  if (selection === "exactmatch" && mine.initializer !== theirs.initializer) refuse("their contents differ");
  if (sizeOf(mine) !== sizeOf(theirs)) refuse(`it has ${sizeOf(mine)} bytes here and ${sizeOf(theirs)} there`);
  return "held";
}
