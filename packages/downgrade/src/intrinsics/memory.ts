/** Intrinsics on pointers and memory. */
import { type PointerType, scalarTypeOf, type Type, type Value, zeroOf } from "@wyrm/ir-core";
import type { Emitter } from "../emitter.ts";
import { type Expansion, type Expansions, fixed, immediate, type Outcome } from "./expansion.ts";

/** `pointer` if `isOn`, and otherwise scratch space, so that an access needs no branch. */
function orScratch(x: Emitter, isOn: Value, pointer: Value, type: Type): Value {
  return x.select(isOn, pointer, x.slotFor(type));
}

function isOnStackSide({ module }: Emitter, ...pointers: Value[]): boolean {
  return pointers.every(({ type }) => (type as PointerType).addressSpace === module.dataLayout.allocaAddressSpace);
}

/**
 * Runs `step` for each element, of which the third argument gives the count. For none it runs once, on scratch space.
 * The loop is built later, so `step` must fetch any argument anew: the walk may have replaced it by then.
 */
function forEachElement(x: Emitter, type: Type, pointers: Value[], step: (...elements: Value[]) => void): Outcome {
  if (!isOnStackSide(x, ...pointers)) return "impossible";
  const isNeeded = x.icmp("ne", x.original.operands[2]!, 0);
  const bases = pointers.map((pointer) => orScratch(x, isNeeded, pointer, type));
  x.replaceWithLoop((entry) => {
    const length = x.resize(x.original.operands[2]!, x.module.context.integerType(x.module.dataLayout.indexBits()));
    const index = x.phi(length.type, [[0, entry]]);
    step(...bases.map((base) => x.gep(base, [index], { type })));
    const next = x.add(index, 1);
    index.addIncoming(next, x.block);
    return { isDone: x.icmp("uge", next, length), result: null };
  });
  return "looped";
}

/** The accesses are volatile, or an optimiser would make the loop the library call that it must not be. */
const BYTE_BY_BYTE = { align: 1, isVolatile: true } as const;

const copyInline: Expansion = (x, _, destination, source) => {
  const { i8 } = x.module.context;
  return forEachElement(x, i8, [destination, source], (to, from) => {
    x.store(x.load(from, { ...BYTE_BY_BYTE, type: i8 }), to, BYTE_BY_BYTE);
  });
};

/** The address of each lane's element, where those that are switched on are consecutive. */
function packedAddresses(x: Emitter, pointer: Value, mask: Value, type: Type): Value[] {
  let count: Value = zeroOf(x.module.context.i32);
  return x.lanesOf(mask).map((isOn) => {
    const address = orScratch(x, isOn, x.gep(pointer, [count], { type }), type);
    count = x.add(count, x.zext(isOn, count.type));
    return address;
  });
}

const maskPointer: Expansion = (x, { type }, pointer, mask) => {
  if (x.module.dataLayout.isNonIntegral((scalarTypeOf(type) as PointerType).addressSpace)) return "impossible";
  // An offset keeps the pointer's provenance, as `inttoptr` would not.
  const address = x.ptrtoint(pointer, mask.type);
  return x.ptradd(pointer, x.sub(x.and(address, mask), address));
};

export const memoryExpansions: Expansions = {
  ptrmask: maskPointer,
  // A coroutine may go on in another thread, and only the intrinsic keeps the address from being reused there.
  "threadlocal.address": (x, _, variable) =>
    x.function.attributes.fn.has("presplitcoroutine") ? "impossible" : variable,
  "memcpy.inline": copyInline,
  "memset.inline": (x, call, destination, { type }) =>
    forEachElement(x, type, [destination], (to) => void x.store(call.operands[1]!, to, BYTE_BY_BYTE)),
  "experimental.memset.pattern": (x, call, destination, { type }, _count, isVolatile) => {
    // The layout is the older one by now, in which such an integer may take less room than it did.
    if (type.kind === "integer" && type.bits > 128 && x.module.dataLayout.allocSize(type) % 16 !== 0)
      return "impossible";
    return forEachElement(x, type, [destination], (to) => {
      x.store(call.operands[1]!, to, { align: 1, isVolatile: immediate(isVolatile) !== 0 });
    });
  },
  "masked.expandload": fixed((x, { type }, pointer, mask, rest) => {
    if (!isOnStackSide(x, pointer)) return "impossible";
    const element = scalarTypeOf(type);
    const lanes = packedAddresses(x, pointer, mask, element).map((at) => x.load(at, { type: element, align: 1 }));
    return x.select(mask, x.fromLanes(type, lanes), rest);
  }),
  "masked.compressstore": fixed((x, _, vector, pointer, mask) => {
    if (!isOnStackSide(x, pointer)) return "impossible";
    const addresses = packedAddresses(x, pointer, mask, scalarTypeOf(vector.type));
    for (const [i, at] of addresses.entries()) x.store(x.extractElement(vector, i), at, { align: 1 });
    return "done";
  }),
};
