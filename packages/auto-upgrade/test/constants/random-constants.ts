/** Random well-typed constants as IR text. */

const integerTypes = ["i1", "i8", "i16", "i32", "i64", "i128", "i7"];
const floatTypes = ["half", "bfloat", "float", "double", "x86_fp80", "fp128"];
/** The prefix of a literal, the bits of the exponent and all the bits. */
const floatShapes: Record<string, [string, number, number]> = {
  half: ["H", 5, 16],
  bfloat: ["R", 8, 16],
  float: ["", 8, 32],
  double: ["", 11, 64],
  x86_fp80: ["K", 15, 80],
  fp128: ["L", 15, 128],
};

const bitsOf = (scalar: string) => floatShapes[scalar]?.[2] ?? Number(scalar.slice(1));
const vectorOf = (lanes: number, scalar: string) => (lanes === 0 ? scalar : `<${lanes} x ${scalar}>`);

/** One operation, spelled both ways. */
export interface Operation {
  type: string;
  expression: string;
  instruction: string;
}

export class RandomConstants {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  below(limit: number) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }

  private bits(count: number) {
    const random = Array.from({ length: 8 }, () => BigInt(this.below(65536))).reduce((a, b) => (a << 16n) | b);
    const top = 1n << BigInt(count - 1);
    return BigInt.asUintN(
      count,
      this.pick([0n, 1n, -1n, 2n, 5n, top, top - 1n, random, random, random << BigInt(count - 3)]),
    );
  }

  private float(type: string) {
    const [prefix, exponentBits, width] = floatShapes[type]!;
    const fractionBits = width - exponentBits - 1;
    const bias = 2 ** (exponentBits - 1) - 1;
    const exponent = this.pick([
      0,
      1,
      2 * bias,
      2 * bias + 1,
      bias,
      bias + 1,
      bias - 3,
      bias + 6,
      bias + this.below(15),
    ]);
    let fraction = this.bits(fractionBits);
    if (type === "x86_fp80") fraction = BigInt.asUintN(63, fraction) | (exponent === 0 ? 0n : 1n << 63n);
    const bits = (BigInt((this.below(2) << exponentBits) | exponent) << BigInt(fractionBits)) | fraction;
    if (type === "float") return `bitcast (i32 ${bits} to float)`;
    const digits = bits.toString(16).padStart(width / 4, "0");
    return `0x${prefix}${type === "fp128" ? digits.slice(16) + digits.slice(0, 16) : digits}`;
  }

  /** A value with its type before it, and no operation in it. */
  literal(lanes: number, scalar: string, hasUndef = true): string {
    const type = vectorOf(lanes, scalar);
    if (hasUndef && this.below(12) === 0) return `${type} ${this.pick(["undef", "poison", "zeroinitializer"])}`;
    if (lanes > 0) return this.vector(lanes, scalar, () => this.literal(0, scalar, hasUndef));
    if (scalar.startsWith("ptr")) return `${type} ${scalar === "ptr" ? this.pick(["@a", "@b", "null"]) : "null"}`;
    return `${type} ${scalar in floatShapes ? this.float(scalar) : this.bits(bitsOf(scalar))}`;
  }

  private vector(lanes: number, scalar: string, lane: () => string) {
    const shared = this.below(4) === 0 ? lane() : null;
    return `${vectorOf(lanes, scalar)} <${Array.from({ length: lanes }, () => shared ?? lane()).join(", ")}>`;
  }

  private mask(lanes: number, from: number) {
    return this.vector(lanes, "i32", () => `i32 ${this.below(6) === 0 ? "poison" : this.below(2 * from)}`);
  }

  /** An operation of any era on literals. */
  operation(): Operation {
    const lanes = this.pick([0, 0, 0, 2]);
    const [int, otherInt] = [this.pick(integerTypes), this.pick(integerTypes)];
    const [float, otherFloat] = [this.pick(floatTypes), this.pick(floatTypes)];
    const spell = (scalar: string, head: string, ...operands: string[]) => ({
      type: vectorOf(lanes, scalar),
      expression: `${head} (${operands.join(", ")})`,
      instruction: `${head} ${operands.join(", ")}`,
    });
    const binary = (result: string, head: string, scalar: string) => {
      // For a vector, LLVM may treat one undefined lane as if all were.
      const [left, right] = [0, 1].map(() => this.literal(lanes, scalar, lanes === 0)) as [string, string];
      const bare = right.slice(vectorOf(lanes, scalar).length);
      return { ...spell(result, head, left, right), instruction: `${head} ${left},${bare}` };
    };
    const cast = (head: string, from: string, to: string) =>
      spell(to, head, `${this.literal(lanes, from)} to ${vectorOf(lanes, to)}`);
    const resize = (from: string, to: string, shrink: string, grow: string) =>
      bitsOf(from) === bitsOf(to)
        ? cast("bitcast", from, to)
        : cast(bitsOf(from) > bitsOf(to) ? shrink : grow, from, to);
    const word = (words: string) => this.pick(words.split(" "));
    return this.pick([
      () => binary(int, word("add sub mul and or xor"), int),
      () => binary(int, word("shl lshr ashr udiv sdiv urem srem"), int),
      () => binary(float, word("fadd fsub fmul"), float),
      () => binary(float, word("fdiv frem"), float),
      () => binary("i1", `icmp ${word("eq ne ugt uge ult ule sgt sge slt sle")}`, int),
      () => binary("i1", `fcmp ${word("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true")}`, float),
      () => spell(float, "fneg", this.literal(lanes, float)),
      () => resize(int, otherInt, "trunc", word("zext sext")),
      () => resize(float, otherFloat, "fptrunc", "fpext"),
      () => cast(word("fptoui fptosi"), float, int),
      () => cast(word("uitofp sitofp"), int, float),
      () => spell(int, "select", this.literal(lanes, "i1"), this.literal(lanes, int), this.literal(lanes, int)),
    ])();
  }

  /** A nest of the expressions that LLVM 22 has, over the globals `@a` and `@b`. */
  current(lanes: number, scalar: string, depth: number): string {
    if (depth === 0 || this.below(8) === 0) return this.literal(lanes, scalar);
    const type = vectorOf(lanes, scalar);
    const inner = (innerLanes: number, innerScalar: string) => this.current(innerLanes, innerScalar, depth - 1);
    const spell = (head: string, ...operands: string[]) => `${type} ${head} (${operands.join(", ")})`;
    const cast = (head: string, from: string, fromLanes = lanes) => spell(head, `${inner(fromLanes, from)} to ${type}`);
    const index = () => (this.below(5) === 0 ? inner(0, "i32") : `i32 ${this.below(3)}`);
    const choices =
      lanes === 0
        ? [() => spell("extractelement", inner(2, scalar), index())]
        : [
            () => this.vector(lanes, scalar, () => inner(0, scalar)),
            () => spell("insertelement", inner(lanes, scalar), inner(0, scalar), index()),
            () => spell("shufflevector", inner(2, scalar), inner(2, scalar), this.mask(lanes, 2)),
          ];
    if (scalar.startsWith("ptr")) {
      const step = () => inner(this.pick([0, lanes]), "i64");
      const head = `getelementptr ${this.pick(["", "inbounds", "nuw"])}`;
      choices.push(
        () => cast("inttoptr", this.pick(integerTypes)),
        () => cast("bitcast", scalar),
        () =>
          cast("addrspacecast", this.pick(["ptr", "ptr addrspace(1)", "ptr addrspace(2)"].filter((p) => p !== scalar))),
        () => spell(head, "i32", inner(0, scalar), inner(lanes, "i64")),
        () => spell(head, "{ i8, [4 x i16] }", inner(lanes, scalar), step(), "i32 1", step()),
      );
    } else if (scalar.startsWith("i")) {
      const arithmetic = () =>
        spell(this.pick(["add", "add nsw", "sub", "sub nuw", "xor"]), inner(lanes, scalar), inner(lanes, scalar));
      choices.push(
        arithmetic,
        arithmetic,
        () => cast("ptrtoint", "ptr"),
        () => cast("ptrtoint", "ptr"),
      );
      if (scalar !== "i128") choices.push(() => cast("trunc", "i128"));
      if (scalar === "i32")
        choices.push(
          () => cast("bitcast", "float"),
          () => cast("bitcast", "i16", 2 * lanes || 2),
        );
      if (scalar === "i32" && lanes === 2) choices.push(() => cast("bitcast", "i64", 0));
    } else {
      choices.push(() => cast("bitcast", `i${bitsOf(scalar)}`));
    }
    return this.pick(choices)();
  }
}
