import { isKnownNonZero, isWellDefined, knownBitsOf, rangeOf } from "@wyrm/analyses";
import { signBitsOf } from "@wyrm/analyses/internal";
import { parseModule, printFunction } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { simplifyInstruction } from "../../src/simplify/simplify.ts";
import {
  allArguments,
  declarations,
  evaluate,
  membersOf,
  POISON,
  randomFunction,
  randomSource,
  setOfValue,
  signed,
} from "./small-programs.ts";

const COUNT = 1000;

/** The names of the analyses that deny that a value may be `n`. */
function deniersOf(value, n, layout) {
  const { bits } = value.type;
  const [u, s] = [BigInt(n), BigInt(signed(bits, n))];
  const { zeros, ones } = knownBitsOf(value, layout);
  const range = rangeOf(value, layout);
  const holds = {
    knownBitsOf: (u & zeros) === 0n && (u & ones) === ones && (zeros | ones) >> BigInt(bits) === 0n,
    rangeOf: range.unsignedMin <= u && u <= range.unsignedMax && range.signedMin <= s && s <= range.signedMax,
    signBitsOf: [0n, -1n].includes(s >> BigInt(bits - signBitsOf(value, layout))),
    isKnownNonZero: n !== 0 || !isKnownNonZero(value, layout),
  };
  return Object.keys(holds).filter((name) => !holds[name]);
}

test("analyses and simplifications agree with every run of random functions", { timeout: 60_000 }, () => {
  const random = randomSource(1);
  const text = Array.from({ length: COUNT }, (_, index) => randomFunction(`f${index}`, random)).join("");
  const module = parseModule(text + declarations);
  const layout = module.dataLayout;
  const faults = [];
  let simplified = 0;
  for (const fn of module.functions) {
    if (fn.isDeclaration) continue;
    const runs = allArguments.map((args) => evaluate(fn, args));
    for (const value of [...fn.entry].slice(0, -1)) {
      const blame = (name) => faults.push(`${name} is wrong about %${value.name} in ${printFunction(fn)}`);
      const reached = runs.filter((sets) => sets[value.id] !== undefined);
      const seen = reached.reduce((union, sets) => union | sets[value.id], 0);
      for (const n of membersOf(seen & ~POISON)) deniersOf(value, n, layout).forEach(blame);
      if (seen & POISON && isWellDefined(value)) blame("isWellDefined");
      const simpler = simplifyInstruction(value, layout);
      if (simpler === null) continue;
      simplified++;
      const refines = (sets) => sets[value.id] & POISON || (setOfValue(simpler, sets) & ~sets[value.id]) === 0;
      if (!reached.every(refines)) blame("simplifyInstruction");
    }
  }
  expect(faults.slice(0, 5)).toEqual([]);
  expect(simplified).toBeGreaterThan(2 * COUNT);
});

test("what is known of a loop's counter holds on every turn", () => {
  const steps = {
    add: (n, step) => n + step,
    sub: (n, step) => n - step,
    and: (n, step) => n & step,
    lshr: (n, step) => (step < 3 ? n >> step : null),
  };
  const faults = [];
  for (const operation of ["add", "add nuw", "add nsw", "sub", "sub nuw", "sub nsw", "and", "lshr"]) {
    const [opcode, flag] = operation.split(" ");
    for (let choice = 0; choice < 64; choice++) {
      const [start, step] = [choice >> 3, choice & 7];
      const module = parseModule(`define void @f() {
        entry: br label %loop
        loop:  %n = phi i3 [ ${start}, %entry ], [ %next, %loop ]
               %next = ${operation} i3 %n, ${step}
               br label %loop }`);
      const phi = [...module.functions][0].blocks[1].first;
      const read = (n) => (flag === "nsw" ? signed(3, n) : n);
      for (let n = start, turn = 0; turn < 8; turn++) {
        for (const name of deniersOf(phi, n, module.dataLayout)) faults.push({ name, operation, start, step });
        const exact = steps[opcode](read(n), read(step));
        if (exact === null || (flag && read(exact & 7) !== exact)) break;
        n = exact & 7;
      }
    }
  }
  expect(faults).toEqual([]);
});
