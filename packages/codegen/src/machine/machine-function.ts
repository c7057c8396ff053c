/**
 * Machine IR: one function's target instructions over virtual registers, here called values. Opcodes and immediates mean
 * nothing outside the target. Everything is a dense id into typed arrays, which `reset` keeps for the next function.
 *
 * The form that the allocators need:
 * - SSA. A value is defined once: by an operand, as a block's parameter, by `copy`, or as a constant. The definition
 *   dominates the uses. What a terminator defines exists only along its first edge.
 * - Block 0 is the entry and has no parameters or predecessors. Blocks may be filled in any order, each in one go.
 *   Those that cannot be reached are left out, and need not be filled.
 * - A block's last instruction is its terminator, whose edges are the block's. No edge needs splitting: the allocator
 *   gives an edge that needs moves a label of its own. That serves jump tables and call-site tables too.
 * - Moves may come between any two instructions. A target that keeps condition flags there must move without changing
 *   them, constants included.
 *
 * An instruction acts in this order: early definitions, uses, clobbers, definitions, late uses. Operands whose times
 * overlap get different registers, unless they are uses of one value. Only a fixed definition is ever in a clobbered
 * register.
 */
import { grown } from "./arrays.ts";
import type { RegisterClass } from "./registers.ts";

/** An operand's rule is a constraint, the bits below, and from `ruleShift` on a register or an operand's index. */
export const Rule = {
  register: 0,
  fixed: 1,
  any: 2,
  stack: 3,
  reuse: 4,
  reuseEither: 5,
  constraintMask: 7,
  definition: 8,
  /** An early definition or a late use: it lasts for the whole instruction. */
  throughout: 16,
} as const;
export const ruleShift = 8;

export const InstructionFlag = {
  /** A terminator with one edge and no operands, which does nothing else. It may be jumped over. */
  jump: 1,
  /**
   * A block's first instruction, which only defines the fixed registers that are set on arrival: a function's arguments,
   * or a landing pad's exception. Moves on the way there leave those registers alone.
   */
  arrival: 2,
  /** A call that ends its block. Edge 0 is the return and edge 1 unwinds; its clobbers hold for both. */
  invoke: 4,
} as const;

export const BlockFlag = {
  /** Seldom run, as a block that ends in `unreachable` is. Landing pads need no mark. */
  cold: 1,
} as const;

export const ValueKind = {
  variable: 0,
  constant: 1,
  /** A constant that the target can write straight to a slot. */
  storableConstant: 2,
} as const;

export const immediatesPerInstruction = 4;
/** An opcode and three immediates. */
export const wordsPerConstant = 4;

export class MachineFunction {
  valueCount = 0;
  valueClasses = new Uint8Array(256);
  /** 4, 8 or 16: the bytes that a move or a spill keeps. */
  valueSizes = new Uint8Array(256);
  valueKinds = new Uint8Array(256);
  constantWords = new Int32Array(256 * wordsPerConstant);
  private originals = new Int32Array(256);
  private hasCopies = false;

  instructionCount = 0;
  opcodes = new Int32Array(256);
  immediates = new Int32Array(256 * immediatesPerInstruction);
  locations = new Int32Array(256);
  flags = new Uint8Array(256);
  /** At `2 * instruction + class`. */
  clobbers = new Int32Array(512);
  /** An instruction's operands end where those of the next begin. */
  operandStarts = new Int32Array(257);

  operandCount = 0;
  operandValues = new Int32Array(256);
  operandRules = new Int32Array(256);

  blockCount = 0;
  blockFlags = new Uint8Array(64);
  blockStarts = new Int32Array(64);
  blockEnds = new Int32Array(64);
  parameterStarts = new Int32Array(64);
  parameterEnds = new Int32Array(64);
  edgeStarts = new Int32Array(64);
  edgeEnds = new Int32Array(64);

  parameterCount = 0;
  parameters = new Int32Array(64);

  edgeCount = 0;
  edgeSources = new Int32Array(64);
  edgeTargets = new Int32Array(64);
  edgeWeights = new Float64Array(64);
  /** An edge has an argument for each parameter of its target. */
  argumentStarts = new Int32Array(64);

  argumentCount = 0;
  arguments = new Int32Array(64);

  /** The source location that new instructions get, in the target's own numbering. */
  location = 0;
  /** Set it if the function calls one that returns twice. Then no two values share a slot. */
  callsSetjmp = false;
  private block = -1;

  reset(): void {
    this.valueCount = this.instructionCount = this.operandCount = this.blockCount = 0;
    this.parameterCount = this.edgeCount = this.argumentCount = this.location = 0;
    this.hasCopies = this.callsSetjmp = false;
    this.block = -1;
  }

