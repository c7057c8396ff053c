/**
 * The memory of a stand-alone module: the stack, then the variables, then the heap. The stack grows down towards
 * address 0, so one that overflows wraps around to addresses that the memory never reaches, and traps.
 */
import { alignUp, ByteWriter } from "../../data/byte-writer.ts";
import { unsupportedIn } from "../../data/special-globals.ts";
import { STACK_ALIGN } from "../function/linkage.ts";
import { PAGE_SIZE } from "./format.ts";
import type { WasmSymbol } from "./symbols.ts";

/** This leaves 256 MiB of addresses for a stack to overflow into. */
export const MAX_PAGES = 61440;
/** Engines take no more. */
const MAX_SEGMENTS = 100_000;
/** A shorter run of zeros costs less than the start of another segment. */
const SHORTEST_GAP = 16;

export interface MemoryLayout {
  /** In the order of their addresses. */
  readonly variables: readonly WasmSymbol[];
  readonly pages: number;
  /** The addresses that a linker would define, by name. */
  readonly landmarks: ReadonlyMap<string, number>;
}

export interface Segment {
  readonly address: number;
  readonly bytes: ByteWriter;
}

const sectionOf = ({ global }: WasmSymbol): string => (global?.kind === "variable" ? global.section : "");

/** The variables of each named section stay together, in the module's order. Those that are all zero come last. */
function inOrder(variables: readonly WasmSymbol[]): WasmSymbol[] {
  const groups = new Map<string, WasmSymbol[]>();
  const zeroed: WasmSymbol[] = [];
  for (const symbol of variables) {
    const section = sectionOf(symbol);
    if (section === "" && symbol.contents!.bytes.length === 0) zeroed.push(symbol);
    else if (groups.has(section)) groups.get(section)!.push(symbol);
    else groups.set(section, [symbol]);
  }
  return [...groups.values(), zeroed].flat();
}

/** Gives each variable its address. */
export function layOutMemory(symbols: readonly WasmSymbol[], stackSize: number): MemoryLayout {
  const variables = inOrder(symbols.filter(({ contents }) => contents !== null));
  const landmarks = new Map<string, number>();
  let end = stackSize;
  for (const symbol of variables) {
    symbol.value = alignUp(end, symbol.contents!.align);
    end = symbol.value + symbol.contents!.size;
    if (end > MAX_PAGES * PAGE_SIZE) throw unsupportedIn(symbol.global!, "the variables do not fit in a 32-bit memory");
    const section = sectionOf(symbol);
    if (section === "") continue;
    if (!landmarks.has(`__start_${section}`)) landmarks.set(`__start_${section}`, symbol.value);
    landmarks.set(`__stop_${section}`, end);
  }
  const pages = Math.ceil(end / PAGE_SIZE);
  landmarks.set("__stack_low", 0).set("__stack_high", stackSize);
  landmarks.set("__global_base", stackSize).set("__dso_handle", stackSize).set("__data_end", end);
  landmarks.set("__heap_base", alignUp(end, STACK_ALIGN)).set("__heap_end", pages * PAGE_SIZE);
  return { variables, pages, landmarks };
}

/** Covers every byte that is not zero. `images` are in the order of their addresses. */
export function segmentsOf(images: readonly (readonly [address: number, bytes: Uint8Array])[]): Segment[] {
  for (let gap = SHORTEST_GAP; ; gap *= 4) {
    const segments: Segment[] = [];
    let last: Segment | null = null;
    for (const [start, bytes] of images) {
      for (let i = 0; i < bytes.length && segments.length <= MAX_SEGMENTS; i++) {
        if (bytes[i] === 0) continue;
        const zeros: number = last === null ? gap : start + i - last.address - last.bytes.length;
        if (zeros >= gap) {
          last = { address: start + i, bytes: new ByteWriter() };
          segments.push(last);
        } else last!.bytes.zeros(zeros);
        last!.bytes.u8(bytes[i]!);
      }
    }
    if (segments.length <= MAX_SEGMENTS) return segments;
  }
}
