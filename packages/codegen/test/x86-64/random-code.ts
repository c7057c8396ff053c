/** Random functions with no undefined behaviour, rich in the patterns that instruction selection folds. */
import { Dice } from "./native.ts";

const INTEGERS = ["i8", "i16", "i32", "i32", "i64", "i64", "i128"];
const FLOATS = ["float", "double", "x86_fp80"];
const VECTORS = ["<16 x i8>", "<8 x i16>", "<4 x i32>", "<2 x i64>", "<4 x float>", "<2 x double>"];
const NUMBERS = [
  0,
  0,
  1,
  1,
  -1,
  2,
  3,
  4,
  5,
  7,
  8,
  9,
  31,
  63,
  127,
  128,
  255,
  65535,
  2 ** 31 - 1,
  -(2 ** 31),
  2 ** 32 - 1,
  2 ** 40,
];
const REALS = "0.0 -0.0 1.0 -0.25 3.0 1024.0 0x3810000000000000 0x47E0000000000000 0x7FF0000000000000".split(" ");
const INT_PREDICATES = "eq ne eq ne ugt uge ult ule sgt sge slt sle".split(" ");
const FLOAT_PREDICATES = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split(" ");
const OVERFLOWS = "sadd uadd ssub usub smul umul".split(" ");
const MEMORY_WORDS = 64;

const laneOf = (type: string) => /(\w+)>?$/.exec(type)![1]!;
const laneCountOf = (type: string) => Number(/\d+/.exec(type)![0]);
const bitsOf = (type: string) => Number(laneOf(type).slice(1));
const isFloat = (type: string) => FLOATS.includes(laneOf(type));

class FunctionWriter {
  readonly lines: string[] = [];
  private readonly dice: Dice;
  private values: { type: string; name: string }[] = [];
  private count = 0;
  private block = "entry";

  constructor(dice: Dice) {
    this.dice = dice;
  }

  add(text: string): string {
    this.lines.push(`%v${this.count} = ${text}`);
    return `%v${this.count++}`;
  }

  /** A new value, or now and then one that has other users. */
  value(type: string, depth: number): string {
    const known = this.values.filter((value) => value.type === type);
    if (known.length > 0 && this.dice.below(4) === 0) return this.dice.pick(known).name;
    let name: string;
    if (type === "i1") name = this.truth(depth - 1);
    else if (type[0] === "<") name = this.vector(type, depth - 1);
    else name = isFloat(type) ? this.float(type, depth - 1) : this.integer(type, depth - 1);
    this.values.push({ type, name });
    // An effect between a value and its user must stop a load from moving.
    if (depth > 1 && this.dice.below(12) === 0) this.statement(1);
    return name;
  }

  private operand(type: string, depth: number): string {
    if ((type === "float" || type === "double") && this.dice.below(3) === 0) return this.dice.pick(REALS);
    if (!INTEGERS.includes(type) || this.dice.below(3) > 0) return this.value(type, depth);
    return `${BigInt.asIntN(bitsOf(type), BigInt(this.dice.pick(NUMBERS)))}`;
  }

  private address(depth: number): string {
    const { dice } = this;
    let address = dice.pick(["%memory", "%local", "@global"]);
    if (depth > 0 && dice.below(2) === 0) {
      const type = dice.pick(["i8", "i32", "i64"]);
      let index = this.add(`and ${type} ${this.value(type, depth)}, 7`);
      if (dice.below(2) === 0) index = this.add(`add ${type} ${index}, 3`);
      address = this.add(
        `getelementptr ${dice.pick(["i8", "i16", "i32", "i64", "[3 x i32]"])}, ptr ${address}, ${type} ${index}`,
      );
    }
    return dice.below(2) === 0 ? address : this.add(`getelementptr i8, ptr ${address}, i64 ${dice.below(5) * 4}`);
  }

  private load(type: string, depth: number): string {
    if (type[0] === "<" && this.dice.below(2) === 0) return this.add(`load ${type}, ptr %local, align 16`);
    return this.add(`load ${type}, ptr ${this.address(depth)}, align 1`);
  }

  private call(name: string, result: string, type: string, ...operands: string[]): string {
    return this.add(
      `call ${result} @llvm.${name}(${operands.map((operand) => (operand.includes(" ") ? operand : `${type} ${operand}`))})`,
    );
  }

  private select(type: string, depth: number): string {
    return this.add(
      `select i1 ${this.value("i1", depth)}, ${type} ${this.operand(type, depth)}, ${type} ${this.operand(type, depth)}`,
    );
  }

