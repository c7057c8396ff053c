/**
 * Statepoints, stack maps and patchpoints: calls at which the runtime can find values.
 *
 * Each such value is stored to a frame slot before the call, and each relocation is a load from there straight after
 * it, on both edges of an `invoke`. No managed pointer is then in a register, so the allocator need not know of them.
 *
 * Only statepoints write the slots of managed pointers, and the strict rules put no other statepoint between a
 * relocation and its uses. So a relocation that is live at a statepoint is still in its slot, and is not stored again.
 */
import {
  AttributeList,
  AttributeSet,
  type CallInstruction,
  callingConventions,
  type FunctionType,
  type Instruction,
  type Value,
} from "@wyrm/ir-core";
import {
  bundleValuesOf,
  createInstruction,
  FIRST_WRAPPED_ARGUMENT,
  isRelocation,
  pointersOf,
  quoteString,
  relocationsOf,
  type Statepoint,
  statepointOf,
} from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { Op } from "../low/opcodes.ts";
import { isPatchable, type Recorded, type Site } from "../low/sites.ts";
import { type AnyCall, CallPlan } from "./call-plan.ts";
import { lowerCall } from "./calls.ts";
import { immediateOf } from "./intrinsics/expansion.ts";
import type { Lowering } from "./lowering.ts";
import { loadParts, storeParts } from "./memory.ts";
import { unsupported } from "./unsupported.ts";

/** A record counts its locations, and a location its bytes, in 16 bits. */
const MAX_COUNT = 0xffff;
/** The id, the number of bytes, the target and its number of arguments come before those arguments. */
const FIRST_PATCHPOINT_ARGUMENT = 4;

export const RECORDING_INTRINSIC = /^llvm\.experimental\.(gc\.statepoint|patchpoint|stackmap)/;

/** One function's slots, by whether they are for managed pointers and by size. */
export class RecordingSlots {
  readonly pools = new Map<string, LowValue[]>();
  /** The slot that each relocation is loaded from, or null if the pointer cannot move. */
  readonly homes = new Map<Value, LowValue | null>();
}

/** Places the values of one site. */
class Recorder {
  private readonly cx: Lowering;
  private readonly slots: RecordingSlots;
  private readonly places = new Map<Value, LowValue>();
  private readonly taken = new Set<LowValue>();
  private readonly cursors = new Map<string, number>();

  constructor(cx: Lowering) {
    cx.recordingSlots ??= new RecordingSlots();
    this.cx = cx;
    this.slots = cx.recordingSlots;
  }

  /** Call it before anything is stored, for managed pointers. */
  keepInPlace(pointer: Value): void {
    const home = this.slots.homes.get(pointer) ?? null;
    if (home === null || this.taken.has(home)) return;
    this.taken.add(home);
    this.places.set(pointer, home);
  }

  placeOf(value: Value): LowValue | null {
    return this.places.get(value) ?? null;
  }

  /** A value that the runtime only reads. */
  observe(value: Value): Recorded {
    const { fn } = this.cx.b;
    if (this.places.has(value)) return this.store(value, "plain");
    const isScalar = value.type.kind === "integer" || value.type.kind === "pointer";
    if (isScalar && ["zero", "undef", "poison"].includes(value.kind)) return { kind: "constant", value: 0n };
    if (value.kind === "int" && value.type.bits <= 64)
      return { kind: "constant", value: value.type.bits === 1 ? value.unsigned : BigInt(value.compact) };
    const low = value.type.kind === "pointer" ? this.cx.value(value) : -1;
    if (fn.op[low] === Op.Slot) return { kind: "address", slot: fn.imm2[low]!, offset: fn.imm[low]!, size: 8 };
    return this.store(value, "plain");
  }

  /** A pointer that the collector may update. */
  expose(pointer: Value): Recorded {
    const { kind, type } = pointer;
    const strategy = this.cx.b.fn.source.gcStrategy!;
    const isFixed =
      kind === "zero" ? strategy.nullRelocatesToNull : /^(undef|poison)$/.test(kind) && strategy.undefRelocatesToUndef;
    return isFixed && type.kind === "pointer" ? { kind: "constant", value: 0n } : this.store(pointer, "managed");
  }

