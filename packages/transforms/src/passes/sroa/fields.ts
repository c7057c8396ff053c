/** What lies where in a type. */
import type { DataLayout, Type } from "@wyrm/ir-core";
import { lastAtMost } from "../../lists.ts";

/** How deep a search goes. Named structs can nest without limit. */
const MAX_DEPTH = 32;

/** A member that is no aggregate, at any depth. */
export interface Field {
  readonly type: Type;
  readonly offset: number;
  /** As `extractvalue` takes it. */
  readonly path: number[];
}

export function isAggregate(type: Type): boolean {
  return type.kind === "struct" || type.kind === "array";
}

/** Of disjoint ranges in order, those that have any of the bytes between two offsets. */
export function overlapping<T extends { begin: number; end: number }>(
  ranges: readonly T[],
  begin: number,
  end: number,
): T[] {
  const found: T[] = [];
  if (begin === end) return found;
  for (
    let at = lastAtMost(ranges, (range) => range.begin, begin);
    at < ranges.length && ranges[at]!.begin < end;
    at++
  ) {
    if (ranges[at]!.end > begin) found.push(ranges[at]!);
  }
  return found;
}

/** Which member of an aggregate starts last at or before `offset`. */
function indexAt(type: Type, offset: number, layout: DataLayout): number {
  if (type.kind === "array") return Math.max(0, Math.floor(offset / (layout.allocSize(type.element) || 1)));
  return type.kind === "struct" ? lastAtMost(layout.structLayout(type).offsets, (start) => start, offset) : 0;
}

function memberAt(type: Type, index: number, layout: DataLayout): { type: Type; offset: number } | null {
  if (type.kind === "array" && index < type.length) {
    return { type: type.element, offset: index * layout.allocSize(type.element) };
  }
  if (type.kind !== "struct" || index >= type.fields.length) return null;
  return { type: type.fields[index]!, offset: layout.structLayout(type).offsets[index]! };
}

/** The fields that lie wholly between two offsets, in order; null if there are more than `limit`. */
export function fieldsOf(whole: Type, begin: number, end: number, limit: number, layout: DataLayout): Field[] | null {
  const fields: Field[] = [];
  let budget = 4 * limit + MAX_DEPTH;
  const visit = (type: Type, offset: number, path: number[]): boolean => {
    if (--budget < 0) return false;
    if (!isAggregate(type)) {
      if (offset >= begin && offset + layout.storeSize(type) <= end) fields.push({ type, offset, path });
      return fields.length <= limit;
    }
    for (let index = indexAt(type, begin - offset, layout); ; index++) {
      const member = memberAt(type, index, layout);
      if (member === null || offset + member.offset >= end) return true;
      if (!visit(member.type, offset + member.offset, [...path, index])) return false;
    }
  };
  return visit(whole, 0, []) ? fields : null;
}

/** A type for `size` bytes at `offset` of another: the member or the run of elements there, or failing that bytes. */
export function typeOfRange(whole: Type, offset: number, size: number, layout: DataLayout): Type {
  const { context } = whole;
  let type = whole;
  let start = offset;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    if (start === 0 && layout.allocSize(type) === size) return type;
    const member = memberAt(type, indexAt(type, start, layout), layout);
    if (member === null) break;
    const stride = layout.allocSize(member.type);
    if (type.kind === "array" && start === member.offset && size > stride && size % stride === 0) {
      return context.arrayType(member.type, size / stride);
    }
    type = member.type;
    start -= member.offset;
  }
  return context.arrayType(context.i8, size);
}