  private withOverflow(type: string, depth: number, field: number): string {
    const name = `${this.dice.pick(OVERFLOWS)}.with.overflow`;
    const pair = this.call(name, `{${type}, i1}`, type, this.value(type, depth), this.operand(type, depth));
    this.values.push({ type, name: this.add(`extractvalue {${type}, i1} ${pair}, 0`) });
    return this.add(`extractvalue {${type}, i1} ${pair}, ${field}`);
  }

  private integer(type: string, depth: number): string {
    const { dice } = this;
    const bits = bitsOf(type);
    const left = () => this.value(type, depth);
    const right = () => this.operand(type, depth);
    if (depth <= 0) return this.load(type, 0);
    const converted = () => {
      const from = dice.pick(["i1", ...INTEGERS].filter((other) => other !== type));
      const cast = bitsOf(from) > bits ? "trunc" : dice.pick(["zext", "sext"]);
      return this.add(`${cast} ${from} ${this.value(from, depth)} to ${type}`);
    };
    const arithmetic = () =>
      this.add(`${dice.pick(["add", "add", "sub", "mul", "and", "or", "xor"])} ${type} ${right()}, ${right()}`);
    const count = () =>
      dice.below(2) === 0 ? `${dice.pick([0, 1, 2, 3, bits - 1])}` : this.add(`and ${type} ${left()}, ${bits - 1}`);
    return dice.pick([
      ...[converted, converted, converted, arithmetic, arithmetic, arithmetic, arithmetic],
      () => this.load(type, depth),
      () => this.select(type, depth),
      () => this.withOverflow(type, depth, 0),
      () => this.add(`${dice.pick(["shl", "lshr", "ashr"])} ${type} ${right()}, ${count()}`),
      () =>
        this.add(
          `${dice.pick(["add", "or"])} ${type} ${this.add(`shl ${type} ${left()}, ${dice.below(4)}`)}, ${right()}`,
        ),
      () => {
        const [sign, dividend] = [dice.pick(["s", "u"]), left()];
        const divisor = this.add(`or ${type} ${this.add(`lshr ${type} ${right()}, ${1 + dice.below(bits - 1)}`)}, 1`);
        const both = ["div", "rem"].map((name) => this.add(`${sign}${name} ${type} ${dividend}, ${divisor}`));
        return dice.pick([...both, this.add(`xor ${type} ${both}`)]);
      },
      () => {
        const high = left();
        return this.call(dice.pick(["fshl", "fshr"]), type, type, high, dice.pick([high, left()]), right());
      },
      () => this.call(dice.pick(["ctlz", "cttz"]), type, type, left(), "i1 false"),
      () => this.call(bits > 8 ? "bswap" : "ctpop", type, type, left()),
      () => {
        const from = dice.pick(FLOATS);
        return this.call(dice.pick(["fptosi.sat", "fptoui.sat"]), type, from, this.value(from, depth));
      },
      () => (bits > 64 ? left() : this.lane(type, depth)),
    ])();
  }

  private lane(type: string, depth: number): string {
    const vector = VECTORS.find((candidate) => laneOf(candidate) === type)!;
    return this.add(
      `extractelement ${vector} ${this.value(vector, depth)}, i32 ${this.dice.below(laneCountOf(vector))}`,
    );
  }

  private float(type: string, depth: number): string {
    const { dice } = this;
    const next = () => this.value(type, depth);
    const fromInteger = () => {
      const from = dice.pick(["i8", "i32", "i64"]);
      return this.add(`${dice.pick(["sitofp", "uitofp"])} ${from} ${this.operand(from, depth)} to ${type}`);
    };
    if (depth <= 0) return fromInteger();
    return dice.pick([
      fromInteger,
      () => this.add(`${dice.pick(["fadd", "fsub", "fmul", "fdiv"])} ${type} ${next()}, ${this.operand(type, depth)}`),
      () => this.add(`fneg ${type} ${next()}`),
      () => this.call(dice.pick(["fabs", "sqrt"]), type, type, next()),
      () => this.select(type, depth),
      () => (type === "x86_fp80" ? next() : this.lane(type, depth)),
      () => (type === "x86_fp80" ? next() : this.load(type, depth)),
      () => {
        const from = dice.pick(FLOATS.filter((other) => other !== type));
        return this.add(
          `${FLOATS.indexOf(from) < FLOATS.indexOf(type) ? "fpext" : "fptrunc"} ${from} ${this.value(from, depth)} to ${type}`,
        );
      },
    ])();
  }

