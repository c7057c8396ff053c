import { parseModule, printModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { verifyOwnership } from "../src/ownership/verify.ts";
import { chainOfCopies, largeProgram } from "./large-programs.ts";
import { optimize } from "./programs.ts";

test("each operation that stays has a remark that says why", () => {
  const source = `define "rc.owned" ptr @f(ptr "rc.borrowed" %b, ptr %u, ptr "rc.owned" %x) {
      %slot = getelementptr i8, ptr %b, i64 16
      %scope = call ptr @rc.load_borrow(ptr %b, ptr %slot)
      %field = call ptr @rc.copy(ptr %scope)
      call void @rc.end_borrow(ptr %scope)
      call void @unknown()
      call void @rc.destroy(ptr %field)
      call void @rc.weak_acquire(ptr %u)
      call void @rc.destroy(ptr %x)
      %result = call ptr @rc.copy(ptr %u)
      ret ptr %result
    }
    declare void @unknown() nounwind
    declare ptr @rc.load_borrow(ptr, ptr)
    declare ptr @rc.copy(ptr)
    declare void @rc.end_borrow(ptr)
    declare void @rc.destroy(ptr)
    declare void @rc.weak_acquire(ptr)`;
  const remarks = [];
  optimize(source, "rc-verify,rc-elide", "f.ll", {
    onRemark: ({ at, message }) => remarks.push(`${at.line}: ${message}`),
  });
  const blocked =
    "the call of @unknown at line 6 may lower the count or synchronise before the release; " +
    "the call of @unknown at line 6 may empty a field that the copy was read through";
  expect(remarks).toEqual([
    `4: rc.nonshared_acquire stays: ${blocked}`,
    `7: rc.nonshared_release stays: ${blocked}`,
    "8: rc.weak_acquire stays: weak counts and locks are not elided",
    "9: rc.nonshared_release stays: it gives up a unit that was not acquired here, which may be the last",
    "10: rc.nonshared_acquire stays: its unit is stored, returned or passed on, and not released here",
  ]);
});

const acquiresIn = (source: string): number =>
  printModule(optimize(source, "rc-verify,rc-elide")).split("call void @rc.nonshared_acquire").length - 1;

test("a long function is optimised to its end, though values that live throughout use up the allowance", () => {
  // Only the copy that each step keeps is needed.
  expect(acquiresIn(largeProgram(1, 100))).toBe(100);
});

test("a long chain of copies goes", () => {
  expect(acquiresIn(chainOfCopies(5000))).toBe(0);
});

testWithTools("opt-22")("what either optimiser makes of valid input still verifies", () => {
  const source = printModule(optimize(largeProgram(3, 3), "rc-verify"));
  expect(verifyOwnership(optimize(source, "default<O2>"))).toEqual([]);
  expect(verifyOwnership(parseModule(toolText("opt-22", ["-O2", "-S"], source)))).toEqual([]);
});
