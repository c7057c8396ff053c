import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { arcPasses } from "@wyrm/arc";
import { type CallInstruction, type FunctionPass, type Instruction, isCall } from "@wyrm/ir-core";
import { testWithTools } from "@wyrm/testing";
import { afterAll, expect } from "vitest";
import { type BuildName, buildNames, compare } from "../src/difftest.ts";
import { SANITIZED } from "../src/generator/objects.ts";
import { moduleOf, randomPrograms } from "../src/generator/program.ts";
import { Toolchain } from "../src/toolchain.ts";

const test = testWithTools("clang-22", "opt-22");
const options = { timeout: 300_000 };
const folder = mkdtempSync(join(tmpdir(), "wyrm-arc-difftest-"));
const toolchain = new Toolchain(folder);
afterAll(() => rmSync(folder, { recursive: true }));

const seeds = Array.from({ length: 15 }, (_, index) => index + 1);

test("random programs behave the same in every build, and give each rule work", options, () => {
  const applied = new Set<string>();
  const onStatistic = (_: string, statistic: string) => void applied.add(statistic);
  const text = randomPrograms(seeds);
  expect(compare({ text, seeds, pipeline: [arcPasses["rc-opt"]], builds: buildNames, onStatistic }, toolchain)).toEqual(
    [],
  );
  expect([...applied]).toEqual(
    expect.arrayContaining([
      ...["shared casts deleted", "links deleted", "operations on confined objects", "operations on fresh objects"],
      ...["guarded copies removed", "copies turned into moves", "releases paired with acquires"],
      "objects moved to the stack",
    ]),
  );
});

function isCallOf(at: Instruction, name: RegExp): at is CallInstruction {
  return isCall(at) && name.test(at.calledFunction?.name ?? "");
}

/** Cancels an acquire and a release of one block, whatever lies between. */
const pairBlindly: FunctionPass = {
  name: "pair-blindly",
  unit: "function",
  run(fn) {
    for (const block of fn.blocks) {
      const acquires = new Map<unknown, Instruction>();
      for (const at of block) {
        if (isCallOf(at, /shared_acquire$/)) acquires.set(at.operands[0], at);
        const acquire = isCallOf(at, /shared_release$/) ? acquires.get(at.operands[0]) : undefined;
        if (acquire === undefined) continue;
        acquires.delete(at.operands[0]);
        for (const each of [acquire, at]) each.erase();
      }
    }
    return "instructions";
  },
};

test("random programs show up a rule that is broken", options, () => {
  const text = randomPrograms(seeds);
  expect(compare({ text, seeds, pipeline: [pairBlindly], builds: ["optimized"] }, toolchain)).not.toEqual([]);
});

/** What a sanitizer says of one program, which makes an object `%p` and goes on with `body`. */
function verdictOn(body: string, build: BuildName): string[] {
  const program = `
@type = internal constant { ptr, ptr, ptr, i64 } zeroinitializer
define internal void @count(ptr %p) noinline nounwind ${SANITIZED} {
  call void @rc.nonshared_acquire(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  ret void
}
define void @p1() nounwind ${SANITIZED} {
  %storage = call ptr @rc.alloc(ptr @type, i64 24)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  ${body}
  ret void
}`;
  const text = moduleOf([1], [program]);
  return compare({ text, seeds: [1], pipeline: [plant], builds: [build] }, toolchain).map(({ problem }) => problem);
}

/** Deletes the shared casts and the shared acquires. */
const plant: FunctionPass = {
  name: "plant",
  unit: "function",
  run(fn) {
    for (const at of fn.instructions()) if (isCallOf(at, /^rc\.(cast_to_shared|shared_acquire)/)) at.erase();
    return "instructions";
  },
};

test("AddressSanitizer catches a planted use after free in a count", options, () => {
  const body = `call void @rc.shared_acquire(ptr %p)
  call void @rc.shared_release(ptr %p)
  call void @rc.shared_release(ptr %p)`;
  expect(verdictOn(body, "address")).toEqual(["AddressSanitizer: heap-use-after-free"]);
});

test("ThreadSanitizer catches a planted race on a count", options, () => {
  const body = `call ptr @rc.cast_to_shared_irreversible(ptr %p)
  %thread = call ptr @spawn(ptr @count, ptr %p, i1 false)
  call void @count(ptr %p)
  call void @join(ptr %thread)
  call void @rc.nonshared_release(ptr %p)`;
  expect(verdictOn(body, "thread")).toEqual(["ThreadSanitizer: data race"]);
});
