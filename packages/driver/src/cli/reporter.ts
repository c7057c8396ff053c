/** Everything that the command says on standard error. */
import { formatDiagnostic } from "@wyrm/ir-core";
import type { SingleBar } from "cli-progress";
import { reportLines } from "../report-text.ts";
import type { Request } from "./arguments.ts";
import { traceSections } from "./opt/trace.ts";
import { type ExitStatus, exitStatus, type Message, type Outcome } from "./outcome.ts";
import { printable, printableJson } from "./printable.ts";
import { isTerminal, STDERR, tell } from "./streams.ts";

/** A message may quote a name or a type of any length. */
const MAX_PROBLEM_LENGTH = 1000;

export class Reporter {
  /** The highest so far. */
  status: ExitStatus = exitStatus.success;
  private readonly format: Request["diagnostics"];
  private bar: SingleBar | null = null;
  private total = 0;
  private failed = 0;

  constructor(format: Request["diagnostics"]) {
    this.format = format;
  }

  /** Tells how the work on a module ended. `file` is null for trouble with the command line itself. */
  add(file: string | null, { status, messages, report, trace = {} }: Outcome, output: string | null = null): void {
    this.total++;
    if (status !== exitStatus.success) this.failed++;
    if (status > this.status) this.status = status;
    if (this.format === "json") {
      tell(STDERR, `${printableJson({ file, status, output, diagnostics: messages, report, ...trace })}\n`);
      return;
    }
    for (const lines of traceSections(file!, trace)) this.show(lines);
    this.show(messages.flatMap(messageLines).concat(report === undefined ? [] : reportLines(file!, report)));
  }

  private show(lines: readonly string[]): void {
    if (lines.length === 0) return;
    // A message takes over the bar's line, and the bar is drawn again below it.
    tell(STDERR, `${this.bar === null ? "" : "\r\x1b[K"}${lines.map(printable).join("\n")}\n`);
  }

  async startProgress(total: number): Promise<void> {
    if (this.format === "json" || process.env.TERM === "dumb" || !(await isTerminal(STDERR))) return;
    const { SingleBar } = await import("cli-progress");
    const format = "{bar} {value}/{total} files";
    this.bar = new SingleBar({ format, clearOnComplete: true, forceRedraw: true, linewrap: true });
    this.bar.start(total, 0);
  }

  advanceProgress(): void {
    this.bar?.increment();
  }

  stopProgress(): void {
    this.bar?.stop();
    this.bar = null;
  }

  summarize(): void {
    if (this.format === "text" && this.failed > 0 && this.total > 1) {
      tell(STDERR, `wyrm: ${this.failed} of ${this.total} inputs failed\n`);
    }
  }
}

function messageLines({ severity, problem, at, source, stack }: Message): string[] {
  const clipped = problem.length > MAX_PROBLEM_LENGTH ? `${problem.slice(0, MAX_PROBLEM_LENGTH)}...` : problem;
  return [
    formatDiagnostic({ severity, problem: clipped, at: at ?? { file: "wyrm" } }),
    ...(source === undefined ? [] : [source.text, `${" ".repeat(source.caret)}^`]),
    ...(stack?.split("\n").filter((line) => line.startsWith("    at ")) ?? []),
  ];
}
