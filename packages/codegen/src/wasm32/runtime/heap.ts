/**
 * The heap: chunks with boundary tags, in lists by size. Every operation takes constant time, amortised.
 *
 *   in use:  [size | flags] payload ...
 *   free:    [size | flags] [next] [previous] ... [size]
 *
 * Each field has 4 bytes. A chunk's address is that of its header, 4 below a multiple of 16, and its size is a multiple
 * of 16. No two free chunks are neighbours. Memory comes from `memory.grow` in segments, each of which ends in the header
 * of an empty chunk that is in use; one that follows the last directly is joined to it, and the host may grow the memory
 * between them.
 *
 * A small chunk that is freed stays marked as in use, on a stack for its size. The stacks are emptied before memory grows.
 */
import { constantInt, type Operand, type Value, zeroOf } from "@wyrm/ir-core";
import type { Definition, Routine } from "./routine.ts";

export const HEADER = 4;
export const ALIGNMENT = 16;
const PAGE_BITS = 16;
/** With more, a chunk's size could wrap. */
export const MAX_REQUEST = 2 ** 32 - 2 ** 18;
const MAX_STACKED = 256;

const [NEXT, PREVIOUS] = [4, 8];
const [IS_FREE, FOLLOWS_FREE] = [1, 2];

/** Sizes below 256 have a list each. Above, eight lists share each power of two. */
const LISTS = 224;
/** The heap's variables, by their offsets: the last segment's end, a bit for each list, the stacks and the lists. */
const state = { end: 0, occupied: 4, stacks: 32, lists: 128, size: 128 + 4 * LISTS };

const i32Of = (r: Routine, value: number): Value => constantInt(r.module.context.i32, value);

function fieldOf(r: Routine, address: Value, offset = 0): Value {
  return r.ptradd(r.toPointer(address), offset, { type: r.module.context.i32, flags: ["inbounds", "nuw"] });
}

function stateAt(r: Routine, offset: number, index?: Value): Value {
  const { module } = r;
  const { i32 } = module.context;
  const type = module.context.arrayType(i32, state.size / 4);
  const variable =
    module.getGlobal("__wyrm.heap") ??
    Object.assign(module.addVariable("__wyrm.heap", type, zeroOf(type)), { linkage: "internal", align: 4 });
  const options = { type: i32, flags: ["inbounds", "nuw"] } as const;
  const first = r.ptradd(variable, offset, options);
  return index === undefined ? first : r.gep(first, [index], options);
}

function update(r: Routine, field: Value, opcode: "and" | "or", operand: Operand): void {
  r.store(r.binary(opcode, r.load(field), operand), field);
}

const headerOf = (r: Routine, chunk: Value): Value => r.load(fieldOf(r, chunk));
const hasFlag = (r: Routine, chunk: Value, flag: number): Value => r.isSet(r.and(headerOf(r, chunk), flag));
export const sizeOf = (r: Routine, chunk: Value): Value => r.and(headerOf(r, chunk), -ALIGNMENT);

/** For a chunk that is in use. */
function resize(r: Routine, chunk: Value, size: Value): void {
  r.store(r.or(r.and(headerOf(r, chunk), FOLLOWS_FREE), size), fieldOf(r, chunk));
}

function listFor(r: Routine, size: Value): Value {
  const units = r.lshr(size, 4);
  const shift = r.sub(28, r.intrinsic("llvm.ctlz", [r.or(units, 8), true]));
  return r.add(r.shl(shift, 3), r.lshr(units, shift));
}

const wordFor = (r: Routine, list: Value): Value => stateAt(r, state.occupied, r.lshr(list, 5));
const bitFor = (r: Routine, list: Value): Value => r.shl(1, r.and(list, 31));

function unlink(r: Routine, chunk: Value): void {
  const definition: Definition = {
    type: ["void", "i32"],
    body(r, chunk) {
      const [next, previous] = [r.load(fieldOf(r, chunk, NEXT)), r.load(fieldOf(r, chunk, PREVIOUS))];
      r.when(r.isSet(next), () => r.store(previous, fieldOf(r, next, PREVIOUS)));
      r.when(r.isSet(previous), () => {
        r.store(next, fieldOf(r, previous, NEXT));
        r.ret();
      });
      const list = listFor(r, sizeOf(r, chunk));
      r.store(next, stateAt(r, state.lists, list));
      r.when(r.isZero(next), () => update(r, wordFor(r, list), "and", r.xor(bitFor(r, list), -1)));
    },
  };
  r.callHelper("unlink", definition, chunk);
}

