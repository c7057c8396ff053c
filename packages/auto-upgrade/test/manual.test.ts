import { expect, test } from "vitest";
import { rules } from "../src/index.ts";

const INTRODUCTION = `# What changed in each LLVM release

<!-- Made from the rule table by packages/auto-upgrade/test/manual.test.ts. CONTRIBUTING.md says how to update it. -->

Each row is one rule of the upgrade. \`wyrm upgrade --report\` names the rules that an input needed. Changes of grammar
alone, such as the type that \`load\` gained in 3.7, are settled by the readers and have no rule.
`;

const cell = (text) => text.replaceAll("|", "\\|");

function section(release) {
  const rows = rules
    .filter((rule) => rule.release === release)
    .map(({ id, change, action }) => `| \`${id}\` | ${cell(change)} | ${cell(action)} |\n`);
  const name = release < 4 ? release.toFixed(1) : release;
  return `## LLVM ${name}\n\n| Rule | What changed | What Wyrm does |\n| --- | --- | --- |\n${rows.join("")}`;
}

test("docs/upgrades.md lists every rule", async () => {
  const releases = [...new Set(rules.map(({ release }) => release))].reverse();
  await expect([INTRODUCTION, ...releases.map(section)].join("\n")).toMatchFileSnapshot("../../../docs/upgrades.md");
});
