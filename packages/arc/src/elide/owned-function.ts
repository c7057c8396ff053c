/** A function whose ownership has been verified, with what the rules E3 to E5 ask about it. */
import { type BasicBlock, type Instruction, type IrFunction, isCall, type Use, type Value } from "@wyrm/ir-core";
import { Chains } from "../model/chains.ts";
import { operationOf } from "../model/operations.ts";
import { type OwnershipForm, returnedArgumentOf, type Tracked } from "../ownership/form.ts";
import { isLoan } from "../ownership/loans.ts";
import { nullsOnEdge } from "../ownership/null-tests.ts";
import { Walker } from "./walk.ts";

/** A value that does not dominate a place would send the walk all the way to the entry. */
const MOST_STEPS_BACK = 128;

export function isOperation(value: Value, name: "copy" | "destroy" | "borrow" | "load_borrow"): value is Instruction {
  return operationOf(value)?.name === name;
}

export class OwnedFunction {
  readonly fn: IrFunction;
  readonly form: OwnershipForm;
  readonly walker: Walker;
  /** Values that a select ends on one side only, or that live on through a `returned` argument. No rule touches them. */
  private readonly pinned = new Set<Value>();
  private readonly roots = new Chains((value) =>
    isLoan(value) || operationOf(value)?.forwards ? (value as Instruction).operands[0]! : this.form.nameOf(value),
  );

  constructor(form: OwnershipForm) {
    this.fn = form.fn;
    this.form = form;
    this.walker = new Walker(form.fn);
    for (const at of form.fn.instructions()) {
      const ended = form.endedOperands(at);
      const kept = at.opcode === "select" ? ended : isCall(at) ? ended.filter((i) => i === returnedArgumentOf(at)) : [];
      for (const index of kept) this.pinned.add(form.nameOf(at.operands[index]!));
    }
  }

  isPinned(value: Value): boolean {
    return this.pinned.has(value);
  }

  /** As `rootOf`, through every kind of new name. */
  rootOf(reference: Value): Value {
    return this.roots.endOf(reference);
  }

  /** The uses of a value under all its names. */
  usesOf(value: Tracked): Use[] {
    const uses: Use[] = [];
    const names = new Set<Tracked>([value]);
    for (const name of names) {
      for (const use of name.uses) {
        if (use.user !== value && this.form.nameOf(use.user) === value) names.add(use.user);
        else uses.push(use);
      }
    }
    return uses;
  }

  /** The uses that consume or close a value. */
  endsOf(value: Tracked): Use[] {
    return this.usesOf(value).filter(({ user, index }) =>
      user.opcode === "phi" ? this.form.isTaker(user) : this.form.endedOperands(user).includes(index),
    );
  }

  endedBy(instruction: Instruction): Value[] {
    return this.form.endedOperands(instruction).map((index) => this.form.nameOf(instruction.operands[index]!));
  }

  endedOnEdge(source: BasicBlock, target: BasicBlock): Value[] {
    return this.form.takenOnEdge(source, target).map(([, value]) => value);
  }

  isNullOnEdge(value: Value, source: BasicBlock, target: BasicBlock): boolean {
    return nullsOnEdge(source, target).some((each) => this.form.nameOf(each) === value);
  }

  /** Whether a value is defined before an instruction, and not ended, on every path. */
  isHeldAt(value: Instruction, place: Instruction): boolean {
    let steps = 0;
    return this.walker.backward(place, {
      visit: (at) =>
        at === value ? "stop" : ++steps > MOST_STEPS_BACK || this.endedBy(at).includes(value) ? "fail" : "go",
      cross: (source, target) => (this.endedOnEdge(source, target).includes(value) ? "fail" : "go"),
    });
  }

  /** Moves and scopes on a held value have done their work once the function has verified. */
  removeRenamings(): void {
    for (const at of [...this.fn.instructions()]) {
      const name = at.parent === null ? null : operationOf(at)?.name;
      if ((name !== "move" && name !== "borrow") || this.isPinned(at)) continue;
      const ends = name === "borrow" ? this.endsOf(at).map(({ user }) => user) : [];
      if (!ends.every((end) => operationOf(end)?.name === "end_borrow")) continue;
      for (const end of ends) end.erase();
      at.replaceAllUsesWith(at.operands[0]!);
      at.erase();
      this.form.forget();
    }
  }
}
