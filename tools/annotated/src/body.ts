/** Makes a random function twice over: as lines of IR, and as steps for the machine. */
import type { Dice } from "@wyrm/random-ir";
import { type Annotator, randomLeaves } from "./annotator.ts";
import { Footprint, Frame, isNaNBits, type Machine, Observed, type Pointer, Undefined } from "./machine.ts";

export const CELLS = 12;
/** The table of pointers has this many that are never null, and then one that may be. */
export const SLOTS = 4;

/** With no annotator, it is the line without annotations. */
type Line = string | ((annotator: Annotator | null) => string);
type Step = (frame: Frame) => void;

/** What the functions of one program share. */
export interface Surroundings {
  readonly random: Dice;
  readonly machine: Machine;
  /** By name: arrays of numbers. */
  readonly arrays: ReadonlyMap<string, Pointer>;
  /** An array that holds addresses as integers. */
  readonly addresses: readonly [name: string, pointer: Pointer];
}

/** The names that can be used at some point. */
interface Scope {
  readonly pointers: string[];
  readonly numbers: string[];
  readonly counters: readonly string[];
  readonly depth: number;
}

/** A weak function is one that no optimiser may look into. */
const STYLES = [
  ["internal", "alwaysinline"],
  ["internal", ""],
  ["", "alwaysinline"],
  ["", "noinline"],
  ["weak", "nounwind willreturn"],
  ["weak", ""],
] as const;

/** `i32 (ptr %a, ptr %b, ptr %table, i32 %n)`, where `%n` is a small number. */
export class RandomFunction {
  readonly name: string;
  /** Its own accesses and those of all that it may call. */
  private readonly loads: Footprint[] = [];
  private readonly stores: Footprint[] = [];
  private readonly around: Surroundings;
  private readonly random: Dice;
  private readonly callees: readonly RandomFunction[];
  private readonly style: readonly [linkage: string, attributes: string];
  private readonly footprint = new Footprint();
  private readonly parameters = [new Observed(), new Observed(), new Observed()] as const;
  private readonly count = new Observed();
  private readonly lines: Line[] = ["%sum = alloca i32", "store i32 0, ptr %sum"];
  private readonly steps: Step[] = [];
  private nameCount = 0;

  constructor(name: string, callees: readonly RandomFunction[], around: Surroundings, isOutermost: boolean) {
    this.name = name;
    this.callees = callees;
    this.around = around;
    this.random = around.random;
    this.style = isOutermost ? ["", "noinline"] : this.random.pick(STYLES);
    const scope = { pointers: ["%a", "%b"], numbers: ["%n"], counters: [], depth: 0 };
    if (this.random.oneIn(4)) this.steps.push(this.stackArray(scope));
    this.steps.push(this.sequence(scope, isOutermost ? 8 : 3));
    this.lines.push("%result = load i32, ptr %sum", "ret i32 %result");
  }

  run(pointers: readonly Pointer[], count: number): number {
    const { machine, arrays } = this.around;
    const frame = new Frame();
    for (const [name, array] of arrays) frame.pointers.set(name, array);
    for (const [index, name] of ["%a", "%b", "%table"].entries()) {
      frame.definePointer(name, pointers[index]!, this.parameters[index]!);
    }
    frame.numbers.set("%n", count);
    this.count.noteNumber(count);
    machine.frames.push(frame);
    machine.footprints.push(this.footprint);
    for (const step of this.steps) step(frame);
    machine.footprints.pop();
    machine.frames.pop();
    return frame.sum;
  }

  text(annotator: Annotator | null): string {
    const [linkage, attributes] = this.style;
    const [a, b, table] = this.parameters.map((observed) => annotator?.pointer(observed) ?? "");
    const parameters = `ptr ${a}%a, ptr ${b}%b, ptr ${table}%table, i32 ${annotator?.integer(this.count) ?? ""}%n`;
    const lists = annotator?.listsOfFunction(this.footprint, this.loads, this.stores) ?? "";
    const body = this.lines.map((line) => (typeof line === "string" ? line : line(annotator)));
    return `define ${linkage} i32 ${this.name}(${parameters}) ${attributes} ${lists} {\n  ${body.join("\n  ")}\n}`;
  }

