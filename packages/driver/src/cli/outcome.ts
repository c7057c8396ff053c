/** How the work on one module ended. It is plain data, since it crosses between threads. */
import { getSystemErrorMap } from "node:util";
import { type Diagnostic, IrError } from "@wyrm/ir-core";
import type { Report } from "../report.ts";
import type { Excerpt } from "./excerpts.ts";
import type { Trace } from "./opt/trace.ts";

/** A run ends with the highest status that it met. */
export const exitStatus = { success: 0, badInput: 1, badUsage: 2, ourBug: 70 } as const;

export type ExitStatus = (typeof exitStatus)[keyof typeof exitStatus];

export interface Message extends Diagnostic {
  readonly source?: Excerpt;
  /** Where our own bug happened. */
  readonly stack?: string;
}

export interface Outcome {
  readonly status: ExitStatus;
  readonly messages: readonly Message[];
  readonly report?: Report;
  readonly trace?: Trace;
  /** For `wyrm run`. */
  readonly code?: Code;
}

/** A stand-alone module and what to say if it lacks an import, or an object file and the system libraries that it needs. */
export type Code =
  | { readonly wasm: Uint8Array; readonly advice: string }
  | { readonly object: Uint8Array; readonly libraries: readonly string[] };

/** A request that cannot be carried out, whatever the input holds. */
export class UsageError extends Error {}

/** The outcome for anything thrown while working on `file`, or on no file in particular. */
export function failure(error: unknown, file: string | null): Outcome {
  const at = file === null ? null : { file };
  if (error instanceof UsageError) {
    return { status: exitStatus.badUsage, messages: [{ severity: "error", problem: error.message, at }] };
  }
  if (error instanceof IrError && error.kind !== "internal") {
    const first: Message = { severity: "error", problem: error.problem, at: error.at ?? at };
    return { status: exitStatus.badInput, messages: [first, ...error.others] };
  }
  const { message, cause, stack: ownStack } = error instanceof Error ? error : new Error(String(error));
  const stack = cause instanceof Error ? cause.stack : ownStack;
  const problem = `internal error, which is a bug in Wyrm: ${message}`;
  return { status: exitStatus.ourBug, messages: [{ severity: "error", problem, at, stack }] };
}

/** Adds a line on what to do, if the error is about something that we cannot handle. */
export function withAdvice(error: unknown, file: string, advice: string): unknown {
  if (!(error instanceof IrError) || error.kind !== "unsupported") return error;
  const line: Diagnostic = { severity: "error", problem: advice, at: { file } };
  return new IrError(error.kind, error.at, error.problem, [...error.others, line]);
}

/** Runs `action`, and turns a refusal by the operating system into "FILE: error: cannot WHAT: reason". */
export function attempt<T>(file: string, what: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw reason === undefined ? error : new IrError("invalid", { file }, `cannot ${what}: ${reason}`);
  }
}
