/**
 * The data-flow check of one function: one walk in reverse post-order, with the set of held values and open scopes as
 * its state. States must agree at joins, so no block is visited twice. It stops at the first fault.
 */
import { type BlockOrder, intrinsicOf, mayThrow } from "@wyrm/analyses";
import {
  type BasicBlock,
  type Instruction,
  type IrFunction,
  isCall,
  type SelectInstruction,
  type Value,
} from "@wyrm/ir-core";
import { incomingValue } from "@wyrm/transforms/internal";
import { resultConvention } from "../model/conventions.ts";
import { operationOf } from "../model/operations.ts";
import { inputsOf, type OwnershipForm, returnedArgumentOf, type Tracked } from "./form.ts";
import { isLoan } from "./loans.ts";
import { conditionOfEdge, isFoldedNull, isNull, nullsIf, withoutNegation } from "./null-tests.ts";
import { ABSENT, HELD, heldIf, NULL, StateSpace, type States } from "./states.ts";
import { blockText, instructionText, pathText, valueText } from "./wording.ts";

/** A broken rule. */
export class Breach {
  readonly subject: Instruction;
  readonly problem: string;

  constructor(subject: Instruction, problem: string) {
    this.subject = subject;
    this.problem = problem;
  }
}

/** They look at an address and not at the object, so optimisers move them freely. */
const ADDRESS_ONLY: ReadonlySet<string> = new Set([
  "getelementptr",
  "icmp",
  "ptrtoint",
  "ptrtoaddr",
  "freeze",
  "bitcast",
]);

/** How many lenders of lenders a use checks. Closing a scope checks its own, so this matters only where they leak. */
const MOST_LENDERS = 16;

export function checkFlow(form: OwnershipForm, order: BlockOrder): Breach | null {
  const flow = new Flow(form, order);
  try {
    flow.run();
    return flow.leakAtJoin;
  } catch (error) {
    if (error instanceof Breach) return error;
    throw error;
  }
}

interface Arrival {
  readonly source: BasicBlock;
  readonly states: States;
}

/** A number for a condition, and what the selects on it have consumed on one side. */
interface Selected {
  readonly id: number;
  readonly values: Tracked[];
}

class Flow {
  /** A disagreement at a join is a leak, unless a later use shows that the other path was the wrong one. */
  leakAtJoin: Breach | null = null;
  private readonly form: OwnershipForm;
  private readonly order: BlockOrder;
  private readonly space: StateSpace;
  /** By value id. */
  private readonly values: Tracked[] = [];
  /** By block id. */
  private readonly arrivals: Arrival[][] = [];
  private readonly starts: States[] = [];
  private readonly mayLeak: Uint8Array;
  private readonly selected = new Map<Value, Selected>();
  private states: States = ABSENT;

  constructor(form: OwnershipForm, order: BlockOrder) {
    this.form = form;
    this.order = order;
    this.space = new StateSpace(form.fn.valueIdLimit);
    this.mayLeak = deadEndsOf(form.fn, order);
  }

  run(): void {
    for (const argument of this.form.fn.arguments) this.define(argument);
    for (const block of this.order.reversePostOrder) {
      if (block.previous !== null) this.join(block);
      this.starts[block.id] = this.states;
      for (const instruction of block) this.step(instruction);
      const atEnd = this.states;
      for (const target of new Set(block.successors)) {
        this.states = atEnd;
        this.cross(block, target);
      }
    }
  }

  private stateOf({ id }: Tracked, states = this.states): number {
    return this.space.get(states, id);
  }

  private set(value: Tracked, state: number): void {
    this.values[value.id] = value;
    this.states = this.space.set(this.states, value.id, state);
  }

  private mustEnd(value: Value): value is Tracked {
    const kind = this.form.kindOf(value);
    return kind === "owned" || kind === "scope";
  }