  private fresh(): string {
    return `%v${this.nameCount++}`;
  }

  private define(operation: Line): string {
    const name = this.fresh();
    this.lines.push((annotator) => `${name} = ${typeof operation === "string" ? operation : operation(annotator)}`);
    return name;
  }

  private mix(value: string): void {
    const scaled = this.define(`mul i32 ${this.define("load i32, ptr %sum")}, 31`);
    this.lines.push(`store i32 ${this.define(`add i32 ${scaled}, ${value}`)}, ptr %sum`);
  }

  private sequence(outer: Scope, least: number): Step {
    const scope = { ...outer, pointers: [...outer.pointers], numbers: [...outer.numbers] };
    const steps = this.random.list(least, least + 3, () => this.statement(scope));
    return (frame) => {
      for (const step of steps) step(frame);
    };
  }

  private statement(scope: Scope): Step {
    const roll = this.random.below(scope.depth < 2 ? 24 : 20);
    if (roll < 6) return this.loadNumber(scope);
    if (roll < 10) return this.storeNumber(scope);
    if (roll < 12) return this.loadPointer(scope, this.random.below(SLOTS));
    if (roll < 15) return this.callees.length > 0 ? this.call(scope) : this.storeNumber(scope);
    if (roll === 15) return this.random.oneIn(2) ? this.convertAddress(scope) : this.loadFloat(scope);
    if (roll === 16) return this.storePointer(scope);
    if (roll === 17) return this.derivePointer(scope);
    if (roll === 18) return this.copy(scope);
    if (roll === 19) return this.loadNumber(scope);
    const inner = { ...scope, pointers: [...scope.pointers], depth: scope.depth + 1 };
    return roll === 20 ? this.branch(inner) : roll === 21 ? this.testForNull(inner) : this.loop(inner);
  }

  /** Mostly a recent one, so that the same addresses come up again. */
  private pointerIn({ pointers }: Scope): string {
    const { random } = this;
    return random.oneIn(10) ? random.pick([...this.around.arrays.keys()]) : random.pick(pointers.slice(-3));
  }

  /** An element's address, and how to find the element. */
  private element(scope: Scope): [address: string, locate: (frame: Frame) => [Pointer, number]] {
    const { random } = this;
    const base = this.pointerIn(scope);
    const index =
      scope.counters.length > 0 && random.oneIn(4) ? random.pick(scope.counters) : random.pick([0, 0, 0, 1]);
    const address = index === 0 ? base : this.define(`getelementptr inbounds i32, ptr ${base}, i32 ${index}`);
    return [
      address,
      (frame) => [frame.pointers.get(base)!, typeof index === "number" ? index : frame.numbers.get(index)!],
    ];
  }

  private load(type: string, address: string, attributesBy: (annotator: Annotator) => string): [string, Footprint] {
    const access = new Footprint();
    this.loads.push(access);
    const line: Line = (annotator) =>
      `load ${annotator ? attributesBy(annotator) : ""}${type}, ptr ${address}${annotator?.tag(access) ?? ""}`;
    return [this.define(line), access];
  }

  private store(operand: string, address: string): Footprint {
    const access = new Footprint();
    this.stores.push(access);
    this.lines.push((annotator) => `store ${operand}, ptr ${address}${annotator?.tag(access) ?? ""}`);
    return access;
  }

  private loadNumber(scope: Scope): Step {
    const observed = new Observed();
    const [address, locate] = this.element(scope);
    const [name, access] = this.load("i32", address, (annotator) => annotator.integer(observed));
    scope.numbers.push(name);
    this.mix(name);
    return (frame) => {
      const value = this.around.machine.read(...locate(frame), access) as number;
      observed.noteNumber(value);
      frame.numbers.set(name, value);
      frame.mix(value);
    };
  }

