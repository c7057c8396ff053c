import type { BasicBlock } from "../block.ts";
import type { GlobalValue } from "../globals.ts";
import { type Flag, flagsOf, type Opcode, type Predicate } from "../instructions/opcodes.ts";
import { depthAbove } from "../limits.ts";
import type { Pool } from "../pool.ts";
import type { ArrayType, FloatType, IntegerType, PointerType, StructType, Type, VectorType } from "../types/types.ts";

/** Constants other than globals are immutable and interned, so `===` compares them. */
export type Constant =
  | ConstantInt
  | ConstantFloat
  | SimpleConstant
  | ConstantBytes
  | ConstantAggregate
  | ConstantSplat
  | ConstantExpression
  | BlockAddress
  | ConstantWrapper
  | GlobalValue;

const NO_OPERANDS: readonly Constant[] = [];

/** What every constant has. */
export abstract class ConstantBase<T extends Type = Type> {
  readonly type: T;
  /** The constants this one is made of. A global has none: its initializer is not part of its address. */
  readonly operands: readonly Constant[];
  /** Unique in the context. */
  readonly serial: number;
  /** @internal */
  readonly pool: Pool;
  /** @internal */
  readonly depth: number;

  /** @internal */
  constructor(type: T, pool: Pool = type.pool, operands: readonly Constant[] = NO_OPERANDS) {
    this.type = type;
    this.operands = operands;
    this.serial = type.context.nextSerial++;
    this.pool = pool;
    this.depth = depthAbove(operands);
  }
}

/** An integer of any width. */
export class ConstantInt extends ConstantBase<IntegerType> {
  readonly kind = "int";
  /** The signed value: a number when it is a safe integer, which is quicker to work with, otherwise a bigint. */
  readonly compact: number | bigint;

  /** @internal */
  constructor(type: IntegerType, compact: number | bigint) {
    super(type);
    this.compact = compact;
  }

  /** Its bits as a two's complement number. That of `i1 true` is -1. */
  get signed(): bigint {
    return BigInt(this.compact);
  }

  /** Its bits as a number that is not negative. */
  get unsigned(): bigint {
    return BigInt.asUintN(this.type.bits, this.signed);
  }
}

/** A floating-point number, held as its bit pattern so that NaN payloads and wide formats survive. */
export class ConstantFloat extends ConstantBase<FloatType> {
  readonly kind = "float";
  /** What a `bitcast` to an integer gives. For `ppc_fp128` the low 64 bits are the larger double. */
  readonly bits: bigint;

  /** @internal */
  constructor(type: FloatType, bits: bigint) {
    super(type);
    this.bits = bits;
  }
}

/** `undef`, `poison`, or the zero of a type that is not a number: `null`, `none` or `zeroinitializer`. */
export class SimpleConstant extends ConstantBase {
  readonly kind: "zero" | "undef" | "poison";

  /** @internal */
  constructor(type: Type, kind: SimpleConstant["kind"]) {
    super(type);
    this.kind = kind;
  }
}

/** An array of `i8` whose elements are all integers and not all zero: `c"..."`. */
export class ConstantBytes extends ConstantBase<ArrayType> {
  readonly kind = "bytes";
  /** Must not be changed. */
  readonly bytes: Uint8Array;

  /** @internal */
  constructor(type: ArrayType, bytes: Uint8Array) {
    super(type);
    this.bytes = bytes;
  }
}

/** A struct, array or vector that no other kind of constant can stand for. Its operands are its members. */
export class ConstantAggregate extends ConstantBase<StructType | ArrayType | VectorType> {
  readonly kind = "aggregate";
}

/** A fixed or scalable vector whose elements are all its one operand. */
export class ConstantSplat extends ConstantBase<VectorType> {
  readonly kind = "splat";

  get element(): Constant {
    return this.operands[0]!;
  }
}

/** The byte range around a `getelementptr` result that may be accessed through it. */
export interface InRange {
  readonly start: bigint;
  readonly end: bigint;
}

/** What some constant expressions have beside their operands. */
export interface ExpressionDetails {
  readonly flags?: readonly Flag[];
  /** For `getelementptr`. */
  readonly sourceType?: Type | null;
  /** For `getelementptr`. */
  readonly inRange?: InRange | null;
  /** Legacy, for `getelementptr`: which index, counted from 0, is marked `inrange`. */
  readonly inRangeIndex?: number | null;
  /** Legacy, for `icmp` and `fcmp`. */
  readonly predicate?: Predicate | null;
  /** Legacy, for `extractvalue` and `insertvalue`. */
  readonly indices?: readonly number[] | null;
}

/** An operation on constants, with operands in the order of the instruction. Most opcodes are legacy here. */
export class ConstantExpression extends ConstantBase implements ExpressionDetails {
  readonly kind = "expression";
  readonly opcode: Opcode;
  readonly sourceType: Type | null;
  readonly inRange: InRange | null;
  readonly inRangeIndex: number | null;
  readonly predicate: Predicate | null;
  readonly indices: readonly number[] | null;
  /** @internal */
  readonly flagBits: number;

  /** @internal */
  constructor(
    opcode: Opcode,
    type: Type,
    pool: Pool,
    operands: readonly Constant[],
    flagBits: number,
    details: ExpressionDetails,
  ) {
    super(type, pool, operands);
    this.opcode = opcode;
    this.sourceType = details.sourceType ?? null;
    this.inRange = details.inRange ?? null;
    this.inRangeIndex = details.inRangeIndex ?? null;
    this.predicate = details.predicate ?? null;
    this.indices = details.indices ?? null;
    this.flagBits = flagBits;
  }

  get flags(): readonly Flag[] {
    return flagsOf(this.flagBits);
  }
}

/** `blockaddress(@f, %block)`. Its operand is the function. */
export class BlockAddress extends ConstantBase<PointerType> {
  readonly kind = "blockaddress";
  readonly block: BasicBlock;

  /** @internal */
  constructor(type: PointerType, fn: Constant, block: BasicBlock) {
    super(type, fn.pool, [fn]);
    this.block = block;
  }
}

/**
 * Another view of the address in its first operand. `ptrauth` has four more operands: the key, the discriminator,
 * the address discriminator and the deactivation symbol.
 */
export class ConstantWrapper extends ConstantBase {
  readonly kind: "dso_local_equivalent" | "no_cfi" | "ptrauth";

  /** @internal */
  constructor(kind: ConstantWrapper["kind"], pool: Pool, operands: readonly Constant[]) {
    super(operands[0]!.type, pool, operands);
    this.kind = kind;
  }
}
