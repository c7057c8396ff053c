import { expect, test } from "vitest";
import { MachineFunction } from "../../src/machine/machine-function.ts";
import { RegisterAllocator } from "../../src/regalloc/allocator.ts";
import { checkAllocation } from "../../src/regalloc/checker.ts";
import { RandomFunction } from "./random-function.ts";

const count = Number(process.env.WYRM_RANDOM_FUNCTIONS ?? 150);

test(`the checker passes both allocators on ${count} random functions`, { timeout: 60_000 + 100 * count }, () => {
  const fn = new MachineFunction();
  const allocators = [new RegisterAllocator(false), new RegisterAllocator(true)];
  for (let seed = 0; seed < count; seed++) {
    const { registers } = new RandomFunction(seed, fn);
    for (const allocator of allocators) {
      expect(() => checkAllocation(fn, registers, allocator.allocate(fn, registers)), `seed ${seed}`).not.toThrow();
    }
  }
});
