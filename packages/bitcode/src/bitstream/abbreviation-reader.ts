/** Reads the definition of an abbreviation, and the records that use one or none. Errors have no position yet. */
import { invalid } from "@wyrm/ir-core/internal";
import type { BitCursor } from "./bit-cursor.ts";
import { ARRAY, BLOB, CHAR6, CHAR6_ALPHABET, FIXED, LITERAL, VARIABLE } from "./format.ts";
import type { BitstreamRecord } from "./record.ts";

const CHAR6_CODES = Uint8Array.from(CHAR6_ALPHABET, (character) => character.charCodeAt(0));

/** Literals take no bits in a record, so without a limit a small file could spell out billions of operands. */
const MOST_LITERALS = 256;

interface Field {
  readonly encoding: number;
  /** The width, or the lower word of a literal. */
  readonly value: number;
  /** The upper word of a literal. */
  readonly high: number;
}

/** The layout of a record: its code, some single operands, and perhaps an array or a blob. */
export interface Abbreviation {
  readonly code: Field;
  readonly scalars: readonly Field[];
  readonly element: Field | null;
  readonly hasBlob: boolean;
}

const UNABBREVIATED_FIELD: Field = { encoding: VARIABLE, value: 6, high: 0 };

/** A record with no abbreviation is laid out as if it had this one. */
export const NO_ABBREVIATION: Abbreviation = {
  code: UNABBREVIATED_FIELD,
  scalars: [],
  element: UNABBREVIATED_FIELD,
  hasBlob: false,
};

function readField(cursor: BitCursor): Field {
  if (cursor.fixed(1) === 1) {
    const literal = { encoding: LITERAL, value: cursor.variable(8), high: cursor.overflow };
    cursor.overflow = 0;
    return literal;
  }
  const encoding = cursor.fixed(3);
  if (encoding === ARRAY || encoding === BLOB || encoding === CHAR6) return { encoding, value: 6, high: 0 };
  if (encoding !== FIXED && encoding !== VARIABLE) {
    throw invalid(`expected an encoding from 1 to 5 in an abbreviation, found ${encoding}`);
  }
  const width = cursor.variableNumber(5);
  if (width === 0) return { encoding: LITERAL, value: 0, high: 0 };
  if (encoding === FIXED ? width > 32 : width === 1 || width > 31) {
    throw invalid(`a ${encoding === FIXED ? "fixed" : "variable"} field cannot have a width of ${width}`);
  }
  return { encoding, value: width, high: 0 };
}

/** `end` is the byte offset at which the enclosing block ends. */
export function readAbbreviation(cursor: BitCursor, end: number): Abbreviation {
  const count = cursor.variableNumber(5);
  checkRoom(cursor, end, count, 4, "fields");
  const fields = Array.from({ length: count }, () => readField(cursor));
  const hasBlob = fields.at(-1)?.encoding === BLOB;
  const element = !hasBlob && fields.at(-2)?.encoding === ARRAY ? fields.at(-1)! : null;
  const singles = fields.slice(0, count - (hasBlob ? 1 : element === null ? 0 : 2));
  const [code, ...scalars] = singles;
  if (code === undefined) throw invalid("an abbreviation must start with a field for the record's code");
  if (singles.some(({ encoding }) => encoding === ARRAY || encoding === BLOB) || element?.encoding === ARRAY) {
    throw invalid("an array or a blob must be the last field of its abbreviation");
  }
  if (element?.encoding === LITERAL) throw invalid("the elements of an array must take up at least one bit");
  if (scalars.filter(({ encoding }) => encoding === LITERAL).length > MOST_LITERALS) {
    throw invalid(`an abbreviation cannot have more than ${MOST_LITERALS} literals`);
  }
  return { code, scalars, element, hasBlob };
}

function checkRoom(cursor: BitCursor, end: number, count: number, bitsEach: number, what: string): void {
  const left = end * 8 - cursor.position;
  if (count * bitsEach > left) {
    throw invalid(`expected ${count} ${what}, but only ${Math.max(left, 0)} bits are left in the block`);
  }
}

function readScalar(cursor: BitCursor, { encoding, value, high }: Field): number {
  if (encoding === VARIABLE) return cursor.variable(value);
  if (encoding === FIXED) return cursor.fixed(value);
  if (encoding === LITERAL) {
    cursor.overflow = high;
    return value;
  }
  return CHAR6_CODES[cursor.fixed(6)]!;
}

function keepOverflow(cursor: BitCursor, record: BitstreamRecord, index: number): void {
  record.setHigh(index, cursor.overflow);
  cursor.overflow = 0;
}

/** Fills `record` with what follows an abbreviation id. */
export function readRecord(cursor: BitCursor, end: number, layout: Abbreviation, record: BitstreamRecord): void {
  const { scalars, element } = layout;
  record.clear();
  record.code = readScalar(cursor, layout.code) >>> 0;
  cursor.overflow = 0;
  const low = record.reserve(scalars.length);
  for (let i = 0; i < scalars.length; i++) {
    low[i] = readScalar(cursor, scalars[i]!);
    if (cursor.overflow !== 0) keepOverflow(cursor, record, i);
  }
  record.count = scalars.length;
  record.arrayStart = element === null || layout === NO_ABBREVIATION ? -1 : scalars.length;
  if (element !== null) readArray(cursor, end, element, record);
  else if (layout.hasBlob) record.blob = readBlob(cursor, end);
}

function readArray(cursor: BitCursor, end: number, element: Field, record: BitstreamRecord): void {
  const { encoding, value: width } = element;
  const length = cursor.variableNumber(6);
  checkRoom(cursor, end, length, width, "operands");
  const start = record.count;
  const count = start + length;
  const low = record.reserve(count);
  record.count = count;
  if (encoding === VARIABLE) {
    for (let i = start; i < count; i++) {
      low[i] = cursor.variable(width);
      if (cursor.overflow !== 0) keepOverflow(cursor, record, i);
    }
  } else {
    for (let i = start; i < count; i++) low[i] = readScalar(cursor, element);
  }
}

function readBlob(cursor: BitCursor, end: number): Uint8Array {
  const length = cursor.variableNumber(6);
  const start = cursor.align();
  checkRoom(cursor, end, length, 8, "bytes");
  cursor.seek(start + ((length + 3) & ~3));
  return cursor.bytes.subarray(start, start + length);
}
