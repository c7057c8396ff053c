/** Random operations on random types, each with a way to choose operands that give no poison. */
import { floats, integer, type Kind, type Random, someInteger, someLane } from "./values.ts";

export interface Case {
  /** The types of `$0`, `$1` and so on in the code. */
  readonly operands: readonly Kind[];
  /** The type of `%r`, which the code defines. `%spare` points to 4,096 bytes of 0xAA, of which some are compared. */
  readonly result: Kind;
  readonly code: string;
  /** Changes one lane of each operand, which were chosen freely, to ones that the operation is defined on. */
  readonly constrain?: (lanes: bigint[]) => void;
  /** The operand that may be a constant, if not just any. -1 for none. */
  readonly constantOperand?: number;
  /** Functions for the module under test, and for one that LLVM always compiles. `$f` is a name of the case's own. */
  readonly local?: string;
  readonly foreign?: string;
}

type Family = (random: Random) => Case;

const LENGTHS = [1, 2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 16, 16, 32];
const NATIVE_WIDTHS = [8, 16, 32, 64];
const WIDTHS = [...NATIVE_WIDTHS, 128, 128, 1, 2, 7, 13, 24, 31, 33, 48, 63, 65, 96, 127, 129, 192, 256, 300, 640];

function shaped(random: Random, common: Kind, any: Kind): Kind {
  if (random.below(2) === 0) return any;
  const lane = random.below(4) > 0 || any.bits > 128 ? common : any;
  const length = random.pick(LENGTHS);
  return lane.times(lane.bits * length > 512 ? random.pick([2, 3, 4]) : length);
}

const anyInteger = (random: Random): Kind =>
  shaped(random, integer(random.pick([...NATIVE_WIDTHS, ...NATIVE_WIDTHS, 1])), integer(random.pick(WIDTHS)));
const floatOf = (random: Random, kinds: readonly Kind[]): Kind =>
  shaped(random, random.pick(floats.slice(2, 4)), random.pick(kinds));
/** LLVM rounds to `bfloat` with a function that older runtime libraries lack. */
const computable = floats.filter(({ name }) => name !== "bfloat");
const anyFloat = (random: Random): Kind => floatOf(random, computable);
const anyKind = (random: Random): Kind => (random.below(3) === 0 ? anyFloat(random) : anyInteger(random));
const truths = (kind: Kind): Kind => integer(1).times(kind.length);
const integerLike = (random: Random, kind: Kind): Kind =>
  integer(random.pick(kind.length === 0 ? WIDTHS : [...NATIVE_WIDTHS, ...NATIVE_WIDTHS, 1, 24])).times(kind.length);

function such(random: Random, make: (random: Random) => Kind, test: (kind: Kind) => boolean): Kind {
  for (;;) {
    const kind = make(random);
    if (test(kind)) return kind;
  }
}

const anyVector = (random: Random): Kind => such(random, anyKind, ({ length }) => length > 0);

function call(name: string, result: Kind, operands: Kind[], rest = ""): Case {
  return {
    operands,
    result,
    code: `%r = call ${result} @llvm.${name}(${operands.map((kind, i) => `${kind} $${i}`).join(", ")}${rest})`,
  };
}

function binary(opcode: string, kind: Kind, result = kind): Case {
  return { operands: [kind, kind], result, code: `%r = ${opcode} ${kind} $0, $1` };
}

function cast(opcode: string, from: Kind, to: Kind): Case {
  return { operands: [from], result: to, code: `%r = ${opcode} ${from} $0 to ${to}`, constantOperand: -1 };
}

const countBelow = (bits: number) => (lanes: bigint[]) => {
  lanes[1] %= BigInt(bits);
};

