/** C's allocation functions, on the heap of heap.ts. */
import { constantInt, type Value, zeroOf } from "@wyrm/ir-core";
import { ALIGNMENT, allocate, discard, extend, HEADER, MAX_REQUEST, reuse, sizeOf, trim, trimFront } from "./heap.ts";
import { type Definition, Routine } from "./routine.ts";

const chunkOf = (r: Routine, payload: Value): Value => r.sub(r.toI32(payload), HEADER);
const payloadOf = (r: Routine, chunk: Value): Value => r.toPointer(r.add(chunk, HEADER));
const isNull = (r: Routine, pointer: Value): Value => r.icmp("eq", pointer, zeroOf(pointer.type));
const failIf = (r: Routine, condition: Value): void => r.returnIf(condition, zeroOf(r.module.context.ptr));

function chunkSizeFor(r: Routine, request: Value): Value {
  failIf(r, r.icmp("ugt", request, MAX_REQUEST));
  return r.and(r.add(r.toI32(request), HEADER + ALIGNMENT - 1), -ALIGNMENT);
}

function allocateOrFail(r: Routine, size: Value): Value {
  const chunk = allocate(r, size);
  failIf(r, r.isZero(chunk));
  return chunk;
}

const malloc: Definition = {
  type: ["ptr", "size"],
  body(r, request) {
    const size = chunkSizeFor(r, request);
    reuse(r, size, (chunk) => r.ret(payloadOf(r, chunk)));
    return payloadOf(r, allocateOrFail(r, size));
  },
};

function mallocOrFail(r: Routine, request: Value): Value {
  const payload = r.call(Routine.define(r.module, "malloc", malloc, false), [request]);
  failIf(r, isNull(r, payload));
  return payload;
}

export const allocator: Readonly<Record<string, Definition>> = {
  malloc,
  free: {
    type: ["void", "ptr"],
    body: (r, payload) => r.when(r.isSet(r.toI32(payload)), () => discard(r, chunkOf(r, payload))),
  },
  calloc: {
    type: ["ptr", "size", "size"],
    body(r, count, each) {
      const product = r.intrinsic("llvm.umul.with.overflow", [count, each]);
      failIf(r, r.extractValue(product, 1));
      const request = r.extractValue(product, 0);
      const payload = mallocOrFail(r, request);
      r.intrinsic("llvm.memset", [payload, constantInt(r.module.context.i8, 0), request, false]);
      return payload;
    },
  },
  realloc: {
    type: ["ptr", "ptr", "size"],
    body(r, payload, request) {
      r.when(isNull(r, payload), () => r.ret(mallocOrFail(r, request)));
      const [chunk, size] = [chunkOf(r, payload), chunkSizeFor(r, request)];
      extend(r, chunk, size);
      const held = sizeOf(r, chunk);
      r.when(r.icmp("uge", held, size), () => {
        trim(r, chunk, size);
        r.ret(payload);
      });
      const moved = mallocOrFail(r, request);
      r.intrinsic("llvm.memcpy", [moved, payload, r.sub(held, HEADER), false]);
      discard(r, chunk);
      return moved;
    },
  },
  aligned_alloc: {
    type: ["ptr", "size", "size"],
    body(r, alignment, request) {
      failIf(r, r.icmp("ne", r.intrinsic("llvm.ctpop", [alignment]), 1));
      r.when(r.icmp("ule", alignment, ALIGNMENT), () => r.ret(mallocOrFail(r, request)));
      const padded = allocateOrFail(r, chunkSizeFor(r, r.intrinsic("llvm.uadd.sat", [request, alignment])));
      const chunk = trimFront(r, padded, r.and(r.sub(-HEADER, padded), r.sub(r.toI32(alignment), 1)));
      trim(r, chunk, chunkSizeFor(r, request));
      return payloadOf(r, chunk);
    },
  },
};
