/**
 * Random straight-line functions on very narrow integers, and what they mean, stated apart from the code under test.
 * A value is the set of all that one use of it may see, as a mask: bit N for the number N, and `POISON`.
 */
export const POISON = 1 << 16;
const UNDEFINED_BEHAVIOUR = 1 << 17;

export function randomSource(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

const binaryFlags = {
  ...{ add: ["nuw", "nsw"], sub: ["nuw", "nsw"], mul: ["nuw", "nsw"], shl: ["nuw", "nsw"] },
  ...{ udiv: ["exact"], sdiv: ["exact"], lshr: ["exact"], ashr: ["exact"] },
  ...{ urem: [], srem: [], and: [], or: ["disjoint"], xor: [] },
};
const predicates = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
/** How many integers each takes, and whether a flag follows. */
const intrinsics = {
  ...{ smin: [2], smax: [2], umin: [2], umax: [2], fshl: [3], fshr: [3], ctpop: [1], bitreverse: [1] },
  ...{ "uadd.sat": [2], "sadd.sat": [2], "usub.sat": [2], "ssub.sat": [2] },
  ...{ abs: [1, true], ctlz: [1, true], cttz: [1, true] },
};
const WIDTHS = [1, 3, 4];

export const declarations = WIDTHS.flatMap((bits) =>
  Object.entries(intrinsics).map(([name, [count, hasFlag]]) => {
    const parameters = [...Array(count).fill(`i${bits}`), ...(hasFlag ? ["i1"] : [])];
    return `declare i${bits} @llvm.${name}.i${bits}(${parameters})\n`;
  }),
).join("");

/** The text of a function of two `i3`. */
export function randomFunction(name, { below, pick }) {
  const values = { 1: [], 3: ["%a", "%b"], 4: [] };
  const operand = (bits) => {
    if (below(40) === 0) return pick(["undef", "poison"]);
    const known = values[bits];
    if (known.length > 0 && below(4) > 0) return pick(below(2) === 0 ? known : known.slice(-2));
    return `${pick([0, 1, -1, below(2 ** bits), below(2 ** bits)])}`;
  };
  const typed = (bits) => `i${bits} ${operand(bits)}`;
  const some = (flags) => flags.filter(() => below(3) === 0).join(" ");
  const binary = (bits) => {
    const opcode = pick(Object.keys(binaryFlags));
    return [bits, `${opcode} ${some(binaryFlags[opcode])} ${typed(bits)}, ${operand(bits)}`];
  };
  const cast = (from) => {
    const to = pick(WIDTHS.filter((bits) => bits !== from));
    const opcode = to < from ? `trunc ${some(["nuw", "nsw"])}` : pick([`zext ${some(["nneg"])}`, "sext"]);
    return [to, `${opcode} ${typed(from)} to i${to}`];
  };
  const compare = (bits) => [1, `icmp ${some(["samesign"])} ${pick(predicates)} ${typed(bits)}, ${operand(bits)}`];
  const select = (bits) => [bits, `select ${typed(1)}, ${typed(bits)}, ${typed(bits)}`];
  const freeze = (bits) => [bits, `freeze ${typed(bits)}`];
  const call = (bits) => {
    const [callee, [count, hasFlag]] = pick(Object.entries(intrinsics));
    const args = [...Array.from({ length: count }, () => typed(bits)), ...(hasFlag ? [`i1 ${below(2)}`] : [])];
    return [bits, `call i${bits} @llvm.${callee}.i${bits}(${args})`];
  };
  const makers = [binary, binary, binary, binary, binary, cast, cast, compare, compare, select, freeze, call, call];
  const lines = Array.from({ length: 8 }, (_, index) => {
    const [bits, text] = pick(makers)(pick([1, 3, 3, 3, 3, 4]));
    values[bits].push(`%v${index}`);
    return `  %v${index} = ${text}\n`;
  });
  const first = pick([
    "",
    "noundef",
    `range(i3 ${below(4)}, ${4 + below(4)})`,
    `range(i3 ${4 + below(4)}, ${below(4)})`,
  ]);
  return `define void @${name}(i3 ${first} %a, i3 %b) {\n${lines.join("")}  ret void\n}\n`;
}

export const signed = (bits, value) => (value << (32 - bits)) >> (32 - bits);
const everyNumber = (bits) => 2 ** (2 ** bits) - 1;

/** The numbers in a set, with null for poison. */
export function membersOf(set) {
  const members = set & POISON ? [null] : [];
  for (let rest = set & (POISON - 1); rest !== 0; rest &= rest - 1) members.push(31 - Math.clz32(rest & -rest));
  return members;
}

/** The exact result, null for poison. Nothing is poison on the way in. */
function compute(instruction, [a, b, c]) {
  const { opcode, operands } = instruction;
  const { bits } = operands[0].type;
  const [x, y] = [signed(bits, a), signed(bits, b)];
  const has = (flag) => instruction.hasFlag(flag);
  const unless = (isBroken, result) => (isBroken ? null : result);
  const checked = (asUnsigned, asSigned, width = bits) => {
    const wrapsUnsigned = asUnsigned < 0 || asUnsigned >= 2 ** width;
    return unless((has("nuw") && wrapsUnsigned) || (has("nsw") && signed(width, asSigned) !== asSigned), asUnsigned);
  };
  const clamp = (value, min) => Math.max(min, Math.min(min + 2 ** bits - 1, value));
  const lowest = -(2 ** (bits - 1));
  const digits = () => a.toString(2).padStart(bits, "0");
  switch (opcode === "call" ? instruction.callee.name.slice(5, -3) : opcode) {
    case "add":
      return checked(a + b, x + y);
    case "sub":
      return checked(a - b, x - y);
    case "mul":
      return checked(a * b, x * y);
    case "shl":
      return b >= bits ? null : checked(a << b, x << b);
    case "lshr":
    case "ashr":
      return unless(b >= bits || (has("exact") && a % 2 ** b !== 0), (opcode === "lshr" ? a : x) >> b);
    case "udiv":
      return unless(has("exact") && a % b !== 0, Math.trunc(a / b));
    case "sdiv":
      return unless(has("exact") && x % y !== 0, Math.trunc(x / y));
    case "urem":
      return a % b;
    case "srem":
      return x % y;
    case "and":
      return a & b;
    case "or":
      return unless(has("disjoint") && (a & b) !== 0, a | b);
    case "xor":
      return a ^ b;
    case "trunc":
      return checked(a, x, instruction.type.bits);
    case "zext":
      return unless(has("nneg") && x < 0, a);
    case "sext":
      return x;
    case "icmp": {
      const { predicate } = instruction;
      const d = predicate.startsWith("s") ? x - y : a - b;
      const answers = { eq: d === 0, ne: d !== 0, lt: d < 0, le: d <= 0, gt: d > 0, ge: d >= 0 };
      return unless(has("samesign") && x < 0 !== y < 0, Number(answers[predicate.slice(-2)]));
    }
    case "smin":
      return Math.min(x, y);
    case "smax":
      return Math.max(x, y);
    case "umin":
      return Math.min(a, b);
    case "umax":
      return Math.max(a, b);
    case "fshl":
      return (((a << bits) | b) << (c % bits)) >> bits;
    case "fshr":
      return ((a << bits) | b) >> (c % bits);
    case "uadd.sat":
      return clamp(a + b, 0);
    case "usub.sat":
      return clamp(a - b, 0);
    case "sadd.sat":
      return clamp(x + y, lowest);
    case "ssub.sat":
      return clamp(x - y, lowest);
    case "abs":
      return unless(b === 1 && x === lowest, Math.abs(x));
    case "ctpop":
      return digits().split("1").length - 1;
    case "ctlz":
      return unless(b === 1 && a === 0, /^0*/.exec(digits())[0].length);
    case "cttz":
      return unless(b === 1 && a === 0, /0*$/.exec(digits())[0].length);
    case "bitreverse":
      return Number.parseInt([...digits()].reverse().join(""), 2);
    default:
      throw new Error(`no meaning is given for ${opcode}`);
  }
}

function outcomeOf(instruction, inputs) {
  const { opcode, type } = instruction;
  const [a, b, c] = inputs;
  const setOf = (number) => (number === null ? POISON : 1 << (number & (2 ** type.bits - 1)));
  if (opcode === "select") return setOf(a === null ? null : a === 1 ? b : c);
  if (opcode === "freeze") return a === null ? everyNumber(type.bits) : setOf(a);
  if (/^[su](div|rem)$/.test(opcode)) {
    const overflows = opcode[0] === "s" && b === 2 ** type.bits - 1 && (a === null || a === 2 ** (type.bits - 1));
    if (b === null || b === 0 || overflows) return UNDEFINED_BEHAVIOUR;
  }
  return inputs.includes(null) ? POISON : setOf(compute(instruction, inputs));
}

/** The set that a value stands for, given those of the arguments and instructions by id. */
export function setOfValue(value, sets) {
  if (value.kind === "int") return 1 << Number(value.unsigned);
  return value.kind === "undef" ? everyNumber(value.type.bits) : value.kind === "poison" ? POISON : sets[value.id];
}

/** The sets of a function's values by id, as far as it runs with no undefined behaviour. */
export function evaluate(fn, argumentSets) {
  const sets = [...argumentSets];
  const { attributes } = fn.arguments[0];
  const range = attributes.get("range")?.range;
  const isAllowed = (n) =>
    n !== null && (!range || ((n - Number(range.lower)) & 7) < Number((range.upper - range.lower) & 7n));
  if (attributes.has("noundef") && (sets[0] === POISON || membersOf(sets[0]).length > 1)) return sets;
  sets[0] = membersOf(sets[0]).reduce((set, n) => set | (isAllowed(n) ? 1 << n : POISON), 0);
  for (let at = fn.entry.first; !at.isTerminator; at = at.next) {
    let choices = [[]];
    for (const operand of at.opcode === "call" ? at.arguments : at.operands) {
      const members = membersOf(setOfValue(operand, sets));
      choices = choices.flatMap((chosen) => members.map((member) => [...chosen, member]));
    }
    const set = choices.reduce((union, inputs) => union | outcomeOf(at, inputs), 0);
    if (set & UNDEFINED_BEHAVIOUR) break;
    sets[at.id] = set;
  }
  return sets;
}

/** Every number, `undef` and poison, for each of the two arguments. */
const inputs = [...Array.from({ length: 8 }, (_, n) => 1 << n), everyNumber(3), POISON];
export const allArguments = inputs.flatMap((a) => inputs.map((b) => [a, b]));
