/** Seeded machine functions: any graph, irreducible ones too, with high pressure and every kind of operand. */
import { BlockFlag, InstructionFlag, MachineFunction } from "../../src/machine/machine-function.ts";
import type { RegisterClass, RegisterFile } from "../../src/machine/registers.ts";

export const x86: RegisterFile = { allocatable: [0xffef, 0x7fff], calleeSaved: [0xf028, 0], scratch: 47 };
const cramped: RegisterFile = { allocatable: [0x7f, 0x7f], calleeSaved: [0x60, 0x40], scratch: 39 };
const roomy: RegisterFile = { allocatable: [-1, 0x7fffffff], calleeSaved: [-1 << 19, 0xff00], scratch: 63 };

interface Block {
  successors: number[];
  invokes: boolean;
  isPad: boolean;
  parameters: number[];
  /** The results of the one terminator that leads here. */
  inherited: number[];
  /** What may be used at its end. */
  available: number[];
}

export class RandomFunction {
  readonly registers: RegisterFile;
  private readonly fn: MachineFunction;
  private readonly blocks: Block[];
  private readonly constants: number[] = [];
  private readonly floatOdds: number;
  private available: number[] = [];
  private state: number;

  constructor(seed: number, fn = new MachineFunction()) {
    this.state = seed;
    this.fn = fn;
    this.registers = this.pick([x86, x86, cramped, cramped, roomy]);
    this.floatOdds = this.pick([2, 4, 30]);
    fn.reset();
    fn.callsSetjmp = this.oneIn(20);
    this.blocks = this.times(1 + this.below(this.pick([3, 12, 30])), () => {
      fn.newBlock();
      return { successors: [], invokes: false, isPad: false, parameters: [], inherited: [], available: [] };
    });
    for (let i = 0; i < 8; i++) {
      const kind = (i & 1) as RegisterClass;
      this.constants.push(fn.newConstant(kind, this.sizeOf(kind), this.oneIn(2), i));
    }
    this.connect();
    this.fill();
  }

  below(limit: number): number {
    this.state = (Math.imul(this.state, 747796405) + 2891336453) | 0;
    const mixed = Math.imul(this.state ^ (this.state >>> ((this.state >>> 28) + 4)), 277803737);
    return ((mixed ^ (mixed >>> 22)) >>> 0) % limit;
  }

