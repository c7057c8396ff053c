import { parseModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { constantOffsetOf, factsOf, isSafeToSpeculate, knownAlignOf, underlyingObjectOf } from "../src/index.ts";

/** The layout, and the arguments and instructions of the module's functions by name. */
function parse(text) {
  const module = parseModule(text);
  const all = [...module.functions].flatMap((fn) => [...fn.arguments, ...fn.instructions()]);
  return { layout: module.dataLayout, values: Object.fromEntries(all.map((value) => [value.name, value])) };
}

test("offsets wrap at the width of an index, and stop at what is not constant", () => {
  const { layout, values } = parse(`target datalayout = "p:64:64:64:16"
    define void @f(ptr align 16 %p, i16 %i) {
      %field = getelementptr inbounds { i8, i32 }, ptr %p, i16 1, i32 1
      %around = getelementptr i8, ptr %field, i64 65520
      %element = getelementptr i64, ptr %p, i16 %i
      %scaled = getelementptr <vscale x 4 x i32>, ptr %element, i16 1
      ret void
    }`);
  const offsetOf = (value) => {
    const { base, offset, isInBounds } = constantOffsetOf(value, layout);
    return [base.name, offset, isInBounds];
  };
  expect(offsetOf(values.field)).toEqual(["p", 12n, true]);
  expect(offsetOf(values.around)).toEqual(["p", -4n, false]);
  expect(offsetOf(values.scaled)).toEqual(["scaled", 0n, true]);
  expect(underlyingObjectOf(values.scaled).name).toBe("p");
  expect([values.p, values.field, values.element].map((each) => knownAlignOf(each, layout))).toEqual([16, 4, 8]);
});

test("facts come from the call, the callee and metadata alike", () => {
  const { values } = parse(`declare noalias dereferenceable_or_null(8) ptr @make()
    define void @f(ptr byval([3 x i32]) %copy) {
      %made = call nonnull align 4 ptr @make()
      %small = load i8, ptr %made, !range !{i8 -2, i8 3}
      ret void
    }`);
  expect(factsOf(values.made)).toMatchObject({ isNoAlias: true, isNoUndef: true, align: 4, dereferenceable: 8 });
  expect(factsOf(values.copy)).toMatchObject({ isNonNull: true, dereferenceable: 12 });
  expect(factsOf(values.small).range).toMatchObject({ signedMin: -2n, signedMax: 2n, unsignedMax: 255n });
});

test("only what cannot trap may be speculated", () => {
  const { layout, values } = parse(`@strong = global i32 0
    @weak = extern_weak global i32
    declare void @unknown()
    define void @quiet(ptr dereferenceable(8) align 4 %p, i32 %x) {
      %second = getelementptr i8, ptr %p, i64 4
      %yes.inside = load i32, ptr %second
      %no.beyond = load i64, ptr %second, align 4
      %no.misaligned = load i64, ptr %p, align 8
      %no.volatile = load volatile i32, ptr %p
      %outside = getelementptr inbounds i8, ptr %p, i64 100
      %back = getelementptr inbounds i8, ptr %outside, i64 -100
      %no.poison = load i8, ptr %back
      %yes.global = load i32, ptr @strong
      %no.weak = load i32, ptr @weak
      %yes.divide = sdiv i32 %x, 3
      %no.overflow = sdiv i32 %x, -1
      %no.zero = urem i32 1, %x
      ret void
    }
    define void @freeing(ptr dereferenceable(8) %q) {
      %slot = alloca i8
      call void @unknown()
      %no.freed = load i8, ptr %q
      %yes.stack = load i8, ptr %slot
      ret void
    }
    define void @checked() sanitize_address {
      %no.sanitized = load i32, ptr @strong
      ret void
    }`);
  const asked = Object.keys(values).filter((name) => name.includes("."));
  const safe = asked.filter((name) => isSafeToSpeculate(values[name], layout));
  expect(safe).toEqual(["yes.inside", "yes.global", "yes.divide", "yes.stack"]);
});
