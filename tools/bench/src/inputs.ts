/** The benchmark's inputs. Each function returns a path under `.cache/`, and makes the input on first need. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, runTool, toolBytes, toolText } from "@wyrm/testing/commands";
import { type Shape, shapes, unoptimizedFunction } from "./shapes.ts";

export const cacheFolder = join(import.meta.dirname, "../.cache");

const SMALL_FILE_COUNT = 1000;
const SMALL_FILE_BYTES = 10_000;

/** The folders of PostgreSQL's source tree that make each module. */
const modules = {
  large: ["access", "catalog", "commands", "executor", "nodes", "optimizer", "parser"],
  medium: ["executor", "nodes"],
};

/** Debian ships PostgreSQL's server as LLVM 14 bitcode, for its JIT. */
function postgresFiles(folders: readonly string[]): string[] {
  const root = cached(join(cacheFolder, "postgres"), (unpacked) => {
    mkdirSync(unpacked);
    execFileSync("apt-get", ["download", "postgresql-15"], { cwd: unpacked, stdio: "pipe" });
    toolBytes("dpkg", ["-x", join(unpacked, readdirSync(unpacked)[0]!), unpacked]);
  });
  const bitcode = join(root, "usr/lib/postgresql/15/lib/bitcode/postgres");
  return folders
    .flatMap((folder) => readdirSync(join(bitcode, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.name.endsWith(".bc"))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

export function moduleBitcode(name: keyof typeof modules): string {
  return cached(join(cacheFolder, `${name}.bc`), (file) =>
    toolBytes("llvm-link-14", [...postgresFiles(modules[name]), "-o", file]),
  );
}

export function moduleText(name: keyof typeof modules): string {
  return cached(join(cacheFolder, `${name}.ll`), (file) => toolBytes("llvm-dis-14", [moduleBitcode(name), "-o", file]));
}

/** Each of the large module's functions that is small as a file of its own, and that LLVM 22 can read too. */
function* smallModules(): Generator<[name: string, text: Uint8Array]> {
  for (const file of postgresFiles(modules.large)) {
    for (const [, name] of toolText("llvm-nm-14", [file]).matchAll(/ T (\w+)$/gm)) {
      const text = toolBytes("llvm-extract-14", ["-S", `--func=${name}`, file, "-o", "-"]);
      if (text.length <= SMALL_FILE_BYTES && runTool("opt-22", ["-disable-output"], text).status === 0)
        yield [name!, text];
    }
  }
}

export function smallFiles(): string {
  return cached(join(cacheFolder, "small"), (folder) => {
    mkdirSync(folder);
    let count = 0;
    for (const [name, text] of smallModules()) {
      writeFileSync(join(folder, `${name}.ll`), text);
      if (++count === SMALL_FILE_COUNT) return;
    }
    throw new Error(`found only ${count} small functions, and ${SMALL_FILE_COUNT} are needed`);
  });
}

export function generated(shape: Shape, count: number): string {
  return cached(join(cacheFolder, `${shape}-${count}.ll`), (file) =>
    writeFileSync(file, shapes[shape].generate(count)),
  );
}

export function longUnoptimized(count: number): string {
  return cached(join(cacheFolder, `unoptimized-${count}.ll`), (file) =>
    writeFileSync(file, unoptimizedFunction(count)),
  );
}