const integerFamilies: Record<string, Family> = {
  arithmetic: (random) => binary(random.word("add sub mul mul and or xor"), anyInteger(random)),
  shift: (random) => {
    const kind = anyInteger(random);
    return { ...binary(random.word("shl lshr ashr"), kind), constrain: countBelow(kind.bits) };
  },
  division: (random) => {
    const kind = such(random, anyInteger, ({ bits }) => bits > 1);
    const opcode = random.pick(["udiv", "sdiv", "urem", "srem", "sdiv exact"]);
    const signed = (lane: bigint): bigint => BigInt.asIntN(kind.bits, lane);
    const constrain = (lanes: bigint[]): void => {
      if (lanes[1] === 0n) lanes[1] = 3n;
      if (signed(lanes[1]) === -1n && lanes[0] === 1n << BigInt(kind.bits - 1)) lanes[0] = 1n;
      if (opcode.endsWith("exact"))
        lanes[0] = BigInt.asUintN(kind.bits, signed(lanes[0]) - (signed(lanes[0]) % signed(lanes[1])));
    };
    return { ...binary(opcode, kind), constrain, constantOperand: 1 };
  },
  comparison: (random) => {
    const kind = anyInteger(random);
    const constrain = (lanes: bigint[]): void => {
      if (random.below(2) === 0) lanes[0] = lanes[1] ^ (random.bits(1) << BigInt(random.below(kind.bits)));
    };
    return {
      ...binary(`icmp ${random.word("eq ne ugt uge ult ule sgt sge slt sle")}`, kind, truths(kind)),
      constrain,
      constantOperand: 1,
    };
  },
  resize: (random) => {
    const from = anyInteger(random);
    const to = such(
      random,
      () => integerLike(random, from),
      ({ bits }) => bits !== from.bits,
    );
    return cast(to.bits < from.bits ? "trunc" : random.word("zext sext"), from, to);
  },
  wideProduct: (random) => {
    const [kind, extend] = [integer(64), random.word("zext sext")];
    const code = `%x = ${extend} i64 $0 to i128\n%y = ${extend} i64 $1 to i128\n%r = mul i128 %x, %y`;
    return { operands: [kind, kind], result: integer(128), code };
  },
  bits: (random) => {
    const name = random.word("ctpop bitreverse bswap ctlz cttz abs");
    const kind = such(random, anyInteger, ({ bits }) => name !== "bswap" || bits % 16 === 0);
    return call(name, kind, [kind], /^(ct[lt]z|abs)/.test(name) ? ", i1 false" : "");
  },
  funnel: (random) => {
    // LLVM cannot reduce the count for other widths.
    const kind = such(random, anyInteger, ({ bits }) => bits <= 128 || bits === 256);
    const made = call(random.word("fshl fshr"), kind, [kind, kind, kind]);
    return { ...made, code: random.below(2) === 0 ? made.code : made.code.replace("$1", "$0"), constantOperand: 2 };
  },
  bounded: (random) => {
    const kind = anyInteger(random);
    const name = random.word("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat");
    return { ...call(name, kind, [kind, kind]), constrain: name.includes("shl") ? countBelow(kind.bits) : undefined };
  },
  threeWay: (random) => {
    const kind = anyInteger(random);
    return call(random.word("scmp ucmp"), integer(random.pick([2, 8, 32])).times(kind.length), [kind, kind]);
  },
  overflow: (random) => {
    const kind = anyInteger(random);
    const pair = `{${kind}, ${truths(kind)}}`;
    const field = random.below(2);
    const code = `%p = call ${pair} @llvm.${random.word("sadd uadd ssub usub smul umul")}.with.overflow(${kind} $0, ${kind} $1)
      %r = extractvalue ${pair} %p, ${field}`;
    return { operands: [kind, kind], result: field === 0 ? kind : truths(kind), code };
  },
  fixedPoint: (random) => {
    const kind = integer(random.pick(NATIVE_WIDTHS));
    const name = random.word("smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat");
    const constrain = (lanes: bigint[]): void => {
      lanes[1] |= 2n;
      lanes[1] &= ~1n;
    };
    return { ...call(name, kind, [kind, kind], `, i32 ${random.below(kind.bits - 1)}`), constrain };
  },
};

