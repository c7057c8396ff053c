import { invalid } from "./errors.ts";
import { builtInStrategies, type GcFacts, GcStrategy } from "./gc/strategy.ts";
import { limits } from "./limits.ts";
import { Pool, poolOf } from "./pool.ts";
import { quoteString } from "./text-bytes.ts";
import { checkMember, createType } from "./types/raw-type.ts";
import type {
  ArrayType,
  FloatFormat,
  FloatType,
  FunctionType,
  IntegerType,
  PointerType,
  SimpleType,
  StructType,
  TargetType,
  Type,
  VectorType,
} from "./types/types.ts";

/** Owns the types and constants that modules may share. It never keeps a module alive. */
export class Context {
  /** @internal */
  readonly pool = new Pool(true);
  /** @internal */
  nextSerial = 0;
  private readonly integerTypes = new Map<number, IntegerType>();
  private gcStrategies: Map<string, GcStrategy> | null = null;

  readonly void: SimpleType = createType(this, "void", []);
  readonly label: SimpleType = createType(this, "label", []);
  readonly metadata: SimpleType = createType(this, "metadata", []);
  readonly token: SimpleType = createType(this, "token", []);
  readonly x86_amx: SimpleType = createType(this, "x86_amx", []);
  /** Legacy: LLVM 20 replaced it by `<1 x i64>`. */
  readonly x86_mmx: SimpleType = createType(this, "x86_mmx", []);
  readonly half: FloatType = this.floatType("half", 16);
  readonly bfloat: FloatType = this.floatType("bfloat", 16);
  readonly float: FloatType = this.floatType("float", 32);
  readonly double: FloatType = this.floatType("double", 64);
  readonly x86_fp80: FloatType = this.floatType("x86_fp80", 80);
  readonly fp128: FloatType = this.floatType("fp128", 128);
  readonly ppc_fp128: FloatType = this.floatType("ppc_fp128", 128);
  readonly i1: IntegerType = this.integerType(1);
  readonly i8: IntegerType = this.integerType(8);
  readonly i16: IntegerType = this.integerType(16);
  readonly i32: IntegerType = this.integerType(32);
  readonly i64: IntegerType = this.integerType(64);
  readonly i128: IntegerType = this.integerType(128);
  /** `ptr` in address space 0. */
  readonly ptr: PointerType = createType(this, "pointer", []);

  /** `iN`, for a width from 1 to `limits.integerWidth`. */
  integerType(bits: number): IntegerType {
    let type = this.integerTypes.get(bits);
    if (type === undefined) {
      checkRange(bits, 1, limits.integerWidth, "the width of an integer type");
      type = createType<IntegerType>(this, "integer", [], { bits, constants: new Map(), smallConstants: [] });
      this.integerTypes.set(bits, type);
    }
    return type;
  }

  /** `ptr addrspace(N)`. */
  pointerType(addressSpace: number): PointerType {
    if (addressSpace === 0) return this.ptr;
    checkRange(addressSpace, 0, limits.addressSpace, "an address space");
    return this.intern(`p${addressSpace}`, [], () => createType<PointerType>(this, "pointer", [], { addressSpace }));
  }

  /** Legacy: a pointer that names what it points to, such as `i32*`. */
  typedPointerType(pointee: Type, addressSpace = 0): PointerType {
    return (addressSpace === 0 ? pointee.pointerTo : null) ?? this.internTypedPointer(pointee, addressSpace);
  }

  private internTypedPointer(pointee: Type, addressSpace: number): PointerType {
    if (pointee.kind !== "function") checkMember(pointee, "what a pointer points to");
    checkRange(addressSpace, 0, limits.addressSpace, "an address space");
    const make = (): PointerType => createType<PointerType>(this, "pointer", [pointee], { addressSpace, pointee });
    if (addressSpace !== 0) return this.intern(`p${addressSpace}`, [pointee], make);
    pointee.pointerTo = make();
    return pointee.pointerTo;
  }

