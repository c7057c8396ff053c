/** What clang 14 and rustc make of the programs in `sources/`, cached until a source or a flag changes. */
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join, parse } from "node:path";
import { cached, toolBytes, toolText } from "@wyrm/testing/commands";
import { WASI_FLAGS, wasiLinkArguments, wasiText } from "./wasi.ts";

const sources = join(import.meta.dirname, "../sources");
const cacheFolder = join(import.meta.dirname, "../.cache");

/** A program with one choice of flags. */
export interface Variant {
  /** Such as `json-O2-g`. */
  readonly name: string;
  readonly language: "c" | "cpp" | "rs";
  readonly source: string;
  readonly level: "0" | "2";
  readonly debug: boolean;
}

const files = readdirSync(sources).sort();
const headers = files.filter((file) => extname(file) === ".h");

export const variants: readonly Variant[] = files
  .filter((file) => !headers.includes(file))
  .flatMap((source) =>
    (["0", "2"] as const).flatMap((level) =>
      [false, true].map((debug) => ({
        name: `${parse(source).name}-O${level}${debug ? "-g" : ""}`,
        language: extname(source).slice(1) as Variant["language"],
        source,
        level,
        debug,
      })),
    ),
  );

export const clang = ({ language }: Variant, release: number): string =>
  `${language === "cpp" ? "clang++" : "clang"}-${release}`;

/** What `cc` needs to link the program, beside its object. */
export function librariesOf({ language }: Variant): string[] {
  if (language !== "rs") return language === "cpp" ? ["-lstdc++", "-lm"] : ["-lm"];
  const folder = toolText("rustc", ["--print=target-libdir"]).trim();
  const standard = readdirSync(folder).filter((file) => /^libstd-.*\.so$/.test(file));
  return [...standard.map((file) => join(folder, file)), `-Wl,-rpath,${folder}`, "-lm"];
}

function compileWithClang(variant: Variant, flags: string[], folder: string): void {
  const compile = (...args: string[]) =>
    toolBytes(clang(variant, 14), [...flags, join(sources, variant.source), ...args]);
  compile("-S", "-emit-llvm", "-o", join(folder, "input.ll"));
  compile("-c", "-emit-llvm", "-o", join(folder, "input.bc"));
  compile("-lm", "-o", join(folder, "program"));
  writeFileSync(join(folder, "expected.txt"), toolBytes(join(folder, "program"), []));
}

function compileWithRustc({ source }: Variant, flags: string[], folder: string): void {
  const outputs = ["--emit=llvm-ir,llvm-bc,link", "--crate-name=input", `--out-dir=${folder}`];
  toolBytes("rustc", [...flags, ...outputs, join(sources, source)]);
  writeFileSync(join(folder, "expected.txt"), toolBytes(join(folder, "input"), []));
}

function flagsOf({ language, level, debug }: Variant): string[] {
  const flags = {
    // Two releases of clang may fuse different multiplications and additions, which would change the output.
    c: [`-O${level}`, "-ffp-contract=off"],
    cpp: [`-O${level}`, "-ffp-contract=off", "-std=c++17"],
    rs: [`-Copt-level=${level}`, "-Ccodegen-units=1", "--edition=2021"],
  }[language];
  return debug ? [...flags, "-g"] : flags;
}

function cachePath({ name, source }: Variant, flags: readonly string[]): string {
  const hash = createHash("sha256").update(flags.join(" "));
  for (const file of [source, ...headers]) hash.update(readFileSync(join(sources, file)));
  return join(cacheFolder, `${name}.${hash.digest("hex").slice(0, 8)}`);
}

/** A folder with `input.ll`, `input.bc` and `expected.txt`: what the build by clang 14 or rustc prints. */
export function inputsOf(variant: Variant): string {
  const flags = flagsOf(variant);
  return cached(cachePath(variant, flags), (folder) => {
    mkdirSync(folder);
    (variant.language === "rs" ? compileWithRustc : compileWithClang)(variant, flags, folder);
  });
}

/** A file with the IR that a release of clang would hand to its optimiser. */
export function unoptimizedIr(variant: Variant, release: number, ...extraFlags: string[]): string {
  return clangIr(variant, release, ...extraFlags, "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-O0-optnone");
}

/** A file with the IR that a release of clang writes. */
export function clangIr(variant: Variant, release: number, ...extraFlags: string[]): string {
  const flags = [...flagsOf(variant), ...extraFlags];
  return cached(`${cachePath(variant, flags)}.${release}.ll`, (file) =>
    toolBytes(clang(variant, release), [...flags, "-S", "-emit-llvm", join(sources, variant.source), "-o", file]),
  );
}

/** A file with the IR that clang 22 would hand to its optimiser for WASI. */
export const unoptimizedWasiIr = (variant: Variant): string => unoptimizedIr(variant, 22, ...WASI_FLAGS);

/** A folder with clang 22's own `program.o` for WASI, and `expected.txt`: what that prints. */
export function wasiBuildOf(variant: Variant): string {
  const flags = [...flagsOf(variant), ...WASI_FLAGS];
  return cached(cachePath(variant, flags), (folder) => {
    mkdirSync(folder);
    const [object, program] = [join(folder, "program.o"), join(folder, "program.wasm")];
    toolBytes("clang-22", [...flags, "-c", join(sources, variant.source), "-o", object]);
    toolBytes("wasm-ld-22", wasiLinkArguments([object], program));
    writeFileSync(join(folder, "expected.txt"), wasiText(program));
  });
}
