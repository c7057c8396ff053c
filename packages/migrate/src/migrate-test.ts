/** Migrates one test: its modules, then the checks of their output, then its RUN lines. */
import type { Release } from "@wyrm/ir-core";
import { castRemover } from "./checks/casts.ts";
import { migrateChecks } from "./checks/migrate-checks.ts";
import { followPositions } from "./checks/positions.ts";
import { scriptOf, withoutPointerFlags } from "./checks/run-lines.ts";
import { joinFacts, NO_FACTS } from "./code/facts.ts";
import { migrateCode } from "./code/migrate-code.ts";
import { type Finding, Refusal } from "./finding.ts";
import { isMigratable, regionsOf } from "./homes.ts";
import { doubtsAboutMachineCode, respellMachineCode } from "./machine-code.ts";
import { lineCounter } from "./text.ts";

export interface MigratedText {
  readonly text: string;
  readonly findings: readonly Finding[];
}

const EXPECTS_FAILURE = /\bnot\s+(?:--crash\s+)?(?:llvm-as|opt|wyrm)\b/;

/** Throws a `Refusal` if the test must stay as it is. */
export function migrateTest(text: string, fileName: string, release: Release, mayBeFragment: boolean): MigratedText {
  const regions = regionsOf(text, fileName);
  const scripts = scriptOf(text);
  if (regions.length === 0 && scripts.length === 0 && !text.includes("CHECK")) return { text, findings: [] };
  const machineCode = regions.flatMap(({ kind, start, end }) => (kind === "machine" ? text.slice(start, end) : []));
  const options = {
    release,
    // Machine code names the module's values.
    removesCast: machineCode.length > 0 ? () => false : castRemover(text),
    mayBeInvalid: scripts.some(({ script }) => EXPECTS_FAILURE.test(script)),
    mayBeFragment,
    mayBeOtherLanguage: !isMigratable(fileName) && regions[0]?.start === 0,
    outside: machineCode.join(""),
  };
  const findings: Finding[] = [];
  let facts = NO_FACTS;
  let isOutdated = false;
  let result = "";
  let copied = 0;
  const countLines = lineCounter(text);
  for (const { kind, start, end } of regions) {
    const part = text.slice(start, end);
    const linesBefore = countLines(start);
    const placed = ({ line, reason }: Finding): Finding => ({ line: line + linesBefore, reason });
    result += text.slice(copied, start);
    copied = end;
    if (kind === "machine") {
      const respelled = respellMachineCode(part, facts, release);
      isOutdated ||= respelled !== part;
      findings.push(...doubtsAboutMachineCode(part, facts).map(placed));
      result += respelled;
      continue;
    }
    try {
      const code = migrateCode(part, options);
      result += code.text;
      facts = joinFacts(facts, code.facts);
      isOutdated ||= code.isOutdated;
      findings.push(...code.findings.map(placed));
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.line + linesBefore, error.reason) : error;
    }
  }
  result += text.slice(copied);
  const checked = migrateChecks(text, result, facts, release);
  const migrated = withoutPointerFlags(checked.text, release);
  if (!isOutdated && migrated === result) return { text, findings: [] };
  const placed = followPositions(text, migrated, { release, hasImplicitTypes: facts.hasImplicitTypes });
  return { text: placed.text, findings: [...findings, ...checked.findings, ...placed.findings] };
}
