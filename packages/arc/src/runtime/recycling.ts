/**
 * Keeps freed blocks on a list for each size, a set of lists for each thread, which takes no lock and no atomic update.
 *
 * Every block still comes from `malloc`, which is asked for its size, so `free` may be used on it and any thread may
 * keep it. The lists are bounded, and a thread gives its blocks back when it ends.
 */
import { type IrFunction, type Operand, type Value, zeroOf } from "@wyrm/ir-core";
import type { Emitter } from "./emitter.ts";
import { free, mallocOrAbort, type Storage } from "./storage.ts";
import type { Workshop } from "./workshop.ts";

/** The blocks of list n hold at least `16 n + 8` bytes, which are the sizes that glibc grants. */
const LISTS = 16;

/** A list has its first block, which starts with the next, and its room, of which a block of list n takes n. */
const [FIRST, ROOM] = [0, 1];
const ROOM_PER_LIST = (512 * 1024) / 16;

/** Whether the target has `malloc_usable_size` and pthreads, and nothing needs to see each `free`. */
export function canRecycle(shop: Workshop): boolean {
  const hasOwnAllocator = ["malloc", "free"].some((name) => shop.module.getGlobal(name)?.isDeclaration === false);
  const isLinux64 = shop.targets(/linux/) && shop.module.dataLayout.pointerBits() === 64;
  return isLinux64 && shop.sanitizers.length === 0 && !hasOwnAllocator;
}

function listFor(e: Emitter, size: Value): Value {
  return e.lshr(e.add(size, 7), 4, "list");
}

/** The blocks of list 0 would be too small for a header. */
function isKept(e: Emitter, index: Value): Value {
  return e.icmp("ult", e.sub(index, 1), LISTS - 1);
}

/** Zeroes a block. Overlapping stores serve the commonest sizes with no branch between them. */
function clear(e: Emitter, block: Value, index: Value): void {
  const zero = zeroOf(e.context.vectorType(e.context.i64, 2));
  const clearAt = (offset: Operand): unknown => e.store(zero, e.ptradd(block, offset), { align: 8 });
  const last = e.sub(e.shl(index, 4), 8, "last");
  for (const offset of [0, 8, e.shl(index, 3), last]) clearAt(offset);
  e.when(e.icmp("ugt", index, 3), () => {
    const offset = e.local(e.word, "offset", 8);
    e.repeat(
      () => e.icmp("ult", e.increase(offset, 16), last),
      () => clearAt(e.load(offset)),
    );
  });
}

export class Recycler implements Storage {
  private readonly shop: Workshop;

  constructor(shop: Workshop) {
    this.shop = shop;
    shop.runAtExit(this.shutDown());
  }

  reuse(e: Emitter, size: Value, use: (block: Value) => void): void {
    const index = listFor(e, size);
    e.when(isKept(e, index), () => {
      const list = this.list(e, index);
      const first = e.load(e.field(list, FIRST), "first");
      e.when(e.isNotNull(first), () => {
        e.store(e.load(first, { type: e.context.ptr }), e.field(list, FIRST));
        e.increase(e.field(list, ROOM), index);
        clear(e, first, index);
        use(first);
      });
    });
  }

  obtain(e: Emitter, size: Value): Value {
    return mallocOrAbort(this.shop, e, e.add(e.shl(listFor(e, size), 4), 8));
  }

  giveBack(e: Emitter, block: Value): void {
    const size = this.shop.callLibrary(e, "malloc_usable_size", ["word", "ptr"], block);
    const index = e.lshr(e.sub(size, 8), 4, "list");
    const done = e.newBlock("returned");
    e.when(isKept(e, index), () => {
      const list = this.list(e, index);
      const room = e.sub(e.load(e.field(list, ROOM)), index, "room");
      e.when(e.icmp("sge", room, 0), () => {
        e.store(room, e.field(list, ROOM));
        e.store(e.load(e.field(list, FIRST)), block);
        e.store(block, e.field(list, FIRST));
        e.br(done);
      });
      e.when(e.icmp("eq", e.load(this.hasStarted(e)), 0), () => e.call(this.startThread()));
    });
    free(this.shop, e, block);
    e.br(done);
    e.moveTo(done);
  }

  /** One of this thread's lists. They have no room until the thread has arranged to empty them. */
  private list(e: Emitter, index: Value): Value {
    const type = e.context.arrayType(e.context.structType([e.context.ptr, e.word]), LISTS);
    return e.gep(this.shop.addressOf(e, this.shop.state("lists", type, "thread")), [0, index]);
  }

  private hasStarted(e: Emitter): Value {
    return this.shop.addressOf(e, this.shop.state("has_started", e.context.i32, "thread"));
  }

  private forEachList(e: Emitter, code: (list: Value) => void): void {
    const index = e.local(e.word, "list", 0);
    e.repeat(
      () => e.icmp("ult", e.increase(index, 1), LISTS),
      () => code(this.list(e, e.load(index))),
    );
  }

  /** The key whose destructor ends a thread's lists, whether it exists, and the `pthread_once_t` that makes it. */
  private shared(name: "key" | "has_key" | "once"): Value {
    return this.shop.state(name, this.shop.context.i32, "process");
  }

  private startThread(): IrFunction {
    const { shop } = this;
    const makeKey = shop.helper("make_key", ["void"], (e) => {
      const error = shop.callLibrary(
        e,
        "pthread_key_create",
        ["i32", "ptr", "ptr"],
        this.shared("key"),
        this.endThread(),
      );
      e.when(e.icmp("eq", error, 0), () => e.store(1, this.shared("has_key"), { ordering: "release" }));
    });
    return shop.helper("start_thread", ["void"], (e) => {
      e.function.attributes = e.function.attributes.with("fn", "cold", "noinline");
      e.store(1, this.hasStarted(e));
      shop.callLibrary(e, "pthread_once", ["i32", "ptr", "ptr"], this.shared("once"), makeKey);
      e.returnIf(e.icmp("eq", e.load(this.shared("has_key"), { ordering: "acquire" }), 0));
      // Any value but null has the destructor run.
      const key = this.shared("key");
      e.returnIf(e.icmp("ne", shop.callLibrary(e, "pthread_setspecific", ["i32", "i32", "ptr"], e.load(key), key), 0));
      this.forEachList(e, (list) => e.store(ROOM_PER_LIST, e.field(list, ROOM)));
    });
  }

  /** What the thread frees afterwards goes to `free`. */
  private endThread(): IrFunction {
    return this.shop.helper("end_thread", ["void", "ptr"], (e) =>
      this.forEachList(e, (list) => {
        e.store(0, e.field(list, ROOM));
        e.repeat(
          () => e.isNotNull(e.load(e.field(list, FIRST))),
          () => {
            const first = e.load(e.field(list, FIRST), "first");
            e.store(e.load(first, { type: e.context.ptr }), e.field(list, FIRST));
            free(this.shop, e, first);
          },
        );
      }),
    );
  }

  /** The key's destructor does not run for the thread that exits, and must not run once its code has been unloaded. */
  private shutDown(): IrFunction {
    return this.shop.helper("shut_down", ["void"], (e) => {
      e.returnIf(e.icmp("eq", e.atomicrmw("xchg", this.shared("has_key"), 0), 0));
      this.shop.callLibrary(e, "pthread_key_delete", ["i32", "i32"], e.load(this.shared("key")));
      e.call(this.endThread(), [e.null]);
    });
  }
}