  /** `[N x T]`. */
  arrayType(element: Type, length: number | bigint): ArrayType {
    return this.intern(`a${length}`, [element], () => {
      checkMember(element, "an array element");
      if (element.kind === "x86_amx") throw invalid("an array element cannot have type x86_amx");
      checkRange(length, 0, 2n ** 64n - 1n, "the length of an array");
      return createType<ArrayType>(this, "array", [element], {
        element,
        length: Number(length),
        exactLength: BigInt(length),
      });
    });
  }

  /** `<N x T>`, or if it is scalable `<vscale x N x T>`. */
  vectorType(element: Type, length: number, isScalable = false): VectorType {
    return this.intern(`${isScalable ? "nxv" : "v"}${length}`, [element], () => {
      const { kind } = element;
      if (kind !== "integer" && kind !== "float" && kind !== "pointer" && kind !== "target") {
        throw invalid(`a vector element cannot have type ${element}`);
      }
      checkRange(length, 1, 2 ** 32 - 1, "the length of a vector");
      return createType<VectorType>(this, "vector", [element], { element, length, isScalable });
    });
  }

  /** A literal struct. `Module.createStruct` makes a named one. */
  structType(fields: readonly Type[], isPacked = false): StructType {
    return this.intern(isPacked ? "ps" : "s", fields.slice(), () => {
      for (const field of fields) checkMember(field, "a struct field");
      return createType<StructType>(this, "struct", fields, { isLiteral: true, fields: fields.slice(), isPacked });
    });
  }

  /** The signature `R (P, ...)`. */
  functionType(result: Type, parameters: readonly Type[], isVariadic = false): FunctionType {
    return this.intern(isVariadic ? "vf" : "f", [result, ...parameters], () => {
      if (result.kind === "function" || result.kind === "label" || result.kind === "metadata") {
        throw invalid(`a function cannot return ${result}`);
      }
      const refused = parameters.find(({ kind }) => kind === "void" || kind === "function");
      if (refused !== undefined) throw invalid(`a parameter cannot have type ${refused}`);
      return createType<FunctionType>(this, "function", [result, ...parameters], {
        result,
        parameters: parameters.slice(),
        isVariadic,
      });
    });
  }

  /** `target("name", types..., integers...)`, a type that only a back end understands. */
  targetType(name: string, types: readonly Type[] = [], integers: readonly number[] = []): TargetType {
    const prefix = `t${JSON.stringify([name, integers])}`;
    const details = { name, typeParameters: types.slice(), integerParameters: integers.slice() };
    return this.intern(prefix, details.typeParameters, () => createType<TargetType>(this, "target", types, details));
  }

  /** The built-in or registered garbage collection strategy of this name, or null. */
  getGcStrategy(name: string): GcStrategy | null {
    this.gcStrategies ??= builtInStrategies();
    return this.gcStrategies.get(name) ?? null;
  }

  /** Adds a strategy for the functions of this context to name. A name cannot be registered twice. */
  registerGcStrategy(facts: GcFacts): GcStrategy {
    const strategy = new GcStrategy(facts, false);
    const { name } = strategy;
    if (this.getGcStrategy(name) !== null) throw invalid(`the GC strategy ${quoteString(name)} is already registered`);
    this.gcStrategies!.set(name, strategy);
    return strategy;
  }

  private floatType(format: FloatFormat, bits: number): FloatType {
    return createType<FloatType>(this, "float", [], { format, bits, constants: new Map() });
  }

  /** Takes `parts` as its own. */
  private intern<T extends Type>(label: string, parts: readonly Type[], make: () => T): T {
    return poolOf(this.pool, parts).types.intern(label, parts, make);
  }
}

function checkRange(value: number | bigint, least: number, most: number | bigint, what: string): void {
  if (value >= least && value <= most && Number.isInteger(Number(value))) return;
  throw invalid(`${what} must be a whole number from ${least} to ${most}, not ${value}`);
}
