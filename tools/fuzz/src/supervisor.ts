/** Runs cases in a child process with a small heap, and starts another after each hang or crash. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { build } from "esbuild";
import { type Assignment, type Fault, type FaultNotice, type Format, readJournal } from "./protocol.ts";

const HEAP_MEGABYTES = 512;
const PACKAGES = join(import.meta.dirname, "../../../packages");

export interface Campaign {
  readonly format: Format;
  readonly count: number;
  readonly seed: number;
  /** Used in place of the project's own test inputs. */
  readonly seedFolders?: readonly string[];
  /** A case that takes this long has hung. */
  readonly hangSeconds?: number;
  /** The source of the child process. The supervisor's own tests supply one that misbehaves. */
  readonly child?: string;
}

/** The cases that share a fault, with the smallest of them. */
export interface Failure extends Fault {
  readonly count: number;
  readonly index: number;
  readonly input: Buffer;
}

export class Results {
  accepted = 0;
  refused = 0;
  private readonly byGroup = new Map<string, Failure>();

  /** The commonest first. */
  get failures(): Failure[] {
    return [...this.byGroup.values()].sort((a, b) => b.count - a.count);
  }

  add({ group, detail }: Fault, index: number, input: Buffer): void {
    const known = this.byGroup.get(group);
    const example = known && known.input.length <= input.length ? known : { group, detail, index, input };
    this.byGroup.set(group, { ...example, count: (known?.count ?? 0) + 1 });
  }
}

export async function fuzz(campaign: Campaign): Promise<Results> {
  const { format, count: end, seed, seedFolders = ownSeedFolders(), hangSeconds = 10 } = campaign;
  const scratch = mkdtempSync(join(tmpdir(), "wyrm-fuzz-"));
  const [program, journalPath] = [join(scratch, "child.cjs"), join(scratch, "journal")];
  try {
    const entryPoints = [campaign.child ?? join(import.meta.dirname, "child.ts")];
    await build({ entryPoints, outfile: program, bundle: true, platform: "node", conditions: ["@wyrm/source"] });
    const results = new Results();
    for (let first = 0; first < end; ) {
      first = await supervise(program, { format, seed, first, end, seedFolders, journalPath }, hangSeconds, results);
    }
    return results;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function ownSeedFolders(): string[] {
  const tests = readdirSync(PACKAGES).map((name) => join(PACKAGES, name, "test"));
  return [...tests.filter(existsSync), join(import.meta.dirname, "../seeds")];
}

/** Runs one child to its end, and returns the number of the next case. */
async function supervise(program: string, task: Assignment, hangSeconds: number, results: Results): Promise<number> {
  writeFileSync(task.journalPath, "");
  const child = spawn(process.execPath, [`--max-old-space-size=${HEAP_MEGABYTES}`, program, JSON.stringify(task)]);
  createInterface(child.stdout).on("line", (line) => {
    const notice: FaultNotice = JSON.parse(line);
    results.add(notice, notice.index, Buffer.from(notice.base64Input, "base64"));
  });
  let lastSeen: number | undefined;
  const watchdog = setInterval(() => {
    const index = readJournal(task.journalPath)?.index;
    if (index !== undefined && index === lastSeen) child.kill("SIGKILL");
    lastSeen = index;
  }, 1000 * hangSeconds);
  const [complaint] = await Promise.all([text(child.stderr), once(child, "close")]).finally(() =>
    clearInterval(watchdog),
  );

  const last = readJournal(task.journalPath);
  if (last === null) throw new Error(`the fuzzer failed before its first case:\n${complaint}`);
  results.accepted += last.accepted;
  results.refused += last.refused;
  if (last.index < task.end) {
    // With no stack to compare, each is a group of its own.
    const what = child.killed ? "hang" : complaint.includes("out of memory") ? "out of memory" : "crash";
    results.add({ group: `${what} in case ${last.index}`, detail: complaint }, last.index, last.input);
  }
  return last.index + 1;
}