  private vector(type: string, depth: number): string {
    const { dice } = this;
    const [lane, count] = [laneOf(type), laneCountOf(type)];
    const next = () => this.value(type, depth);
    const arithmetic = isFloat(type) ? ["fadd", "fsub", "fmul", "fdiv"] : ["add", "sub", "mul", "and", "or", "xor"];
    if (depth <= 0) return this.load(type, 0);
    const mask = () => Array.from({ length: count }, () => `i32 ${dice.below(2 * count)}`);
    return dice.pick([
      () => this.add(`${dice.pick(arithmetic)} ${type} ${next()}, ${next()}`),
      () => this.add(`insertelement ${type} ${next()}, ${lane} ${this.operand(lane, depth)}, i32 ${dice.below(count)}`),
      () => this.add(`shufflevector ${type} ${next()}, ${type} ${next()}, <${count} x i32> <${mask()}>`),
      () => this.select(type, depth),
      () => this.add(`select <${count} x i1> ${this.comparison(type, depth)}, ${type} ${next()}, ${type} ${next()}`),
      () =>
        isFloat(type)
          ? next()
          : this.add(`${dice.pick(["shl", "lshr", "ashr"])} ${type} ${next()}, splat (${lane} ${dice.below(8)})`),
    ])();
  }

  private comparison(type: string, depth: number): string {
    const kind = isFloat(type) ? `fcmp ${this.dice.pick(FLOAT_PREDICATES)}` : `icmp ${this.dice.pick(INT_PREDICATES)}`;
    return this.add(`${kind} ${type} ${this.value(type, depth)}, ${this.operand(type, depth)}`);
  }

  private truth(depth: number): string {
    const { dice } = this;
    const type = dice.pick(INTEGERS);
    const next = () => this.value(type, depth);
    if (depth <= 0) return this.comparison(type, 0);
    const bit = () => this.add(`shl ${type} 1, ${this.add(`and ${type} ${next()}, ${bitsOf(type) - 1}`)}`);
    return dice.pick([
      () => this.comparison(type, depth),
      () => this.comparison(type, depth),
      () => this.comparison(dice.pick(FLOATS), depth),
      () => this.withOverflow(type, depth, 1),
      () => this.add(`trunc ${type} ${next()} to i1`),
      () => this.add(`xor i1 ${this.value("i1", depth)}, true`),
      () => this.add(`${dice.pick(["and", "or"])} i1 ${this.value("i1", depth)}, ${this.value("i1", depth)}`),
      () => {
        const masked = this.add(`and ${type} ${next()}, ${dice.below(3) === 0 ? bit() : this.operand(type, depth)}`);
        return this.add(`icmp ${dice.pick(["eq", "ne"])} ${type} ${masked}, 0`);
      },
    ])();
  }

  private start(block: string): void {
    this.lines.push(`${block}:`);
    this.block = block;
  }

  private branch(type: string, depth: number): void {
    const [then, join] = [`then${this.count++}`, `join${this.count++}`];
    const before = this.operand(type, depth);
    const test = this.value("i1", depth + 1);
    const [from, known] = [this.block, [...this.values]];
    this.lines.push(`br i1 ${test}, label %${then}, label %${join}`);
    this.start(then);
    const changed = this.value(type, depth);
    const last = this.block;
    this.lines.push(`br label %${join}`);
    this.start(join);
    const name = this.add(`phi ${type} [${before}, %${from}], [${changed}, %${last}]`);
    this.values = [...known, { type, name }];
    this.lines.push(`store ${type} ${name}, ptr ${this.address(0)}, align 1`);
  }

  /** Its counters are stepped first, and then used. */
  private loop(type: string, depth: number): void {
    const { dice } = this;
    const name = `loop${this.count++}`;
    const [start, step, stride] = [dice.below(4) + 3, dice.pick([1, -1, 2]), dice.pick([1, 4, 8])];
    const first = this.address(0);
    this.lines.push(`br label %${name}`);
    const from = this.block;
    this.start(name);
    const counter = this.add(`phi ${type} [${start}, %${from}], [%${name}.next, %${name}.latch]`);
    const pointer = this.add(`phi ptr [${first}, %${from}], [%${name}.after, %${name}.latch]`);
    this.lines.push(
      `%${name}.next = add ${type} ${counter}, ${step}`,
      `%${name}.after = getelementptr i8, ptr ${pointer}, i64 ${stride}`,
    );
    const done = this.add(`icmp eq ${type} ${counter}, ${start + 3 * step}`);
    const sum = this.add(
      `add ${type} ${this.add(`load ${type}, ptr ${pointer}, align 1`)}, ${this.add(`add ${type} ${counter}, 5`)}`,
    );
    this.lines.push(
      `store ${type} ${sum}, ptr ${this.add(`getelementptr i32, ptr %memory, ${type} ${counter}`)}, align 1`,
    );
    this.values.push({ type, name: counter }, { type, name: sum });
    this.statement(depth);
    this.lines.push(`br i1 ${done}, label %${name}.end, label %${name}.latch`, `${name}.latch:`, `br label %${name}`);
    this.start(`${name}.end`);
  }

