/**
 * Aliasing from `!alias.scope` and `!noalias`: two accesses are apart if, in some domain, all the scopes that one is
 * in are among those that the other stays out of. A scope declared inside a cycle is a new one each time round.
 */
import type { BasicBlock, Instruction, IrFunction } from "@wyrm/ir-core";
import { elementsOf } from "@wyrm/ir-core/internal";
import { intrinsicOf } from "../calls.ts";
import { MetadataRule } from "./rule.ts";
import type { Timeline } from "./timeline.ts";

/** Longer lists of scopes, or of one scope's declarations, tell nothing. */
const LIST_BUDGET = 64;

export class ScopeRule extends MetadataRule {
  private readonly fn: IrFunction;
  private readonly timeline: Timeline;
  private declarations: Map<unknown, Instruction[]> | null = null;

  constructor(fn: IrFunction, timeline: Timeline) {
    super();
    this.fn = fn;
    this.timeline = timeline;
  }

  protected areApart(a: Instruction, b: Instruction, across: BasicBlock | null): boolean {
    return this.staysOutOf(a, b, across) || this.staysOutOf(b, a, across);
  }

  private staysOutOf(outsider: Instruction, insider: Instruction, across: BasicBlock | null): boolean {
    const list = outsider.getMetadata("noalias");
    if (list === null) return false;
    const avoided = elementsOf(list);
    const scopes = elementsOf(insider.getMetadata("alias.scope"));
    if (scopes.length > LIST_BUDGET || avoided.length > LIST_BUDGET) return false;
    const isAvoidedByDomain = new Map<unknown, boolean>();
    for (const scope of scopes) {
      const domain = elementsOf(scope)[1];
      if (isAvoidedByDomain.get(domain) === false) continue;
      isAvoidedByDomain.set(domain, avoided.includes(scope) && this.isStable(scope, across));
    }
    return [...isAvoidedByDomain.values()].includes(true);
  }

  private isStable(scope: unknown, across: BasicBlock | null): boolean {
    if (across === null) return true;
    this.declarations ??= declarationsIn(this.fn);
    const declarations = this.declarations.get(scope) ?? [];
    return declarations.length <= LIST_BUDGET && declarations.every((each) => this.timeline.isStable(each, across));
  }
}

function declarationsIn(fn: IrFunction): Map<unknown, Instruction[]> {
  const declarations = new Map<unknown, Instruction[]>();
  for (const block of fn.blocks) {
    for (const instruction of block) {
      const list = instruction.operands[0];
      if (list?.kind !== "metadata" || intrinsicOf(instruction) !== "llvm.experimental.noalias.scope.decl") continue;
      for (const scope of elementsOf(list.content)) {
        if (!declarations.has(scope)) declarations.set(scope, []);
        declarations.get(scope)!.push(instruction);
      }
    }
  }
  return declarations;
}
