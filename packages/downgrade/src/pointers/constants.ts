/** Gives constants their typed form. Globals and named structs must have theirs already. */
import type { InferredTypes } from "@wyrm/analyses/internal";
import {
  type Constant,
  type ConstantExpression,
  constantExpression,
  isGlobal,
  type PointerType,
  scalarTypeOf,
  type Type,
} from "@wyrm/ir-core";
import { gepResultTypeOf, memberTypeOf, rebuildConstant, sameItems, shapedLike } from "@wyrm/ir-core/internal";
import { zeroIndices } from "./members.ts";

/** A pointer to `pointee` with the address space of `pointer`, or a vector of them if that is one. */
export function pointerLike(pointer: Type, pointee: Type): Type {
  const { addressSpace } = scalarTypeOf(pointer) as PointerType;
  return shapedLike(pointer, pointer.context.typedPointerType(pointee, addressSpace));
}

export class TypedConstants {
  private readonly types: InferredTypes;
  /** The last form that each constant was given. Most are only ever given one. */
  private readonly converted = new Map<Constant, Constant>();
  private readonly naturals = new Map<Constant, Constant>();

  constructor(types: InferredTypes) {
    this.types = types;
  }

  /** A constant where any pointee will do. */
  readonly natural = (constant: Constant): Constant => {
    const { kind } = constant;
    if (kind === "int" || kind === "float" || kind === "bytes" || isGlobal(constant)) return constant;
    let typed = this.naturals.get(constant);
    if (typed === undefined) {
      typed = this.retype(constant);
      this.naturals.set(constant, typed);
    }
    return typed;
  };

  /** A constant as one of `type`, which differs from its own in pointees alone. */
  as(constant: Constant, type: Type): Constant {
    const { kind } = constant;
    if (kind === "int" || kind === "float" || kind === "bytes") return constant;
    if (constant.type === type && constant.operands.length === 0) return constant;
    const known = this.converted.get(constant);
    if (known?.type === type) return known;
    const typed = takesAnyType(constant) ? this.rebuild(constant, type) : cast(this.natural(constant), type);
    this.converted.set(constant, typed);
    return typed;
  }

  private retype(constant: Constant): Constant {
    if (constant.kind === "expression" && constant.sourceType !== null) return this.address(constant);
    return this.rebuild(constant, this.types.plainTypeOf(constant.type));
  }

  private rebuild(constant: Constant, type: Type): Constant {
    const operands = constant.operands.map((operand, i) => {
      if (constant.kind === "aggregate" || constant.kind === "splat") return this.as(operand, memberTypeOf(type, i)!);
      // The operands of a move between vector lanes must agree with each other and with the result.
      const movesLanes = constant.kind === "expression" && constant.operands.length > 1;
      return movesLanes ? this.as(operand, this.types.plainTypeOf(operand.type)) : this.natural(operand);
    });
    const isSame = type === constant.type && sameItems(operands, constant.operands);
    return isSame ? constant : rebuildConstant(constant, operands, () => type);
  }

  private address(address: ConstantExpression): Constant {
    const { flags, inRange, inRangeIndex } = address;
    const sourceType = this.types.sourceTypeOf(address, address.sourceType!);
    const operands = address.operands.map((operand, i) =>
      i === 0 ? this.as(operand, pointerLike(operand.type, sourceType)) : this.natural(operand),
    );
    const details = { flags, inRange, inRangeIndex, sourceType };
    return constantExpression("getelementptr", gepResultTypeOf(sourceType, operands), operands, details);
  }
}

/** Whether a constant can be given any pointee without a cast. */
export function takesAnyType(constant: Constant): boolean {
  const { kind } = constant;
  if (kind === "expression") return constant.opcode === "inttoptr" || constant.opcode === "bitcast";
  return kind === "zero" || kind === "undef" || kind === "poison" || kind === "aggregate" || kind === "splat";
}

/** A typed constant as one of another pointer type. */
export function cast(constant: Constant, type: Type): Constant {
  if (constant.type === type) return constant;
  const indices = zeroIndices(constant.type, type);
  if (indices === null) return constantExpression("bitcast", type, [constant]);
  const sourceType = (constant.type as PointerType).pointee;
  const flags = isInBounds(constant) ? (["inbounds"] as const) : [];
  return constantExpression("getelementptr", type, [constant, ...indices], { flags, sourceType });
}

function isInBounds(pointer: Constant): boolean {
  return pointer.kind === "variable" || (pointer.kind === "expression" && pointer.flags.includes("inbounds"));
}
