/** Making random programs, and running them. */
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

export const execute = promisify(execFile);

/** Seconds of processor time, which unlike wall time do not depend on the machine's load. */
export const LIMIT_BEFORE = 1;
export const LIMIT_AFTER = 5;

/** Left to itself, each csmith would write this file while another reads it. */
export function prepareFolder(folder: string): void {
  mkdirSync(folder);
  writeFileSync(join(folder, "platform.info"), "integer size = 4\npointer size = 8\n");
}

/** Writes a program, and gives the arguments with which clang reads it. Every fourth has debug info. */
export async function csmith(seed: number, folder: string): Promise<string[]> {
  const source = join(folder, `${seed}.c`);
  await execute("csmith", ["--seed", String(seed), "--output", source], { cwd: folder });
  return ["-w", "-I/usr/include/csmith", ...(seed % 4 === 0 ? ["-g"] : []), source];
}

/** The flags with which clang gives the IR that it would hand to its optimiser. */
export const UNOPTIMIZED = ["-O2", "-Xclang", "-disable-llvm-passes"];

export const endedWell = (behaviour: string): boolean => behaviour.startsWith("checksum");

/** What a command prints, or how it fails. */
export async function behaviourOf(command: readonly string[], seconds: number): Promise<string> {
  try {
    return (await execute("prlimit", [`--cpu=${seconds}`, "--core=0", ...command])).stdout.trim();
  } catch (error) {
    const { code, signal, stderr } = error as { code: number | string | null; signal: string | null; stderr: string };
    if (typeof code === "string") throw error;
    if (signal === "SIGKILL") return `no end within ${seconds} s`;
    return `${signal ?? `status ${code}`} ${stderr.split("\n", 1)[0]}`.trim();
  }
}
