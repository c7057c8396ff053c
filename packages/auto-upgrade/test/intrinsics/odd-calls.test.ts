import { IrError, verifyModule } from "@wyrm/ir-core";
import { intrinsicNames } from "@wyrm/ir-core/internal";
import { parseModule, printModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { upgradeModule } from "../../src/index.ts";

const oldNames = `frameescape framerecover frameallocate flt.rounds invariant.group.barrier bitset.test setjmp longjmp
  atomic.swap atomic.cmp.swap atomic.load.add memory.barrier isunordered stackprotectorcheck memcpy.element.atomic
  experimental.vector.reduce.fadd experimental.vector.reduce.add experimental.vector.splice experimental.vp.splat
  matrix.columnwise.load coro.param nvvm.ldu.global.i mips.sld.b aarch64.stxr`.split(/\s+/);
const changed =
  /mem(cpy|set)$|masked|lifetime|gc\.|coro\.end|ctlz$|annotation$|objectsize|prefetch|xray|trampoline|ptrmask|overflow|stackmap|assume|constrained\.ceil/;

const values = [
  ...["i32 0", "i32 1", "i32 -1", "i32 %n", "i64 8", "i1 true", "float 1.0", "token none", 'metadata !"x"'],
  ...["i8* %slot", "i8* null", "void ()* null", "<2 x i32> undef", "<2 x i1> undef", "<2 x i8*> undef", "%pair undef"],
];
const results = ["void", "void", "i32", "i1", "i8*", "float", "token", "<2 x i32>", "%pair", "{}"];

test("an intrinsic called with any types is upgraded, or refused with a position", () => {
  let state = 1;
  const pick = <T>(list: readonly T[]) => {
    state = (state * 48271) % 0x7fffffff;
    return list[state % list.length]!;
  };
  const names = [...oldNames.map((name) => `llvm.${name}`), ...intrinsicNames().filter((name) => changed.test(name))];
  let accepted = 0;
  for (let round = 0; round < 2500; round++) {
    const [name, result] = [pick(names), pick(results)];
    const passed = Array.from({ length: pick([0, 1, 2, 2, 3, 4, 4, 5, 8]) }, () => pick(values));
    const types = passed.map((value) => value.slice(0, value.lastIndexOf(" ")));
    if (pick([true, false, false, false])) types.splice(pick([0, 2, 3, 5]), 8, "...");
    const source = `%pair = type { i32, i1 }
      declare ${result} @${name}(${types})
      define void @f(i32 %n) gc "erlang" personality i8* null {
        %slot = alloca i8
        ${pick(["call", "call", "call", "invoke"])} ${result} (${types}) @${name}(${passed}) to label %on unwind label %pad
      on:
        ret void
      pad:
        landingpad i8 cleanup
        ret void
      }`.replace(/(call .*) to label.*/, "$1\nbr label %on");
    const module = parseModule(source, { fileName: "odd.ll" });
    try {
      upgradeModule(module, { likeLlvm: pick([true, false]) });
    } catch (error) {
      expect(error instanceof IrError && error.at !== null && "line" in error.at, `${error}\n${source}`).toBe(true);
      continue;
    }
    if (verifyModule(module).length > 0) continue;
    expect(verifyModule(parseModule(printModule(module))), source).toEqual([]);
    accepted++;
  }
  expect(accepted).toBeGreaterThan(100);
});
