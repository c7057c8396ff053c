/** Writes the instructions that compute a constant with removed expressions in it. */
import {
  type Constant,
  type ConstantExpression,
  constantAggregate,
  constantInt,
  type Instruction,
  type IntegerType,
  type Opcode,
  poisonOf,
  scalarTypeOf,
  type Type,
  type Value,
  type VectorType,
  zeroOf,
} from "@wyrm/ir-core";
import {
  compareResultTypeOf,
  createInstruction,
  expressionFlagBits,
  rawInstruction,
  uniform,
} from "@wyrm/ir-core/internal";
import type { Folder } from "./folder.ts";

/** Where instructions go, and the constants that have been computed there already. */
export interface Site {
  readonly position: Instruction;
  readonly values: Map<Constant, Value>;
  /** Whether it also runs on paths that never used the constant, so that nothing in it may trap. */
  readonly isSpeculative: boolean;
}

const MAX_LANES_ONE_BY_ONE = 1024;

function numberIn(type: Type, value: bigint): Constant {
  return uniform(type, constantInt(scalarTypeOf(type) as IntegerType, value));
}

/** Whether an expression is a division that some dividend makes trap. */
export function mayTrap({ opcode, operands }: ConstantExpression): boolean {
  if (opcode !== "udiv" && opcode !== "urem" && opcode !== "sdiv" && opcode !== "srem") return false;
  const divisor = operands[1]!;
  const lanes = divisor.kind === "aggregate" || divisor.kind === "splat" ? divisor.operands : [divisor];
  return lanes.some((lane) => lane.kind !== "int" || lane.compact === 0 || (lane.compact === -1 && opcode[0] === "s"));
}

export class Emitter {
  /** How many operands it has gone through, as a measure of its work. */
  steps = 0;
  private readonly folder: Folder;
  private readonly likeLlvm: boolean;
  private readonly nameFor: (stem: string) => string;
  private site!: Site;
  private user!: Instruction;

  constructor(folder: Folder, likeLlvm: boolean, nameFor: (stem: string) => string) {
    this.folder = folder;
    this.likeLlvm = likeLlvm;
    this.nameFor = nameFor;
  }

  emit(constant: Constant, site: Site, user: Instruction): Value {
    this.site = site;
    this.user = user;
    return this.valueOf(constant);
  }

  private valueOf(constant: Constant): Value {
    this.steps++;
    if (this.folder.findRemoved(constant) === null) return constant;
    let value = this.site.values.get(constant);
    if (value === undefined) {
      value = this.compute(constant);
      this.site.values.set(constant, value);
    }
    return value;
  }

  private compute(constant: Constant): Value {
    if (constant.kind !== "expression" && constant.kind !== "aggregate" && constant.kind !== "splat") {
      return this.folder.require(constant, () => `this ${constant.kind}`);
    }
    const parts = constant.operands.map((operand) => this.valueOf(operand));
    if (constant.kind === "expression") return this.operation(constant, parts);
    if (constant.kind === "splat") return this.splat(constant.type, parts[0]!);
    if (this.likeLlvm) return this.fill(poisonOf(constant.type), parts, () => true);
    const isComputed = (index: number): boolean => parts[index]!.kind === "instruction";
    const known = parts.map((part, index) => (isComputed(index) ? poisonOf(part.type) : (part as Constant)));
    return this.fill(constantAggregate(constant.type, known), parts, isComputed);
  }

  private operation(expression: ConstantExpression, operands: Value[]): Value {
    const { opcode, type, sourceType, indices, predicate } = expression;
    if (this.site.isSpeculative && mayTrap(expression)) this.guardDivision(opcode, operands);
    const raw = rawInstruction(this.add(opcode, type, operands, sourceType ?? indices));
    raw.flagBits = expressionFlagBits(expression);
    if (predicate !== null) raw.predicate = predicate;
    return raw.instruction;
  }

  /** Divides by 1 where it would trap. A path that needs that result had no defined behaviour before. */
  private guardDivision(opcode: Opcode, operands: Value[]): void {
    const { type } = operands[0]!;
    const truth = compareResultTypeOf(type);
    const equals = (value: Value, number: bigint): Value => {
      const comparison = this.add("icmp", truth, [value, numberIn(type, number)]);
      rawInstruction(comparison).predicate = "eq";
      return comparison;
    };
    const divisor = this.add("freeze", type, [operands[1]!]);
    let traps = equals(divisor, 0n);
    if (opcode === "sdiv" || opcode === "srem") {
      operands[0] = this.add("freeze", type, [operands[0]!]);
      const least = 1n << BigInt((scalarTypeOf(type) as IntegerType).bits - 1);
      const overflows = this.add("and", truth, [equals(operands[0], least), equals(divisor, -1n)]);
      traps = this.add("or", truth, [traps, overflows]);
    }
    operands[1] = this.add("select", type, [traps, numberIn(type, 1n), divisor]);
  }

  private splat(type: VectorType, element: Value): Value {
    const empty = poisonOf(type);
    if (this.likeLlvm && !type.isScalable && type.length <= MAX_LANES_ONE_BY_ONE) {
      return this.fill(empty, new Array<Value>(type.length).fill(element), () => true);
    }
    const mask = zeroOf(type.context.vectorType(type.context.i32, type.length, type.isScalable));
    return this.add("shufflevector", type, [this.fill(empty, [element], () => true), empty, mask]);
  }

  private fill(start: Constant, members: readonly Value[], isMissing: (index: number) => boolean): Value {
    const { type } = start;
    return members.reduce((whole: Value, member, index) => {
      if (!isMissing(index)) return whole;
      return type.kind === "vector"
        ? this.add("insertelement", type, [whole, member, constantInt(type.context.i32, index)], null, "constexpr.ins")
        : this.add("insertvalue", type, [whole, member], [index], "constexpr.ins");
    }, start);
  }

  private add(
    opcode: Opcode,
    type: Type,
    operands: Value[],
    detail: Type | readonly number[] | null = null,
    stem = "constexpr",
  ): Instruction {
    const { site, user } = this;
    const instruction = createInstruction(opcode, type, operands, detail);
    instruction.name = this.nameFor(stem);
    instruction.sourceOffset = user.sourceOffset;
    if (!this.likeLlvm) instruction.debugLocation = site.position.debugLocation;
    instruction.insertBefore(site.position);
    return instruction;
  }
}