  private oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  private pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }

  private times<T>(count: number, make: () => T): T[] {
    return Array.from({ length: count }, make);
  }

  private connect(): void {
    const { blocks } = this;
    const count = blocks.length;
    const backOdds = this.pick([2, 5, 1000]);
    const ordinary = [...blocks.keys()].filter((index) => index > 0 && !this.oneIn(6));
    const pads = [...blocks.keys()].filter((index) => index > 0 && !ordinary.includes(index));
    for (const [index, block] of blocks.entries()) {
      block.isPad = pads.includes(index);
      if (index > 0)
        block.parameters = this.times(this.below(this.pick([1, 4, 4, 20])), () => this.newValue(this.kind()));
      const later = ordinary.filter((other) => other > index);
      if (ordinary.length === 0 || (later.length === 0 && this.oneIn(2)) || this.oneIn(3 * count)) continue;
      const target = () => this.pick(later.length === 0 || this.oneIn(backOdds) ? ordinary : later.slice(0, 4));
      block.invokes = pads.length > 0 && this.oneIn(3);
      block.successors = [later[0] ?? target()];
      block.successors.push(...(block.invokes ? [this.pick(pads)] : this.times(this.pick([0, 0, 1, 1, 1, 4]), target)));
    }
  }

  private reachableWithout(barred: number): Set<number> {
    const found = new Set(barred === 0 ? [] : [0]);
    for (const index of found) for (const next of this.blocks[index]!.successors) if (next !== barred) found.add(next);
    return found;
  }

  /** In breadth-first order, which has dominators first. The blocks that it misses stay empty. */
  private fill(): void {
    const { fn, blocks } = this;
    const order = [...this.reachableWithout(-1)];
    const undominated = blocks.map((_, index) => this.reachableWithout(index));
    const length = this.pick([2, 6, 25]);
    for (const [rank, index] of order.entries()) {
      const block = blocks[index]!;
      const dominator = order.slice(0, rank).findLast((other) => !undominated[other]!.has(index));
      this.available = [...(blocks[dominator ?? -1]?.available ?? []), ...block.inherited, ...block.parameters];
      fn.startBlock(index);
      if (this.oneIn(10)) fn.markBlock(index, BlockFlag.cold);
      for (const parameter of block.parameters) fn.addParameter(parameter);
      if (index === 0 || block.isPad) {
        fn.add(0);
        fn.mark(InstructionFlag.arrival);
        this.available.push(...this.fixedResults(index === 0 ? 4 : 2));
      }
      for (let i = this.below(length + 1); i > 0; i--) this.available.push(...this.instruction());
      block.available = [...this.available];
      this.terminate(block);
    }
  }

  private terminate(block: Block): void {
    const { fn } = this;
    let results: number[] = [];
    if (block.invokes) {
      results = this.call();
      fn.mark(InstructionFlag.invoke);
    } else if (block.successors.length === 1 && !this.oneIn(5)) {
      fn.add(0);
      fn.mark(InstructionFlag.jump);
    } else results = this.instruction();
    const isWeighed = this.oneIn(4);
    for (const [position, target] of block.successors.entries()) {
      this.available = position === 0 ? [...block.available, ...results] : block.available;
      fn.addEdge(target, isWeighed ? this.below(100) : 0);
      for (const parameter of this.blocks[target]!.parameters) {
        // Passing parameters to each other makes cycles of moves.
        const kind = fn.valueClasses[parameter] as RegisterClass;
        const peers = this.blocks[target]!.parameters.filter(
          (peer) => fn.valueClasses[peer] === kind && this.available.includes(peer),
        );
        fn.addArgument(peers.length > 0 && this.oneIn(2) ? this.pick(peers) : this.input(kind));
      }
    }
    const [next] = block.successors;
    const waysIn = this.blocks.flatMap(({ successors }) => successors).filter((target) => target === next).length;
    if (waysIn === 1) this.blocks[next!]!.inherited = results;
  }

  private kind(): RegisterClass {
    return this.oneIn(this.floatOdds) ? 1 : 0;
  }

  private sizeOf(kind: RegisterClass): number {
    return this.pick(kind === 0 ? [4, 8, 8] : [4, 8, 16]);
  }

  private newValue(kind: RegisterClass): number {
    return this.fn.newValue(kind, this.sizeOf(kind));
  }

  private input(kind: RegisterClass): number {
    const ofKind = (value: number) => this.fn.valueClasses[value] === kind;
    const choices = (this.oneIn(2) ? this.available : this.available.slice(-4)).filter(ofKind);
    return this.pick(choices.length === 0 || this.oneIn(8) ? this.constants.filter(ofKind) : choices);
  }

  /** Distinct registers, all caller-saved. */
  private fixedRegisters(kind: RegisterClass, most: number): number[] {
    const { allocatable, calleeSaved } = this.registers;
    const encodings = this.times(this.below(most + 1), () => this.below(8));
    return [...new Set(encodings)]
      .filter((bit) => ((allocatable[kind] & ~calleeSaved[kind]) >> bit) & 1)
      .map((bit) => kind * 32 + bit);
  }

  private fixedResults(most: number): number[] {
    return ([0, 1] as const).flatMap((kind) =>
      this.fixedRegisters(kind, most).map((register) => {
        const value = this.newValue(kind);
        this.fn.defineFixed(value, register);
        return value;
      }),
    );
  }

  /** With the operands of a stack map or a statepoint, at times. */
  private call(): number[] {
    const { fn } = this;
    const { allocatable, calleeSaved } = this.registers;
    const results: number[] = [];
    fn.add(0);
    if (this.oneIn(6)) {
      const kind = this.kind();
      fn.useStack(this.input(kind));
      const result = fn.newValue(kind, fn.valueSizes[fn.operandValues[fn.operandCount - 1]!]!);
      fn.defineReusing(result, 0);
      results.push(result);
    }
    for (const kind of [0, 1] as const)
      for (const register of this.fixedRegisters(kind, 6)) fn.useFixed(this.input(kind), register);
    if (this.oneIn(4)) fn.use(this.input(0));
    for (let i = this.oneIn(6) ? this.below(20) : 0; i > 0; i--)
      fn[this.pick(["useAny", "useAnyLate", "useStack"] as const)](this.input(this.kind()));
    fn.clobber(allocatable[0] & ~calleeSaved[0], allocatable[1] & ~calleeSaved[1]);
    return [...results, ...this.fixedResults(2)];
  }

  /** It needs at most seven registers. */
  private instruction(): number[] {
    const { fn } = this;
    if (this.oneIn(7)) return this.call();
    const results: number[] = [];
    const result = (kind: RegisterClass) => results[results.push(this.newValue(kind)) - 1]!;
    const kind = this.kind();
    fn.add(0);
    const shape = this.below(8);
    if (shape < 4) {
      fn.use(this.input(kind));
      fn[this.pick(["use", "useAny"] as const)](this.input(kind));
      if (shape < 2) fn.defineReusing(result(kind), 0);
      else if (shape === 2) fn.defineReusingEither(result(kind), 0);
    }
    if (shape >= 3) fn.define(result(this.kind()));
    const [first, second] = this.oneIn(4) ? this.fixedRegisters(kind, 3) : [];
    if (first !== undefined) fn.useFixed(this.input(kind), first);
    if (first !== undefined && this.oneIn(2)) fn.defineFixed(result(kind), first);
    if (second !== undefined && this.oneIn(2)) fn.defineFixedEarly(result(kind), second);
    else if (second !== undefined) fn.clobber(kind === 0 ? 1 << second : 0, kind === 1 ? 1 << second : 0);
    for (let i = this.below(3); i > 0; i--) {
      const method = this.pick([
        "use",
        "useLate",
        "useAny",
        "useAnyLate",
        "useStack",
        "define",
        "defineEarly",
        "defineStack",
      ] as const);
      fn[method](method.startsWith("use") ? this.input(this.kind()) : result(this.kind()));
    }
    if (this.oneIn(10)) fn.copy(result(kind), this.input(kind));
    return results;
  }
}
