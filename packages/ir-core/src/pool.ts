import type { BasicBlock } from "./block.ts";
import type { BlockAddress, Constant } from "./constants/constants.ts";
import { invalid } from "./errors.ts";
import type { Type } from "./types/types.ts";

/**
 * Interning tables. A context has a shared pool and each module a private one. Whatever mentions a named struct
 * or a global lives in that module's pool, so a context never keeps a module alive.
 */
export class Pool {
  readonly isShared: boolean;
  readonly types = new InternTable<Type>();
  readonly constants = new InternTable<Constant>();
  readonly byteStrings = new Map<string, Constant>();
  readonly blockAddresses = new Map<BasicBlock, BlockAddress>();

  constructor(isShared: boolean) {
    this.isShared = isShared;
  }
}

/** The pool for something made of `parts`: a module's if any part belongs to one, otherwise `pool`. */
export function poolOf(pool: Pool, parts: readonly { readonly pool: Pool }[]): Pool {
  let owner = pool;
  for (const part of parts) {
    if (part.pool === owner || part.pool.isShared) continue;
    if (!owner.isShared) throw invalid("a type or constant cannot mix parts of two modules");
    owner = part.pool;
  }
  return owner;
}

/** A type or a constant. */
interface Part {
  readonly serial: number;
}

/** Interns what is told apart by a label and a list of parts, without making a string of them. */
class InternTable<T> {
  private readonly byHash = new Map<number, { label: number | string; parts: readonly Part[]; value: T }>();

  /** `parts` must not change after it has been entered. */
  intern<Made extends T>(label: number | string, parts: readonly Part[], make: () => Made): Made {
    for (let hash = hashOf(label, parts); ; hash++) {
      const entry = this.byHash.get(hash);
      if (entry === undefined) {
        const value = make();
        this.byHash.set(hash, { label, parts, value });
        return value;
      }
      if (entry.label === label && sameItems(entry.parts, parts)) return entry.value as Made;
    }
  }
}

function hashOf(label: number | string, parts: readonly Part[]): number {
  let hash = typeof label === "number" ? mixHash(0, label) : hashText(label);
  for (const part of parts) hash = mixHash(hash, part.serial);
  return hash & 0x3fffffff;
}

export function mixHash(hash: number, part: number): number {
  const mixed = Math.imul(hash ^ part, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) + 1;
}

export function hashText(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

export function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
