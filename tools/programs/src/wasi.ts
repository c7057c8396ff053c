/** Building and running programs for WASI, with Debian's wasi-libc. */
import { join } from "node:path";
import { toolText } from "@wyrm/testing/commands";

/** clang 22 prefers another name for this target, and would warn. */
export const WASI_FLAGS = ["--target=wasm32-wasi", "-Wno-deprecated"];

/** The arguments that clang would give to `wasm-ld-22`. Calling that directly saves starting clang. */
export const wasiLinkArguments = (objects: readonly string[], program: string): string[] => [
  ...["--threads=1", "--fatal-warnings", "/usr/lib/wasm32-wasi/crt1-command.o", ...objects],
  ...["/usr/lib/wasm32-wasi/libc.a", "/usr/lib/llvm-22/lib/clang/22/lib/wasi/libclang_rt.builtins-wasm32.a"],
  // The default of 64 KiB is too little for unoptimised code.
  ...["--stack-first", "-z", `stack-size=${8 << 20}`, "-o", program],
];

/** As a command it runs one program. As a worker it runs each `{ program, output }` that it is sent. */
export const wasiRunner = join(import.meta.dirname, "run-wasi.js");

/** The arguments are the program's file and its own. With `--timed` before them, its processor time is printed last. */
export const wasiCommand = (...args: string[]): [node: string, ...args: string[]] => [
  process.execPath,
  ...["--no-warnings", wasiRunner, ...args],
];

/** What a program prints. It must succeed. */
export function wasiText(program: string, ...args: string[]): string {
  const [node, ...rest] = wasiCommand(program, ...args);
  const text = toolText(node, rest);
  if (text === "") throw new Error(`${program} printed nothing`);
  return text;
}
