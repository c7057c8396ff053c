/** Finds what keeps a copied object alive, were the copy not there. */
import { isGep } from "@wyrm/analyses/internal";
import type { Instruction, Value } from "@wyrm/ir-core";
import type { Tracked } from "../ownership/form.ts";
import { isLoan, slotsOfLoan } from "../ownership/loans.ts";
import type { Heap, Slots } from "./heap.ts";
import { isOperation, type OwnedFunction } from "./owned-function.ts";

const MOST_LINKS = 64;
const MOST_SIBLINGS = 4;

/** Values that are alive throughout, and the slots through which they reach the object. */
export interface Guards {
  /** Borrowed parameters and static objects are not listed, since nothing ends them. */
  readonly values: ReadonlySet<Tracked>;
  readonly slots: Slots;
}

export class GuardFinder {
  private readonly owned: OwnedFunction;
  private readonly heap: Heap;
  /** By root, the owned values met so far. */
  private readonly families = new Map<Value, Instruction[]>();

  constructor(owned: OwnedFunction, heap: Heap) {
    this.owned = owned;
    this.heap = heap;
  }

  /** Offers a value as a guard for the copies that are asked about later. */
  meet(value: Instruction): void {
    const root = this.owned.rootOf(value);
    this.families.set(root, [...(this.families.get(root) ?? []).slice(1 - MOST_SIBLINGS), value]);
  }

  /**
   * Guards for the operands of some copies. `ended` is all that ends while one of `members` is held. A member that
   * lends to another needs no guard: by induction, the guards reach it. Null if there are none.
   */
  find(copies: readonly Instruction[], members: ReadonlySet<Value>, ended: ReadonlySet<Value>): Guards | null {
    const { form } = this.owned;
    const values = new Set<Tracked>();
    let slots = 0n;
    const trace = (reference: Value): boolean => {
      const needed = new Set([reference]);
      for (const each of needed) {
        const support = form.supportOf(each);
        if (!support.isLendable || needed.size > MOST_LINKS) return false;
        for (const value of support.values) {
          if (members.has(value)) continue;
          if (this.owned.isPinned(value)) return false;
          if (isLoan(value)) slots |= slotsOfLoan(value);
          else if (!ended.has(value)) values.add(value);
          else if (this.isFieldScope(value)) slots |= this.heap.slotsAt(value.operands[1]!);
          else if (!isOperation(value, "borrow")) return false;
          if (!values.has(value)) for (const lender of form.directLendersOf(value)) needed.add(lender);
        }
      }
      return true;
    };
    if (copies.every((copy) => trace(copy.operands[0]!))) return { values, slots };
    return members.size === 1 ? this.sameRoot(copies[0]!, ended) : null;
  }

  /** Whether a scope is of a slot that lasts as long as its lender: one in the lender itself, or in a global. */
  private isFieldScope(scope: Tracked): scope is Instruction {
    if (!isOperation(scope, "load_borrow")) return false;
    const owner = this.owned.rootOf(scope.operands[0]!);
    const addresses = new Set([scope.operands[1]!]);
    for (const address of addresses) {
      const root = this.owned.rootOf(address);
      if (root === owner || root.kind === "variable") continue;
      if (addresses.size > MOST_LINKS) return false;
      if (isGep(root)) addresses.add(root.operands[0]!);
      else if (root.kind !== "instruction" || root.opcode !== "select") return false;
      else addresses.add(root.ifTrue).add(root.ifFalse);
    }
    return true;
  }

  /** A guard that the copy was not made from. */
  private sameRoot(copy: Instruction, ended: ReadonlySet<Value>): Guards | null {
    const { owned } = this;
    const root = owned.rootOf(copy);
    if (root.kind === "argument" && owned.form.kindOf(root) === "borrowed") return { values: new Set(), slots: 0n };
    const guard = [root, ...(this.families.get(root) ?? [])].find(
      (each): each is Instruction =>
        each !== copy &&
        each.kind === "instruction" &&
        each.parent !== null &&
        ["owned", "scope"].includes(owned.form.kindOf(each)) &&
        !ended.has(each) &&
        !owned.isPinned(each) &&
        owned.isHeldAt(each, copy),
    );
    return guard === undefined ? null : { values: new Set([guard]), slots: 0n };
  }
}
