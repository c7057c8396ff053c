/** Making random programs, and running IR with LLVM as the back end. */
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

export const execute = promisify(execFile);

/** Seconds of processor time, which unlike wall time do not depend on the machine's load. */
const LIMIT_BEFORE = 1;
export const LIMIT_AFTER = 5;

export interface Program {
  readonly seed: number;
  /** Its unoptimised IR. */
  readonly file: string;
  readonly expected: string;
}

/** Left to itself, each csmith would write this file while another reads it. */
export function prepareFolder(folder: string): void {
  mkdirSync(folder);
  writeFileSync(join(folder, "platform.info"), "integer size = 4\npointer size = 8\n");
}

/** Null if the program does not end well in time. */
export async function generate(seed: number, folder: string): Promise<Program | null> {
  const [source, file] = [join(folder, `${seed}.c`), join(folder, `${seed}.ll`)];
  await execute("csmith", ["--seed", String(seed), "--output", source], { cwd: folder });
  const flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-w", "-I/usr/include/csmith", "-S", "-emit-llvm"];
  await execute("clang-22", [...flags, ...(seed % 4 === 0 ? ["-g"] : []), source, "-o", file]);
  const expected = await behaviourOf(file, LIMIT_BEFORE);
  return expected.startsWith("checksum") ? { seed, file, expected } : null;
}

/** What a module prints, or how it fails. */
export async function behaviourOf(file: string, seconds: number): Promise<string> {
  try {
    return (await execute("prlimit", [`--cpu=${seconds}`, "--core=0", "lli-22", "-O0", file])).stdout.trim();
  } catch (error) {
    const { code, signal, stderr } = error as { code: number | string | null; signal: string | null; stderr: string };
    if (typeof code === "string") throw error;
    if (signal === "SIGKILL") return `no end within ${seconds} s`;
    return `${signal ?? `status ${code}`} ${stderr.split("\n", 1)[0]}`.trim();
  }
}