  private store(value: Value, pool: "plain" | "managed"): Recorded {
    const { cx } = this;
    const size = cx.shapes.layout.storeSize(value.type);
    if (size > MAX_COUNT) unsupported(`a stack map entry of type ${value.type}`);
    let slot = this.places.get(value);
    if (slot === undefined) {
      slot = this.freeSlot(`${pool} ${size}`, size);
      this.places.set(value, slot);
      storeParts(cx, cx.shapeOf(value), cx.parts(value), slot);
    }
    return { kind: "stored", slot: cx.b.fn.imm2[slot]!, offset: 0, size };
  }

  private freeSlot(key: string, size: number): LowValue {
    const pool = this.slots.pools.get(key) ?? [];
    this.slots.pools.set(key, pool);
    let index = this.cursors.get(key) ?? 0;
    while (this.taken.has(pool[index]!)) index++;
    this.cursors.set(key, index + 1);
    pool[index] ??= this.cx.b.slot(size, 8);
    return pool[index]!;
  }
}

/** Makes the call that an intrinsic wraps, whose `count` arguments start at `first`. */
function lowerWrapped(
  cx: Lowering,
  call: AnyCall,
  [first, count]: readonly [number, number],
  signature: FunctionType,
  site: Site,
  result: Instruction,
): void {
  if (site.values.length > MAX_COUNT) unsupported(`a stack map record of ${site.values.length} locations`);
  const operands = call.operands.slice(first, first + count);
  const isCalled = !isPatchable(site);
  const plain = createInstruction(
    "call",
    signature.result,
    [...operands, isCalled ? call.operands[2]! : call.callee],
    signature,
  );
  const { fn, parameters } = call.attributes;
  plain.attributes = new AttributeList(fn, AttributeSet.empty, parameters.slice(first, first + count));
  // Any registers will do for anyregcc, so they may be those of C.
  plain.callingConvention = call.callingConvention === callingConventions.anyregcc ? 0 : call.callingConvention;
  const callee = isCalled ? cx.value(plain.callee) : cx.b.zero(cx.b.pointerType);
  lowerCall(cx, call, callee, new CallPlan(cx, plain), { operands, resultId: result.id, site });
}

function headOf({ operands }: AnyCall): Pick<Site, "id" | "bytes"> {
  return { id: operands[0]!.kind === "int" ? operands[0]!.unsigned : 0n, bytes: immediateOf(operands[1]!) };
}

export function lowerRecordingCall(cx: Lowering, call: AnyCall): void {
  const isStatepoint = call.type.kind === "token";
  const bundle = call.bundles.find(({ tag }) => !isStatepoint || !/^(gc-live|gc-transition|deopt)$/.test(tag));
  if (bundle !== undefined) unsupported(`the operand bundle ${quoteString(bundle.tag)}`);
  if (isStatepoint) lowerStatepoint(cx, call);
  else lowerPatchable(cx, call);
}

