/** Flags only ever make a result poison or allow an optimisation, so code is still right without them. */
import { type Opcode, scalarTypeOf, type Type } from "@wyrm/ir-core";
import { bitsOfFlags, eras, flagBit, flagsOf, opcodes } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import { dated, dropped, RuleFamily } from "../rule-family.ts";

export const flagRules = {
  byOpcode: new RuleFamily({
    id: "flags",
    outcome: "dropped",
    noun: "Flags other than `inbounds` on",
    action: "",
    names: () => dated(Object.keys(opcodes), eras.flags),
  }),
  arrays: dropped("fast-math-arrays", 10, "Fast-math flags on a call, `phi` or `select` that gives an array"),
  structs: dropped("fast-math-structs", 20, "Fast-math flags on a call, `phi` or `select` that gives a struct"),
};

const IN_BOUNDS = bitsOfFlags(["inbounds"]);

/** The flags that the target allows, of those that an instruction or a constant expression has. */
export function keptFlagBits(run: DowngradeRun, opcode: Opcode, type: Type, bits: number): number {
  const kept = (bits & flagBit.inbounds) === 0 ? 0 : IN_BOUNDS;
  if (kept === bits) return bits;
  const { kind } = scalarTypeOf(type);
  const rule =
    kind === "struct"
      ? flagRules.structs
      : (flagRules.byOpcode.neededFor(opcode, run) ?? (kind === "array" ? flagRules.arrays : null));
  if (rule === null || !run.needs(rule)) return bits;
  const lost = bits & ~kept;
  run.dropped(rule, `${lost >= flagBit.reassoc ? "fast-math flags" : flagsOf(lost).join(" ")} on ${opcode}`);
  return kept;
}
