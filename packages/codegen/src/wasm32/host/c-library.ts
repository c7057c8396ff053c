/** The runtime's functions that print or end the program. */
import type { CTypes } from "./c-types.ts";
import { Formatter } from "./format.ts";
import { addressOf, integerResult, type Memory, type Word } from "./memory.ts";
import type { Output } from "./output.ts";

/** A function that a module imports. What the module passes depends on how it declared the function. */
export type ImportedFunction = (...args: never[]) => unknown;

/** Thrown through the caller of an export when the module calls `exit` or `abort`. */
export class ExitError extends Error {
  override readonly name = "ExitError";
  /** What `exit` was given, or null for `abort`. */
  readonly status: number | null;

  constructor(status: number | null) {
    super(status === null ? "the module called abort" : `the module called exit(${status})`);
    this.status = status;
  }
}

const NEWLINE = 10;
const NO_BYTES = new Uint8Array(0);

const intOf = (value: Word): number => addressOf(value) | 0;

export function cLibrary(
  memory: Memory,
  types: CTypes,
  output: Output,
  runDestructors: () => void,
): Readonly<Record<string, ImportedFunction>> {
  const formatter = new Formatter(memory, types);
  const format = (text: Word, args: Word = 0): Uint8Array => formatter.format(addressOf(text), addressOf(args));

  function dprintf(descriptor: Word, text: Word, args?: Word): string {
    const stream = intOf(descriptor);
    if (stream !== 1 && stream !== 2) return integerResult(-1);
    const bytes = format(text, args);
    if (stream === 1) output.print(bytes);
    else output.complain(bytes);
    return integerResult(bytes.length);
  }

  function printInto(buffer: Word, capacity: number, bytes: Uint8Array): string {
    if (capacity > 0) {
      const kept = Math.min(bytes.length, capacity - 1);
      memory
        .bytes(addressOf(buffer), kept + 1)
        .fill(0, kept)
        .set(bytes.subarray(0, kept));
    }
    return integerResult(bytes.length);
  }

  return {
    putchar(character: Word) {
      const byte = intOf(character) & 0xff;
      output.print(NO_BYTES, byte);
      return integerResult(byte);
    },
    puts(text: Word) {
      const bytes = memory.string(addressOf(text));
      const count = bytes.length + 1;
      output.print(bytes, NEWLINE);
      return integerResult(count);
    },
    printf: (text: Word, args?: Word) => dprintf(1, text, args),
    dprintf,
    sprintf: (buffer: Word, text: Word, args?: Word) => printInto(buffer, Number.POSITIVE_INFINITY, format(text, args)),
    snprintf(buffer: Word, size: Word, text: Word, args?: Word) {
      const capacity = typeof size === "number" ? size >>> 0 : Number(BigInt.asUintN(64, size));
      return printInto(buffer, capacity, format(text, args));
    },
    fflush() {
      output.flush();
      return integerResult(0);
    },
    // The checking build of reference counting calls it if it was made for Linux. There is no other thread to yield to.
    sched_yield: () => integerResult(0),
    abort() {
      throw new ExitError(null);
    },
    exit(status: Word) {
      runDestructors();
      throw new ExitError(intOf(status));
    },
  };
}