  newValue(kind: RegisterClass, size: number): number {
    const value = this.valueCount++;
    if (value === this.valueKinds.length) this.growValues(value * 2);
    this.valueClasses[value] = kind;
    this.valueSizes[value] = size;
    this.valueKinds[value] = ValueKind.variable;
    this.originals[value] = value;
    return value;
  }

  /**
   * A value that the target can make anywhere from these words, with no other register: a number, an address, or nothing
   * at all for `undef`. It belongs to no block. The allocator makes it where it is needed, or ahead of a loop.
   */
  newConstant(kind: RegisterClass, size: number, storable: boolean, opcode: number, a = 0, b = 0, c = 0): number {
    const value = this.newValue(kind, size);
    this.valueKinds[value] = storable ? ValueKind.storableConstant : ValueKind.constant;
    const words = this.constantWords;
    const at = value * wordsPerConstant;
    words[at] = opcode;
    words[at + 1] = a;
    words[at + 2] = b;
    words[at + 3] = c;
    return value;
  }

  /** Defines `to` as another name for `from`, of the same class. It costs nothing, and both get the larger size. */
  copy(to: number, from: number): void {
    this.originals[to] = from;
    this.hasCopies = true;
  }

  newBlock(): number {
    const block = this.blockCount++;
    if (block === this.blockFlags.length) this.growBlocks(block * 2);
    this.blockFlags[block] = 0;
    this.blockStarts[block] = this.blockEnds[block] = 0;
    this.parameterStarts[block] = this.parameterEnds[block] = 0;
    this.edgeStarts[block] = this.edgeEnds[block] = 0;
    return block;
  }

  markBlock(block: number, flag: number): void {
    this.blockFlags[block]! |= flag;
  }

  /** Parameters, instructions and edges go to this block from now on. */
  startBlock(block: number): void {
    this.block = block;
    this.blockStarts[block] = this.blockEnds[block] = this.instructionCount;
    this.parameterStarts[block] = this.parameterEnds[block] = this.parameterCount;
    this.edgeStarts[block] = this.edgeEnds[block] = this.edgeCount;
  }

  addParameter(value: number): void {
    if (this.parameterCount === this.parameters.length)
      this.parameters = grown(this.parameters, this.parameterCount + 1);
    this.parameters[this.parameterCount++] = value;
    this.parameterEnds[this.block] = this.parameterCount;
  }

  /** Weights compare the edges of one block. Where all are 0, they are guessed. */
  addEdge(target: number, weight = 0): number {
    const edge = this.edgeCount++;
    if (edge === this.edgeTargets.length) this.growEdges(edge * 2);
    this.edgeSources[edge] = this.block;
    this.edgeTargets[edge] = target;
    this.edgeWeights[edge] = weight;
    this.argumentStarts[edge] = this.argumentCount;
    this.edgeEnds[this.block] = this.edgeCount;
    return edge;
  }

  /** Passes a value along the latest edge. */
  addArgument(value: number): void {
    if (this.argumentCount === this.arguments.length) this.arguments = grown(this.arguments, this.argumentCount + 1);
    this.arguments[this.argumentCount++] = value;
  }

  /** Appends an instruction. The methods below add to the latest one. */
  add(opcode: number, a = 0, b = 0, c = 0, d = 0): number {
    const instruction = this.instructionCount++;
    if (instruction === this.opcodes.length) this.growInstructions(instruction * 2);
    this.opcodes[instruction] = opcode;
    const { immediates } = this;
    const at = instruction * immediatesPerInstruction;
    immediates[at] = a;
    immediates[at + 1] = b;
    immediates[at + 2] = c;
    immediates[at + 3] = d;
    this.locations[instruction] = this.location;
    this.flags[instruction] = 0;
    this.clobbers[2 * instruction] = this.clobbers[2 * instruction + 1] = 0;
    this.operandStarts[instruction + 1] = this.operandCount;
    this.blockEnds[this.block] = instruction + 1;
    return instruction;
  }

  mark(flag: number): void {
    this.flags[this.instructionCount - 1]! |= flag;
  }

  clobber(integers: number, floats: number): void {
    this.clobbers[2 * this.instructionCount - 2]! |= integers;
    this.clobbers[2 * this.instructionCount - 1]! |= floats;
  }

  use(value: number): void {
    this.addOperand(value, Rule.register);
  }

  /** In a register that the instruction does not write. */
  useLate(value: number): void {
    this.addOperand(value, Rule.register | Rule.throughout);
  }

  useFixed(value: number, register: number): void {
    this.addOperand(value, Rule.fixed | (register << ruleShift));
  }

