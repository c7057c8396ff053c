import { readFileSync } from "node:fs";
import { printModule } from "@wyrm/ir-text";
import { testReadme } from "@wyrm/testing";
import { expect, test } from "vitest";
import { downgradeModule, rules } from "../src/index.ts";
import { current, downgraded, RELEASES } from "./downgrading.ts";

testReadme(new URL("../README.md", import.meta.url));

test("each rule has an id of its own, and a release that some target is older than", () => {
  const ids = rules.map(({ id }) => id);
  expect(ids.filter((id, i) => ids.indexOf(id) !== i || !/^[a-z0-9]+([-.][a-z0-9]+)*$/.test(id))).toEqual([]);
  expect(rules.filter(({ release }) => release <= 7 || release > 22)).toEqual([]);
});

const SAMPLE = "define i8 @f(i8 %a) {\n  %b = or disjoint i8 %a, 1\n  %c = freeze i8 %b\n  ret i8 %c\n}";

test("release 22 changes nothing, and one out of range is an error", () => {
  expect(downgraded(SAMPLE, 22)).toBe(printModule(current(SAMPLE)));
  for (const release of [6, 23, 14.5, Number.NaN]) {
    expect(() => downgradeModule(current(SAMPLE), { release })).toThrow("the targets are 7 to 22");
  }
});

test("the listener hears of each change and each loss, with its position", () => {
  const module = current(SAMPLE);
  const heard: unknown[] = [];
  const listener = {
    applied: (rule, offset) => rule.id === "freeze" && heard.push([rule.id, module.origin.locate(offset)]),
    dropped: (_, what, matters, offset) => heard.push([what, module.origin.locate(offset), matters]),
  };
  downgradeModule(module, { release: 9, listener });
  expect(heard).toMatchObject([
    ["disjoint on or", { line: 2 }, false],
    ["freeze", { line: 3 }],
  ]);
});

const HEADING = "## Targets\n";
const INTRODUCTION = `
<!-- From here on, made from the rule table by packages/downgrade/test/package.test.ts. -->

A target needs the rules of its own row and of every row above it. The sections that follow describe them. Every target's
output has been assembled, compiled and run with that release's own tools; "Suite" marks those whose tools the test suite
uses.

| Target | Suite | Expanded | Dropped | Refused |
| --- | --- | --- | --- | --- |
| 22 | yes | | | |
`;

const cell = (text) => text.replaceAll("|", "\\|");
const neededFirstBy = (target) => rules.filter(({ release }) => release === target + 1);

function summary(target) {
  const ids = (outcome) =>
    neededFirstBy(target).flatMap((rule) => (rule.outcome === outcome ? [`\`${rule.id}\``] : []));
  const lists = ["expanded", "dropped", "refused"].map((outcome) => ids(outcome).join(", "));
  return `| [${target}](#llvm-${target}-and-older) | ${RELEASES.includes(target) ? "yes" : "no"} | ${lists.join(" | ")} |\n`;
}

function section(target) {
  const rows = neededFirstBy(target).map(
    ({ id, construct, outcome, action }) => `| \`${id}\` | ${cell(construct)} | ${outcome} | ${cell(action)} |\n`,
  );
  const head = `| Rule | New in ${target + 1} | Outcome | How |\n| --- | --- | --- | --- |\n`;
  return `\n### LLVM ${target} and older\n\n${head}${rows.join("")}`;
}

test("docs/downgrading.md lists every rule", async () => {
  const path = "../../../docs/downgrading.md";
  const [guide] = readFileSync(new URL(path, import.meta.url), "utf8").split(HEADING);
  const targets = Array.from({ length: 15 }, (_, i) => 21 - i);
  await expect(
    [guide, HEADING, INTRODUCTION, ...targets.map(summary), ...targets.map(section)].join(""),
  ).toMatchFileSnapshot(path);
});
