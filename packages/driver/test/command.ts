/** Runs the built command in a folder of its own. */
import { type ChildProcessWithoutNullStreams, type SpawnSyncOptions, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { wyrmCommand } from "@wyrm/testing/commands";
import { onTestFinished } from "vitest";

export const OLD = `define i32 @first(i32* %p) {
  %v = load i32* %p
  ret i32 %v
}
`;
export const UPGRADED_LINE = "  %v = load i32, ptr %p, align 4\n";
export const BAD = "define i32 @f() {\n  ret i32 %missing\n}\n";

/** A module of `count` functions. */
export function manyFunctions(count: number): string {
  return Array.from({ length: count }, (_, i) => OLD.replace("first", `f${i}`)).join("");
}

/** An `ar` archive in the BSD style, which allows any name. */
export function archiveOf(members: [name: string, content: Uint8Array][]): Buffer {
  const entries = members.flatMap(([name, content]) => {
    const body = Buffer.concat([Buffer.from(name), content]);
    const header = `${`#1/${Buffer.byteLength(name)}`.padEnd(48)}${String(body.length).padEnd(10)}\`\n`;
    return [Buffer.from(header), body, Buffer.from(body.length % 2 === 1 ? "\n" : "")];
  });
  return Buffer.concat([Buffer.from("!<arch>\n"), ...entries]);
}

const [program, ...programArgs] = wyrmCommand();

export class Folder {
  readonly root = mkdtempSync(join(tmpdir(), "wyrm-test-"));

  constructor(files: Record<string, string | Uint8Array> = {}) {
    onTestFinished(() => rmSync(this.root, { recursive: true }));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  path(name: string): string {
    return join(this.root, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  /** Everything but folders, hidden files included. */
  files(under = "."): string[] {
    return readdirSync(this.path(under), { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) => relative(this.path(under), join(entry.parentPath, entry.name)))
      .sort();
  }

  /** `line` is split at spaces. */
  wyrm(line: string, options: SpawnSyncOptions = {}) {
    return this.run(program, [...programArgs, ...line.split(" ").filter(Boolean)], options);
  }

  /** Runs a shell script in which `$WYRM` is the command. */
  shell(script: string) {
    return this.run("bash", ["-o", "pipefail", "-c", script], {
      env: { ...process.env, TERM: "xterm", WYRM: wyrmCommand().join(" ") },
    });
  }

  start(line: string): ChildProcessWithoutNullStreams {
    return spawn(program, [...programArgs, ...line.split(" ")], { cwd: this.root });
  }

  private run(command: string, args: string[], options: SpawnSyncOptions) {
    const { status, stdout, stderr } = spawnSync(command, args, { cwd: this.root, maxBuffer: 2 ** 28, ...options });
    return { status, bytes: stdout as Buffer, stdout: String(stdout), stderr: String(stderr) };
  }
}