  /** In a register or a slot, so that a reload folds into the instruction. */
  useAny(value: number): void {
    this.addOperand(value, Rule.any);
  }

  /** In a slot, or in a register that the instruction does not write. */
  useAnyLate(value: number): void {
    this.addOperand(value, Rule.any | Rule.throughout);
  }

  useStack(value: number): void {
    this.addOperand(value, Rule.stack);
  }

  /** In any register, which may be that of a use. */
  define(value: number): void {
    this.addOperand(value, Rule.definition | Rule.register);
  }

  /** In a register that no other operand has. With a value that nothing uses, this is a temporary. */
  defineEarly(value: number): void {
    this.addOperand(value, Rule.definition | Rule.register | Rule.throughout);
  }

  defineFixed(value: number, register: number): void {
    this.addOperand(value, Rule.definition | Rule.fixed | (register << ruleShift));
  }

  defineFixedEarly(value: number, register: number): void {
    this.addOperand(value, Rule.definition | Rule.fixed | Rule.throughout | (register << ruleShift));
  }

  defineStack(value: number): void {
    this.addOperand(value, Rule.definition | Rule.stack);
  }

  /** In the place of this instruction's operand `index`, which is a `use` or a `useStack` of the same class. */
  defineReusing(value: number, index: number): void {
    this.addOperand(value, Rule.definition | Rule.reuse | (index << ruleShift));
  }

  /**
   * For an operation that commutes: in the register of operand `index`, a `use`, or of the next, a `use` or `useAny`.
   * The places tell which. If it is the second, the two trade rules, so the first may then be in a slot.
   */
  defineReusingEither(value: number, index: number): void {
    this.addOperand(value, Rule.definition | Rule.reuseEither | (index << ruleShift));
  }

  /** Replaces each copy by its original. The allocator does this first. */
  resolveCopies(): void {
    if (!this.hasCopies) return;
    this.hasCopies = false;
    const { originals, valueSizes, operandValues, arguments: passed } = this;
    for (let value = 0; value < this.valueCount; value++) {
      let root = originals[value]!;
      if (root === value) continue;
      // Only code that cannot be reached has a cycle of copies.
      for (let steps = this.valueCount; originals[root] !== root && steps > 0; steps--) root = originals[root]!;
      originals[root] = root;
      for (let link = value; link !== root; ) {
        const next = originals[link]!;
        originals[link] = root;
        link = next;
      }
      if (valueSizes[value]! > valueSizes[root]!) valueSizes[root] = valueSizes[value]!;
    }
    for (let i = 0; i < this.operandCount; i++) operandValues[i] = originals[operandValues[i]!]!;
    for (let i = 0; i < this.argumentCount; i++) passed[i] = originals[passed[i]!]!;
  }

  private addOperand(value: number, rule: number): void {
    const operand = this.operandCount++;
    if (operand === this.operandValues.length) {
      this.operandValues = grown(this.operandValues, operand * 2);
      this.operandRules = grown(this.operandRules, operand * 2);
    }
    this.operandValues[operand] = value;
    this.operandRules[operand] = rule;
    this.operandStarts[this.instructionCount] = operand + 1;
  }

  private growValues(count: number): void {
    this.valueClasses = grown(this.valueClasses, count);
    this.valueSizes = grown(this.valueSizes, count);
    this.valueKinds = grown(this.valueKinds, count);
    this.originals = grown(this.originals, count);
    this.constantWords = grown(this.constantWords, count * wordsPerConstant);
  }

  private growInstructions(count: number): void {
    this.opcodes = grown(this.opcodes, count);
    this.immediates = grown(this.immediates, count * immediatesPerInstruction);
    this.locations = grown(this.locations, count);
    this.flags = grown(this.flags, count);
    this.clobbers = grown(this.clobbers, count * 2);
    this.operandStarts = grown(this.operandStarts, count + 1);
  }

  private growBlocks(count: number): void {
    this.blockFlags = grown(this.blockFlags, count);
    this.blockStarts = grown(this.blockStarts, count);
    this.blockEnds = grown(this.blockEnds, count);
    this.parameterStarts = grown(this.parameterStarts, count);
    this.parameterEnds = grown(this.parameterEnds, count);
    this.edgeStarts = grown(this.edgeStarts, count);
    this.edgeEnds = grown(this.edgeEnds, count);
  }

  private growEdges(count: number): void {
    this.edgeSources = grown(this.edgeSources, count);
    this.edgeTargets = grown(this.edgeTargets, count);
    this.edgeWeights = grown(this.edgeWeights, count);
    this.argumentStarts = grown(this.argumentStarts, count);
  }
}