  private loadFloat(scope: Scope): Step {
    const observed = new Observed();
    const [address, locate] = this.element(scope);
    const [name, access] = this.load("float", address, (annotator) => annotator.float(observed));
    this.mix(this.define(`zext i1 ${this.define(`fcmp uno float ${name}, 0.0`)} to i32`));
    return (frame) => {
      const bits = this.around.machine.read(...locate(frame), access) as number;
      observed.noteNumber(bits);
      frame.mix(Number(isNaNBits(bits)));
    };
  }

  private storeNumber(scope: Scope): Step {
    const [source, addend] = [this.random.pick(scope.numbers), this.random.below(40) - 10];
    const [address, locate] = this.element(scope);
    const access = this.store(`i32 ${this.define(`add i32 ${source}, ${addend}`)}`, address);
    return (frame) => this.around.machine.write(...locate(frame), (frame.numbers.get(source)! + addend) | 0, access);
  }

  private slot(index: number): string {
    return this.define(`getelementptr inbounds ptr, ptr %table, i32 ${index}`);
  }

  private loadPointer(scope: Scope, index: number): Step {
    const observed = new Observed();
    const [name, access] = this.load("ptr", this.slot(index), (annotator) => annotator.pointer(observed));
    scope.pointers.push(name);
    return (frame) => {
      const pointer = this.around.machine.read(frame.pointers.get("%table")!, index, access) as Pointer;
      frame.definePointer(name, pointer, observed);
    };
  }

  private storePointer(scope: Scope): Step {
    const [source, index] = [this.pointerIn(scope), this.random.below(SLOTS + 1)];
    const access = this.store(`ptr ${source}`, this.slot(index));
    return ({ pointers }) => this.around.machine.write(pointers.get("%table")!, index, pointers.get(source)!, access);
  }

  private convertAddress(scope: Scope): Step {
    const [table, pointer] = this.around.addresses;
    const [observed, index] = [new Observed(), this.random.below(SLOTS)];
    const [integer, access] = this.load("i64", this.define(`getelementptr i64, ptr ${table}, i32 ${index}`), () => "");
    const name = this.define((annotator) => `inttoptr ${annotator?.pointer(observed) ?? ""}i64 ${integer} to ptr`);
    scope.pointers.push(name);
    return (frame) => frame.definePointer(name, this.around.machine.read(pointer, index, access) as Pointer, observed);
  }

  private condition(scope: Scope): [name: string, holds: (frame: Frame) => boolean] {
    const [source, limit] = [this.random.pick(scope.numbers), this.random.below(12)];
    return [this.define(`icmp slt i32 ${source}, ${limit}`), (frame) => frame.numbers.get(source)! < limit];
  }

  private derivePointer(scope: Scope): Step {
    const [first, second] = [this.pointerIn(scope), this.pointerIn(scope)];
    const [test, holds] = this.condition(scope);
    const next = this.define(`getelementptr i32, ptr ${second}, i32 1`);
    const name = this.define(`select i1 ${test}, ptr ${first}, ptr ${next}`);
    scope.pointers.push(name);
    return (frame) => {
      const chosen = frame.pointers.get(holds(frame) ? first : second)!;
      const offset = chosen.offset + (holds(frame) ? 0 : 1);
      if (offset + 1 >= CELLS) throw new Undefined("a pointer leaves its array");
      frame.pointers.set(name, { ...chosen, offset });
    };
  }

  private copy(scope: Scope): Step {
    const [to, from, count] = [this.pointerIn(scope), this.pointerIn(scope), this.random.pick([1, 2, 3, 4])];
    const call = new Footprint();
    const text = `call void @llvm.memmove.p0.p0.i64(ptr align 4 ${to}, ptr align 4 ${from}, i64 ${4 * count}, i1 false)`;
    this.lines.push((annotator) => text + (annotator?.listsOfCall(call) ?? ""));
    return ({ pointers }) => {
      const { machine } = this.around;
      const values = Array.from({ length: count }, (_, index) => machine.read(pointers.get(from)!, index, call));
      for (const [index, value] of values.entries()) machine.write(pointers.get(to)!, index, value, call);
    };
  }