  statement(depth: number): void {
    const { dice } = this;
    const type = dice.pick(INTEGERS);
    const kind = dice.below(depth > 1 ? 7 : 3);
    if (kind === 6) {
      this.loop(type, depth - 1);
    } else if (kind >= 4) {
      this.branch(type, depth - 1);
    } else if (kind === 0) {
      const [address, operand] = [this.address(depth), this.operand(type, depth)];
      const operands = [this.add(`load ${type}, ptr ${address}, align 1`), operand];
      const operation = `${dice.pick(["add", "sub", "and", "or", "xor"])} ${type} ${dice.below(2) ? operands : operands.reverse()}`;
      this.lines.push(`store ${type} ${this.add(operation)}, ptr ${address}, align 1`);
    } else if (kind === 1) {
      this.lines.push(`call void @mix(ptr ${this.address(0)})`);
    } else {
      const stored = dice.pick([type, type, ...VECTORS.slice(0, 4)]);
      this.lines.push(`store ${stored} ${this.operand(stored, depth)}, ptr ${this.address(depth - 1)}, align 1`);
    }
  }
}

const SUPPORT = `
@global = internal global [${MEMORY_WORDS} x i64] zeroinitializer, align 16
@format = private constant [6 x i8] c"%llx\\0A\\00"
declare i32 @printf(ptr, ...)

define internal void @mix(ptr %p) {
  %old = load i32, ptr %p, align 1
  %new = mul i32 %old, 77
  store i32 %new, ptr %p, align 1
  ret void
}

; Gives a hash of the memory, and fills it with numbers of every length.
define internal i64 @refill(ptr %p, i64 %seed) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %hash = phi i64 [%seed, %entry], [%mixed, %loop]
  %at = getelementptr i64, ptr %p, i64 %i
  %old = load i64, ptr %at
  %sum = add i64 %hash, %old
  %product = mul i64 %sum, 6364136223846793005
  %mixed = call i64 @llvm.fshl(i64 %product, i64 %product, i64 29)
  %next = add i64 %i, 1
  %position = add i64 %next, %seed
  %bits = mul i64 %position, -7046029254386353131
  %count = and i64 %bits, 63
  %new = ashr i64 %bits, %count
  store i64 %new, ptr %at
  %done = icmp eq i64 %next, ${MEMORY_WORDS}
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %mixed
}

define internal void @run(ptr %f, i64 %seed) {
  %memory = alloca [${MEMORY_WORDS} x i64]
  call void @llvm.memset(ptr %memory, i8 0, i64 ${8 * MEMORY_WORDS}, i1 false)
  call i64 @refill(ptr %memory, i64 %seed)
  call i64 @refill(ptr @global, i64 7)
  %a = call i64 %f(ptr %memory)
  %b = call i64 @refill(ptr %memory, i64 %a)
  %c = call i64 @refill(ptr @global, i64 %b)
  call i32 (ptr, ...) @printf(ptr @format, i64 %c)
  ret void
}`;

/** A program that prints one line for each of `count` functions. */
export function randomProgram(seed: number, count: number): string {
  const dice = new Dice(seed);
  const functions = Array.from({ length: count }, (_, n) => {
    const writer = new FunctionWriter(dice);
    for (let i = 0; i < 4; i++) writer.statement(4);
    return `define i64 @f${n}(ptr %memory) {
entry:
%local = alloca [${MEMORY_WORDS} x i64], align 16
call void @llvm.memset(ptr %local, i8 0, i64 ${8 * MEMORY_WORDS}, i1 false)
call i64 @refill(ptr %local, i64 ${n})
${writer.lines.join("\n")}
%hash = call i64 @refill(ptr %local, i64 0)
ret i64 %hash
}`;
  });
  const calls = functions.map((_, n) => `call void @run(ptr @f${n}, i64 ${1000 * n})`);
  return [SUPPORT, ...functions, `define i32 @main() {\n${calls.join("\n")}\nret i32 0\n}`].join("\n");
}
