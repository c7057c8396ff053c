/** Random C types, each with a value. */

/** A part of a value that can be compared as a whole. */
export interface Leaf {
  /** What follows the variable's name to reach it, such as `.f1[2]`. */
  readonly path: string;
  /** The runs of bytes that hold it, or null for an integer of at most 64 bits. */
  readonly spans: readonly (readonly [offset: number, size: number])[] | null;
}

export interface Sample {
  readonly type: string;
  readonly initializer: string;
  readonly leaves: readonly Leaf[];
}

/** How C's types differ between targets. */
export interface Dialect {
  readonly pointerBytes: number;
  /** Without padding. */
  readonly longDoubleBytes: number;
  readonly hasFloat16: boolean;
  /** For wasm32, clang's callers and its `va_arg` disagree about vectors and empty structs. */
  readonly takesAnyVariadic: boolean;
}

const NARROW = ["_Bool", "signed char", "unsigned char", "short", "unsigned short", "_BitInt(19)"];
const INTEGERS = [...NARROW, "int", "unsigned", "long long", "long long", "unsigned _BitInt(47)"];
/** Sizes, with any padding. */
const FLOATS = { _Float16: 2, float: 4, double: 8, "long double": 16, __float128: 16 };
const LANES = { "signed char": 1, short: 2, int: 4, "long long": 8, _Float16: 2, float: 4, double: 8 };
const MAX_DEPTH = 2;

/** Whether C widens it when it is a variadic argument. */
const isPromoted = (type: string): boolean => type === "float" || NARROW.includes(type);

export class Sampler {
  /** The types that have been made, in an order in which they can be declared. */
  readonly typedefs: string[] = [];
  private state: number;
  private readonly dialect: Dialect;

  constructor(seed: number, dialect: Dialect) {
    this.dialect = dialect;
    this.state = seed;
  }

  /** A whole number below `limit`. */
  below(limit: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % limit;
  }

  sample(depth = 0): Sample {
    const roll = this.below(depth < MAX_DEPTH ? 20 : 14);
    if (roll < 5) return this.integer();
    if (roll < 8) return this.float(this.pick(["float", "double"]));
    if (roll < 10) return this.float(this.pickType(keysOf(FLOATS)));
    if (roll === 10) return this.wide();
    if (roll === 11) return this.complex();
    if (roll < 14) return this.vector();
    return this.record(roll === 14 ? "union" : "struct", depth + 1);
  }

  variadicArgument(): Sample {
    const known = this.typedefs.length;
    const sample = this.sample();
    const isAwkward = this.typedefs.slice(known).some((text) => /vector_size|\{ +\}/.test(text));
    const isUnfit = isPromoted(sample.type) || (isAwkward && !this.dialect.takesAnyVariadic);
    return isUnfit ? this.variadicArgument() : sample;
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  private pickType<Name extends string>(names: readonly Name[]): Name {
    return this.pick(names.filter((name) => name !== "_Float16" || this.dialect.hasFloat16));
  }

  private bytesThatHold(type: keyof typeof FLOATS): number {
    return type === "long double" ? this.dialect.longDoubleBytes : FLOATS[type];
  }

  private bits(): string {
    return `0x${[0, 1].map(() => this.below(2 ** 32).toString(16)).join("")}ULL`;
  }

  private fraction(): string {
    return `(${this.below(2000) - 1000} / 7.0L)`;
  }

  private integer(type = this.pick(INTEGERS)): Sample {
    const initializer = type === "_Bool" ? `${this.below(2)}` : `(${type})${this.bits()}`;
    return { type, initializer, leaves: [{ path: "", spans: null }] };
  }

  private wide(): Sample {
    if (this.below(4) === 0) return whole("void *", `(void *)${this.bits()}`, this.dialect.pointerBytes);
    return whole("__int128", `(__int128)${this.bits()} << 64 | ${this.bits()}`, 16);
  }

  private float(type: keyof typeof FLOATS): Sample {
    return whole(type, this.fraction(), this.bytesThatHold(type));
  }

  private complex(): Sample {
    const part = this.pickType(["_Float16", "float", "double", "long double"] as const);
    const [size, stride] = [this.bytesThatHold(part), FLOATS[part]];
    const leaves = [{ path: "", spans: [0, stride].map((offset) => [offset, size] as const) }];
    return { type: `_Complex ${part}`, initializer: `{ ${this.fraction()}, ${this.fraction()} }`, leaves };
  }

  private vector(): Sample {
    const lane = this.pickType(keysOf(LANES));
    const size = Math.max(LANES[lane], this.pick([4, 8, 8, 16, 16, 16, 32]));
    const value = (): string => (lane in FLOATS ? this.fraction() : `(${lane})${this.bits()}`);
    const values = Array.from({ length: size / LANES[lane] }, value);
    return whole(this.define(`${lane} __attribute__((vector_size(${size})))`), `{ ${values.join(", ")} }`, size);
  }

  private record(keyword: "struct" | "union", depth: number): Sample {
    const count = keyword === "struct" && this.below(25) === 0 ? 0 : this.pick([1, 1, 2, 2, 2, 3, 4]);
    const fields = Array.from({ length: count }, (_, i) => ({ name: `f${i}`, ...this.field(depth) }));
    const attribute = ["packed", "aligned(16)", "aligned(64)"][this.below(20)];
    const body = fields.map(({ type, name, suffix }) => `${type} ${name}${suffix};`).join(" ");
    const given = keyword === "union" ? [this.pick(fields)] : fields;
    return {
      type: this.define(`${keyword} ${attribute ? `__attribute__((${attribute})) ` : ""}{ ${body} }`),
      initializer: `{ ${given.map(({ name, initializer }) => `.${name} = ${initializer}`).join(", ")} }`,
      leaves: given.flatMap(({ name, leaves }) => within(`.${name}`, leaves)),
    };
  }

  private field(depth: number): Sample & { suffix: string } {
    const roll = this.below(10);
    if (roll === 0) return { ...this.integer("int"), suffix: ` : ${2 + this.below(30)}` };
    if (roll > 1) return { ...this.sample(depth), suffix: "" };
    const { type, initializer, leaves } = this.sample(MAX_DEPTH);
    const indices = [0, 1, 2].slice(0, 1 + this.below(3));
    return {
      type,
      suffix: `[${indices.length}]`,
      initializer: `{ ${indices.map(() => initializer).join(", ")} }`,
      leaves: indices.flatMap((index) => within(`[${index}]`, leaves)),
    };
  }

  private define(type: string): string {
    const name = `t${this.typedefs.length}`;
    this.typedefs.push(`typedef ${type} ${name};`);
    return name;
  }
}

const keysOf = <Table extends object>(table: Table): (keyof Table)[] => Object.keys(table) as (keyof Table)[];

const within = (step: string, leaves: readonly Leaf[]): Leaf[] =>
  leaves.map((leaf) => ({ ...leaf, path: step + leaf.path }));

function whole(type: string, initializer: string, size: number): Sample {
  return { type, initializer, leaves: [{ path: "", spans: [[0, size]] }] };
}