const floatFamilies: Record<string, Family> = {
  floatArithmetic: (random) => binary(random.word("fadd fsub fmul fdiv frem"), anyFloat(random)),
  floatComparison: (random) => {
    const kind = floatOf(random, floats);
    const constrain = (lanes: bigint[]): void => {
      if (random.below(4) === 0) lanes[0] = lanes[1];
    };
    const predicate = random.word("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true");
    return { ...binary(`fcmp ${predicate}`, kind, truths(kind)), constrain, constantOperand: 1 };
  },
  floatFunction: (random) => {
    const kind = anyFloat(random);
    const name = random.word("fabs sqrt floor ceil trunc round roundeven rint copysign fma fmuladd sin pow fneg");
    if (name === "fneg") return { operands: [kind], result: kind, code: `%r = fneg ${kind} $0` };
    const count = name.startsWith("fm") ? 3 : name === "copysign" || name === "pow" ? 2 : 1;
    return { ...call(name, kind, new Array(count).fill(kind)), constantOperand: -1 };
  },
  floatExtreme: (random) => {
    const kind = anyFloat(random);
    const name = random.word("minnum maxnum minimum maximum minimumnum maximumnum");
    const constrain = (lanes: bigint[]): void => {
      if (name.length === 6 && BigInt.asUintN(kind.bits - 1, lanes[0]) === 0n) lanes[0] = kind.float(0n, kind.bias, 0n);
    };
    return { ...call(name, kind, [kind, kind]), constrain, constantOperand: 1 };
  },
  floatClass: (random) => {
    const kind = floatOf(random, floats);
    return call(
      "is.fpclass",
      truths(kind),
      [kind],
      `, i32 ${random.pick([1 << random.below(10), random.below(1024)])}`,
    );
  },
  floatResize: (random) => {
    const from = anyFloat(random);
    const to = random.pick(computable.filter(({ bits }) => bits !== from.bits)).times(from.length);
    return cast(to.bits < from.bits ? "fptrunc" : "fpext", from, to);
  },
  toFloat: (random) => {
    const to = anyFloat(random);
    // LLVM gets some integers of more than 128 bits wrong.
    const from = such(
      random,
      () => integerLike(random, to),
      ({ bits }) => bits <= 128,
    );
    return cast(random.word("sitofp uitofp"), from, to);
  },
  fromFloat: (random) => {
    const from = anyFloat(random);
    const to = such(
      random,
      () => integerLike(random, from),
      ({ bits }) => bits > 1,
    );
    const isSigned = random.below(2) === 0;
    if (to.bits <= 128 && random.below(2) === 0) return call(isSigned ? "fptosi.sat" : "fptoui.sat", to, [from]);
    const limit = Math.min(2 * from.bias, from.bias + to.bits - (isSigned ? 2 : 1));
    const constrain = (lanes: bigint[]): void => {
      const exponent = Number(BigInt.asUintN(from.exponentBits, lanes[0] >> BigInt(from.significandBits)));
      lanes[0] = from.float(
        isSigned ? random.bits(1) : 0n,
        Math.min(exponent, limit),
        BigInt.asUintN(from.significandBits, lanes[0]),
      );
    };
    return { ...cast(isSigned ? "fptosi" : "fptoui", from, to), constrain };
  },
  scaling: (random) => {
    const kind = random.pick(floats.slice(2));
    if (random.below(2) === 0) return call("ldexp", kind, [kind, integer(32)]);
    const name = random.word("frexp modf");
    const pair = `{${kind}, ${name === "modf" ? kind : "i32"}}`;
    return {
      operands: [kind],
      result: kind,
      code: `%p = call ${pair} @llvm.${name}(${kind} $0)\n%r = extractvalue ${pair} %p, ${name === "modf" ? 1 : 0}`,
    };
  },
};

