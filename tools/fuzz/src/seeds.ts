/** The inputs that get mutated. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileKindOf } from "@wyrm/bitcode";
import { upgrade } from "@wyrm/driver";
import { IrError } from "@wyrm/ir-core";
import type { Format } from "./protocol.ts";

/** A larger seed would cost more than many small ones, and find no more. */
const MAX_SEED_BYTES = 32_768;
const TEMPLATE_LITERAL = /`((?:[^`\\]|\\.)*)`/gs;
const STARTS_LIKE_IR = /^\s*(?:define |declare |target |[@%!$][\w.]+ = )/;

/** Seeds for one format. Bitcode seeds are the binary files found, and our own bitcode for each valid text. */
export function seedsIn(folders: readonly string[], format: Format): Buffer[] {
  const files = folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  const texts = files.flatMap(textsIn).filter(isSmall);
  if (format === "text") return texts;
  const binaries = files.map((file) => readFileSync(file)).filter((bytes) => fileKindOf(bytes) !== null);
  const written = texts.flatMap(bitcodeOf);
  // There are few containers, and each has a reader of its own.
  const copies = Math.ceil(written.length / 3 / binaries.length) || 1;
  return [...written, ...binaries.flatMap((bytes) => Array<Buffer>(copies).fill(bytes))].filter(isSmall);
}

function isSmall(seed: Buffer): boolean {
  return seed.length <= MAX_SEED_BYTES;
}

/** A `.ll` file, or the IR that a test holds in template literals. */
function textsIn(file: string): Buffer[] {
  if (file.endsWith(".ll")) return [readFileSync(file)];
  if (!file.endsWith(".ts")) return [];
  return Array.from(readFileSync(file, "utf8").matchAll(TEMPLATE_LITERAL), ([, text]) => text!)
    .filter((text) => STARTS_LIKE_IR.test(text) && !text.includes("${"))
    .map((text) => Buffer.from(text.replaceAll("\\\\", "\\")));
}

function bitcodeOf(text: Buffer): Buffer[] {
  try {
    return [Buffer.from(upgrade(text, { emit: "bc" }).output)];
  } catch (error) {
    if (error instanceof IrError) return [];
    throw error;
  }
}
