/** Which values are one object, and which instructions need that object alive. */
import { addressOf, hasArgumentAttribute, isAlloca } from "@wyrm/analyses/internal";
import { type Instruction, isCall, isConstant, type Value } from "@wyrm/ir-core";
import { Chains } from "../model/chains.ts";
import { mayLowerCounts, runtimeNameOf, traitsOf } from "./runtime-calls.ts";

/** An object with more dependent values than this is taken to be needed everywhere. */
const MOST_DEPENDENTS = 1000;
const MOST_STEPS = 8;

function forwardedBy(value: Value): Value | null {
  if (value.kind !== "instruction") return null;
  if (value.opcode === "phi") {
    const [first] = value.operands;
    return value.operands.every((input, index) => index % 2 === 1 || input === first) ? (first ?? null) : null;
  }
  const isRenaming = traitsOf(value)?.forwards || (value.opcode === "bitcast" && value.type === value.value.type);
  return isRenaming ? value.operands[0]! : null;
}

/** Such a pointer no longer depends on the object that it was loaded from. */
function isRetainedAtOnce(load: Instruction): boolean {
  let at = load.next;
  for (let steps = 0; at !== null && steps < MOST_STEPS && !mayLowerCounts(at); at = at.next, steps++) {
    if (runtimeNameOf(at) === "retain" && at.operands[0] === load) return true;
  }
  return false;
}

/** Whether no count of it matters: null, or a constant that clang has marked so. */
export function isInert(root: Value): boolean {
  if (root.kind === "variable") return root.attributes.getString("objc_arc_inert") !== undefined;
  return root.kind === "zero" || root.kind === "undef" || root.kind === "poison";
}

/** Whether it cannot be deallocated while the function runs: it is static, or a block on the stack. */
export function isImmortal(root: Value): boolean {
  if (root.kind !== "instruction") return isConstant(root);
  return (
    root.opcode === "alloca" || (root.opcode === "load" && root.pointer.kind === "variable" && root.pointer.isConstant)
  );
}

/** It stays true while calls that forward or release a reference are deleted. */
export class References {
  private readonly roots = new Chains(forwardedBy);
  private readonly dependents = new Map<Value, ReadonlySet<Value> | null>();

  rootOf(reference: Value): Value {
    return this.roots.endOf(reference);
  }

  /** What a runtime call does to the units that the function holds of a root. */
  heldBy(at: Instruction, root: Value): 1 | 0 | -1 {
    const held = traitsOf(at)?.held ?? 0;
    return held !== 0 && this.rootOf(at.operands[0]!) === root ? held : 0;
  }

  /** Whether an instruction may retain a root under the name of a phi or a select. */
  retainsAlias(at: Instruction, root: Value): boolean {
    if (traitsOf(at)?.held !== 1) return false;
    const other = this.rootOf(at.operands[0]!);
    const isChoice = other.kind === "instruction" && (other.opcode === "phi" || other.opcode === "select");
    return other !== root && isChoice && this.dependsOn(other, root);
  }

  /** Whether a call gives a root back. That may be with a unit, which an optimiser then releases under the old name. */
  mayReturnUnit(at: Instruction, root: Value): boolean {
    if (!isCall(at) || traitsOf(at) !== null) return false;
    return at.arguments.some((each, i) => hasArgumentAttribute(at, i, "returned") && this.dependsOn(each, root));
  }

  /** Whether an instruction depends on an object, in the sense of clang's ARC specification. */
  needs(at: Instruction, root: Value): boolean {
    if (at.opcode === "load" || at.opcode === "store") return this.dependsOn(at.pointer, root);
    if (at.opcode === "icmp" && at.operands.some((operand) => operand.kind === "zero")) return false;
    if (at.opcode === "phi" || at.opcode === "select" || at.opcode === "getelementptr") return false;
    if (isCall(at) && at.calledFunction?.name.startsWith("llvm.lifetime.")) return false;
    return at.operands.some((operand) => this.dependsOn(operand, root));
  }

  /** Whether an instruction may put an object in a slot, which takes a unit if it is strong. */
  stores(at: Instruction, root: Value): boolean {
    return at.opcode === "store" && this.dependsOn(at.value, root);
  }

  private dependsOn(value: Value, root: Value): boolean {
    if (!this.dependents.has(root)) this.dependents.set(root, this.findDependents(root));
    return this.dependents.get(root)?.has(value) ?? true;
  }

  /** Its other names, addresses in it, stack memory that holds it, and pointers loaded from these and not retained. */
  private findDependents(root: Value): Set<Value> | null {
    const found = new Set([root]);
    for (const value of found) {
      if (found.size > MOST_DEPENDENTS) return null;
      if (value.kind !== "instruction" && value.kind !== "argument") continue;
      for (const { user, index } of value.uses) {
        if (user.opcode === "store") {
          const { base } = addressOf(user.pointer, user.function!.module.dataLayout);
          if (index === 0 && isAlloca(base)) found.add(base);
        } else if (user.opcode === "load") {
          if (user.type.kind === "pointer" && !isRetainedAtOnce(user)) found.add(user);
        } else if (isCall(user) ? forwardedBy(user) !== null : !user.isTerminator && user.opcode !== "icmp") {
          found.add(user);
        }
      }
    }
    return found;
  }
}
