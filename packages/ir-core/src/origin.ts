import type { Place } from "./errors.ts";

/** An LLVM release: 2.9, 3.0 to 3.9, then 4 to 22. */
export type Release = number;

export const OLDEST_RELEASE: Release = 2.9;
/** The release whose IR counts as current. */
export const CURRENT_RELEASE: Release = 22;

/** A spelling that only some releases wrote or read, and so dates the input. */
export interface Clue {
  /** A short noun phrase, such as "typed pointers". */
  readonly spelling: string;
  /** The first and the last release that have it. */
  readonly since: Release;
  readonly until: Release;
  /** Where it was first met. */
  readonly sourceOffset: number;
}

/** Something in the input that the module does not hold. */
export interface Omission {
  /** A short noun phrase, such as "use-list orders". */
  readonly what: string;
  /** True if the user should be warned; false for what has no bearing on the program or its debugging. */
  readonly matters: boolean;
  readonly sourceOffset: number;
}

/** Where a module came from, as its reader recorded it. */
export interface Origin {
  /** `memory` for a module that no reader made. */
  readonly format: "text" | "bitcode" | "memory";
  /** The tool that wrote the input, when the input says. */
  readonly producer: string;
  /** Turns a `sourceOffset` into a position. Offset -1 gives the file alone, and a module built in memory null. */
  readonly locate: (sourceOffset: number) => Place | null;
  /** The offsets of what has no object to hold one: `triple`, `datalayout`, and `!name` for named metadata. */
  readonly declarationOffsets: ReadonlyMap<string, number>;
  /** One for each spelling. */
  readonly clues: readonly Clue[];
  /** One for each kind of thing. */
  readonly omissions: readonly Omission[];
  /** The first release that has every spelling met. It exceeds `latest` when the input mixes eras. */
  readonly earliest: Release;
  /** The last release that has every spelling met. */
  readonly latest: Release;
}

/** An origin as a reader fills it in. */
export class RawOrigin implements Origin {
  readonly format: Origin["format"];
  producer = "";
  readonly locate: Origin["locate"];
  readonly declarationOffsets = new Map<string, number>();
  private readonly cluesBySpelling = new Map<string, Clue>();
  private readonly omissionsByName = new Map<string, Omission>();

  constructor(format: Origin["format"], locate: Origin["locate"]) {
    this.format = format;
    this.locate = locate;
  }

  get clues(): Clue[] {
    return [...this.cluesBySpelling.values()];
  }

  get omissions(): Omission[] {
    return [...this.omissionsByName.values()];
  }

  get earliest(): Release {
    return Math.max(OLDEST_RELEASE, ...this.clues.map((clue) => clue.since));
  }

  get latest(): Release {
    return Math.min(CURRENT_RELEASE, ...this.clues.map((clue) => clue.until));
  }

  /** Records a clue. Only the first of each spelling is kept. */
  noteClue(spelling: string, since: Release, until: Release, sourceOffset: number): void {
    if (!this.cluesBySpelling.has(spelling))
      this.cluesBySpelling.set(spelling, { spelling, since, until, sourceOffset });
  }

  /** Records an omission. Only the first of each name is kept. */
  noteOmission(what: string, matters: boolean, sourceOffset: number): void {
    if (!this.omissionsByName.has(what)) this.omissionsByName.set(what, { what, matters, sourceOffset });
  }
}
