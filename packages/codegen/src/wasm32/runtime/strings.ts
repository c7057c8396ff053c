/** C's functions on memory and strings. */
import { type Value, zeroOf } from "@wyrm/ir-core";
import type { Definition, Routine } from "./routine.ts";

function byteAt(r: Routine, start: Value, index: Value): Value {
  const { i8, i32 } = r.module.context;
  return r.zext(r.load(r.ptradd(start, index), { type: i8 }), i32);
}

/** Returns from the function unless the bytes at an index are equal, and gives that byte. */
function commonByte(r: Routine, left: Value, right: Value, index: Value): Value {
  const byte = byteAt(r, left, index);
  const difference = r.sub(byte, byteAt(r, right, index));
  r.returnIf(r.isSet(difference), difference);
  return byte;
}

function forEachIndex(r: Routine, first: Value, end: Value, body: (index: Value) => unknown): void {
  r.iterate(
    first,
    (index) => r.icmp("ult", index, end),
    (index) => {
      body(index);
      return r.add(index, 1);
    },
  );
}

/** The first index at which `byteFor` gives 0. */
function findZero(r: Routine, byteFor: (index: Value) => Value): Value {
  return r.iterate(
    zeroOf(r.size),
    (index) => r.isSet(byteFor(index)),
    (index) => r.add(index, 1),
  );
}

const copying = (intrinsic: string): Definition => ({
  type: ["ptr", "ptr", "ptr", "size"],
  body(r, to, from, count) {
    r.intrinsic(intrinsic, [to, from, count, false]);
    return to;
  },
});

const memcmp: Definition = {
  type: ["i32", "ptr", "ptr", "size"],
  body(r, left, right, count) {
    const wordAt = (start: Value, index: Value): Value =>
      r.load(r.ptradd(start, index), { type: r.module.context.i64, align: 1 });
    const compareBytesFrom = (first: Value): void => {
      forEachIndex(r, first, count, (index) => commonByte(r, left, right, index));
      r.ret(0);
    };
    const skipWord = (index: Value): Value => {
      r.when(r.icmp("ne", wordAt(left, index), wordAt(right, index)), () => compareBytesFrom(index));
      return r.add(index, 8);
    };
    compareBytesFrom(r.iterate(zeroOf(r.size), (index) => r.icmp("uge", r.sub(count, index), 8), skipWord));
  },
};

export const strings: Readonly<Record<string, Definition>> = {
  memcpy: copying("llvm.memcpy"),
  memmove: copying("llvm.memmove"),
  memset: {
    type: ["ptr", "ptr", "i32", "size"],
    body(r, to, byte, count) {
      r.intrinsic("llvm.memset", [to, r.trunc(byte, r.module.context.i8), count, false]);
      return to;
    },
  },
  memcmp,
  bcmp: memcmp,
  memchr: {
    type: ["ptr", "ptr", "i32", "size"],
    body(r, start, wanted, count) {
      const byte = r.and(wanted, 0xff);
      forEachIndex(r, zeroOf(r.size), count, (index) =>
        r.when(r.icmp("eq", byteAt(r, start, index), byte), () => r.ret(r.ptradd(start, index))),
      );
      return zeroOf(start.type);
    },
  },
  strlen: { type: ["size", "ptr"], body: (r, text) => findZero(r, (index) => byteAt(r, text, index)) },
  strcmp: {
    type: ["i32", "ptr", "ptr"],
    body(r, left, right) {
      findZero(r, (index) => commonByte(r, left, right, index));
      return 0;
    },
  },
};
