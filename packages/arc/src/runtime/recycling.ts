/**
 * Keeps freed blocks on a list for each size, a set of lists for each thread, which takes no lock and no atomic update.
 *
 * Every block still comes from `malloc`, which is asked for its size, so `free` may be used on it and any thread may
 * keep it. The lists are bounded, and a thread gives its blocks back when it ends.
 */
import { constantInt, type IrFunction, type Value } from "@wyrm/ir-core";
import type { Emitter } from "./emitter.ts";
import { free, mallocOrAbort, type Storage } from "./storage.ts";
import type { Workshop } from "./workshop.ts";

/** The blocks of list n hold at least `16 n + 8` bytes, which are the sizes that glibc grants. */
const LISTS = 16;
const BYTES_PER_LIST = 512 * 1024;

/** A listed block starts with the next block, and then the bytes in the list from it on. */
const [NEXT, TOTAL] = [0, 8];

/** Whether the target has `malloc_usable_size` and pthreads, and nothing needs to see each `free`. */
export function canRecycle(shop: Workshop): boolean {
  const hasOwnAllocator = ["malloc", "free"].some((name) => shop.module.getGlobal(name)?.isDeclaration === false);
  const isLinux64 = shop.targets(/linux/) && shop.module.dataLayout.pointerBits() === 64;
  return isLinux64 && shop.sanitizers.length === 0 && !hasOwnAllocator;
}

export class Recycler implements Storage {
  private readonly shop: Workshop;

  constructor(shop: Workshop) {
    this.shop = shop;
    shop.runAtExit(this.shutDown());
  }

  obtain(e: Emitter, size: Value): Value {
    const block = e.local(e.context.ptr, "block", e.null);
    const index = e.lshr(e.add(size, 7), 4, "list");
    const lists = e.load(this.ownLists(e), "lists");
    e.when(e.icmp("ult", index, LISTS), () =>
      e.when(e.isNotNull(lists), () => {
        const first = e.load(this.head(e, lists, index), "first");
        e.when(e.isNotNull(first), () => e.store(e.load(e.at(first, NEXT, e.context.ptr)), this.head(e, lists, index)));
        e.store(first, block);
      }),
    );
    e.when(e.isNull(e.load(block)), () => e.store(mallocOrAbort(this.shop, e, e.add(e.shl(index, 4), 8)), block));
    return e.load(block);
  }

  giveBack(e: Emitter, block: Value): void {
    const size = this.shop.callLibrary(e, "malloc_usable_size", ["word", "ptr"], block);
    const index = e.lshr(e.sub(size, 8), 4, "list");
    const lists = e.load(this.ownLists(e), "lists");
    const done = e.newBlock("returned");
    e.when(e.and(e.isNotNull(lists), e.icmp("ult", index, LISTS)), () => {
      const first = e.load(this.head(e, lists, index), "first");
      const total = e.local(e.word, "total", size);
      e.when(e.isNotNull(first), () => e.increase(total, e.load(e.at(first, TOTAL, e.word))));
      e.when(e.icmp("ule", e.load(total), BYTES_PER_LIST), () => {
        e.store(first, e.at(block, NEXT, e.context.ptr));
        e.store(e.load(total), e.at(block, TOTAL, e.word));
        e.store(block, this.head(e, lists, index));
        e.br(done);
      });
    });
    e.when(e.isNull(lists), () => e.call(this.startThread()));
    free(this.shop, e, block);
    e.br(done);
    e.moveTo(done);
  }

  private ownLists(e: Emitter): Value {
    return this.shop.addressOf(e, this.shop.state("lists", e.context.ptr, "thread"));
  }

  private head(e: Emitter, lists: Value, index: Value): Value {
    return e.gep(lists, [index], { type: e.context.ptr, name: "head" });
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
      shop.callLibrary(e, "pthread_once", ["i32", "ptr", "ptr"], this.shared("once"), makeKey);
      e.returnIf(e.icmp("eq", e.load(this.shared("has_key"), { ordering: "acquire" }), 0));
      const size = constantInt(e.word, 8 * LISTS);
      const lists = mallocOrAbort(shop, e, size);
      e.fillBytes(lists, 0, size);
      const error = shop.callLibrary(
        e,
        "pthread_setspecific",
        ["i32", "i32", "ptr"],
        e.load(this.shared("key")),
        lists,
      );
      e.when(
        e.icmp("eq", error, 0),
        () => e.store(lists, this.ownLists(e)),
        () => free(shop, e, lists),
      );
    });
  }

  private endThread(): IrFunction {
    return this.shop.helper("end_thread", ["void", "ptr"], (e, lists) => {
      e.store(e.null, this.ownLists(e));
      const index = e.local(e.word, "list", 0);
      const emptyList = (): void => {
        const head = this.head(e, lists, e.load(index));
        e.repeat(
          () => e.isNotNull(e.load(head)),
          () => {
            const first = e.load(head);
            e.store(e.load(e.at(first, NEXT, e.context.ptr)), head);
            free(this.shop, e, first);
          },
        );
        e.increase(index, 1);
      };
      e.repeat(() => e.icmp("ult", e.load(index), LISTS), emptyList);
      free(this.shop, e, lists);
    });
  }

  /** The key's destructor does not run for the thread that exits, and must not run once its code has been unloaded. */
  private shutDown(): IrFunction {
    return this.shop.helper("shut_down", ["void"], (e) => {
      e.returnIf(e.icmp("eq", e.atomicrmw("xchg", this.shared("has_key"), 0), 0));
      this.shop.callLibrary(e, "pthread_key_delete", ["i32", "i32"], e.load(this.shared("key")));
      const lists = e.load(this.ownLists(e));
      e.when(e.isNotNull(lists), () => e.call(this.endThread(), [lists]));
    });
  }
}
