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
  readonly types = new Map<string, Type>();
  readonly constants = new Map<string, Constant>();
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

/** An interning key for a list of types or constants. */
export function keyOf(prefix: string, parts: readonly { readonly serial: number }[]): string {
  let key = prefix;
  for (const part of parts) key += `,${part.serial}`;
  return key;
}
