import { PASSED_HALF, type Part, PartFlag, type Signature } from "./signature.ts";
import { type LowType, Ty } from "./types.ts";

/** A `Part` as one number. A part with no flags is just its type. */
export type PartKey = number;

export function partKey(type: LowType, flags: number, size = 0, align = 1): PartKey {
  return type + flags * 16 + (size === 0 && align === 1 ? 0 : (size * 64 + Math.log2(align)) * 2048);
}

export function partOf(key: PartKey): Part {
  const extent = Math.floor(key / 2048);
  const flags = (key % 2048) >> 4;
  if (key % 16 === PASSED_HALF) return { type: Ty.F32, flags: flags | PartFlag.Half, size: 0, align: 0 };
  return {
    type: key % 16,
    flags,
    size: Math.floor(extent / 64),
    align: flags & PartFlag.ByValue ? 2 ** (extent % 64) : 0,
  };
}

class TrieNode {
  signature: Signature | null = null;
  private children: Map<number, TrieNode> | null = null;

  child(key: number): TrieNode {
    this.children ??= new Map();
    let child = this.children.get(key);
    if (child === undefined) {
      child = new TrieNode();
      this.children.set(key, child);
    }
    return child;
  }
}

/** Interns signatures. Finding a known one allocates nothing. */
export class SignatureTable {
  private readonly root = new TrieNode();
  private readonly list: Signature[];

  constructor(list: Signature[]) {
    this.list = list;
  }

  /** `fixedCount` is -1 unless it is variadic. */
  intern(convention: number, parameters: readonly PartKey[], results: readonly LowType[], fixedCount = -1): Signature {
    let node = this.root.child(((fixedCount + 1) * 1024 + convention) * 1024 + results.length);
    for (let i = 0; i < results.length; i++) node = node.child(results[i]!);
    for (let i = 0; i < parameters.length; i++) node = node.child(parameters[i]!);
    if (node.signature === null) {
      node.signature = {
        id: this.list.length,
        convention,
        parameters: parameters.map(partOf),
        results: results.map(partOf),
        isVariadic: fixedCount >= 0,
        fixedCount: fixedCount < 0 ? parameters.length : fixedCount,
      };
      this.list.push(node.signature);
    }
    return node.signature;
  }
}
