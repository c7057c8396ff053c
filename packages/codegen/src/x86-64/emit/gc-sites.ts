/** The bytes that a runtime may patch, and the description of a finished function for its collector. */
import type { LowValue } from "../../low/function.ts";
import type { Recorded, Site } from "../../low/sites.ts";
import { classOfRegister, encodingOf, RegisterClass } from "../../machine/registers.ts";
import { LocationKind, type MapLocation, type MapRecord } from "../../object/gc-tables.ts";
import { CLOBBERED_INTEGERS, layOutCall, ON_STACK } from "../abi.ts";
import type { Assembler } from "../encoding/assembler.ts";
import { dwarfRegisters } from "../encoding/assembler-base.ts";
import { XMM0 } from "../encoding/operands.ts";
import { refuse } from "../refusals.ts";
import type { Emission } from "./emission.ts";

const LOAD_R11 = [0x49, 0xbb];
const CALL_R11 = [0x41, 0xff, 0xd3];
const DIRECT_CALL_BYTES = 5;
/** By length. */
const NO_OPS = [[], [0x90], [0x66, 0x90], [0x0f, 0x1f, 0], [0x0f, 0x1f, 0x40, 0], [0x0f, 0x1f, 0x44, 0, 0]];

function pad(asm: Assembler, bytes: number): void {
  for (let left = bytes; left > 0; left -= NO_OPS.length - 1) asm.raw(NO_OPS[Math.min(left, NO_OPS.length - 1)]!);
}

/** Stands in place of the call. An address is called through r11, as runtimes that repatch it expect. */
export function emitPatchable({ asm, low }: Emission, { bytes, target }: Site): void {
  let used = 0;
  if (typeof target === "bigint") {
    const address = Array.from({ length: 8 }, (_, i) => Number((target >> BigInt(8 * i)) & 0xffn));
    const code = [...LOAD_R11, ...address, ...CALL_R11];
    asm.raw(code);
    used = code.length;
  } else if (target !== null) {
    asm.call(typeof target === "string" ? asm.symbols.named(target) : asm.symbols.of(target));
    used = DIRECT_CALL_BYTES;
  }
  if (used > bytes) refuse(low.source, `a patchpoint of ${bytes} bytes whose call needs ${used}`);
  pad(asm, bytes - used);
}

const isFloat = (register: number): boolean => classOfRegister(register) === RegisterClass.float;
const dwarfNumberOf = (register: number): number =>
  dwarfRegisters[encodingOf(register) + (isFloat(register) ? XMM0 : 0)]!;

function recordOf({ asm, low, frame }: Emission, call: LowValue, start: number): MapRecord {
  const site = low.sites.get(call)!;
  const { registers, results } = layOutCall(low.signatureOf(call));
  const locate = (value: Recorded): MapLocation => {
    if (value.kind === "constant") return { kind: LocationKind.constant, size: 8, register: 0, number: value.value };
    const { size } = value;
    if ("slot" in value) {
      const kind = value.kind === "address" ? LocationKind.direct : LocationKind.indirect;
      return {
        kind,
        size,
        register: dwarfNumberOf(frame.base),
        number: BigInt(frame.slotOffsets[value.slot]! + value.offset),
      };
    }
    const register = (value.kind === "result" ? results : registers)[value.index]!;
    if (register === ON_STACK) refuse(low.source, "an anyregcc call with more values than C passes in registers");
    return { kind: LocationKind.register, size, register: dwarfNumberOf(register), number: 0n };
  };
  // A patchpoint keeps no more than a C call does, so these are all that can be live.
  const preserved = Array.from({ length: XMM0 }, (_, i) => i).filter((i) => ((CLOBBERED_INTEGERS >> i) & 1) === 0);
  const live = site.kind === "patchpoint" ? [...preserved, ...results.filter((it) => it !== ON_STACK)] : [];
  return {
    id: site.id,
    position: asm.positionOf(site.kind === "statepoint" ? start + 1 : start),
    locations: site.values.map(locate),
    liveOuts: live.map((it) => [dwarfNumberOf(it), isFloat(it) ? 16 : 8] as const).sort(([a], [b]) => a - b),
  };
}

/** After `endFunction`. `entry` labels the function's first instruction. */
export function describeToCollector(e: Emission, entry: number): void {
  const { asm, low, frame, markedCalls } = e;
  const fn = low.source;
  const isFixed = !frame.isDynamic && !frame.isRealigned;
  const size = frame.pushedBytes + frame.reservedBytes - 8;
  const records = markedCalls.filter(([call]) => low.sites.has(call)).map(([call, start]) => recordOf(e, call, start));
  if (records.length > 0)
    asm.gcTables.addStackMap(fn, { start: asm.positionOf(entry), stackSize: isFixed ? size : null, records });
  if (!e.hasFrameTable) return;
  if (!isFixed) refuse(fn, "a frame of variable size under a GC strategy with a frame table");
  asm.gcTables.addFrame(fn, {
    size,
    rootOffsets: low.rootSlots.map((slot) => frame.slotOffsets[slot]!),
    returnAddresses: markedCalls.map(([, start]) => asm.positionOf(start + 1)),
  });
}
