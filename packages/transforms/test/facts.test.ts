import { parseModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { dropFactsForSpeculation, mergeFacts } from "../src/edits/facts.ts";
import { mergeLocations } from "../src/edits/locations.ts";

function instructionsOf(body, metadata = "") {
  const module = parseModule(`define void @f(ptr %p, i32 %x) {\n${body}\nret void\n}\n${metadata}`);
  return [...module.functions[0].entry];
}

const namesIn = (set) => set.items.map(({ name }) => name);
const kindsOf = ({ attachments }) => attachments.map(({ kind }) => kind).sort();

test("mergeFacts keeps the flags and metadata that both have", () => {
  const [add, otherAdd, load, otherLoad] = instructionsOf(
    `%a = add nuw nsw i32 %x, 1
     %b = add nsw i32 %x, 1
     %c = load volatile i32, ptr %p, !range !1, !noundef !0, !invariant.load !0
     %d = load i32, ptr %p, !range !2, !noundef !0`,
    "!0 = !{}\n!1 = !{i32 0, i32 4}\n!2 = !{i32 0, i32 8}",
  );
  mergeFacts(add, otherAdd);
  mergeFacts(load, otherLoad);
  expect([add.flags, kindsOf(load), load.isVolatile]).toEqual([["nsw"], ["noundef"], true]);
});

test("mergeFacts drops a call's promises, but not how it passes arguments", () => {
  const [call, other] = instructionsOf(`
    %a = call nonnull align 8 ptr %p(ptr byval(i32) align 4 %p, i32 noundef signext %x) nounwind convergent
    %b = call nonnull align 4 ptr %p(ptr byval(i32) %p, i32 signext %x)`);
  mergeFacts(call, other);
  const { fn, result, parameters } = call.attributes;
  const expected = [["convergent"], ["nonnull"], ["byval", "align"], ["signext"]];
  expect([fn, result, ...parameters].map(namesIn)).toEqual(expected);
});

test("dropFactsForSpeculation keeps what can only give poison", () => {
  const [load, call] = instructionsOf(
    `%a = load ptr, ptr %p, !nonnull !0, !noundef !0, !dereferenceable !1
     %b = call noundef nonnull ptr %p(ptr dereferenceable(4) %p)`,
    "!0 = !{}\n!1 = !{i64 4}",
  );
  dropFactsForSpeculation(load);
  dropFactsForSpeculation(call);
  const { result, parameters } = call.attributes;
  expect([kindsOf(load), namesIn(result), parameters]).toEqual([["nonnull"], ["nonnull"], []]);
});

test("mergeLocations finds the innermost scope around both", () => {
  const { module } = instructionsOf("")[0].function;
  const [caller, callee] = ["caller", "callee"].map((name) => module.diNode("DISubprogram", { name }, true));
  const block = module.diNode("DILexicalBlock", { scope: caller }, true);
  const at = (scope, line, column, inlinedAt = null) => module.diNode("DILocation", { scope, line, column, inlinedAt });
  expect(mergeLocations(at(block, 3, 1), at(block, 3, 9))).toBe(at(block, 3, 0));
  expect(mergeLocations(at(block, 3, 1), at(caller, 5, 1))).toBe(at(caller, 0, 0));
  expect(mergeLocations(at(callee, 9, 1, at(block, 3, 1)), at(block, 3, 1))).toBe(at(block, 3, 1));
  expect(mergeLocations(at(block, 3, 1), null)).toBeNull();
});
