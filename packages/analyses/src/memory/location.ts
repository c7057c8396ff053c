/** The bytes that an instruction reads or writes. */
import type { AnyCallInstruction, DataLayout, Instruction, Type, Value } from "@wyrm/ir-core";
import { intrinsicOf } from "../calls.ts";
import { fixedSizeOf } from "../values/addresses.ts";

/** A run of bytes in memory. */
export interface Location {
  readonly pointer: Value;
  /** In bytes. Null if unknown, and then they may lie on either side of the pointer. */
  readonly size: number | null;
  /** The instruction whose metadata, such as `!tbaa`, describes the access. */
  readonly access: Instruction | null;
}

/** The bytes that a store of a type writes; null if that depends on `vscale` or on the target. */
function accessSizeOf(type: Type, layout: DataLayout): number | null {
  if (type.kind === "integer" || type.kind === "pointer") return layout.storeSize(type);
  return fixedSizeOf(type, layout) === null ? null : layout.storeSize(type);
}

/** What a `load`, `store`, `cmpxchg` or `atomicrmw` accesses; null for any other instruction. */
export function locationOf(access: Instruction, layout: DataLayout): Location | null {
  switch (access.opcode) {
    case "load":
      return { pointer: access.pointer, size: accessSizeOf(access.type, layout), access };
    case "store":
    case "cmpxchg":
    case "atomicrmw":
      return { pointer: access.pointer, size: accessSizeOf(access.value.type, layout), access };
    default:
      return null;
  }
}

const COPIES: ReadonlySet<string | null> = new Set(["llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove"]);
const FILLS: ReadonlySet<string | null> = new Set(["llvm.memset", "llvm.memset.inline"]);

function blockAt(call: Instruction, index: number): Location {
  const length = call.operands[2]!;
  const size = length.kind === "int" && typeof length.compact === "number" ? length.compact : -1;
  return { pointer: call.operands[index]!, size: size < 0 ? null : size, access: call };
}

/** What `llvm.memcpy`, `llvm.memmove` or `llvm.memset` writes, volatile or not; null for any other instruction. */
export function destinationOf(call: Instruction): Location | null {
  const name = intrinsicOf(call);
  return name !== null && (COPIES.has(name) || FILLS.has(name)) ? blockAt(call, 0) : null;
}

/** What `llvm.memcpy` or `llvm.memmove` reads, volatile or not; null for any other instruction. */
export function sourceOf(call: Instruction): Location | null {
  return COPIES.has(intrinsicOf(call)) ? blockAt(call, 1) : null;
}

/** What a call may reach through one of its pointer arguments. */
export function argumentLocationOf(call: AnyCallInstruction, index: number): Location {
  const block = index === 0 ? destinationOf(call) : sourceOf(call);
  return block ?? { pointer: call.operands[index]!, size: null, access: null };
}
