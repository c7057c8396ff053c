/** A case is one operation on random types, with a way to choose operands that give no poison. */
import { floats, integer, type Kind, type Random, someLane } from "./values.ts";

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

export type Family = (random: Random) => Case;

export const LENGTHS = [1, 2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 16, 16, 32];
export const NATIVE_WIDTHS = [8, 16, 32, 64];
export const WIDTHS = [
  ...NATIVE_WIDTHS,
  128,
  128,
  1,
  2,
  7,
  13,
  24,
  31,
  33,
  48,
  63,
  65,
  96,
  127,
  129,
  192,
  256,
  300,
  640,
];

function shaped(random: Random, common: Kind, any: Kind): Kind {
  if (random.below(2) === 0) return any;
  const lane = random.below(4) > 0 || any.bits > 128 ? common : any;
  const length = random.pick(LENGTHS);
  return lane.times(lane.bits * length > 512 ? random.pick([2, 3, 4]) : length);
}

export const anyInteger = (random: Random): Kind =>
  shaped(random, integer(random.pick([...NATIVE_WIDTHS, ...NATIVE_WIDTHS, 1])), integer(random.pick(WIDTHS)));
export const floatOf = (random: Random, kinds: readonly Kind[]): Kind =>
  shaped(random, random.pick(floats.slice(2, 4)), random.pick(kinds));
/** LLVM rounds to `bfloat` with a function that older runtime libraries lack. */
export const computable = floats.filter(({ name }) => name !== "bfloat");
export const anyFloat = (random: Random): Kind => floatOf(random, computable);
export const anyKind = (random: Random): Kind => (random.below(3) === 0 ? anyFloat(random) : anyInteger(random));
export const truths = (kind: Kind): Kind => integer(1).times(kind.length);
export const integerLike = (random: Random, kind: Kind): Kind =>
  integer(random.pick(kind.length === 0 ? WIDTHS : [...NATIVE_WIDTHS, ...NATIVE_WIDTHS, 1, 24])).times(kind.length);

export function such(random: Random, make: (random: Random) => Kind, test: (kind: Kind) => boolean): Kind {
  for (;;) {
    const kind = make(random);
    if (test(kind)) return kind;
  }
}

export const anyVector = (random: Random): Kind => such(random, anyKind, ({ length }) => length > 0);

export function call(name: string, result: Kind, operands: Kind[], rest = ""): Case {
  return {
    operands,
    result,
    code: `%r = call ${result} @llvm.${name}(${operands.map((kind, i) => `${kind} $${i}`).join(", ")}${rest})`,
  };
}

export function binary(opcode: string, kind: Kind, result = kind): Case {
  return { operands: [kind, kind], result, code: `%r = ${opcode} ${kind} $0, $1` };
}

export function cast(opcode: string, from: Kind, to: Kind): Case {
  return { operands: [from], result: to, code: `%r = ${opcode} ${from} $0 to ${to}`, constantOperand: -1 };
}

export const countBelow = (bits: number) => (lanes: bigint[]) => {
  lanes[1] %= BigInt(bits);
};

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
