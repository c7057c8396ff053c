/** Loads, stores, and the copies and fills that are no more than those. Volatile and atomic accesses stay. */
import { intrinsicOf, isDereferenceable, isSimpleAccess, knownAlignOf } from "@wyrm/analyses";
import { fixedSizeOf, maskOf } from "@wyrm/analyses/internal";
import {
  type CallInstruction,
  type CastInstruction,
  constantInt,
  type Instruction,
  type LoadInstruction,
  type Module,
  type StoreInstruction,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { statedAlignOf } from "../../edits/accesses.ts";
import { mayRetype } from "../../edits/retyping.ts";
import { hasOneUse, is, isZeroInt } from "../../simplify/patterns.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** The metadata that is about where an access goes, and not about the value. */
const accessKinds: ReadonlySet<string> = new Set([
  ...["tbaa", "alias.scope", "noalias", "nontemporal", "invariant.load", "heap"],
  ...["llvm.access.group", "nosanitize", "annotation"],
]);

function inheritAccess<Access extends Instruction>(access: Access, model: Instruction): Access {
  const { opcode } = access;
  access.attachments = model.attachments.filter(
    ({ kind }) => accessKinds.has(kind) || (kind === "DIAssignID" && opcode === "store"),
  );
  return access;
}

/** Whether a type is made of numbers that fill whole bytes, so that memory can stand in for a `bitcast` of it. */
function isPlainData(type: Type): boolean {
  const scalar = scalarTypeOf(type);
  return scalar.kind === "integer" ? scalar.bits % 8 === 0 : scalar.kind === "float" && scalar.bits <= 64;
}

function loadAsResultType({ value: load, type }: CastInstruction, edit: Rewriter): Value | null {
  if (!is(load, "load") || !hasOneUse(load) || !isSimpleAccess(load)) return null;
  if (!isPlainData(type) || !isPlainData(load.type)) return null;
  edit.position = load;
  return inheritAccess(edit.load(type, load.pointer, load.align || edit.layout.abiAlign(load.type)), load);
}

/** `*(c ? p : q)` is `c ? *p : *q` when both can be read, as after `std::min` is inlined. */
function loadBothSides(load: LoadInstruction, edit: Rewriter): Value | null {
  const { pointer, type, align } = load;
  if (!is(pointer, "select") || !hasOneUse(pointer) || !isSimpleAccess(load) || align === 0) return null;
  const { fn, layout } = edit;
  const isScalar = type.kind === "integer" || type.kind === "pointer" || type.kind === "float";
  const size = isScalar ? fixedSizeOf(type, layout) : null;
  if (size === null || fn.attributes.fn.items.some(({ name }) => name.startsWith("sanitize_"))) return null;
  const { ifTrue, ifFalse } = pointer;
  if (!isDereferenceable(ifTrue, size, align, layout) || !isDereferenceable(ifFalse, size, align, layout)) return null;
  return edit.selectLike(pointer, edit.load(type, ifTrue, align), edit.load(type, ifFalse, align));
}

function rewriteStore(store: StoreInstruction, edit: Rewriter): Value | null {
  const { value } = store;
  if (!isSimpleAccess(store)) return null;
  // A store of `undef` stays, since what it overwrites may be poison.
  if (value.kind === "poison") return edit.erase(store);
  if (!is(value, "bitcast") || !isPlainData(value.type) || !isPlainData(value.value.type)) return null;
  store.align ||= edit.layout.abiAlign(value.type);
  return edit.setOperand(store, 0, value.value);
}

/** Whether a call is a `memcpy`, `memmove` or `memset` that is not volatile. */
export function isPlainBlockWrite(call: CallInstruction): boolean {
  const name = intrinsicOf(call);
  return (name === "llvm.memcpy" || name === "llvm.memmove" || name === "llvm.memset") && isZeroInt(call.operands[3]!);
}

/** Such a pointer must not pass through an integer. Those of WebAssembly are references, which memory cannot hold. */
function mayCopyNonIntegralPointers({ dataLayout, targetTriple }: Module): boolean {
  return /(^|-)(ni:|p[eu])/.test(dataLayout.text) && !targetTriple.startsWith("wasm");
}

function shrinkBlockWrite(call: CallInstruction, edit: Rewriter): Value | null {
  if (!isPlainBlockWrite(call)) return null;
  const [destination, source, length] = call.operands as readonly [Value, Value, Value];
  if (isZeroInt(length) || (destination === source && !mayRetype(call, edit.analyses))) return edit.erase(call);
  const size = length.kind === "int" ? Number(length.unsigned) : 0;
  if (size !== 1 && size !== 2 && size !== 4 && size !== 8) return null;
  const { layout } = edit;
  const isCopy = source.type.kind === "pointer";
  if (isCopy ? mayCopyNonIntegralPointers(edit.fn.module) : size > 1 && source.kind !== "int") return null;
  const type = call.type.context.integerType(8 * size);
  const alignOf = (index: number): number => {
    return Math.max(statedAlignOf(call, index), Math.min(size, knownAlignOf(call.operands[index]!, layout)));
  };
  let value = source;
  if (isCopy) value = inheritAccess(edit.load(type, source, alignOf(1)), call);
  else if (source.kind === "int") value = constantInt(type, source.unsigned * (maskOf(type.bits) / 0xffn));
  inheritAccess(edit.store(value, destination, alignOf(0)), call);
  return edit.erase(call);
}

export const memory: Family = {
  statistic: "memory accesses rewritten",
  rules: { bitcast: [loadAsResultType], load: [loadBothSides], store: [rewriteStore], call: [shrinkBlockWrite] },
};
