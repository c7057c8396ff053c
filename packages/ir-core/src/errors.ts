/** A position in the input. Lines and columns count from 1, and columns count bytes. */
export type Place =
  | { readonly file: string; readonly line: number; readonly column: number }
  | { readonly file: string; readonly bit: number }
  | { readonly file: string };

/** invalid: the input is wrong. unsupported: it is valid and we cannot handle it. internal: our bug. */
export type ErrorKind = "invalid" | "unsupported" | "internal";

/** One thing to tell the user about a module. */
export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** What is wrong, without the position. */
  readonly problem: string;
  /** Null for IR that was built in memory. */
  readonly at: Place | null;
}

/** The diagnostic as one line, such as `sum.ll:3:12: error: expected a type, found '%a'`. */
export function formatDiagnostic({ severity, problem, at }: Diagnostic): string {
  return `${at === null ? "" : `${formatPlace(at)}: `}${severity}: ${problem}`;
}

function formatPlace(at: Place): string {
  if ("line" in at) return `${at.file}:${at.line}:${at.column}`;
  return "bit" in at ? `${at.file}: bit ${at.bit}` : at.file;
}

/** The one error that Wyrm's libraries throw. */
export class IrError extends Error implements Diagnostic {
  override readonly name = "IrError";
  readonly severity = "error";
  readonly kind: ErrorKind;
  /** Null for IR that was built in memory. */
  readonly at: Place | null;
  /** What is wrong, without the position that `message` starts with. */
  readonly problem: string;
  /** Further faults found in the same run, when a verifier went on after the first. */
  readonly others: readonly Diagnostic[];

  constructor(kind: ErrorKind, at: Place | null, problem: string, others: readonly Diagnostic[] = []) {
    super(formatDiagnostic({ severity: "error", problem, at }));
    this.kind = kind;
    this.at = at;
    this.problem = problem;
    this.others = others;
  }
}

/** An error about a request to the in-memory API. A reader that meets one adds its own position. */
export function invalid(problem: string): IrError {
  return new IrError("invalid", null, problem);
}

/** Gives a position to an `IrError` that has none. Anything else comes back unchanged. */
export function placed(error: unknown, at: () => Place | null): unknown {
  return error instanceof IrError && error.at === null ? new IrError(error.kind, at(), error.problem) : error;
}
