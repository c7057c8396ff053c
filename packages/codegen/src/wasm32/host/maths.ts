/** The maths functions on `double` and `float` that JavaScript's own arithmetic can give. */
type Maths = (x: number, y: number) => number;

function pow(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Number.POSITIVE_INFINITY) ? 1 : x ** y;
}

const round = (x: number): number => (x < 0 ? -Math.round(-x) : Math.round(x));
const roundToEven = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * round(x / 2) : round(x));

/** The argument is reduced exactly, before it is multiplied. */
function sinpi(x: number): number {
  if (x < 0) return -sinpi(-x);
  const part = Math.min(x % 1, 1 - (x % 1));
  const value = part <= 0.25 ? Math.sin(Math.PI * part) : Math.cos(Math.PI * (0.5 - part));
  return x % 2 > 1 ? -value : value;
}

function cospi(x: number): number {
  const turn = Math.abs(x) % 2;
  const part = Math.min(turn, 2 - turn);
  return part <= 0.25 ? Math.cos(Math.PI * part) : sinpi(0.5 - part);
}

const { acos, asin, atan, atan2, ceil, cos, cosh, exp, floor, log, log10, log2, sin, sinh, sqrt, tan, tanh } = Math;

const functions: Readonly<Record<string, Maths>> = {
  ...{ acos, asin, atan, atan2, cos, cosh, cospi, sin, sinh, sinpi, tan, tanh },
  ...{ exp, log, log10, log2, pow, sqrt, ceil, floor, round },
  exp2: (x) => 2 ** x,
  exp10: (x) => 10 ** x,
  fabs: Math.abs,
  fmax: (x, y) => (x < y || Number.isNaN(x) ? y : x),
  fmin: (x, y) => (x > y || Number.isNaN(x) ? y : x),
  fmod: (x, y) => x % y,
  nearbyint: roundToEven,
  rint: roundToEven,
  roundeven: roundToEven,
  trunc: Math.trunc,
};

/** One function serves both formats, since the engine rounds its result to the declared type. */
export function mathsFunction(name: string): Maths | undefined {
  const stem = name.replace(/f$/, "");
  return Object.hasOwn(functions, stem) ? functions[stem] : undefined;
}
