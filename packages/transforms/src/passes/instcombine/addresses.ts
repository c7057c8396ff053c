/** Chains of `getelementptr`, and differences and comparisons of addresses. */
import { constantOffsetOf } from "@wyrm/analyses";
import { gepPartsOf, isNullValid } from "@wyrm/analyses/internal";
import {
  type BinaryInstruction,
  constantInt,
  type DataLayout,
  type GetElementPtrInstruction,
  type IntCompareInstruction,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { byteOffsetOf } from "../../edits/byte-offset.ts";
import { bitsOf, fits, is, isWholeAddress, sharedFlags } from "../../simplify/patterns.ts";
import { isEquality } from "./predicates.ts";
import type { Family, Rewriter } from "./rewriter.ts";

function mergeOffsets(outer: GetElementPtrInstruction, edit: Rewriter): Value | null {
  const { pointer: inner, type } = outer;
  if (!is(inner, "getelementptr")) return null;
  const second = byteOffsetOf(outer, edit.layout);
  const first = second && byteOffsetOf(inner, edit.layout);
  if (second === null || first === null) return null;
  const sum = first.signed + second.signed;
  const flags = fits(sum, bitsOf(first), true) ? sharedFlags(outer.flags, inner) : [];
  const operands = [inner.pointer, constantInt(first.type, sum)];
  return edit.insert(createInstruction("getelementptr", type, operands, type.context.i8), flags);
}

interface Element {
  readonly index: Value;
  readonly stride: bigint;
  /** Whether `index * stride` is sure not to wrap. */
  readonly isExact: boolean;
}

/** The index and the element size, if `pointer` is `&base[index]`. */
function elementAt(pointer: Value, base: Value, layout: DataLayout): Element | null {
  if (!is(pointer, "getelementptr") || pointer.pointer !== base || base.type.kind !== "pointer") return null;
  const parts = gepPartsOf(pointer, layout);
  if (parts?.offset !== 0n || parts.terms.length !== 1) return null;
  const { index, stride } = parts.terms[0]!;
  if (!fits(BigInt(stride), layout.indexBits(base.type.addressSpace), true)) return null;
  return { index, stride: BigInt(stride), isExact: pointer.hasFlag("nusw") };
}

/** `&p[i] - p`, which is how a container finds its size. */
function subtractAddresses({ left, right, type }: BinaryInstruction, edit: Rewriter): Value | null {
  if (!is(left, "ptrtoint") || !is(right, "ptrtoint") || !isWholeAddress(left.value.type, type, edit.layout))
    return null;
  const [end, start] = [constantOffsetOf(left.value, edit.layout), constantOffsetOf(right.value, edit.layout)];
  const element = elementAt(end.base, start.base, edit.layout);
  if (element === null) return null;
  const index = edit.resize("sext", element.index, type);
  const bytes = edit.binary("mul", index, element.stride, element.isExact ? ["nsw"] : []);
  return edit.binary("add", bytes, end.offset - start.offset);
}

function compareAddresses({ predicate, left, right }: IntCompareInstruction, edit: Rewriter): Value | null {
  if (left.type.kind !== "pointer" || !isEquality(predicate)) return null;
  if (right.kind === "zero" && is(left, "getelementptr") && left.hasFlag("inbounds")) {
    return isNullValid(left.type, edit.fn) ? null : edit.icmp(predicate, left.pointer, right);
  }
  const element = elementAt(left, right, edit.layout) ?? elementAt(right, left, edit.layout);
  return element?.isExact ? edit.icmp(predicate, element.index, 0n) : null;
}

export const addresses: Family = {
  statistic: "addresses rewritten",
  rules: { getelementptr: [mergeOffsets], sub: [subtractAddresses], icmp: [compareAddresses] },
};
