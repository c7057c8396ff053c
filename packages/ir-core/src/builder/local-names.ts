import type { IrFunction } from "../function.ts";
import { bytesOfText, textOfBytes } from "../text-bytes.ts";
import type { LocalValue } from "../values.ts";

/** LLVM refuses text with a longer local name. */
const MAX_NAME_BYTES = 1024;

/**
 * Renames the arguments, blocks and instructions whose names are taken or too long, so that the function can be
 * written. The first holder of a name keeps it; the others get a suffix from one counter, as in LLVM: `x`, `x1`, `y2`.
 */
export function uniqueLocalNames(fn: IrFunction): void {
  const named = namedLocalsOf(fn);
  if (areSurelyFine(named)) return;

  const taken = new Set<string>();
  const misnamed: LocalValue[] = [];
  for (const value of named) {
    if (taken.has(value.name) || !fits(value.name)) misnamed.push(value);
    else taken.add(value.name);
  }
  let counter = 0;
  for (const value of misnamed) {
    let name = withSuffix(value.name, "");
    while (taken.has(name)) name = withSuffix(value.name, String(++counter));
    taken.add(name);
    value.name = name;
  }
}

function namedLocalsOf(fn: IrFunction): LocalValue[] {
  const named: LocalValue[] = fn.arguments.filter(({ name }) => name !== "");
  for (let block = fn.entry; block !== null; block = block.next) {
    if (block.name !== "") named.push(block);
    for (let at = block.first; at !== null; at = at.next) if (at.name !== "" && at.type.kind !== "void") named.push(at);
  }
  return named;
}

/** Sorting hashes is several times faster than filling a `Set`, and in most functions it settles the question. */
function areSurelyFine(named: readonly LocalValue[]): boolean {
  if (named.length === 0) return true;
  const hashes = new Float64Array(named.length);
  for (let i = 0; i < named.length; i++) {
    const { name } = named[i]!;
    if (!fits(name)) return false;
    hashes[i] = hashOf(name);
  }
  return hashes.sort().every((hash, i) => i === 0 || hash !== hashes[i - 1]);
}

/** 53 bits, so that even a million names seldom share one. */
function hashOf(name: string): number {
  let low = 0;
  let high = 0;
  for (let i = 0; i < name.length; i++) {
    low = Math.imul(low ^ name.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ low, 0x9e3779b1);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

function fits(name: string): boolean {
  // One UTF-16 unit is at most three bytes.
  return name.length * 3 <= MAX_NAME_BYTES || bytesOfText(name).length <= MAX_NAME_BYTES;
}

function withSuffix(name: string, suffix: string): string {
  if (fits(name + suffix)) return name + suffix;
  return textOfBytes(bytesOfText(name).subarray(0, MAX_NAME_BYTES - suffix.length)) + suffix;
}
