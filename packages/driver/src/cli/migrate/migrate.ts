/** `wyrm migrate`: one file after another, and at the end those that need a person. */
import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { getHeapStatistics } from "node:v8";
import { IrError } from "@wyrm/ir-core";
import { type Migration, migrateFile } from "@wyrm/migrate";
import { attempt, exitStatus, failure, type Message, type Outcome } from "../outcome.ts";
import { Reporter } from "../reporter.ts";
import { isTerminal, readAll, STDERR, STDOUT, tell } from "../streams.ts";
import { writeTo } from "../target.ts";
import type { MigrateRequest } from "./options.ts";
import { baseOf, newLineNumbers, patchOf } from "./patch.ts";
import { replaceFile, Tree } from "./tree.ts";

/** A module is held up to three times over. To run out of memory would stop the files after it too. */
const HEAP_PER_BYTE = 80;

interface Result extends Outcome {
  readonly path: string;
  readonly outcome: Migration<Uint8Array>["outcome"] | "link";
}

/** Returns the exit status. */
export async function migrate(request: MigrateRequest): Promise<number> {
  const { write, check, diagnostics } = request;
  const reporter = new Reporter(diagnostics);
  const tree = new Tree(request.migrate);
  if (write) {
    tree.sweep();
    stopBetweenFiles(reporter);
  }
  const base = baseOf(tree.files.keys());
  const results: Result[] = tree.errors.map(({ path, error }) => failed(path, error));
  if (tree.files.size > 1 && (write || check || !(await isTerminal(STDOUT))))
    await reporter.startProgress(tree.files.size);
  for (const [realPath, path] of tree.files) {
    results.push(migrateOne(realPath, path, base, request));
    reporter.advanceProgress();
    await setImmediate();
  }
  reporter.stopProgress();
  for (const path of tree.linksOut) {
    const problem = "this link leads out of the tree, and was not followed";
    const messages = [{ severity: "warning", problem, at: { file: path } }] as const;
    results.push({ path, outcome: "link", status: exitStatus.success, messages });
  }
  for (const result of results) {
    const output = result.outcome !== "migrated" || check ? null : write ? result.path : "-";
    reporter.add(result.path, result, output);
  }
  if (diagnostics === "text") {
    const hasDiff = !write && !check && results.some(({ outcome }) => outcome === "migrated");
    if (hasDiff && base !== process.cwd()) tell(STDERR, `wyrm: apply this diff in ${base}\n`);
    tell(STDERR, summaryOf(results, request));
  }
  return reporter.status;
}

function failed(path: string, error: unknown): Result {
  return { ...failure(error, path), path, outcome: "refused" };
}

function migrateOne(realPath: string, path: string, base: string, { llvm, write, check }: MigrateRequest): Result {
  try {
    const before = attempt(path, "read this file", () => read(realPath, path));
    const { outcome, content, findings } = migrateFile(before, { fileName: path, release: llvm });
    const isMigrated = outcome === "migrated";
    if (isMigrated && write) {
      attempt(path, "write this file", () => replaceFile(realPath, content));
    } else if (isMigrated && !check) {
      const stdout = { name: "-", descriptor: STDOUT };
      attempt(path, "write the diff", () => writeTo(stdout, (sink) => sink(patchOf(base, realPath, before, content))));
    }
    // A line's number is that in the file as it now is.
    const lines = isMigrated && write && findings.length > 0 ? newLineNumbers(before, content) : [];
    const messages = findings.map(({ line, reason }): Message => {
      const at = { file: path, line: lines[line] ?? line, column: 1 };
      return isMigrated
        ? { severity: "warning", problem: reason, at }
        : { severity: "error", problem: `left as it is: ${reason}`, at };
    });
    if (isMigrated && check)
      messages.unshift({ severity: "error", problem: "this file needs migrating", at: { file: path } });
    const isBad = messages.some(({ severity }) => severity === "error");
    return { path, outcome, messages, status: isBad ? exitStatus.badInput : exitStatus.success };
  } catch (error) {
    return failed(path, error);
  }
}

function read(realPath: string, path: string): Uint8Array {
  const descriptor = openSync(realPath, constants.O_RDONLY | constants.O_NOFOLLOW);
  try {
    if (fstatSync(descriptor).size * HEAP_PER_BYTE > getHeapStatistics().heap_size_limit) {
      const problem = "this file is too large for Node's heap; NODE_OPTIONS=--max-old-space-size=MEGABYTES raises that";
      throw new IrError("unsupported", { file: path }, problem);
    }
    return readAll(descriptor, path);
  } finally {
    closeSync(descriptor);
  }
}

/** A handler runs only between two files, when no temporary one exists. */
function stopBetweenFiles(reporter: Reporter): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => {
      reporter.stopProgress();
      process.kill(process.pid, signal);
    });
  }
}

function summaryOf(results: readonly Result[], { write }: MigrateRequest): string {
  const count = (outcome: Result["outcome"]): number => results.filter((result) => result.outcome === outcome).length;
  const needy = results.filter(
    ({ outcome, messages }) => outcome === "refused" || messages.some(({ severity }) => severity === "warning"),
  ).length;
  const parts = [`${count("migrated")} ${write ? "migrated" : "to migrate"}`, `${count("current")} already current`];
  if (count("refused") > 0) parts.push(`${count("refused")} failed`);
  return `wyrm: ${parts.join(", ")}; ${needy === 0 ? "none needs" : needy === 1 ? "1 needs" : `${needy} need`} a person\n`;
}
