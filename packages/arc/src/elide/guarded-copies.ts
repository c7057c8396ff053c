/**
 * E3: deletes a copy, and its destroys, when something else keeps the object alive for as long as it is held.
 *
 *   before: %t = load_borrow(%list, %slot)            after: %t = load %slot
 *           %c = copy(%t); end_borrow(%t)                    call void @visit(ptr %t)
 *           call void @visit(ptr %c); destroy(%c)
 *
 * Sound because a unit is spent only through the value or the slot that holds it. A guard is a borrowed parameter, or
 * an owned value or a scope that does not end while the copy is held, and any call may lie between. It also guards what
 * it reaches through its own slots, if nothing may empty those meanwhile. Then no destroy of the copy was the last, and
 * no drop or lock can tell that it is gone.
 *
 * Copies that phis join, as in a loop down a list, go together. Where another path consumes the value, the copy is made
 * there instead, and a call that consumes it may borrow it (E5). A guard is older than the copy, so two cannot justify
 * each other.
 * Cost: a walk of where each copy is held, within the function's allowance. It may split edges.
 */
import { BlockOrder } from "@wyrm/analyses";
import {
  type BasicBlock,
  Builder,
  type CallInstruction,
  type Instruction,
  isCall,
  type Use,
  type Value,
} from "@wyrm/ir-core";
import { setParameterConvention } from "../model/conventions.ts";
import { CONFINED } from "../model/operations.ts";
import { inputsOf, type Tracked } from "../ownership/form.ts";
import { lend } from "../ownership/loans.ts";
import { isNull } from "../ownership/null-tests.ts";
import type { BorrowInference } from "./borrow-inference.ts";
import { edgeOf, hasRoomOnEdge, placeOnEdge } from "./edges.ts";
import type { Effects } from "./effects.ts";
import { GuardFinder, type Guards } from "./guards.ts";
import type { Heap, Slots } from "./heap.ts";
import { isOperation, type OwnedFunction } from "./owned-function.ts";
import { repeatOperation } from "./pairs/counting.ts";
import type { Reasons, Refusal } from "./reasons.ts";

const LARGEST_WEB = 256;

/** What the rule knows of the whole module. */
export interface Surroundings {
  readonly heap: Heap;
  readonly empties: Effects;
  readonly borrowing: BorrowInference;
  readonly reasons: Reasons;
}

/** Copies, and the phis that join them. */
interface Web {
  readonly members: ReadonlySet<Instruction>;
  readonly copies: readonly CallInstruction[];
}

/** The uses that end the members of a web, other than its own phis. */
interface Ends {
  readonly destroys: Use[];
  readonly loans: Use[];
  readonly consumers: Use[];
}

export class GuardedCopies {
  private readonly owned: OwnedFunction;
  private readonly around: Surroundings;
  private readonly finder: GuardFinder;
  /** While E4 has yet to try, a callee that keeps its argument is left to take the caller's own unit. */
  private readonly sparesMoves: boolean;

  constructor(owned: OwnedFunction, around: Surroundings, sparesMoves: boolean) {
    this.owned = owned;
    this.around = around;
    this.finder = new GuardFinder(owned, around.heap);
    this.sparesMoves = sparesMoves;
  }

  /** Gives how many copies it has deleted or put off. An outer copy may be the guard, or the barrier, of an inner one. */
  run(order: "outer first" | "inner first"): number {
    const { form, fn } = this.owned;
    const blocks = new BlockOrder(fn).reversePostOrder;
    const values = blocks.flatMap((block) => [...block].filter((at) => form.kindOf(at) === "owned"));
    const tried = new Set<Value>();
    let count = 0;
    for (const value of order === "outer first" ? values : values.reverse()) {
      if (value.parent !== null && isOperation(value, "copy")) {
        const copy = value as CallInstruction;
        const web = tried.has(copy) ? null : this.webOf(copy, tried);
        if (web !== null && web.members.size > 1 && this.remove(web)) count += web.copies.length;
        else if (this.remove({ members: new Set([copy]), copies: [copy] })) count++;
      }
      if (value.parent !== null && form.nameOf(value) === value) this.finder.meet(value);
    }
    return count;
  }

  /** The most that can go together with a copy: phis whose inputs are all members or null. */
  private webOf(copy: CallInstruction, tried: Set<Value>): Web | null {
    const { owned } = this;
    const inputs = (phi: Instruction): Value[] =>
      phi.opcode === "phi" ? inputsOf(phi).flatMap((each) => (isNull(each) ? [] : owned.form.nameOf(each))) : [];
    const takers = (value: Instruction): Instruction[] =>
      owned.endsOf(value).flatMap(({ user }) => (user.opcode === "phi" ? user : []));
    const members = new Set<Instruction>([copy]);
    const mixed: Instruction[] = [];
    for (const member of members) {
      tried.add(member);
      if (members.size + member.operands.length > LARGEST_WEB) return null;
      for (const phi of takers(member)) members.add(phi);
      for (const input of inputs(member)) {
        if (input.kind === "instruction" && (input.opcode === "phi" || isOperation(input, "copy"))) members.add(input);
        else mixed.push(member);
      }
    }
    for (const phi of mixed) if (members.delete(phi)) for (const next of takers(phi)) mixed.push(next);
    const joined = new Set<Instruction>([copy]);
    for (const member of joined) {
      for (const other of [...takers(member), ...inputs(member)] as Instruction[])
        if (members.has(other)) joined.add(other);
    }
    for (const member of members) if (!joined.has(member)) tried.delete(member);
    return { members: joined, copies: [...joined].filter((each) => each.opcode === "call") };
  }

