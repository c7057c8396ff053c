/** What several passes ask about accesses to memory. */
import { destinationOf, intrinsicOf, isSimpleAccess, type Location, mayWriteMemory } from "@wyrm/analyses";
import { isVolatile } from "@wyrm/analyses/internal";
import type { AllocaInstruction, CallInstruction, Instruction, Use } from "@wyrm/ir-core";

/** How many instructions and edges one search may look at. */
export const SCAN_BUDGET = 250;

export function isLifetimeMarker(instruction: Instruction): boolean {
  const name = intrinsicOf(instruction);
  return name === "llvm.lifetime.start" || name === "llvm.lifetime.end";
}

/** What a `memset`, `memcpy` or `memmove` writes, if that is all there is to it. */
export function plainDestinationOf(call: Instruction): Location | null {
  if (call.opcode !== "call") return null;
  const location = destinationOf(call);
  return location === null || isVolatile(call) || call.bundles.length > 0 || call.tailKind === "musttail"
    ? null
    : location;
}

/** The uses of an `alloca` and of the addresses within it, other than to compute such an address. */
export function finalUsesOf(slot: AllocaInstruction): Use[] {
  const uses: Use[] = [];
  const addresses: Instruction[] = [slot];
  for (const address of addresses) {
    for (const use of address.uses) {
      if (use.user.opcode === "getelementptr") addresses.push(use.user);
      else uses.push(use);
    }
  }
  return uses;
}

/**
 * Whether it may be what makes some memory readable. No write is in the way of a load that `claimsConstantMemory`, so
 * alias analysis does not keep such a load below it.
 */
export function mayMapMemory(instruction: Instruction): boolean {
  if (instruction.opcode === "store") return !isSimpleAccess(instruction);
  return intrinsicOf(instruction) === null && mayWriteMemory(instruction);
}

export function hasLifetimeMarkers(alloca: Instruction): boolean {
  return alloca.uses.some(({ user }) => isLifetimeMarker(user));
}

/** The alignment that a call itself states of one of its pointer arguments. */
export function statedAlignOf(call: CallInstruction, index: number): number {
  return Number(call.attributes.parameter(index).get("align")?.value ?? 1);
}
