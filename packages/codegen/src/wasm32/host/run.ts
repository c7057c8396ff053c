/** A module as a program. */
import { bytesOfText, IrError, type Module } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { RED_ZONE } from "../function/linkage.ts";
import { PAGE_SIZE } from "../module/format.ts";
import { ExitError } from "./c-library.ts";
import { engine } from "./engine.ts";
import { addressOf, integerResult, type Word } from "./memory.ts";
import { Output } from "./output.ts";
import { type InstantiateOptions, loadProgram, type Program } from "./program.ts";

/** How to run a program. */
export interface RunOptions extends InstantiateOptions {
  /** The program's name, then its arguments. The default is `["main"]`. */
  readonly argv?: readonly string[];
  /** `onOutput` gets standard output once this many bytes wait, at `fflush` and at the end. The default is 0. */
  readonly bufferSize?: number;
}

/** How a program ended. */
export interface RunResult {
  /** As a shell reports it: the low 8 bits of the program's own, or 128 plus the signal that would end native code. */
  readonly status: number;
  /** What ended it early, such as "divide by zero in \@f" or "abort", or null if it returned or called `exit`. */
  readonly trap: string | null;
  /** Both streams, in the order of printing. With `onOutput` it is empty. */
  readonly output: string;
}

type Ending = Omit<RunResult, "output">;

/** clang gives `main` another name on wasm32. */
const ENTRIES = ["__main_argc_argv", "main", "__main_void"];
const statuses = { SIGILL: 132, SIGABRT: 134, SIGFPE: 136, SIGSEGV: 139 } as const;

/** Puts `argv`, an empty environment and the strings in pages of their own, and gives the arguments of `main`. */
function placeArguments({ wasmMemory, memory, types }: Program, argv: readonly string[]): number[] {
  const strings = argv.map(bytesOfText);
  const tableSize = (argv.length + 2) * types.pointer;
  const size = strings.reduce((sum, { length }) => sum + length + 1, tableSize);
  const table = wasmMemory.grow(Math.ceil(size / PAGE_SIZE)) * PAGE_SIZE;
  let at = table + tableSize;
  for (const [i, bytes] of strings.entries()) {
    memory.store(table + i * types.pointer, types.pointer, BigInt(at));
    memory.bytes(at, bytes.length).set(bytes);
    at += bytes.length + 1;
  }
  return [argv.length, table, table + tableSize - types.pointer];
}

/** Engines word their errors as they like. */
function trapOf(error: Error, { stackPointer }: Program): Ending | null {
  const { message } = error;
  const overflow = { status: statuses.SIGSEGV, trap: "stack overflow" };
  if (/^(?:Maximum call stack size exceeded|too much recursion)/.test(message)) return overflow;
  if (!(error instanceof engine().RuntimeError)) return null;
  if (/unreachable/i.test(message)) return { status: statuses.SIGILL, trap: "a trap or unreachable code" };
  if (/by zero|unrepresentable|integer overflow/i.test(message)) return { status: statuses.SIGFPE, trap: message };
  // The stack grows down to address 0, and then wraps.
  return stackPointer.value <= RED_ZONE ? overflow : { status: statuses.SIGSEGV, trap: message };
}

/** Throws the error again if it is not the program's doing. */
function endingFor(error: unknown, program: Program): Ending {
  if (error instanceof ExitError) {
    return error.status === null ? { status: statuses.SIGABRT, trap: "abort" } : exitWith(error.status);
  }
  const ending = error instanceof Error ? trapOf(error, program) : null;
  if (ending === null) throw error;
  const name = /^ +at (.+) \(wasm:/m.exec((error as Error).stack ?? "")?.[1];
  return name === undefined ? ending : { ...ending, trap: `${ending.trap} in @${quoteName(name)}` };
}

const exitWith = (status: Word): Ending => ({ status: addressOf(status) & 0xff, trap: null });

function runToEnd(program: Program, argv: readonly string[]): Ending {
  const main = ENTRIES.map((name) => program.exports[name]).find((entry) => typeof entry === "function");
  if (main === undefined) throw new IrError("invalid", null, "there is no @main to run, or it is local");
  const args = placeArguments(program, argv).map(integerResult);
  try {
    program.runConstructors();
    const status: Word | undefined = main(...args);
    program.runDestructors();
    return exitWith(status ?? 0);
  } catch (error) {
    return endingFor(error, program);
  }
}

/**
 * As {@link instantiate}, then calls `main` and the destructors. A trap is a result, but what an import or `onOutput`
 * throws is passed on. The program has the thread until it ends.
 */
export async function run(source: Module | Uint8Array, options: RunOptions = {}): Promise<RunResult> {
  const output = new Output(options.onOutput, options.bufferSize);
  const program = await loadProgram(source, options, output);
  let ending: Ending;
  try {
    ending = runToEnd(program, options.argv ?? ["main"]);
  } finally {
    output.flush();
  }
  return { ...ending, output: output.takeText() };
}
