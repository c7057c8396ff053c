/** Something that needs a person. */
export interface Finding {
  /** In the file as it was given, from 1. */
  readonly line: number;
  readonly reason: string;
}

/** Thrown when a file cannot be migrated soundly, and must stay whole. */
export class Refusal extends Error implements Finding {
  readonly line: number;
  readonly reason: string;

  constructor(line: number, reason: string) {
    super(reason);
    this.line = line;
    this.reason = reason;
  }
}