function lowerStatepoint(cx: Lowering, statepoint: Statepoint): void {
  const { operands, callingConvention } = statepoint;
  const strategy = cx.b.fn.source.gcStrategy!;
  const recorder = new Recorder(cx);
  const relocations = relocationsOf(statepoint).map((call) => ({ call, pointers: pointersOf(call, statepoint) }));
  const state = bundleValuesOf(statepoint, "deopt");
  const isManaged = ({ type }: Value): boolean => strategy.isGCManagedPointer(type) === true;
  const isSlot = (value: Value): boolean => value.type.kind === "pointer" && cx.b.fn.op[cx.value(value)] === Op.Slot;
  const baseOf = new Map<Value, Set<Value>>();
  for (const [base, derived] of relocations.map(({ pointers }) => pointers))
    if (!isSlot(derived)) baseOf.set(derived, (baseOf.get(derived) ?? new Set<Value>()).add(base));
  for (const value of state) if (isManaged(value) && !baseOf.has(value)) baseOf.set(value, new Set([value]));
  const pointers = [...baseOf].flatMap(([derived, bases]) => [...bases].flatMap((base) => [base, derived]));
  for (const pointer of pointers.filter(isManaged)) recorder.keepInPlace(pointer);

  const pairs = pointers.map((pointer) => recorder.expose(pointer));
  const allocas = [...new Set(bundleValuesOf(statepoint, "gc-live"))].filter((value) => {
    if (value.kind !== "instruction" || value.opcode !== "alloca") return false;
    return isSlot(value) || unsupported('a dynamic alloca in "gc-live"');
  });
  const constants = [callingConvention, immediateOf(operands[4]!), state.length];
  const values: Recorded[] = [
    ...constants.map((value): Recorded => ({ kind: "constant", value: BigInt(value) })),
    ...state.map((value) => recorder.observe(value)),
    ...pairs,
    ...allocas.map((value) => recorder.observe(value)),
  ];
  for (const { call, pointers } of relocations) cx.recordingSlots!.homes.set(call, recorder.placeOf(pointers[1]));

  const [result, ...others] = statepoint.uses.map(({ user }) => user).filter((user) => !isRelocation(user));
  const signature = statepoint.attributes.parameter(2).get("elementtype")!.type as FunctionType;
  const site: Site = { kind: "statepoint", ...headOf(statepoint), target: null, values };
  lowerWrapped(
    cx,
    statepoint,
    [FIRST_WRAPPED_ARGUMENT, immediateOf(operands[3]!)],
    signature,
    site,
    result ?? statepoint,
  );
  for (const other of others) cx.defineParts(other.id, cx.parts(result!));
  loadRelocations(cx, statepoint);
}

/** Gives a value to each relocation of a token, which is a statepoint or a landing pad. */
export function loadRelocations(cx: Lowering, token: Instruction): void {
  for (const call of token.uses.map(({ user }) => user).filter(isRelocation) as CallInstruction[]) {
    const home = cx.recordingSlots!.homes.get(call) ?? null;
    const [, derived] = pointersOf(call, statepointOf(token)!);
    cx.defineParts(call.id, home === null ? cx.parts(derived) : loadParts(cx, cx.shapeOf(call), home));
  }
}

function targetOf(cx: Lowering, target: Value): Site["target"] {
  const { fn } = cx.b;
  const low = cx.value(target);
  if (fn.op[low] === Op.Const) return fn.constValue(low) || null;
  if (fn.op[low] === Op.Symbol && fn.imm[low] === 0) return fn.symbols[fn.imm2[low]!]!;
  return unsupported("a patchpoint whose target is not a constant");
}

function lowerPatchable(cx: Lowering, call: AnyCall): void {
  const { operands, type, argumentCount } = call;
  const isPatchpoint = call.calledFunction!.name.startsWith("llvm.experimental.patchpoint");
  const [first, count] = isPatchpoint ? [FIRST_PATCHPOINT_ARGUMENT, immediateOf(operands[3]!)] : [2, 0];
  if (first + count > argumentCount) unsupported("a patchpoint with fewer arguments than it says");
  const passed = operands.slice(first, first + count);
  const inRegister = (kind: "parameter" | "result", value: Value, index: number): Recorded => {
    if (cx.shapeOf(value).parts.length !== 1) unsupported(`an anyregcc value of type ${value.type}`);
    return { kind, index, size: cx.shapes.layout.storeSize(value.type) };
  };
  const isAnyRegister = isPatchpoint && call.callingConvention === callingConventions.anyregcc;
  const recorder = new Recorder(cx);
  const values = [
    ...(isAnyRegister && type.kind !== "void" ? [inRegister("result", call, 0)] : []),
    ...(isAnyRegister ? passed.map((value, index) => inRegister("parameter", value, index)) : []),
    ...operands.slice(first + count, argumentCount).map((value) => recorder.observe(value)),
  ];
  const target = isPatchpoint ? targetOf(cx, operands[2]!) : null;
  const site: Site = { kind: isPatchpoint ? "patchpoint" : "stackmap", ...headOf(call), target, values };
  // Runtimes count on this, since LLVM does it.
  cx.b.fn.needsFramePointer = true;
  lowerWrapped(
    cx,
    call,
    [first, count],
    type.context.functionType(
      type,
      passed.map((it) => it.type),
    ),
    site,
    call,
  );
}
