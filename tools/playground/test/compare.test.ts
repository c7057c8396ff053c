import fc from "fast-check";
import { expect, test } from "vitest";
import { compare } from "../web/worker/compare.ts";

const changedParts = (a, b) =>
  compare(a, b).diff.changes.map(([fromA, toA, fromB, toB]) => [a.slice(fromA, toA), b.slice(fromB, toB)]);

test("the changes turn the original into the text", () => {
  const text = fc.array(fc.constantFrom("%a = ", "%1 = ", "load", " i32", "*", "\n", "\n", "😀"), { size: "medium" });
  const property = fc.property(text, text, (first, second) => {
    const [a, b] = [first.join(""), second.join("")];
    const { changes } = compare(a, b).diff;
    const apply = (result, [fromA, toA, fromB, toB]) =>
      result.slice(0, fromA) + b.slice(fromB, toB) + result.slice(toA);
    expect(changes.reduceRight(apply, a)).toBe(b);
  });
  fc.assert(property, { seed: 1 });
});

test("a changed line is paired with the one that it came from", () => {
  expect(changedParts("%a = load i8* %p\n%b = load i8* %q\n", "%b = load ptr %q\n")).toEqual([
    ["%a = load i8* %p\n", ""],
    ["i8*", "ptr"],
  ]);
});

test("there is a diff when every line of a long text changes a little, but none when nothing is alike", () => {
  const many = (line) => Array.from({ length: 2500 }, (_, i) => line(i)).join("\n");
  const original = many((i) => `%v${i} = load i8* %p`);
  expect(changedParts(original, original.replaceAll("i8*", "ptr"))).toEqual(Array(2500).fill(["i8*", "ptr"]));
  expect(compare("unreachable\n", "ret void\n".repeat(5000))).toMatchObject({
    diff: null,
    note: "Too much has changed to show a diff.",
  });
});