/** Marks a chunk as free and lists it. Neither neighbour is free. */
function enlist(r: Routine, chunk: Value, size: Value): void {
  const definition: Definition = {
    type: ["void", "i32", "i32"],
    body(r, chunk, size) {
      const footer = r.add(chunk, r.sub(size, 4));
      r.store(r.or(size, IS_FREE), fieldOf(r, chunk));
      r.store(size, fieldOf(r, footer));
      update(r, fieldOf(r, footer, 4), "or", FOLLOWS_FREE);
      const list = listFor(r, size);
      const head = stateAt(r, state.lists, list);
      const next = r.load(head);
      r.store(next, fieldOf(r, chunk, NEXT));
      r.store(0, fieldOf(r, chunk, PREVIOUS));
      r.store(chunk, head);
      r.when(r.isSet(next), () => r.store(chunk, fieldOf(r, next, PREVIOUS)));
      update(r, wordFor(r, list), "or", bitFor(r, list));
    },
  };
  r.callHelper("enlist", definition, chunk, size);
}

/** Makes the free chunk after one that is in use a part of it. */
function absorb(r: Routine, chunk: Value, next: Value): void {
  unlink(r, next);
  const size = r.add(sizeOf(r, chunk), sizeOf(r, next));
  resize(r, chunk, size);
  update(r, fieldOf(r, r.add(chunk, size)), "and", ~FOLLOWS_FREE);
}

/** Frees a chunk, and merges it with its neighbours. */
function release(r: Routine, chunk: Value): void {
  const definition: Definition = {
    type: ["void", "i32"],
    body(r, chunk) {
      const next = r.add(chunk, sizeOf(r, chunk));
      r.when(hasFlag(r, next, IS_FREE), () => absorb(r, chunk, next));
      r.when(hasFlag(r, chunk, FOLLOWS_FREE), () => {
        const before = r.load(fieldOf(r, r.sub(chunk, 4)));
        const previous = r.sub(chunk, before);
        unlink(r, previous);
        enlist(r, previous, r.add(before, sizeOf(r, chunk)));
        r.ret();
      });
      enlist(r, chunk, sizeOf(r, chunk));
    },
  };
  r.callHelper("release", definition, chunk);
}

/** Cuts a chunk that is in use in two, and gives the second. */
function split(r: Routine, chunk: Value, size: Value): Value {
  const rest = r.add(chunk, size);
  r.store(r.sub(sizeOf(r, chunk), size), fieldOf(r, rest));
  resize(r, chunk, size);
  return rest;
}

/** Frees all of a chunk but `size` bytes. */
export function trim(r: Routine, chunk: Value, size: Value): void {
  r.when(r.icmp("ugt", sizeOf(r, chunk), size), () => release(r, split(r, chunk, size)));
}

/** Frees the first `size` bytes of a chunk, and gives the rest. */
export function trimFront(r: Routine, chunk: Value, size: Value): Value {
  r.when(r.isSet(size), () => {
    split(r, chunk, size);
    release(r, chunk);
  });
  return r.add(chunk, size);
}

/** Lets a chunk take in its next neighbour, if that is free and then it has `size` bytes. */
export function extend(r: Routine, chunk: Value, size: Value): void {
  const held = sizeOf(r, chunk);
  const next = r.add(chunk, held);
  const suffices = r.icmp("uge", r.add(held, sizeOf(r, next)), size);
  r.when(r.and(hasFlag(r, next, IS_FREE), suffices), () => absorb(r, chunk, next));
}

/** A free chunk of at least `size` bytes, or 0. Of the list for that size it tries only the first. */
function findFree(r: Routine, size: Value): Value {
  const definition: Definition = {
    type: ["i32", "i32"],
    body(r, size) {
      const own = listFor(r, size);
      const first = r.load(stateAt(r, state.lists, own));
      r.when(r.isSet(first), () => r.returnIf(r.icmp("uge", sizeOf(r, first), size), first));
      r.iterate(
        r.add(own, 1),
        (list) => r.icmp("ult", list, LISTS),
        (list) => {
          const bits = r.lshr(r.load(wordFor(r, list)), r.and(list, 31));
          r.when(r.isSet(bits), () =>
            r.ret(r.load(stateAt(r, state.lists, r.add(list, r.intrinsic("llvm.cttz", [bits, true]))))),
          );
          return r.add(r.or(list, 31), 1);
        },
      );
      return 0;
    },
  };
  return r.callHelper("find_free", definition, size);
}

function emptyStacks(r: Routine): void {
  const emptyStack = (index: Value): Value => {
    const top = stateAt(r, state.stacks, index);
    const releaseOne = (chunk: Value): Value => {
      const next = r.load(fieldOf(r, chunk, NEXT));
      release(r, chunk);
      return next;
    };
    r.store(
      r.iterate(r.load(top), (chunk) => r.isSet(chunk), releaseOne),
      top,
    );
    return r.sub(index, 1);
  };
  r.iterate(i32Of(r, MAX_STACKED / ALIGNMENT), (index) => r.isSet(index), emptyStack);
}