  private remove(web: Web): boolean {
    if ([...web.members].some((member) => this.owned.isPinned(member))) return false;
    const ends = this.endsOf(web);
    if (this.tryWith(web, ends)) return true;
    // The calls may be all that stands in the way.
    const withoutLoans = { ...ends, loans: [], consumers: [...ends.consumers, ...ends.loans] };
    return ends.loans.length > 0 && this.tryWith(web, withoutLoans);
  }

  private endsOf({ members, copies }: Web): Ends {
    const { borrowing } = this.around;
    const mayMove = this.sparesMoves && copies.some((copy) => this.owned.form.kindOf(copy.operands[0]!) === "owned");
    const ends: Ends = { destroys: [], loans: [], consumers: [] };
    for (const end of [...members].flatMap((member) => this.owned.endsOf(member))) {
      const { user, index } = end;
      if (user.opcode === "phi" && members.has(user)) continue;
      const mayLend = isCall(user) && borrowing.mayLend(user, index) && !(mayMove && borrowing.keeps(user, index));
      ends[isOperation(user, "destroy") ? "destroys" : mayLend ? "loans" : "consumers"].push(end);
    }
    return ends;
  }

  private tryWith(web: Web, ends: Ends): boolean {
    if (ends.destroys.length + ends.loans.length === 0 && ends.consumers.length > 0) return false;
    if (ends.consumers.some((end) => end.user.opcode === "phi" && !hasRoomOnEdge(...edgeOf(end)))) return false;
    const outcome = this.guardsOf(web, ends);
    const isGuarded = typeof outcome !== "string" && "slots" in outcome;
    if (isGuarded) this.rewrite(web, ends, outcome);
    else this.around.reasons.note([...web.copies, ...ends.destroys.map(({ user }) => user)], outcome);
    return isGuarded;
  }

  /** Walks where the members are held, and looks for other guards whenever one ends. */
  private guardsOf({ members, copies }: Web, { destroys, loans }: Ends): Guards | Refusal {
    const { owned, finder } = this;
    const ownDestroys = new Set(destroys.map(({ user }) => user));
    const lent = new Set(loans.map(({ user }) => user));
    const ended = new Set<Value>();
    const writers: [Instruction, Slots][] = [];
    let emptied = 0n;
    let guards = finder.find(copies, members, ended);
    const isRefuted = (): boolean => guards === null || (guards.slots & emptied) !== 0n;
    const survives = (values: readonly Value[]): boolean => {
      for (const value of values) ended.add(value);
      if (values.some((value) => guards!.values.has(value as Tracked))) guards = finder.find(copies, members, ended);
      return !isRefuted();
    };
    const watch = (member: Instruction): boolean =>
      owned.walker.forward([member], {
        visit: (at) => {
          const values = owned.endedBy(at);
          const isLast = values.includes(member);
          if (isLast && !lent.has(at)) return "stop";
          const slots = ownDestroys.has(at) ? 0n : this.around.empties.of(at);
          if (slots !== 0n) writers.push([at, slots]);
          emptied |= slots;
          return !survives(values) ? "fail" : isLast ? "stop" : "go";
        },
        cross: (source, target) => {
          if (owned.isNullOnEdge(member, source, target)) return "stop";
          const taken = owned.form.takenOnEdge(source, target);
          const heir = taken.find(([, value]) => value === member)?.[0];
          if (heir !== undefined && !members.has(heir)) return "stop";
          return !survives(taken.map(([, value]) => value)) ? "fail" : heir === undefined ? "go" : "stop";
        },
      });
    const isComplete = guards !== null && [...members].every(watch);
    if (guards === null) return "unguarded";
    const { slots } = guards;
    return isComplete ? guards : (writers.find(([, written]) => (written & slots) !== 0n)?.[0] ?? "too long");
  }

  private rewrite({ members, copies }: Web, { destroys, loans, consumers }: Ends, guards: Guards): void {
    const { form, fn } = this.owned;
    const { heap, borrowing } = this.around;
    const copyBefore = (place: Instruction, reference: Value): Value => {
      const copy = repeatOperation(copies[0]!, reference, place);
      // The tag may have meant that the object was still fresh.
      if (heap.mayEscape(reference)) copy.setMetadata(CONFINED, null);
      return copy;
    };
    for (const { user, index } of consumers) {
      if (user.opcode !== "phi") user.setOperand(index, copyBefore(user, user.operands[index]!));
    }
    for (const phi of new Set(consumers.flatMap(({ user }) => (user.opcode === "phi" ? user : [])))) {
      const inputs = phi.incoming.filter(({ value }) => members.has(form.nameOf(value) as Instruction));
      const copied = new Map<BasicBlock, Value>();
      for (const [source, value] of new Map(inputs.map(({ block, value }) => [block, value]))) {
        const place = placeOnEdge(source, phi.parent!);
        copied.set(place.parent!, copyBefore(place, value));
      }
      phi.incoming = phi.incoming.map(({ block, value }) => ({ block, value: copied.get(block) ?? value }));
    }
    for (const { user, index } of loans) {
      if (isCall(user)) setParameterConvention(user, index, "borrowed");
      borrowing.noteLoan(user);
    }
    for (const { user } of destroys) user.erase();
    const builder = new Builder(fn.module);
    for (const copy of copies) {
      const source = copy.operands[0]!;
      const isDirect = members.size === 1 && this.outlives(source, guards);
      const value = isDirect ? source : lend(builder.moveTo(copy), source, guards.slots, [...guards.values]);
      copy.replaceAllUsesWith(value);
      copy.erase();
    }
    form.forget(members);
  }

  /** Whether the guards are just what a reference depends on anyway. */
  private outlives(reference: Value, { values, slots }: Guards): boolean {
    const support = this.owned.form.supportOf(reference);
    return slots === 0n && support.isLendable && support.values.every((value) => values.has(value));
  }
}