  private define(value: Tracked): void {
    if (value.type.kind !== "pointer") return;
    if (!isCall(value) || returnedArgumentOf(value) < 0) {
      if (this.form.nameOf(value) === value && this.mustEnd(value) && !isFoldedNull(value)) this.set(value, HELD);
    } else if (resultConvention(value) === "owned") {
      const name = this.form.nameOf(value);
      if (this.mustEnd(name) && this.stateOf(name) === ABSENT) this.set(name, HELD);
    }
  }

  private step(instruction: Instruction): void {
    const { form } = this;
    const { opcode, operands } = instruction;
    if (opcode === "select" && form.isTaker(instruction)) this.select(instruction);
    if (opcode === "phi" || opcode === "select") this.define(instruction);
    if (opcode === "phi" || opcode === "select" || ADDRESS_ONLY.has(opcode)) return;
    if (intrinsicOf(instruction) === "llvm.assume") return;
    const ended = form.endedOperands(instruction);
    const lent = form.lentOperands(instruction);
    for (const [index, operand] of operands.entries()) {
      if (operand.type.kind !== "pointer" || ended.includes(index) || (index === 0 && isLoan(instruction))) continue;
      this.use(operand, instruction);
      if (lent.includes(index) && !form.supportOf(operand).isLendable)
        throw new Breach(instruction, `${valueText(operand)} is unowned, so it cannot be lent`);
    }
    if (opcode === "ret" && ended.length > 0) this.checkResult(instruction);
    for (const index of ended) this.end(operands[index]!, instruction);
    for (const index of ended.length === 0 ? [] : lent) {
      const gone = this.firstAbsent(form.supportOf(operands[index]!).values);
      if (gone === null) continue;
      const problem = `the call consumes ${valueText(gone)}, which must stay alive for its borrowed argument`;
      throw new Breach(instruction, `${problem} ${valueText(operands[index]!)}`);
    }
    if (isExit(instruction)) this.checkNothingHeld(instruction);
    if (opcode === "call") this.define(instruction);
  }

  /** The first of some values, or of their lenders, that is consumed or closed. */
  private firstAbsent(values: readonly Tracked[]): Tracked | null {
    const needed = new Set(values);
    for (const value of needed) {
      const kind = this.form.kindOf(value);
      const state = kind === "loan" ? HELD : this.stateOf(value);
      if (state === ABSENT) return value;
      if (kind === "owned" || state === NULL || needed.size > values.length + MOST_LENDERS) continue;
      for (const lender of this.form.lendersOf(value)) needed.add(lender);
    }
    return null;
  }

  private use(pointer: Value, user: Instruction, verb = "used"): void {
    const gone = this.firstAbsent(this.form.supportOf(pointer).values);
    if (gone === null) return;
    const isItself = gone === this.form.nameOf(pointer);
    const subject = isItself ? "it" : `${valueText(gone)}, on which it depends,`;
    throw this.tooLate(gone, user, `${valueText(pointer)} is ${verb} after ${subject} was`);
  }

  /** The state that a value is in before `user` ends it. Null if there is nothing to end. */
  private beforeEnding(operand: Value, user: Instruction, place = user): [Tracked, number] | null {
    const name = this.form.nameOf(operand);
    const [kind, wanted] = [this.form.kindOf(name), this.form.kindEndedBy(user)];
    if (isNull(name)) return null;
    if (kind !== wanted) {
      const what = { owned: "owned", scope: "a scope", borrowed: "borrowed", loan: "borrowed", unowned: "unowned" }[
        kind
      ];
      const rule = wanted === "owned" ? "only an owned value can be consumed" : "only a scope can be closed";
      throw new Breach(place, `${valueText(operand)} is ${what}, and ${rule}`);
    }
    const state = this.stateOf(name as Tracked);
    if (state === NULL) return null;
    const verb = kind === "owned" ? "consumed" : "closed";
    if (state === ABSENT) throw this.tooLate(name as Tracked, place, `${valueText(name)} is ${verb} twice: it was`);
    if (kind === "scope") this.use(name, place, verb);
    return [name as Tracked, state];
  }

