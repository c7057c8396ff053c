import type { Release } from "@wyrm/ir-core";
import { OLDEST_TARGET } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "./downgrade-run.ts";
import type { Rule } from "./rule.ts";

/** Names that are all treated alike, though they came with different releases. */
export interface Family extends Pick<Rule, "outcome" | "action"> {
  /** Each rule's id is this and its release. */
  readonly id: string;
  /** What comes before the list of names in a rule's `construct`. */
  readonly noun: string;
  /** Each name with the first release that has it. Only called when a name is looked up. */
  readonly names: () => Iterable<readonly [name: string, release: Release]>;
  /** How the manual lists the names, if not one by one. */
  readonly list?: (names: readonly string[]) => string;
}

/** One rule for each release that added names to a family. */
export class RuleFamily {
  private readonly family: Family;
  private byName: Map<string, Rule> | null = null;

  constructor(family: Family) {
    this.family = family;
  }

  get rules(): Rule[] {
    return [...new Set(this.index().values())];
  }

  /** The rule that applies to a name, or null if the target has the name or it is not of this family. */
  neededFor(name: string, run: DowngradeRun): Rule | null {
    const rule = this.index().get(name);
    return rule !== undefined && run.needs(rule) ? rule : null;
  }

  private index(): Map<string, Rule> {
    if (this.byName !== null) return this.byName;
    const { id, noun, outcome, action, names, list = quoted } = this.family;
    const byRelease = new Map<Release, string[]>();
    for (const [name, release] of names()) {
      if (release <= OLDEST_TARGET) continue;
      if (!byRelease.has(release)) byRelease.set(release, []);
      byRelease.get(release)!.push(name);
    }
    this.byName = new Map();
    for (const [release, added] of byRelease) {
      const rule = { id: `${id}-${release}`, release, outcome, construct: `${noun} ${list(added)}`, action };
      for (const name of added) this.byName.set(name, rule);
    }
    return this.byName;
  }
}

function quoted(names: readonly string[]): string {
  return names.map((name) => `\`${name}\``).join(", ");
}

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** The names of a table that lists them by release. */
export function listed(table: Readonly<Record<Release, string>>): [string, Release][] {
  return Object.entries(table).flatMap(([release, names]) =>
    words(names).map((name): [string, Release] => [name, Number(release)]),
  );
}

/** Some names, dated by one of ir-core's tables. */
export function dated(names: readonly string[], table: { first(name: string): Release }): [string, Release][] {
  return names.map((name) => [name, table.first(name)]);
}

const ruleMaker =
  (outcome: Rule["outcome"]) =>
  (id: string, release: Release, construct: string, action = ""): Rule => ({ id, release, outcome, construct, action });

export const expanded = ruleMaker("expanded");
export const dropped = ruleMaker("dropped");
export const refused = ruleMaker("refused");

/** The rules of a table of rules and families. */
export function rulesOf(table: Readonly<Record<string, Rule | RuleFamily>>): Rule[] {
  return Object.values(table).flatMap((entry) => (entry instanceof RuleFamily ? entry.rules : [entry]));
}