const vectorFamilies: Record<string, Family> = {
  select: (random) => {
    const kind = anyKind(random);
    const test = random.below(3) === 0 ? integer(1) : truths(kind);
    return { operands: [test, kind, kind], result: kind, code: `%r = select ${test} $0, ${kind} $1, ${kind} $2` };
  },
  masks: (random) => {
    const kind = anyVector(random);
    const [left, right, mask] = [integerLike(random, kind), integerLike(random, kind), truths(kind)];
    const code = `%x = icmp slt ${left} $0, zeroinitializer\n%y = icmp ugt ${right} $1, splat (${right.name} 0)
      %m = ${random.word("and or xor add")} ${mask} %x, %y\n%z = freeze ${mask} %m\n%r = select ${mask} %z, ${kind} $2, ${kind} $3`;
    return { operands: [left, right, kind, kind], result: kind, code };
  },
  bitcast: (random) => {
    const from = anyKind(random);
    const to = random.pick([1, 4, 8, 16, 32, 64, from.totalBits].filter((bits) => from.totalBits % bits === 0));
    const other = integer(to).times(to === from.totalBits ? 0 : from.totalBits / to);
    return random.below(2) === 0 || from.exponentBits > 0 ? cast("bitcast", from, other) : cast("bitcast", other, from);
  },
  element: (random) => {
    const kind = anyVector(random);
    const [lane, index] = [kind.times(0), integer(random.pick([8, 32, 64]))];
    const operands = [kind, index, lane];
    const shared = { operands, constrain: countBelow(kind.length), constantOperand: 1 };
    if (random.below(2) === 0) return { ...shared, result: lane, code: `%r = extractelement ${kind} $0, ${index} $1` };
    return { ...shared, result: kind, code: `%r = insertelement ${kind} $0, ${lane} $2, ${index} $1` };
  },
  shuffle: (random) => {
    const kind = anyVector(random);
    const { length } = kind;
    const result = kind.times(random.pick([length, length, random.pick(LENGTHS.slice(0, -1))]));
    const start = random.below(length);
    const pattern = random.pick<(at: number) => number>([
      () => random.below(2 * length),
      () => start,
      (at) => start + at,
      (at) => 2 * length - 1 - (at % length),
      (at) => 2 * at + (start & 1),
      (at) => (at & 1) * length + (at >> 1) + (start & 1) * (length >> 1),
    ]);
    const mask = Array.from({ length: result.length }, (_, at) => `i32 ${pattern(at) % (2 * length)}`);
    return {
      operands: [kind, kind],
      result,
      code: `%r = shufflevector ${kind} $0, ${kind} $1, <${result.length} x i32> <${mask.join(", ")}>`,
    };
  },
  splatShift: (random) => {
    const kind = such(random, anyInteger, ({ length }) => length > 0);
    const code = `%x = insertelement ${kind} poison, ${kind.name} $1, i32 0
      %y = shufflevector ${kind} %x, ${kind} poison, <${kind.length} x i32> zeroinitializer
      %r = ${random.word("shl lshr ashr")} ${kind} $0, %y`;
    return {
      operands: [kind, kind.times(0)],
      result: kind,
      code,
      constrain: countBelow(kind.bits),
      constantOperand: 1,
    };
  },
  reduction: (random) => {
    const kind = anyVector(random);
    const lane = kind.times(0);
    if (kind.exponentBits === 0)
      return call(`vector.reduce.${random.word("add mul and or xor smax smin umax umin")}`, lane, [kind]);
    const name = random.word("fadd fmul fmaximum fminimum");
    return call(`vector.reduce.${name}`, lane, name.length === 4 ? [lane, kind] : [kind]);
  },
  masked: (random) => {
    const kind = such(random, anyVector, ({ bits, totalBits }) => NATIVE_WIDTHS.includes(bits) && totalBits <= 256);
    const [mask, isCompact] = [truths(kind), random.below(2) === 0];
    const code = `call void @llvm.masked.${isCompact ? "compressstore" : "store"}(${kind} $0, ptr align 1 %spare, ${mask} $1)
      %r = call ${kind} @llvm.masked.${isCompact ? "expandload" : "load"}(ptr align 1 %spare, ${mask} $2, ${kind} $0)`;
    return { operands: [kind, mask, mask], result: kind, code };
  },
};