  private end(operand: Value, user: Instruction, place = user): void {
    const before = this.beforeEnding(operand, user, place);
    if (before === null) return;
    if (before[1] !== HELD) throw this.partlyConsumed(before[0], place);
    this.set(before[0], ABSENT);
  }

  private partlyConsumed(value: Tracked, user: Instruction): Breach {
    const path = pathText(this.pathTo(user.parent!, value, true));
    return new Breach(user, `${valueText(value)} is consumed twice if an earlier select chose it, on the path ${path}`);
  }

  private select(select: SelectInstruction): void {
    for (const [arm, operand] of inputsOf(select).entries()) {
      const before = this.beforeEnding(operand, select);
      if (before === null) continue;
      const [value, state] = before;
      const [condition, outcome] = withoutNegation(select.condition, arm === 0);
      const id = this.selectsOn(condition).id;
      if (state !== HELD && state !== heldIf(id, outcome)) throw this.partlyConsumed(value, select);
      const isNullOtherwise = nullsIf(condition, !outcome).some((each) => this.form.nameOf(each) === value);
      this.set(value, state === HELD && !isNullOtherwise ? heldIf(id, !outcome) : ABSENT);
      this.selectsOn(condition).values.push(value);
    }
  }

  private selectsOn(condition: Value): Selected {
    if (!this.selected.has(condition)) this.selected.set(condition, { id: this.selected.size, values: [] });
    return this.selected.get(condition)!;
  }

  /** A returned scope must be lent by the parameter that the convention names. */
  private checkResult(ret: Instruction): void {
    const { form } = this;
    const convention = resultConvention(form.fn);
    if (convention === null || convention === "owned") return;
    const lender = form.fn.arguments[convention.lender];
    const scopes = new Set([form.nameOf(ret.operands[0]!)]);
    for (const scope of scopes) {
      if (form.kindOf(scope) !== "scope") continue;
      if (form.isTaker(scope)) for (const input of inputsOf(scope)) scopes.add(form.nameOf(input));
      else if (form.directLendersOf(scope as Tracked).some((each) => form.nameOf(each) !== lender))
        throw new Breach(ret, `${valueText(scope)} is returned, so parameter ${convention.lender} must lend it`);
    }
  }

  private checkNothingHeld(exit: Instruction): void {
    const value = this.values[this.space.anyHeld(this.states)];
    if (value === undefined) return;
    const when = exit.opcode === "call" ? `if ${instructionText(exit)} unwinds` : `at the ${exit.opcode}`;
    throw this.leak(value, exit, when, []);
  }

  private cross(source: BasicBlock, target: BasicBlock): void {
    const { form } = this;
    const last = source.terminator!;
    if (isCall(last) && last.opcode !== "call" && last.normalDestination === target) this.define(last);
    const test = conditionOfEdge(source, target);
    if (test !== null) this.learn(...test);
    const taken = form.takenOnEdge(source, target);
    for (const phi of target.phis) {
      if (phi.type.kind === "pointer" && form.kindOf(phi) === "unowned" && form.nameOf(phi) === phi && phi.useCount > 0)
        this.use(incomingValue(phi, source), last);
    }
    // Scopes first, since their lenders may go to other phis.
    for (const kind of ["scope", "owned"]) {
      for (const [phi, value] of taken) if (form.kindOf(phi) === kind) this.end(value, phi, last);
    }
    const start = this.starts[target.id];
    this.arrivals[target.id] ??= [];
    if (start !== undefined) this.closeCycle(source, target, start);
    else this.arrivals[target.id]!.push({ source, states: this.states });
  }

  private learn(condition: Value, outcome: boolean): void {
    const { id, values } = this.selectsOn(condition);
    for (const value of values) {
      if (this.stateOf(value) === heldIf(id, outcome)) this.set(value, HELD);
      else if (this.stateOf(value) === heldIf(id, !outcome)) this.set(value, ABSENT);
    }
    for (const pointer of nullsIf(condition, outcome)) {
      const name = this.form.nameOf(pointer);
      if (this.mustEnd(name)) this.set(name, NULL);
    }
  }

