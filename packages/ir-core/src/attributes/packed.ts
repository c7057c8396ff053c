/** The integer attributes that pack several facts, in the layout that bitcode uses. */
import { type Attribute, attribute } from "./attributes.ts";

/** How memory may be accessed. */
export type MemoryAccess = "none" | "read" | "write" | "readwrite";
/** The kinds of memory that `memory(...)` tells apart. `other` is all that has no name of its own. */
export type MemoryLocation = "argmem" | "inaccessiblemem" | "errnomem" | "other" | "target_mem0" | "target_mem1";

/** Indexed by the two bits that hold each. */
export const memoryAccesses: readonly MemoryAccess[] = ["none", "read", "write", "readwrite"];
/** In the order of their bits. */
export const memoryLocations: readonly MemoryLocation[] = [
  "argmem",
  "inaccessiblemem",
  "errnomem",
  "other",
  "target_mem0",
  "target_mem1",
];

/** `memory(...)`: `access` for every location but the `exceptions`. */
export function memoryAttribute(
  access: MemoryAccess,
  exceptions: { readonly [location in MemoryLocation]?: MemoryAccess } = {},
): Attribute {
  let bits = 0;
  memoryLocations.forEach((location, i) => {
    bits |= memoryAccesses.indexOf(exceptions[location] ?? access) << (2 * i);
  });
  return attribute("memory", bits);
}

/** What the value of a `memory` attribute allows at one location. */
export function memoryAccessOf(value: bigint, location: MemoryLocation): MemoryAccess {
  return memoryAccesses[(Number(value) >> (2 * memoryLocations.indexOf(location))) & 3]!;
}

/** What may be learned from a pointer and kept. */
export type CaptureComponent = "address_is_null" | "address" | "read_provenance" | "provenance";

export const captureBits: Readonly<Record<CaptureComponent, number>> = {
  address_is_null: 1,
  address: 3,
  read_provenance: 4,
  provenance: 12,
};

/** `captures(...)`. The low four bits are for the result, and the next four for every other way out. */
export function capturesAttribute(
  components: readonly CaptureComponent[],
  throughResult: readonly CaptureComponent[] = components,
): Attribute {
  const bitsOf = (list: readonly CaptureComponent[]): number => list.reduce((bits, c) => bits | captureBits[c], 0);
  return attribute("captures", (bitsOf(components) << 4) | bitsOf(throughResult));
}

/** The classes of `nofpclass`. A name comes before those it covers, which is the order for printing. */
export const floatClassBits: Readonly<Record<string, number>> = {
  all: 0x3ff,
  nan: 0x3,
  snan: 0x1,
  qnan: 0x2,
  inf: 0x204,
  ninf: 0x4,
  pinf: 0x200,
  zero: 0x60,
  nzero: 0x20,
  pzero: 0x40,
  sub: 0x90,
  nsub: 0x10,
  psub: 0x80,
  norm: 0x108,
  nnorm: 0x8,
  pnorm: 0x100,
};

/** The words of `allockind`, in the order of their bits. */
export const allocKinds: readonly string[] = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];

/** `uwtable(sync)` and `uwtable(async)`; the second is what a bare `uwtable` means. */
export const unwindTableKinds = { sync: 1n, async: 2n } as const;

/** The second half of `allocsize` when it names one parameter only. In `vscale_range`, 0 means no maximum. */
export const NO_ALLOC_COUNT = 0xffffffff;

/** The value of `allocsize(first, second)` or `vscale_range(first, second)`. */
export function packPair(first: number, second: number): bigint {
  return (BigInt(first) << 32n) | BigInt(second);
}

export function unpackPair(value: bigint): [first: number, second: number] {
  return [Number(value >> 32n), Number(BigInt.asUintN(32, value))];
}