const otherFamilies: Record<string, Family> = {
  memory: (random) => {
    const kind = anyKind(random);
    const pair = `{i8, [2 x ${kind}]}`;
    // The bits that fill up the last byte are not defined, so that byte is overwritten.
    const code = `%x = insertvalue ${pair} zeroinitializer, ${kind} $0, 1, 1
      %slot = alloca ${pair}\nstore volatile ${pair} %x, ptr %slot\n%y = load volatile ${pair}, ptr %slot
      %z = extractvalue ${pair} %y, 1, 1\nstore volatile ${kind} %z, ptr %spare, align 1
      %r = load volatile ${kind}, ptr %spare, align 1
      %last = getelementptr i8, ptr %spare, i64 ${kind.byteCount - 1}\nstore i8 0, ptr %last`;
    return { operands: [kind], result: kind, code };
  },
  transfer: (random) => {
    const [kind, size] = [integer(8).times(64), random.pick([random.below(40), random.below(200)])];
    const name = random.word("memcpy memmove memset memcpy.inline memset.inline");
    const from = name.includes("set") ? "i8 $1" : name === "memmove" ? "ptr %near" : "ptr %far";
    const code = `store ${kind} $0, ptr %spare, align 1\n%near = getelementptr i8, ptr %spare, i64 ${random.below(9)}
      %far = getelementptr i8, ptr %spare, i64 1000\nstore ${kind} $0, ptr %far, align 1\n%to = getelementptr i8, ptr %spare, i64 4
      call void @llvm.${name}(ptr %to, ${from}, i64 ${size}, i1 ${random.below(2)})\n%r = add i8 $1, 0`;
    return { operands: [kind, integer(8)], result: integer(8), code };
  },
  atomic: (random) => {
    const kind = random.pick([...[...NATIVE_WIDTHS, 128].map(integer), ...floats.slice(2, 4)]);
    const integerNames =
      "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat cmpxchg cmpxchg";
    const name = random.word(kind.exponentBits > 0 ? "xchg fadd fsub fmaximum fminimum" : integerNames);
    const update =
      name === "cmpxchg"
        ? `%p = cmpxchg ptr %slot, ${kind} ${random.word("$0 $1")}, ${kind} $2 seq_cst monotonic\n%old = extractvalue {${kind}, i1} %p, 0
           %done = extractvalue {${kind}, i1} %p, 1\n%byte = zext i1 %done to i8\n%at = getelementptr i8, ptr %spare, i64 16\nstore i8 %byte, ptr %at`
        : `%old = atomicrmw ${name} ptr %slot, ${kind} $1 acq_rel`;
    const code = `%slot = alloca ${kind}, align 16\nstore atomic ${kind} $0, ptr %slot seq_cst, align 16\n${update}
      ${random.below(2) === 0 ? `store ${kind} %old, ptr %spare, align 1` : ""}\n%r = load atomic ${kind}, ptr %slot acquire, align 16`;
    return { operands: [kind, kind, kind], result: kind, code };
  },
  switch: (random) => {
    const kind = integer(random.pick(WIDTHS));
    const values = new Set<bigint>();
    for (let clusters = 1 + random.below(4); clusters > 0; clusters--) {
      const [base, spread] = [someInteger(random, kind.bits), random.pick([4, 12, 60, 300])];
      for (let count = random.below(16); count >= 0; count--)
        values.add(BigInt.asUintN(kind.bits, base + BigInt(random.below(spread))));
    }
    const targets = Array.from({ length: random.pick([1, 2, 9]) }, (_, i) => i);
    const isTotal = random.below(4) === 0;
    const code = `switch ${kind} $0, label %other [${[...values].map((value) => `${kind} ${kind.constant([value])}, label %b${random.pick(targets)}`).join("\n")}]
      ${targets.map((i) => `b${i}:\nbr label %end`).join("\n")}\nother:\n${isTotal ? "unreachable" : "br label %end"}
      end:\n%r = phi i32 ${targets.map((i) => `[${i}, %b${i}]`).join(", ")}${isTotal ? "" : ", [-1, %other]"}`;
    const constrain = (lanes: bigint[]): void => {
      lanes[0] = BigInt.asUintN(
        kind.bits,
        random.pick([...values]) + (isTotal ? 0n : random.pick([0n, 0n, 1n, -1n, lanes[0]])),
      );
    };
    return { operands: [kind], result: integer(32), code, constrain, constantOperand: -1 };
  },
  loop: (random) => {
    const kind = anyKind(random);
    const code = `br label %head\nhead:\n%r = phi ${kind} [$0, %entry], [%y, %head]\n%y = phi ${kind} [$1, %entry], [%r, %head]
      %n = phi i2 [$2, %entry], [%m, %head]\n%m = add i2 %n, 1\n%c = icmp eq i2 %m, 0\nbr i1 %c, label %end, label %head\nend:`;
    return { operands: [kind, kind, integer(2)], result: kind, code };
  },
  passing: (random) => {
    const kind = random.below(8) === 0 ? floatOf(random, floats) : anyKind(random);
    const [wide, bytes] = [integer(kind.totalBits), integer(kind.byteCount * 8)];
    const record = (value: string, offset: number): string => `%bits = bitcast ${kind} ${value} to ${wide}
      %bytes = ${wide.bits === bytes.bits ? "bitcast" : "zext"} ${wide} %bits to ${bytes}
      %at = getelementptr i8, ptr %spare, i64 ${offset}\nstore ${bytes} %bytes, ptr %at, align 1`;
    const result = random.pick([`{${kind}}`, `{i32, ${kind}}`, `{${kind}, ${kind}}`]);
    const field = result.includes(",") ? 1 : 0;
    const head = `(${kind} %x, i32 %n, double %d, ${kind} %y, ptr %spare)`;
    return {
      operands: [kind, kind],
      result: kind,
      code: `%p = call ${result} @$f.there(${kind} $0, i32 1, double 2.0, ${kind} $1, ptr %spare)\n%r = extractvalue ${result} %p, ${field}`,
      local: `declare ${result} @$f.there${head}
        define ${result} @$f.back${head} {\n${record("%x", 128)}\n%p = insertvalue ${result} poison, ${kind} %y, ${field}\nret ${result} %p\n}`,
      foreign: `declare ${result} @$f.back${head}
        define ${result} @$f.there${head} {\n%p = call ${result} @$f.back(${kind} %y, i32 %n, double %d, ${kind} %x, ptr %spare)
        %z = extractvalue ${result} %p, ${field}\n${record("%z", 0)}\n%q = insertvalue ${result} poison, ${kind} %y, ${field}\nret ${result} %q\n}`,
    };
  },
};

export const families = { ...integerFamilies, ...floatFamilies, ...vectorFamilies, ...otherFamilies };

/** The lanes of each operand. `fixed` holds those of an operand that is a constant. */
export function chooseOperands(
  random: Random,
  { operands, constrain }: Case,
  fixed: (bigint[] | undefined)[] = [],
): bigint[][] {
  const chosen = operands.map(
    (kind, i) => fixed[i]?.slice() ?? Array.from({ length: kind.laneCount }, () => someLane(random, kind)),
  );
  for (let lane = 0; lane < chosen[0].length; lane++) {
    const lanes = chosen.map((all) => all[lane % all.length]);
    constrain?.(lanes);
    for (const [i, all] of chosen.entries()) all[lane % all.length] = BigInt.asUintN(operands[i].bits, lanes[i]);
  }
  return chosen;
}