  private join(block: BasicBlock): void {
    const arrivals = this.arrivals[block.id]!;
    const onConflict = (id: number): void => {
      if (this.mayLeak[block.id] || this.leakAtJoin !== null) return;
      const value = this.values[id]!;
      const { source } = arrivals.find(({ states }) => this.stateOf(value, states) >= HELD)!;
      this.leakAtJoin = this.leak(value, source.terminator!, `on entering ${blockText(block)}`, [block]);
    };
    this.states = arrivals.map(({ states }) => states).reduce((a, b) => this.space.join(a, b, onConflict));
  }

  private closeCycle(source: BasicBlock, target: BasicBlock, start: States): void {
    const last = source.terminator!;
    const joined = this.space.join(start, this.states, (id) => {
      const value = this.values[id]!;
      if (this.stateOf(value) >= HELD) throw this.leak(value, last, `on going back to ${blockText(target)}`, [target]);
      throw this.tooLate(value, last, `${valueText(value)} is needed again in ${blockText(target)} after it was`);
    });
    if (joined !== start)
      throw new Breach(last, `a value that is known to be null on entering ${blockText(target)} may not be so here`);
  }

  private leak(value: Tracked, place: Instruction, when: string, further: readonly BasicBlock[]): Breach {
    const what = this.form.kindOf(value) === "owned" ? "leaks: it is still held" : "is never closed: it is still open";
    const path = pathText([...this.pathTo(place.parent!, value, true), ...further]);
    return new Breach(place, `${valueText(value)} ${what} ${when}, on the path ${path}`);
  }

  /** `problem` is the start of a sentence that goes on "consumed by ...". */
  private tooLate(value: Tracked, user: Instruction, problem: string): Breach {
    const path = this.pathTo(user.parent!, value, false);
    const verb = this.form.kindOf(value) === "owned" ? "consumed" : "closed";
    const ends = (at: Instruction): boolean =>
      (at.opcode === "phi" && this.form.isTaker(at)
        ? inputsOf(at)
        : this.form.endedOperands(at).map((index) => at.operands[index]!)
      ).some((operand) => this.form.nameOf(operand) === value);
    const end = path.flatMap((block) => [...block]).find(ends);
    const by = end === undefined ? "" : ` by ${instructionText(end)}`;
    return new Breach(user, `${problem} ${verb}${by}, on the path ${pathText(path)}`);
  }

  /** A path from a value's definition, on which it stays held if `isHeld`, and else is ended. */
  private pathTo(block: BasicBlock, value: Tracked, isHeld: boolean): BasicBlock[] {
    const path = [block];
    for (let at = block; at !== value.parent && at.previous !== null; path.push(at)) {
      const arrivals = this.arrivals[at.id]!;
      const fits = ({ states }: Arrival): boolean =>
        isHeld ? this.stateOf(value, states) >= HELD : this.stateOf(value, states) === ABSENT;
      at = (arrivals.find(fits) ?? arrivals[0]!).source;
    }
    return path.reverse();
  }
}

/** Whether an instruction may return or unwind to the caller. */
function isExit(instruction: Instruction): boolean {
  const { opcode } = instruction;
  if (opcode === "ret" || opcode === "invoke" || !mayThrow(instruction)) return opcode === "ret";
  return operationOf(instruction) === null && !instruction.function!.attributes.fn.has("nounwind");
}

/** By block id, whether no path from it leaves the function. */
function deadEndsOf(fn: IrFunction, order: BlockOrder): Uint8Array {
  const isDeadEnd = new Uint8Array(fn.blockIdLimit).fill(1);
  const reached = new Set(order.reversePostOrder.filter((block) => [...block].some(isExit)));
  for (const block of reached) {
    isDeadEnd[block.id] = 0;
    for (const source of order.predecessorsOf(block)) reached.add(source);
  }
  return isDeadEnd;
}
