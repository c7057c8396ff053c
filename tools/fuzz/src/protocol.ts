/** What the supervisor and its child process tell each other. */
import { readFileSync, writevSync } from "node:fs";

export type Format = "text" | "bitcode";

/** The child's one argument, as JSON: run cases `first` up to `end`. */
export interface Assignment {
  readonly format: Format;
  readonly seed: number;
  readonly first: number;
  readonly end: number;
  readonly seedFolders: readonly string[];
  readonly journalPath: string;
}

export interface Fault {
  /** Equal for faults that seem to have one cause. */
  readonly group: string;
  readonly detail: string;
}

/**
 * Before each case the child overwrites the journal with it. So the supervisor can see a hang, and has the input even
 * if the child dies.
 */
export interface JournalEntry {
  readonly index: number;
  /** The counts of this child's earlier cases. */
  readonly accepted: number;
  readonly refused: number;
  readonly input: Buffer;
}

/** One line of the child's standard output, as JSON. */
export interface FaultNotice extends Fault {
  readonly index: number;
  readonly base64Input: string;
}

const HEADER_WORDS = 4;

export function writeJournal(descriptor: number, { index, accepted, refused, input }: JournalEntry): void {
  writevSync(descriptor, [Uint32Array.of(index, accepted, refused, input.length), input], 0);
}

/** Null until the first case begins. */
export function readJournal(path: string): JournalEntry | null {
  const bytes = readFileSync(path);
  const start = 4 * HEADER_WORDS;
  if (bytes.length < start) return null;
  const [index, accepted, refused, length] = new Uint32Array(Uint8Array.from(bytes.subarray(0, start)).buffer);
  return { index: index!, accepted: accepted!, refused: refused!, input: bytes.subarray(start, start + length!) };
}

/** Every other case takes LLVM's own choices. */
export function isLikeLlvm(index: number): boolean {
  return index % 2 === 1;
}
