import { describe, expect, test } from "vitest";
import { InstructionFlag, MachineFunction } from "../../src/machine/machine-function.ts";
import { firstSlot } from "../../src/machine/registers.ts";
import { type Allocation, MoveKind } from "../../src/regalloc/allocation.ts";
import { RegisterAllocator } from "../../src/regalloc/allocator.ts";
import { checkAllocation } from "../../src/regalloc/checker.ts";
import { RandomFunction, x86 } from "./random-function.ts";
import { Sketch } from "./sketch.ts";

function expectFault(fn: Sketch, plant: (allocation: Allocation) => unknown, message: RegExp, optimize = true) {
  const allocation = fn.allocate(optimize);
  plant(allocation);
  expect(() => checkAllocation(fn, x86, allocation)).toThrow(message);
}

/** Move 0 and move 1 store two values, and the others reload them. */
function twoSpills(): Sketch {
  const fn = new Sketch(1);
  const values = [fn.make(), fn.make()];
  fn.call();
  fn.read(...values);
  return fn;
}

describe("the checker catches", () => {
  test.each<[string, (allocation: Allocation) => unknown, RegExp]>([
    ["a missing store", (a) => a.moveStarts[2]!++, /is needed in \[\d+\].*after the entry/],
    ["a missing reload", (a) => a.moveEnds[3]!--, /is needed in r\d+.*after instruction 2/],
    ["a narrow store", (a) => a.moveSizes.fill(4, 0, 1), /too narrow/],
    ["two values in one slot", (a) => a.moveTargets.fill(firstSlot, 0, 2), /is needed in/],
    ["a slot outside the area", (a) => (a.spillBytes = 8), /cannot be made/],
    ["operands that changed places", (a) => a.places.subarray(2, 4).reverse(), /is needed in/],
    ["a register of the other class", (a) => (a.places[0] = 33), /wrong class/],
    ["a reserved register", (a) => (a.places[0] = 4), /no place that may be used/],
    ["a slot where a register must be", (a) => (a.places[2] = firstSlot), /breaks its constraint/],
    ["a register that is not reported", (a) => a.usedRegisters.fill(0), /counts as unused/],
  ])("%s", (_, plant, message) => expectFault(twoSpills(), plant, message, false));

  test("an early definition in the register of a use", () => {
    const fn = new Sketch(1);
    fn.read(fn.make());
    fn.defineEarly(fn.newValue(0, 8));
    expectFault(fn, ({ places }) => (places[2] = places[1]!), /clashes with v0/);
  });

  test("parameters that are not exchanged on a back edge", () => {
    const fn = new Sketch(2);
    fn.jump(1, [fn.make(), fn.make()]);
    const [a, b] = fn.begin(1, 2);
    fn.read(a!, b!);
    fn.jump(1, [b!, a!]);
    expectFault(
      fn,
      (allocation) => (allocation.moveKinds[allocation.moveKinds.indexOf(MoveKind.swap)] = MoveKind.copy),
      /is needed in/,
    );
  });

  test("a move on an unwind edge that overwrites the exception", () => {
    const fn = new Sketch(3);
    fn.call();
    fn.mark(InstructionFlag.invoke);
    fn.edge(1);
    fn.edge(2, [fn.newConstant(0, 8, true, 0)]);
    fn.begin(1);
    fn.read();
    const [parameter] = fn.begin(2, 1);
    fn.add(0);
    fn.mark(InstructionFlag.arrival);
    fn.defineFixed(fn.newValue(0, 8), 0);
    fn.read(parameter!);
    expectFault(fn, (allocation) => allocation.moveTargets.fill(0), /what arrives in r0|is needed in/);
  });

  test("a branch that skips its edge's moves", () => {
    const fn = new Sketch(2);
    fn.read();
    fn.edge(1, [fn.newConstant(0, 8, true, 0)]);
    fn.read(...fn.begin(1, 1));
    expectFault(fn, ({ edgeLabels }) => (edgeLabels[0] = 1), /wrong label/);
  });

  test("a use that its definition does not dominate", () => {
    const fn = new Sketch(3);
    fn.read();
    fn.edge(1);
    fn.edge(2);
    fn.begin(1);
    const value = fn.make();
    fn.jump(2);
    fn.begin(2);
    fn.read(value);
    expect(() => fn.allocate()).toThrow(/v0 is needed in .*after the entry/);
  });

  test.each([false, true])("a constant that is swapped for another in random functions (optimize: %s)", (optimize) => {
    const fn = new MachineFunction();
    const allocator = new RegisterAllocator(optimize);
    let planted = 0;
    for (let seed = 0; seed < 40; seed++) {
      const random = new RandomFunction(seed, fn);
      const allocation = allocator.allocate(fn, random.registers);
      // A constant that is made just before an instruction is one of its operands, or of its edge's arguments.
      const instruction = random.below(fn.instructionCount);
      const move = allocation.moveEnds[instruction]! - 1;
      if (
        fn.flags[instruction] !== 0 ||
        move < allocation.moveStarts[instruction]! ||
        allocation.moveKinds[move] !== MoveKind.constant
      )
        continue;
      allocation.moveSources[move] = (allocation.moveSources[move]! + 2) % 8;
      expect(() => checkAllocation(fn, random.registers, allocation), `seed ${seed}`).toThrow(
        /bad register allocation/,
      );
      planted++;
    }
    expect(planted).toBeGreaterThan(4);
  });
});
