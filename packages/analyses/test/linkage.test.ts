import { parseModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { definitiveInitializerOf, hasExactDefinition, isDiscardable, isInterposable } from "../src/index.ts";

const INTERPOSITION = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"SemanticInterposition", i32 1}';

function describe(text) {
  const global = parseModule(`@g = ${text}`).getGlobal("g");
  const traits = {
    interposable: isInterposable(global),
    exact: hasExactDefinition(global),
    initialized: definitiveInitializerOf(global) !== null,
    discardable: isDiscardable(global),
  };
  return Object.keys(traits)
    .filter((name) => traits[name])
    .join(" ");
}

test.each([
  ["global i32 1", "exact initialized"],
  ["external global i32", ""],
  ["internal global i32 1", "exact initialized discardable"],
  ["private global i32 1", "exact initialized discardable"],
  ["weak global i32 1", "interposable"],
  ["common global i32 0", "interposable"],
  ["extern_weak global i32", "interposable"],
  ["linkonce global i32 1", "interposable discardable"],
  ["weak_odr global i32 1", "initialized"],
  ["linkonce_odr global i32 1", "initialized discardable"],
  ["available_externally global i32 1", "initialized discardable"],
  ["appending global [1 x i32] [i32 1]", "exact"],
  ["externally_initialized global i32 1", "exact"],
  [`global i32 1\n${INTERPOSITION}`, "interposable"],
  [`dso_local global i32 1\n${INTERPOSITION}`, "exact initialized"],
  [`hidden global i32 1\n${INTERPOSITION}`, "exact initialized"],
])("%s: %s", (text, expected) => {
  expect(describe(text)).toBe(expected);
});
