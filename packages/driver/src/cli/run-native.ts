/** Links an object file with the system's `cc`, and runs the result. */
import { type SpawnSyncReturns, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { IrError } from "@wyrm/ir-core";
import { compile } from "../compile.ts";
import { attempt } from "./outcome.ts";
import { STDERR, tell } from "./streams.ts";
import type { Execution } from "./tasks.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** As a shell reports it. */
function statusFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** What rules out native code, as far as that is quick to tell. */
export function whyNotNative(): string | undefined {
  if (process.platform !== "linux" || process.arch !== "x64") return `this is ${process.platform} on ${process.arch}`;
  return spawnSync("cc", ["--version"], { stdio: "ignore" }).error === undefined ? undefined : "PATH has no cc";
}

/** A temporary folder for one program. Until it is closed, it answers the signals that would leave it behind. */
export class Workbench {
  private readonly folder = attempt(tmpdir(), "write to this folder", () => mkdtempSync(join(tmpdir(), "wyrm-run-")));
  private linking: SpawnSyncReturns<string> | null = null;
  private onSignal = (signal: NodeJS.Signals): void => {
    this.close();
    process.exit(statusFor(signal));
  };
  private readonly listener = (signal: NodeJS.Signals): void => this.onSignal(signal);

  constructor() {
    for (const signal of SIGNALS) process.on(signal, this.listener);
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
    for (const signal of SIGNALS) process.off(signal, this.listener);
  }

  /** Gives whether it worked. `run` tells what `cc` had to say. */
  link(object: Uint8Array, needed: readonly string[], task: Execution): boolean {
    const folders = (task.L ?? []).map((folder) => resolve(folder));
    const paths = folders.flatMap((folder) => [`-L${folder}`, "-Xlinker", "-rpath", "-Xlinker", folder]);
    const libraries = [...(task.l ?? []), ...needed].map((name) => `-l${name}`);
    this.linking = this.cc("program", object, [...paths, ...libraries]);
    return this.linking.status === 0;
  }

  async canLink(): Promise<boolean> {
    const { status } = this.cc("trivial", compile("define i32 @main() { ret i32 0 }", { level: 0 }).output, []);
    // If a signal ended cc, this turn of the event loop ends us too.
    await new Promise((resume) => setImmediate(resume));
    return status === 0;
  }

  async run(file: string, args: readonly string[]): Promise<number> {
    tell(STDERR, this.linking!.stdout + this.linking!.stderr);
    if (this.linking!.status !== 0)
      throw new IrError("invalid", { file }, "cc could not link the program; -l and -L add libraries");
    const child = spawn(join(this.folder, "program"), args, { stdio: "inherit", argv0: file });
    this.onSignal = (signal) => {
      // A terminal sends its interrupt to the program too.
      if (signal !== "SIGINT" || !process.stdin.isTTY) child.kill(signal);
    };
    const [status, signal] = (await once(child, "exit")) as [number, null] | [null, NodeJS.Signals];
    if (signal === null) return status;
    if (signal !== "SIGINT" && signal !== "SIGPIPE") tell(STDERR, `wyrm: the program was ended by ${signal}\n`);
    return statusFor(signal);
  }

  private cc(name: string, object: Uint8Array, options: readonly string[]): SpawnSyncReturns<string> {
    const path = join(this.folder, name);
    attempt(this.folder, "write to this folder", () => writeFileSync(`${path}.o`, object));
    return spawnSync("cc", [`${path}.o`, "-o", path, ...options], {
      stdio: ["ignore", "pipe", "pipe"],
      encoding: "utf8",
      maxBuffer: Number.POSITIVE_INFINITY,
    });
  }
}
