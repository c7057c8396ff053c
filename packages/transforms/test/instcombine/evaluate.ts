/** Runs a function on integers of at most 16 bits, held as unsigned numbers. */
import { intrinsicOf } from "@wyrm/analyses";

export const POISON = -1;
export const UNDEFINED_BEHAVIOUR = -2;

const signed = (value, bits) => (value << (32 - bits)) >> (32 - bits);

const arithmetic = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

const relations = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

/** What an instruction gives for operands that are not poison. */
function meaningOf(instruction) {
  const { bits } = instruction.type;
  const from = instruction.operands[0].type.bits;
  const mask = 2 ** bits - 1;
  const [nuw, nsw, exact, disjoint, nneg, samesign] = ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign"].map(
    (flag) => instruction.hasFlag(flag),
  );
  const s = (value) => signed(value, from);
  const wrap = (asUnsigned, asSigned) => {
    const result = asUnsigned & mask;
    return (nuw && result !== asUnsigned) || (nsw && signed(result, bits) !== asSigned) ? POISON : result;
  };
  const quotient = (a, b) => (exact && a % b !== 0 ? POISON : Math.trunc(a / b) & mask);
  const name = intrinsicOf(instruction) ?? instruction.opcode;
  const operate = arithmetic[name];
  if (operate) return (a, b) => (disjoint && a & b ? POISON : wrap(operate(a, b), operate(s(a), s(b))));
  if (name === "icmp") {
    const holds = relations[instruction.predicate.slice(-2)];
    const read = instruction.predicate.startsWith("s") ? s : (value) => value;
    return (a, b) => (samesign && s(a) < 0 !== s(b) < 0 ? POISON : Number(holds(read(a), read(b))));
  }
  const meaning = {
    shl: (a, b) => (b >= bits ? POISON : wrap(a * 2 ** b, s(a) * 2 ** b)),
    lshr: (a, b) => (b >= bits || (exact && a % 2 ** b) ? POISON : a >> b),
    ashr: (a, b) => (b >= bits || (exact && a % 2 ** b) ? POISON : (s(a) >> b) & mask),
    udiv: quotient,
    sdiv: (a, b) => quotient(s(a), s(b)),
    urem: (a, b) => a % b,
    srem: (a, b) => (s(a) % s(b)) & mask,
    trunc: (a) => wrap(a, s(a)),
    zext: (a) => (nneg && s(a) < 0 ? POISON : a),
    sext: (a) => s(a) & mask,
    "llvm.umin": (a, b) => Math.min(a, b),
    "llvm.umax": (a, b) => Math.max(a, b),
    "llvm.smin": (a, b) => (s(a) < s(b) ? a : b),
    "llvm.smax": (a, b) => (s(a) > s(b) ? a : b),
    "llvm.abs": (a, isStrict) => (isStrict && a === 2 ** (bits - 1) ? POISON : Math.abs(s(a))),
    "llvm.bswap": (a) => ((a << 8) | (a >> 8)) & mask,
    "llvm.fshl": (a, b, by) => ((a << (by % bits)) | (b >> (bits - (by % bits)))) & mask,
    "llvm.fshr": (a, b, by) => ((b >> (by % bits)) | (a << (bits - (by % bits)))) & mask,
  }[name];
  if (meaning === undefined) throw new Error(`cannot evaluate ${name}`);
  return meaning;
}

function stepOf(instruction) {
  const { opcode, type } = instruction;
  if (opcode === "select") return (condition, a, b) => (condition === POISON ? POISON : condition ? a : b);
  const meaning = meaningOf(instruction);
  const strict = (a, b, c) => (a === POISON || b === POISON || c === POISON ? POISON : meaning(a, b, c));
  if (!/div|rem/.test(opcode)) return strict;
  const overflows = (a, b) =>
    opcode[0] === "s" && b === 2 ** type.bits - 1 && (a === POISON || a === 2 ** (type.bits - 1));
  return (a, b) => (b === 0 || b === POISON || overflows(a, b) ? UNDEFINED_BEHAVIOUR : strict(a, b, 0));
}

/** A function from the arguments to the result. It stays the same when the IR changes. */
export function compile(fn) {
  const slots = new Map(fn.arguments.map((argument, index) => [argument, index]));
  const values = fn.arguments.map(() => 0);
  const slotOf = (value) => {
    if (value.kind === "undef") throw new Error("cannot evaluate undef");
    if (!slots.has(value)) {
      slots.set(value, values.push(value.kind === "poison" ? POISON : Number(value.unsigned ?? 0)) - 1);
    }
    return slots.get(value);
  };
  const code = [];
  for (const block of fn.blocks) {
    code[slotOf(block)] = [...block].map((instruction) => ({
      opcode: instruction.opcode,
      slot: slotOf(instruction),
      operands: instruction.operands.map(slotOf),
      step: instruction.isTerminator || instruction.opcode === "phi" ? null : stepOf(instruction),
    }));
  }
  const entry = slotOf(fn.entry);
  return (inputs) => {
    for (let index = 0; index < inputs.length; index++) values[index] = inputs[index];
    for (let [previous, block] = [entry, entry]; ; ) {
      for (const { opcode, slot, operands, step } of code[block]) {
        const first = values[operands[0]];
        if (opcode === "ret") return first;
        if (opcode === "phi") values[slot] = values[operands[operands.indexOf(previous) - 1]];
        else if (step !== null)
          values[slot] = step(first, values[operands[1] ?? operands[0]], values[operands[2] ?? operands[0]]);
        else if (first === POISON) return UNDEFINED_BEHAVIOUR;
        else [previous, block] = [block, operands.length === 1 ? operands[0] : operands[first ? 1 : 2]];
        if (values[slot] === UNDEFINED_BEHAVIOUR) return UNDEFINED_BEHAVIOUR;
      }
    }
  };
}
