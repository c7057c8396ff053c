/** Reads stack maps of version 3, as Wyrm and LLVM write them for little-endian targets. */
import { IrError } from "@wyrm/ir-core";

/** Where a value is. Registers have their DWARF numbers, and sizes are in bytes. */
export type StackMapLocation =
  | { readonly kind: "register"; readonly size: number; readonly register: number }
  /** `direct`: the value is register + offset. `indirect`: it is in memory there. */
  | { readonly kind: "direct" | "indirect"; readonly size: number; readonly register: number; readonly offset: number }
  | { readonly kind: "constant"; readonly size: number; readonly value: bigint };

/** A register that patched code must preserve. */
export interface LiveOut {
  readonly register: number;
  readonly size: number;
}

/** One statepoint, stack map or patchpoint. */
export interface StackMapRecord {
  readonly id: bigint;
  /** From the function's address. For a statepoint it is that of the return address. */
  readonly offset: number;
  readonly locations: readonly StackMapLocation[];
  readonly liveOuts: readonly LiveOut[];
}

/** The records of one function. */
export interface StackMapFunction {
  /** 0 until the object is linked. */
  readonly address: bigint;
  /** Without the return address. Null if it is not fixed. */
  readonly stackSize: number | null;
  readonly records: readonly StackMapRecord[];
}

/** A statepoint's locations, by their roles. */
export interface StatepointRecord {
  readonly callingConvention: number;
  readonly flags: number;
  readonly deopt: readonly StackMapLocation[];
  readonly pointers: readonly { readonly base: StackMapLocation; readonly derived: StackMapLocation }[];
  /** The allocas that were listed as roots. */
  readonly slots: readonly StackMapLocation[];
}

const SECTION = ".llvm_stackmaps\0";
const ELF_64_LITTLE = [0x7f, 0x45, 0x4c, 0x46, 2, 1];
const UNKNOWN_SIZE = 2n ** 64n - 1n;

function refuse(problem: string): never {
  throw new IrError("invalid", null, problem);
}

class Cursor {
  at: number;
  private readonly view: DataView;

  constructor(bytes: Uint8Array, at = 0) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.at = at;
  }

  /** Gives where the skipped bytes start. */
  skip(size: number): number {
    if (this.at + size > this.view.byteLength) refuse(`the stack map is cut short at byte ${this.at}`);
    this.at += size;
    return this.at - size;
  }

  u8 = (): number => this.view.getUint8(this.skip(1));
  u16 = (): number => this.view.getUint16(this.skip(2), true);
  u32 = (): number => this.view.getUint32(this.skip(4), true);
  u64 = (): bigint => this.view.getBigUint64(this.skip(8), true);

  list<T>(count: number, read: () => T): T[] {
    const items: T[] = [];
    while (items.length < count) items.push(read());
    return items;
  }
}

/** Takes a 64-bit ELF file, or the contents of `.llvm_stackmaps`, in which a linker puts one map after another. */
export function readStackMaps(bytes: Uint8Array): StackMapFunction[] {
  const isElf = ELF_64_LITTLE.every((byte, index) => bytes[index] === byte);
  return (isElf ? sectionsIn(bytes) : [bytes]).flatMap((section) => {
    const maps: StackMapFunction[][] = [];
    for (const cursor = new Cursor(section); cursor.at < section.length; ) maps.push(readMap(cursor));
    return maps.flat();
  });
}

function sectionsIn(file: Uint8Array): Uint8Array[] {
  const field = (at: number): Cursor => new Cursor(file, at);
  const table = Number(field(0x28).u64());
  const header = (index: number): number => table + 64 * index;
  const contentsOf = (index: number): Uint8Array => {
    const [start, size] = [24, 32].map((at) => Number(field(header(index) + at).u64())) as [number, number];
    return file.subarray(field(start).skip(size), start + size);
  };
  if (table === 0) return [];
  // Numbers too large for the file's header are in that of section 0.
  const count = field(0x3c).u16() || Number(field(table + 32).u64());
  const names = contentsOf(field(0x3e).u16() === 0xffff ? field(table + 40).u32() : field(0x3e).u16());
  const found: Uint8Array[] = [];
  for (let index = 0; index < count; index++) {
    const name = field(header(index)).u32();
    if (String.fromCharCode(...names.subarray(name, name + SECTION.length)) === SECTION) found.push(contentsOf(index));
  }
  return found;
}

function readMap(cursor: Cursor): StackMapFunction[] {
  const version = cursor.u32() & 0xff;
  if (version !== 3) refuse(`expected a stack map of version 3, found version ${version}`);
  const [functionCount, constantCount, recordCount] = cursor.list(3, cursor.u32) as [number, number, number];
  const functions = cursor.list(functionCount, () => cursor.list(3, cursor.u64) as [bigint, bigint, bigint]);
  const constants = cursor.list(constantCount, cursor.u64);
  if (functions.reduce((sum, [, , count]) => sum + count, 0n) !== BigInt(recordCount))
    refuse(`the stack map has ${recordCount} records, and its functions claim another number`);
  return functions.map(([address, size, count]) => ({
    address,
    stackSize: size === UNKNOWN_SIZE ? null : Number(size),
    records: cursor.list(Number(count), () => readRecord(cursor, constants)),
  }));
}

function readRecord(cursor: Cursor, constants: readonly bigint[]): StackMapRecord {
  const [id, offset] = [cursor.u64(), cursor.u32()];
  const locations = cursor.list(cursor.u32() >>> 16, () => readLocation(cursor, constants));
  cursor.skip(-cursor.at & 7);
  const liveOuts = cursor.list(cursor.u32() >>> 16, () => ({ register: cursor.u16(), size: cursor.u16() >> 8 }));
  cursor.skip(-cursor.at & 7);
  return { id, offset, locations, liveOuts };
}

function readLocation(cursor: Cursor, constants: readonly bigint[]): StackMapLocation {
  const [kind, size, register, offset] = [cursor.u16() & 0xff, cursor.u16(), cursor.u32() & 0xffff, cursor.u32() | 0];
  if (kind === 1) return { kind: "register", size, register };
  if (kind === 2 || kind === 3) return { kind: kind === 2 ? "direct" : "indirect", size, register, offset };
  if (kind === 4) return { kind: "constant", size, value: BigInt(offset) };
  if (kind !== 5) refuse(`a location of the stack map has the unknown kind ${kind}`);
  const value = constants[offset] ?? refuse(`the stack map has no constant ${offset}`);
  return { kind: "constant", size, value: BigInt.asIntN(64, value) };
}

/** Nothing in a map says which records are statepoints, so the caller must know by the id. */
export function statepointIn({ id, locations }: StackMapRecord): StatepointRecord {
  const wrong = (): never => refuse(`the stack map record ${id} is not that of a statepoint`);
  const [callingConvention, flags, deoptCount] = [0, 1, 2].map((index) => {
    const location = locations[index];
    return location?.kind === "constant" ? Number(location.value) : wrong();
  }) as [number, number, number];
  const start = 3 + deoptCount;
  let end = locations.length;
  while (end > start && locations[end - 1]!.kind === "direct") end--;
  if (deoptCount < 0 || end < start || (end - start) % 2 !== 0) wrong();
  const pointers = Array.from({ length: (end - start) / 2 }, (_, pair) => ({
    base: locations[start + 2 * pair]!,
    derived: locations[start + 2 * pair + 1]!,
  }));
  return { callingConvention, flags, deopt: locations.slice(3, start), pointers, slots: locations.slice(end) };
}