function callMemoryIntrinsic(r: Routine, operation: "size" | "grow", ...operands: Value[]): Value {
  const { module } = r;
  const name = `llvm.wasm.memory.${operation}.i32`;
  const args = [i32Of(r, 0), ...operands];
  const type = module.context.functionType(
    module.context.i32,
    args.map((each) => each.type),
  );
  return r.call(module.getFunction(name) ?? module.addFunction(name, type), args);
}

/** The size of the free chunk that new memory would be joined to. */
function freeAtEnd(r: Routine): Value {
  const definition: Definition = {
    type: ["i32"],
    body(r) {
      const end = r.load(stateAt(r, state.end));
      r.returnIf(r.or(r.isZero(end), r.icmp("ne", r.lshr(end, PAGE_BITS), callMemoryIntrinsic(r, "size"))), 0);
      const last = r.sub(end, HEADER);
      return r.select(hasFlag(r, last, FOLLOWS_FREE), r.load(fieldOf(r, r.sub(last, 4))), 0);
    },
  };
  return r.callHelper("free_at_end", definition);
}

/** Adds pages to the heap, and gives the free chunk that they end up in, or 0. */
function addPages(r: Routine, pages: Value): Value {
  const definition: Definition = {
    type: ["i32", "i32"],
    body(r, pages) {
      const firstPage = callMemoryIntrinsic(r, "grow", pages);
      r.returnIf(r.icmp("eq", firstPage, -1), 0);
      const [start, end] = [r.shl(firstPage, PAGE_BITS), r.shl(r.add(firstPage, pages), PAGE_BITS)];
      const isJoined = r.icmp("eq", start, r.load(stateAt(r, state.end)));
      const [chunk, last] = [
        r.add(start, r.select(isJoined, i32Of(r, -HEADER), ALIGNMENT - HEADER)),
        r.sub(end, HEADER),
      ];
      r.store(end, stateAt(r, state.end));
      // New memory is zero, so both headers already say that they are in use.
      resize(r, chunk, r.sub(last, chunk));
      release(r, chunk);
      return r.sub(last, r.load(fieldOf(r, r.sub(last, 4))));
    },
  };
  return r.callHelper("add_pages", definition, pages);
}

/** As `findFree`, by all means. */
function findOrGrow(r: Routine, size: Value): Value {
  const definition: Definition = {
    type: ["i32", "i32"],
    body(r, size) {
      const returnIfFound = (chunk: Value): void => r.returnIf(r.isSet(chunk), chunk);
      returnIfFound(findFree(r, size));
      emptyStacks(r);
      returnIfFound(findFree(r, size));
      const pages = r.add(r.lshr(r.intrinsic("llvm.usub.sat", [size, freeAtEnd(r)]), PAGE_BITS), 1);
      // Growing is slow, and a page costs nothing until it is touched.
      returnIfFound(addPages(r, r.add(pages, r.lshr(callMemoryIntrinsic(r, "size"), 2))));
      returnIfFound(addPages(r, pages));
      return r.iterate(
        r.load(stateAt(r, state.lists, listFor(r, size))),
        (chunk) => r.isSet(chunk),
        (chunk) => {
          r.returnIf(r.icmp("uge", sizeOf(r, chunk), size), chunk);
          return r.load(fieldOf(r, chunk, NEXT));
        },
      );
    },
  };
  return r.callHelper("find_or_grow", definition, size);
}

/** A chunk of just `size` bytes, or 0. */
export function allocate(r: Routine, size: Value): Value {
  const definition: Definition = {
    type: ["i32", "i32"],
    body(r, size) {
      const chunk = findOrGrow(r, size);
      r.returnIf(r.isZero(chunk), 0);
      unlink(r, chunk);
      const spare = r.sub(sizeOf(r, chunk), size);
      const rest = r.add(chunk, size);
      r.store(size, fieldOf(r, chunk));
      update(r, fieldOf(r, rest), "and", ~FOLLOWS_FREE);
      r.when(r.isSet(spare), () => enlist(r, rest, spare));
      return chunk;
    },
  };
  return r.callHelper("allocate", definition, size);
}

/** If the stack for a size has a chunk, hands it to `use`. */
export function reuse(r: Routine, size: Value, use: (chunk: Value) => void): void {
  r.when(r.icmp("ule", size, MAX_STACKED), () => {
    const top = stateAt(r, state.stacks, r.lshr(size, 4));
    const chunk = r.load(top);
    r.when(r.isSet(chunk), () => {
      r.store(r.load(fieldOf(r, chunk, NEXT)), top);
      use(chunk);
    });
  });
}

export function discard(r: Routine, chunk: Value): void {
  const size = sizeOf(r, chunk);
  const isSmall = r.icmp("ule", size, MAX_STACKED);
  r.when(isSmall, () => {
    const top = stateAt(r, state.stacks, r.lshr(size, 4));
    r.store(r.load(top), fieldOf(r, chunk, NEXT));
    r.store(chunk, top);
  });
  r.when(r.isZero(isSmall), () => release(r, chunk));
}