  private stackArray(scope: Scope): Step {
    const leaves = this.random.oneIn(2) ? [] : randomLeaves(this.random);
    const name = this.define(`alloca [${CELLS} x i32], align 64`);
    this.lines.push(`call void @llvm.memset.p0.i64(ptr ${name}, i8 0, i64 ${4 * CELLS}, i1 false)`);
    scope.pointers.push(name);
    return (frame) => {
      const { machine } = this.around;
      const region = { leaves, cells: new Array(CELLS).fill(0), cellSize: 4, birth: machine.footprints.length };
      const pointer = { region, offset: 0, basedOn: [] };
      frame.pointers.set(name, pointer);
      for (let index = 0; index < CELLS; index++) machine.write(pointer, index, 0, new Footprint());
    };
  }

  private call(scope: Scope): Step {
    const callee = this.random.pick(this.callees);
    const [a, b] = [this.pointerIn(scope), this.pointerIn(scope)];
    const source = this.random.pick([...scope.counters, ...scope.numbers]);
    const count = this.define(`and i32 ${source}, 3`);
    const call = new Footprint();
    const text = `call i32 ${callee.name}(ptr ${a}, ptr ${b}, ptr %table, i32 ${count})`;
    this.mix(this.define((annotator) => text + (annotator?.listsOfCall(call) ?? "")));
    this.loads.push(...callee.loads);
    this.stores.push(...callee.stores);
    return (frame) => {
      const { footprints } = this.around.machine;
      const pointers = [a, b, "%table"].map((name) => frame.pointers.get(name)!);
      footprints.push(call);
      frame.mix(callee.run(pointers, frame.numbers.get(source)! & 3));
      footprints.pop();
    };
  }

  /** Makes the statements that run if a test holds. */
  private guarded(test: string, scope: Scope): Step {
    const [then, after] = [this.fresh(), this.fresh()];
    this.lines.push(`br i1 ${test}, label ${then}, label ${after}`, `${then.slice(1)}:`);
    const step = this.sequence(scope, 1);
    this.lines.push(`br label ${after}`, `${after.slice(1)}:`);
    return step;
  }

  private branch(scope: Scope): Step {
    const [test, holds] = this.condition(scope);
    const step = this.guarded(test, scope);
    return (frame) => holds(frame) && step(frame);
  }

  private testForNull(scope: Scope): Step {
    const load = this.loadPointer(scope, SLOTS);
    const name = scope.pointers.at(-1)!;
    const step = this.guarded(this.define(`icmp ne ptr ${name}, null`), scope);
    return (frame) => {
      load(frame);
      if (frame.pointers.get(name)!.region !== null) step(frame);
    };
  }

  private loop(scope: Scope): Step {
    const limit = this.random.pick(["%n", "%n", 2, 3]);
    const [before, header, body, latch, after] = Array.from({ length: 5 }, () => this.fresh());
    const next = this.fresh();
    this.lines.push(`br label ${before}`, `${before!.slice(1)}:`, `br label ${header}`, `${header!.slice(1)}:`);
    const counter = this.define(`phi i32 [ 0, ${before} ], [ ${next}, ${latch} ]`);
    const test = this.define(`icmp slt i32 ${counter}, ${limit}`);
    this.lines.push(`br i1 ${test}, label ${body}, label ${after}`, `${body!.slice(1)}:`);
    const step = this.sequence({ ...scope, counters: [...scope.counters, counter] }, 2);
    this.lines.push(`br label ${latch}`, `${latch!.slice(1)}:`, `${next} = add nsw i32 ${counter}, 1`);
    this.lines.push(`br label ${header}`, `${after!.slice(1)}:`);
    return (frame) => {
      for (let trip = 0; trip < (limit === "%n" ? frame.numbers.get(limit)! : limit); trip++) {
        frame.numbers.set(counter, trip);
        step(frame);
      }
    };
  }
}
