import type { Problem } from "./faults.ts";

/** Remembers which of many numbered things have been checked, and what was wrong with the few that were not sound. */
export class Verdicts {
  private readonly sound: Uint8Array;
  private readonly problems = new Map<number, Problem>();

  /** Numbers from `limit` on work too, only more slowly. */
  constructor(limit: number) {
    this.sound = new Uint8Array(limit);
  }

  /** Undefined if nothing is known yet. */
  get(number: number): Problem | undefined {
    return this.sound[number] === 1 ? null : this.problems.get(number);
  }

  set(number: number, problem: Problem): Problem {
    if (problem === null && number < this.sound.length) this.sound[number] = 1;
    else this.problems.set(number, problem);
    return problem;
  }
}

/** The first problem that `check` finds among `items`. */
export function firstProblem<T>(items: readonly T[], check: (item: T, index: number) => Problem): Problem {
  for (let i = 0; i < items.length; i++) {
    const problem = check(items[i]!, i);
    if (problem !== null) return problem;
  }
  return null;
}

/** The table, or a longer copy if it has no room for `limit` entries. */
export function withRoomFor(table: Int32Array, limit: number): Int32Array {
  if (limit <= table.length) return table;
  const longer = new Int32Array(Math.max(limit, 2 * table.length));
  longer.set(table);
  return longer;
}
