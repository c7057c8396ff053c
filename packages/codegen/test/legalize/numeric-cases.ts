import {
  anyFloat,
  anyInteger,
  binary,
  call,
  cast,
  computable,
  countBelow,
  type Family,
  floatOf,
  integerLike,
  NATIVE_WIDTHS,
  such,
  truths,
} from "./cases.ts";
import { floats, integer } from "./values.ts";

export const integerFamilies: Record<string, Family> = {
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

export const floatFamilies: Record<string, Family> = {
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
