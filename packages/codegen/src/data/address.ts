/** Evaluates a scalar constant as far as a linker could: to a symbol, less a symbol, plus a number. */
import {
  type Constant,
  type ConstantExpression,
  constantExpression,
  type DataLayout,
  type GlobalValue,
  memberOf,
  type VectorType,
} from "@wyrm/ir-core";
import { BlockNumbers } from "../low/block-numbers.ts";

/** `target - minus + addend`, in the width of the constant's type. */
export interface Address {
  readonly target: GlobalValue | null;
  readonly minus: GlobalValue | null;
  /** Signed. */
  readonly addend: bigint;
  /** Any code that does the same as `target`, such as a stub, may stand for it. */
  readonly allowsStub: boolean;
}

const plain = (addend: bigint): Address => ({ target: null, minus: null, addend, allowsStub: false });
const isPlain = (value: Address | null): value is Address => value?.target === null && value.minus === null;

/** Lane `index` of a vector constant, or null if it takes an instruction to find. */
export function laneOf(vector: Constant, index: number): Constant | null {
  if (vector.kind !== "expression") return memberOf(vector, index);
  const { element, length } = vector.type as VectorType;
  const { opcode, operands } = vector;
  if (opcode === "insertelement" || opcode === "shufflevector") return null;
  const source = operands[0]!.type;
  if (opcode === "bitcast" && (source.kind !== "vector" || source.length !== length)) return null;
  const lanes = operands.map((operand) => (operand.type.kind === "vector" ? laneOf(operand, index) : operand));
  return lanes.includes(null) ? null : constantExpression(opcode, element, lanes as Constant[], vector);
}

export class AddressEvaluator {
  private readonly layout: DataLayout;
  private readonly blockNumbers = new BlockNumbers();
  /** Expressions share their parts, so without this the time could be exponential. */
  private readonly known = new Map<Constant, Address | null>();

  constructor(layout: DataLayout) {
    this.layout = layout;
  }

  /** Null if no relocation can give the value. A float or a vector of numbers counts as its bits. */
  addressOf(constant: Constant): Address | null {
    if (constant.kind !== "expression") return this.evaluate(constant);
    if (!this.known.has(constant)) this.known.set(constant, this.evaluate(constant));
    return this.known.get(constant)!;
  }

  private evaluate(constant: Constant): Address | null {
    switch (constant.kind) {
      case "int":
        return plain(constant.signed);
      case "float":
        return plain(BigInt.asIntN(constant.type.bits, constant.bits));
      case "zero":
      case "undef":
      case "poison":
        return plain(0n);
      case "blockaddress":
        return plain(BigInt(this.blockNumbers.of(constant.block)));
      case "variable":
      case "function":
      case "alias":
      case "ifunc": {
        const allowsStub = constant.kind === "function" && constant.unnamedAddress === "unnamed_addr";
        return { target: constant, minus: null, addend: 0n, allowsStub };
      }
      case "no_cfi":
        return this.addressOf(constant.operands[0]!);
      case "dso_local_equivalent":
        return { ...this.addressOf(constant.operands[0]!)!, allowsStub: true };
      case "aggregate":
      case "splat":
        return constant.type.kind === "vector" ? this.packedLanes(constant, constant.type) : null;
      case "expression": {
        const { type, opcode } = constant;
        const isLanewise = type.kind === "vector" && opcode !== "bitcast";
        const value = isLanewise ? this.packedLanes(constant, type) : this.operation(constant);
        return value && { ...value, addend: BigInt.asIntN(this.layout.sizeInBits(type), value.addend) };
      }
      default:
        return null;
    }
  }

  private packedLanes(vector: Constant, { element, length }: VectorType): Address | null {
    const bits = this.layout.sizeInBits(element);
    let digits = "";
    for (let index = length - 1; index >= 0; index--) {
      const lane = laneOf(vector, index);
      const value = lane && this.addressOf(lane);
      if (!isPlain(value)) return null;
      digits += BigInt.asUintN(bits, value.addend).toString(2).padStart(bits, "0");
    }
    return plain(BigInt.asIntN(bits * length, BigInt(`0b${digits}`)));
  }

  private operation(expression: ConstantExpression): Address | null {
    const { opcode, operands, type } = expression;
    const first = this.addressOf(operands[0]!);
    if (first === null) return null;
    switch (opcode) {
      case "getelementptr": {
        const offset = this.offsetOf(expression);
        return offset === null ? null : { ...first, addend: first.addend + offset };
      }
      case "bitcast":
      case "addrspacecast":
      case "trunc":
      case "ptrtoint":
      case "ptrtoaddr":
      case "inttoptr": {
        const bits = this.layout.sizeInBits(operands[0]!.type);
        if (this.layout.sizeInBits(type) <= bits) return first;
        return isPlain(first) ? plain(BigInt.asUintN(bits, first.addend)) : null;
      }
      case "add":
        return sum(first, this.addressOf(operands[1]!));
      case "sub": {
        const second = this.addressOf(operands[1]!);
        return sum(first, second && { ...plain(-second.addend), target: second.minus, minus: second.target });
      }
      case "xor": {
        const second = this.addressOf(operands[1]!);
        return isPlain(first) && isPlain(second) ? plain(first.addend ^ second.addend) : null;
      }
      default:
        return null;
    }
  }

  private offsetOf({ operands, sourceType }: ConstantExpression): bigint | null {
    let type = sourceType!;
    let offset = 0n;
    for (let position = 1; position < operands.length; position++) {
      const index = this.addressOf(operands[position]!);
      if (!isPlain(index)) return null;
      if (position > 1 && type.kind === "struct") {
        offset += BigInt(this.layout.structLayout(type).offsets[Number(index.addend)]!);
        type = type.fields[Number(index.addend)]!;
        continue;
      }
      if (position > 1 && (type.kind === "array" || type.kind === "vector")) type = type.element;
      if (type.kind === "vector" && type.isScalable) return null;
      offset += index.addend * BigInt(this.layout.allocSize(type));
    }
    return offset;
  }
}

function sum(left: Address, right: Address | null): Address | null {
  if (right === null) return null;
  const added = [left.target, right.target].filter((global) => global !== null);
  const taken: GlobalValue[] = [];
  for (const global of [left.minus, right.minus].filter((each) => each !== null)) {
    if (added.includes(global)) added.splice(added.indexOf(global), 1);
    else taken.push(global);
  }
  if (added.length > 1 || taken.length > 1) return null;
  const target = added[0] ?? null;
  const { allowsStub } = target === left.target ? left : right;
  return { target, minus: taken[0] ?? null, addend: left.addend + right.addend, allowsStub };
}
