/**
 * What the checking build knows of each address that has held an object. It is a table beside the heap, since objects
 * may also be static, on the stack or in a language's own pool. Records are reused with their address and never freed.
 */
import { constantInt, type IrFunction, type StructType, type Value } from "@wyrm/ir-core";
import type { Emitter } from "./emitter.ts";
import { mallocOrAbort } from "./storage.ts";
import type { Workshop } from "./workshop.ts";

const BUCKETS = 1 << 16;

/** `size` is 0 unless the storage came from `rc.alloc` and has not been given back. */
const fields = { next: 0, address: 1, size: 2, stage: 3, thread: 4, serial: 5 } as const;

/** A dead object's strong count has reached 0. Nothing is known of an address that was never allocated or cast. */
export const stages = { unknown: 0, untyped: 1, alive: 2, dead: 3, freed: 4 } as const;

function recordType(e: Emitter): StructType {
  const { ptr, i32 } = e.context;
  return e.context.structType([ptr, ptr, e.word, i32, i32, i32]);
}

export function fieldOf(e: Emitter, record: Value, name: keyof typeof fields): Value {
  return e.field(record, fields[name], { type: recordType(e), name });
}

/** Runs code, which must not return, while no other thread is in the checking build. */
export function exclusively(shop: Workshop, e: Emitter, code: () => void): void {
  const lock = shop.state("lock", e.context.i32, "process");
  e.repeat(
    () => e.icmp("ne", e.atomicrmw("xchg", lock, 1, { ordering: "acquire" }), 0),
    () => shop.targets(/linux|apple|bsd/) && shop.callLibrary(e, "sched_yield", ["i32"]),
  );
  code();
  e.store(0, lock, { ordering: "release" });
}

/** `record_of(address)` finds or makes the record. */
export function recordOf(shop: Workshop): IrFunction {
  return shop.helper("record_of", ["ptr", "ptr"], (e, address) => {
    const table = shop.state("records", e.context.arrayType(e.context.ptr, BUCKETS), "process");
    const bucket = e.gep(table, [0, e.and(e.lshr(e.ptrtoint(address, e.word), 4), BUCKETS - 1)], "bucket");
    const cursor = e.local(e.context.ptr, "cursor", e.load(bucket));
    e.repeat(
      () => e.isNotNull(e.load(cursor)),
      () => {
        const record = e.load(cursor);
        e.returnIf(e.icmp("eq", e.load(fieldOf(e, record, "address")), address), record);
        e.store(e.load(fieldOf(e, record, "next")), cursor);
      },
    );
    const size = constantInt(e.word, shop.module.dataLayout.allocSize(recordType(e)));
    const record = mallocOrAbort(shop, e, size);
    e.fillBytes(record, 0, size);
    e.store(address, fieldOf(e, record, "address"));
    e.store(e.load(bucket), fieldOf(e, record, "next"));
    e.store(record, bucket);
    e.ret(record);
  });
}

/** `this_thread()` gives a number above 0 that no other thread has had. */
export function thisThread(shop: Workshop): IrFunction {
  return shop.helper("this_thread", ["i32"], (e) => {
    const own = shop.addressOf(e, shop.state("thread", e.context.i32, "thread"));
    e.when(e.icmp("eq", e.load(own), 0), () =>
      e.store(e.increase(shop.state("threads", e.context.i32, "process"), 1), own),
    );
    e.ret(e.load(own));
  });
}
