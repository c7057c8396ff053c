/** The members of the chain that answers questions about aliasing. */
import type { Analysis, BasicBlock, Context, Instruction } from "@wyrm/ir-core";
import type { Location } from "./location.ts";

/** `must`: the same address, whatever the sizes. `partial`: sure to overlap, but not to start together. */
export type AliasResult = "no" | "may" | "partial" | "must";

/**
 * One source of knowledge about aliasing. It answers `may` or true when it cannot tell, and the next is asked.
 * `AliasAnalysis` says what `across` means.
 */
export interface AliasRule {
  alias?(a: Location, b: Location, across: BasicBlock | null): AliasResult;
  /** Asked of any instruction that may write memory, calls included. False is final. */
  mayModify?(instruction: Instruction, location: Location, across: BasicBlock | null): boolean;
  /** Asked of any instruction that may read memory, calls included. False is final. */
  mayRead?(instruction: Instruction, location: Location, across: BasicBlock | null): boolean;
}

const addedRules = new WeakMap<Context, Set<Analysis<AliasRule>>>();

/** Makes every alias analysis in a context, and so every pass, ask one more rule. Adding it again does nothing. */
export function addAliasRule(context: Context, rule: Analysis<AliasRule>): void {
  addedRules.set(context, (addedRules.get(context) ?? new Set()).add(rule));
}

export function rulesAddedTo(context: Context): Analysis<AliasRule>[] {
  return [...(addedRules.get(context) ?? [])];
}

/** A rule that tells accesses apart by their metadata alone. On a call, that describes all that the call accesses. */
export abstract class MetadataRule implements AliasRule {
  protected abstract areApart(a: Instruction, b: Instruction, across: BasicBlock | null): boolean;

  alias(a: Location, b: Location, across: BasicBlock | null): AliasResult {
    return a.access !== null && b.access !== null && this.areApart(a.access, b.access, across) ? "no" : "may";
  }

  mayRead(instruction: Instruction, { access }: Location, across: BasicBlock | null): boolean {
    const isCall = instruction.opcode === "call" || instruction.opcode === "invoke";
    return !isCall || access === null || !this.areApart(instruction, access, across);
  }

  mayModify(instruction: Instruction, location: Location, across: BasicBlock | null): boolean {
    return this.mayRead(instruction, location, across);
  }
}
