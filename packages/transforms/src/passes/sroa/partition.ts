/**
 * Decides where to cut an alloca, and which pieces can be held in registers.
 *
 * Every access asks for a cut at both its ends. Transfers and integers can be cut anywhere, which is exact even for
 * poison. Other values cannot, so the accesses that overlap one share a piece and take bytes out of it.
 */
import type { DataLayout, Type } from "@wyrm/ir-core";
import { integerOfSize, isPlainBytes } from "../../edits/coerce.ts";
import { type Field, fieldsOf, isAggregate, overlapping } from "./fields.ts";
import { isFill, isWrite, type Slice, type Usage } from "./slices.ts";

/** A load or store of an aggregate with more fields stays whole. */
const MAX_FIELDS = 64;
/** Bytes that are only copied go through registers if they have at most this many fields. */
const MAX_COPIED_FIELDS = 4;
/** The largest piece that accesses of several shapes may share in a register. */
const MAX_SHARED_BYTES = 128;
const MAX_PIECES = 1024;
/** How many accesses to pieces one access may become, on average. */
const MAX_GROWTH = 32;

/** Bytes that become an alloca of their own. */
export interface Piece {
  readonly begin: number;
  readonly end: number;
  /** What it is held as; null if it stays in memory. */
  readonly type: Type | null;
  readonly isRead: boolean;
  readonly isWritten: boolean;
}

/** A slice, or one field of a slice. */
interface Access {
  readonly slice: Slice;
  readonly begin: number;
  readonly end: number;
  /** Null for a transfer. */
  readonly type: Type | null;
  readonly canBeCut: boolean;
}

interface Span {
  readonly begin: number;
  readonly end: number;
  readonly accesses: Access[];
}

/** The values that a load or store of this type is taken apart into. */
export function partsOfAccess(type: Type, layout: DataLayout): Field[] {
  const fields = isAggregate(type) ? fieldsOf(type, 0, layout.storeSize(type), MAX_FIELDS, layout) : null;
  return fields ?? [{ type, offset: 0, path: [] }];
}

/** An integer such as `i1` is stored as whole bytes. */
export function storedTypeOf(type: Type, layout: DataLayout): Type {
  return type.kind === "integer" && type.bits % 8 !== 0 ? integerOfSize(type, layout.storeSize(type)) : type;
}

/** The pieces in order, without the bytes that do not matter; null if there would be too many. */
export function partition({ slices, markers }: Usage, declared: Type, layout: DataLayout): Piece[] | null {
  const accesses = slices.flatMap((slice) => accessesOf(slice, layout)).filter(({ begin, end }) => begin < end);
  const spans = cut(accesses);
  if (spans.length > MAX_PIECES) return null;
  let budget = MAX_PIECES + MAX_GROWTH * (accesses.length + markers.length) - markers.length * spans.length;
  for (const access of accesses) {
    const shared = overlapping(spans, access.begin, access.end);
    budget -= shared.length;
    if (budget < 0) return null;
    for (const span of shared) span.accesses.push(access);
  }
  return spans.flatMap((span) => piecesOf(span, declared, layout));
}

function accessesOf(slice: Slice, layout: DataLayout): Access[] {
  const { user, begin, end } = slice;
  if (user.opcode === "call") return [{ slice, begin, end, type: null, canBeCut: !slice.isPinned }];
  return partsOfAccess((user.opcode === "load" ? user : user.value).type, layout).map(({ type, offset }) => ({
    slice,
    begin: begin + offset,
    end: begin + offset + layout.storeSize(type),
    type,
    canBeCut: type.kind === "integer" && isPlainBytes(type, layout),
  }));
}

function cut(accesses: readonly Access[]): Span[] {
  // For each place that asks for a cut, how far the accesses that start there forbid another.
  const reaches = new Map<number, number>();
  for (const { begin, end, canBeCut } of accesses) {
    reaches.set(begin, Math.max(reaches.get(begin) ?? 0, canBeCut ? 0 : end));
    if (!reaches.has(end)) reaches.set(end, 0);
  }
  const cuts: number[] = [];
  let reach = 0;
  for (const offset of [...reaches.keys()].sort((a, b) => a - b)) {
    if (offset >= reach) cuts.push(offset);
    reach = Math.max(reach, reaches.get(offset)!);
  }
  return cuts.slice(1).map((end, index) => ({ begin: cuts[index]!, end, accesses: [] }));
}

function piecesOf(span: Span, declared: Type, layout: DataLayout): Piece[] {
  const { begin, end, accesses } = span;
  if (accesses.some(({ slice }) => slice.isPinned)) return [{ begin, end, type: null, isRead: true, isWritten: true }];
  const isRead = accesses.some(({ slice }) => !isWrite(slice));
  const isWritten = accesses.some(({ slice }) => isWrite(slice));
  if (accesses.some(({ type }) => type !== null))
    return [{ begin, end, type: sharedType(span, layout), isRead, isWritten }];
  return isRead && isWritten ? copiedPieces(span, declared, layout) : [];
}

function sharedType({ begin, end, accesses }: Span, layout: DataLayout): Type | null {
  const values = accesses.filter(({ type }) => type !== null);
  const exact = values.filter((access) => access.begin === begin && access.end === end).map(({ type }) => type!);
  const first = values[0]!.type!;
  if (exact.length === values.length && exact.every((type) => type === first) && !isAggregate(first)) {
    if (values.length === accesses.length) return first;
    if (first.kind === "pointer" && accesses.every((each) => keepsPointer(each, begin, end))) return first;
  }
  if (end - begin > MAX_SHARED_BYTES) return null;
  if (!values.every(({ type }) => isPlainBytes(storedTypeOf(type!, layout), layout))) return null;
  if (exact.length === 0) return integerOfSize(first, end - begin);
  const best = exact.reduce((a, b) => (preferenceFor(b) > preferenceFor(a) ? b : a));
  return storedTypeOf(best, layout);
}

/** A pointer keeps its provenance, a vector keeps poison to its lane, and an integer keeps the bits of a NaN. */
function preferenceFor(type: Type): number {
  if (type.kind === "pointer") return Number.POSITIVE_INFINITY;
  return type.kind === "vector" ? 1 + type.length : Number(type.kind === "integer");
}

/** Whether an access can be made to a pointer between two offsets without making an integer of it. */
function keepsPointer(access: Access, begin: number, end: number): boolean {
  const { user } = access.slice;
  if (access.begin > begin || access.end < end) return false;
  const byte = user.operands[1];
  return user.opcode !== "call" || !isFill(user) || (byte?.kind === "int" && byte.compact === 0);
}

/** No load or store says what these bytes are, so the alloca's own type is the best guess. */
function copiedPieces({ begin, end, accesses }: Span, declared: Type, layout: DataLayout): Piece[] {
  const pieces: Piece[] = [];
  const add = (from: number, to: number, type: Type | null): void => {
    const fallback = [1, 2, 4, 8].includes(to - from) ? integerOfSize(declared, to - from) : null;
    if (from < to) pieces.push({ begin: from, end: to, type: type ?? fallback, isRead: true, isWritten: true });
  };
  let at = begin;
  for (const { type, offset } of fieldsOf(declared, begin, end, MAX_COPIED_FIELDS, layout) ?? []) {
    const next = offset + layout.storeSize(type);
    const isPointer = type.kind === "pointer" && accesses.every((each) => keepsPointer(each, offset, next));
    if (type === type.context.i8 || !(isPointer || isPlainBytes(type, layout))) continue;
    add(at, offset, null);
    add(offset, next, type);
    at = next;
  }
  add(at, end, null);
  return pieces;
}
