/** Places in a Wisp program, and the errors that point at them. */

export interface Position {
  readonly line: number;
  readonly column: number;
}

export class SourceError extends Error {
  constructor({ line, column }: Position, problem: string) {
    super(`${line}:${column}: error: ${problem}`);
  }
}

/** The compiler recurses along the program, so a very deep one must be an error before it is a stack overflow. */
export class Nesting {
  private depth = 0;

  within<T>(at: Position, visit: () => T): T {
    if (++this.depth > 200) throw new SourceError(at, "this is nested too deeply");
    const result = visit();
    this.depth--;
    return result;
  }
}
