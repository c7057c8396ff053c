import { expect, test } from "vitest";
import {
  AttributeList,
  AttributeSet,
  attribute,
  memoryAccessOf,
  memoryAttribute,
  stringAttribute,
} from "../src/index.ts";

const namesOf = (set: AttributeSet) => set.items.map(({ name }) => name);

test("a set is in LLVM's order, and the later of two values wins", () => {
  const set = AttributeSet.of([
    stringAttribute("b"),
    attribute("align", 4),
    "nonnull",
    stringAttribute("a", "1"),
    "noundef",
  ]);
  expect(namesOf(set)).toEqual(["noundef", "nonnull", "align", "a", "b"]);
  expect(set.with(attribute("align", 8)).get("align")?.value).toBe(8n);
  expect(set.get("align")?.value).toBe(4n);
  expect(set.getString("a")).toBe("1");
});

test("a quoted attribute is not the keyword of the same name", () => {
  const set = AttributeSet.of([stringAttribute("cold")]);
  expect(set.has("cold")).toBe(false);
  expect(set.key).not.toBe(AttributeSet.of(["cold"]).key);
  expect(set.with("cold").without("cold").key).toBe(set.key);
});

test("a list drops the empty sets at its end", () => {
  const list = AttributeList.empty.with(2, "noundef").with("fn", "cold");
  expect([namesOf(list.fn), ...list.parameters.map(namesOf)]).toEqual([["cold"], [], [], ["noundef"]]);
  expect(list.parameter(9)).toBe(AttributeSet.empty);
  expect(list.withSet(2, AttributeSet.empty).withSet("fn", AttributeSet.empty).isEmpty).toBe(true);
});

test("memory effects are packed and read back", () => {
  const { value } = AttributeSet.of([memoryAttribute("read", { argmem: "write" })]).get("memory")!;
  expect([memoryAccessOf(value, "argmem"), memoryAccessOf(value, "errnomem")]).toEqual(["write", "read"]);
});
