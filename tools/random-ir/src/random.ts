/** Seeded choices of names, types and constants. */
import {
  type ArrayType,
  type Constant,
  constantAggregate,
  constantExpression,
  constantFloat,
  constantFloatBits,
  constantInt,
  constantSplat,
  type IntegerType,
  type Module,
  poisonOf,
  type StructType,
  type Type,
  textOfBytes,
  undefOf,
  zeroOf,
} from "@wyrm/ir-core";
import { Dice } from "./dice.ts";

const NAMES = ["", "", "", "x", "x", "x1", "sum", "a.b", "-", "7up", "two words", 'say "\\"', "naïve", "$"];

export class Random extends Dice {
  readonly module: Module;

  constructor(seed: number, module: Module) {
    super(seed);
    this.module = module;
  }

  /** Often empty or taken already, and sometimes not UTF-8. */
  name(): string {
    return this.oneIn(20) ? textOfBytes(Uint8Array.from(this.list(1, 4, () => 2 + this.below(254)))) : this.pick(NAMES);
  }

  integerType(): IntegerType {
    return this.module.context.integerType(this.pick([1, 8, 16, 32, 32, 64, 64, 7, 128, 200]));
  }

  floatType(): Type {
    const formats = ["half", "bfloat", "float", "float", "double", "double", "x86_fp80", "fp128", "ppc_fp128"] as const;
    return this.module.context[this.pick(formats)];
  }

  pointerType(): Type {
    return this.module.context.pointerType(this.pick([0, 0, 0, 1, 270]));
  }

  /** `scalar`, or sometimes a vector of it. */
  shaped(scalar: Type): Type {
    return this.oneIn(4) ? scalar.context.vectorType(scalar, 1 + this.below(5), this.oneIn(4)) : scalar;
  }

  scalarType(): Type {
    return this.oneIn(2) ? this.integerType() : this.oneIn(2) ? this.floatType() : this.pointerType();
  }

  /** A type with a fixed size. */
  type(depth = 2): Type {
    const { context, structs } = this.module;
    if (depth === 0 || this.oneIn(2)) return this.scalarType();
    if (this.oneIn(4)) return context.vectorType(this.scalarType(), 1 + this.below(5));
    return structs.length > 0 && this.oneIn(2) ? this.pick(structs) : this.aggregateType(depth);
  }

  /** A literal struct or an array, with at least one member. */
  aggregateType(depth = 2): ArrayType | StructType {
    const { context } = this.module;
    if (this.oneIn(2)) return context.arrayType(this.type(depth - 1), 1 + this.below(4));
    return context.structType(
      this.list(1, 3, () => this.type(depth - 1)),
      this.oneIn(4),
    );
  }

  /** A constant that LLVM does not fold into another. */
  constant(type: Type): Constant {
    if (this.oneIn(8)) return this.pick([zeroOf, undefOf, poisonOf])(type);
    switch (type.kind) {
      case "integer":
        return constantInt(type, this.oneIn(2) ? this.below(20) - 4 : this.bits(type.bits));
      case "float":
        // Not every bit pattern of the two irregular formats is a number.
        if (this.oneIn(2) && type.format !== "x86_fp80" && type.format !== "ppc_fp128") {
          return constantFloatBits(type, this.bits(type.bits));
        }
        return constantFloat(type, Number(`${this.below(2000) - 1000}e${this.below(12) - 6}`));
      case "pointer":
        return this.address(type);
      case "struct":
        return constantAggregate(
          type,
          type.fields.map((field) => this.constant(field)),
        );
      case "array":
      case "vector":
        if (type.kind === "vector" && (type.isScalable || this.oneIn(3))) {
          return constantSplat(type, this.constant(type.element));
        }
        return constantAggregate(
          type,
          this.list(type.length, type.length, () => this.constant(type.element)),
        );
      default:
        return poisonOf(type);
    }
  }

  private address(type: Type): Constant {
    const { context, globals } = this.module;
    const candidates = globals.filter((global) => !global.name.startsWith("llvm."));
    if (candidates.length === 0) return zeroOf(type);
    const global = this.pick(candidates);
    if (global.type !== type) return constantExpression("addrspacecast", type, [global]);
    if (!this.oneIn(3)) return global;
    const offset = constantInt(context.i64, 1 + this.below(100));
    const details = { sourceType: context.i8, flags: this.subset(["inbounds", "nuw"]) };
    return constantExpression("getelementptr", type, [global, offset], details);
  }
}
