import type { Instruction, Value } from "@wyrm/ir-core";
import { operationOf } from "./operations.ts";

/** Only unreachable code can forward a value to itself. */
const LONG_CHAIN = 64;

/**
 * A reference, looking through the casts and the operations that only rename it. The root of a fresh object is its
 * `rc.alloc`. A load, a lock, a phi or any other call is a root of its own. Cost: the length of the chain.
 */
export function rootOf(reference: Value): Value {
  let root = reference;
  let seen: Set<Value> | null = null;
  for (let steps = 0; operationOf(root)?.forwards && !seen?.has(root); steps++) {
    if (steps >= LONG_CHAIN) seen = (seen ?? new Set<Value>()).add(root);
    root = (root as Instruction).operands[0]!;
  }
  return root;
}
