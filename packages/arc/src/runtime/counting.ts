/** What each operation does: the reference behaviour. */
import type { Value } from "@wyrm/ir-core";
import { header, QUIET_FLAG } from "../model/layout.ts";
import type { OperationName } from "../model/operations.ts";
import type { Count, Emitter } from "./emitter.ts";
import { mark } from "./marking.ts";
import type { Storage } from "./storage.ts";
import type { Body, Workshop } from "./workshop.ts";

/** Where the checking build looks on. */
export interface Observer {
  updatedAtomically(e: Emitter): void;
  /** The strong count has reached 0. */
  died(e: Emitter, object: Value): void;
  /** The weak count has reached 0. */
  ended(e: Emitter, object: Value): void;
}

/** An operation is either always atomic, or only on a marked object. */
type Mode = "atomic" | "tested";

export class Counting {
  private readonly shop: Workshop;
  private readonly storage: Storage;
  private readonly observer: Observer | null;

  constructor(shop: Workshop, storage: Storage, observer: Observer | null) {
    this.shop = shop;
    this.storage = storage;
    this.observer = observer;
  }

  /** Each body leaves it to its caller to return the first operand, if that is the result. */
  readonly bodies: Readonly<Record<OperationName, Body>> = {
    alloc: (e, type, size) => {
      this.storage.reuse?.(e, size, (block) => {
        e.store(type, e.typeAddress(block));
        e.ret(block);
      });
      this.goOnIn(e, "allocate", (e, type, size) => e.ret(this.allocate(e, type, size)));
    },
    dealloc: (e, block) => e.when(e.isNotNull(block), () => this.storage.giveBack(e, block)),
    cast_untyped_to_nonshared: (e, object) =>
      e.when(e.isNotNull(object), () => {
        e.storeCount(object, "strong", 1);
        e.storeCount(object, "weak", 1);
      }),
    cast_to_shared_irreversible: (e, object) => e.call(mark(this.shop), [object]),
    nonshared_acquire: (e, object) => this.acquire(e, object, "strong", "tested"),
    nonshared_release: (e, object) => this.release(e, object, "strong", "tested"),
    shared_acquire: (e, object) => this.acquire(e, object, "strong", "atomic"),
    shared_release: (e, object) => this.release(e, object, "strong", "atomic"),
    link: (e, owner, value) => this.link(e, owner, value),
    weak_acquire: (e, object) => this.acquire(e, object, "weak", "tested"),
    weak_release: (e, object) => this.release(e, object, "weak", "tested"),
    weak_lock: (e, object) => this.lock(e, object),
    copy: (e, object) => this.acquire(e, object, "strong", "tested"),
    move() {},
    destroy: (e, object) => this.release(e, object, "strong", "tested"),
    borrow() {},
    end_borrow() {},
    load_borrow: (e, _owner, slot) => e.ret(e.load(slot, { type: e.context.ptr })),
    store: (e, owner, slot, value) => {
      this.link(e, owner, value);
      e.store(value, slot);
    },
    take: (e, slot) => {
      const value = e.load(slot, { type: e.context.ptr });
      e.store(e.null, slot);
      e.ret(value);
    },
    adopt() {},
    forget() {},
  };

  private allocate(e: Emitter, type: Value, requested: Value): Value {
    // No allocator grants half of the address space, and below that no sum here can wrap.
    this.shop.abortIf(e, e.icmp("uge", requested, 1n << BigInt(Math.min(e.word.bits, 64) - 1)));
    const narrow = e.resize(requested, e.word);
    const size = e.select(e.icmp("ult", narrow, header.size), header.size, narrow, "size");
    const block = this.storage.obtain(e, size);
    // One memset of the whole block would be turned into calloc, which is slower for small sizes.
    e.store(0, e.at(block, 0, e.context.i64));
    if (e.word.bits < 64) e.store(0, e.at(block, header.type, e.context.i64));
    e.store(type, e.typeAddress(block));
    e.fillBytes(e.at(block, header.size, e.context.i8), 0, e.sub(size, header.size));
    return block;
  }

  /** Adds 1 or -1 to a count, and gives the new count. */
  private update(e: Emitter, object: Value, count: Count, mode: Mode, step: 1 | -1): Value {
    const result = e.local(e.context.i32, count);
    const address = e.countAddress(object, count);
    const atomically = (): void => {
      this.observer?.updatedAtomically(e);
      const old = e.atomicrmw("add", address, step, { ordering: step > 0 ? "monotonic" : "acq_rel" });
      e.store(e.add(old, step), result);
    };
    if (mode === "atomic") atomically();
    else e.when(e.isMarked(object), atomically, () => e.store(e.increase(address, step), result));
    return e.load(result);
  }

  private abortOnOverflow(e: Emitter, count: Value): void {
    this.shop.abortIf(e, e.icmp("slt", count, 0));
  }

  private acquire(e: Emitter, object: Value, count: Count, mode: Mode): void {
    e.when(e.isNotNull(object), () => this.abortOnOverflow(e, this.update(e, object, count, mode, 1)));
  }

  private release(e: Emitter, object: Value, count: Count, mode: Mode): void {
    e.returnIf(e.isNull(object));
    e.returnIf(e.icmp("ne", this.update(e, object, count, mode, -1), 0));
    if (count === "weak") this.end(e, object);
    else this.goOnIn(e, "tear_down", (e, object) => this.tearDown(e, object));
  }

  private link(e: Emitter, owner: Value, value: Value): void {
    e.when(e.isNotNull(owner), () => e.when(e.isMarked(owner), () => e.call(mark(this.shop), [value])));
  }

  private lock(e: Emitter, object: Value): void {
    e.returnIf(e.isNull(object), e.null);
    const address = e.countAddress(object, "strong");
    const successor = (count: Value): Value => {
      e.returnIf(e.icmp("eq", count, 0), e.null);
      const next = e.add(count, 1);
      this.abortOnOverflow(e, next);
      return next;
    };
    const tryAtomically = (): Value => {
      const seen = e.loadCount(object, "strong", "monotonic");
      const attempt = e.cmpxchg(address, seen, successor(seen), { ordering: "acquire", isWeak: true });
      return e.xor(e.extractValue(attempt, 1), true);
    };
    const atomically = (): void => {
      e.repeat(tryAtomically, () => {});
      this.observer?.updatedAtomically(e);
    };
    e.when(e.isMarked(object), atomically, () => e.store(successor(e.load(address)), address));
    e.ret(object);
  }

  /** Ends the function with a jump to a helper. Until then it needs no frame, which is most of the cost of a short one. */
  private goOnIn(e: Emitter, name: string, body: Body): void {
    const { valueType, arguments: args } = e.function;
    const signature = valueType.result.kind === "void" ? (["void", "ptr"] as const) : (["ptr", "ptr", "i64"] as const);
    const call = e.call(this.shop.helper(name, signature, body), args, { tailKind: "tail" });
    e.ret(call.type.kind === "void" ? undefined : call);
  }

  /** Runs when the strong count has reached 0. */
  private tearDown(e: Emitter, object: Value): void {
    this.observer?.died(e, object);
    const descriptor = e.descriptorOf(object);
    e.when(e.isNull(e.descriptorField(descriptor, "drop")), () => this.giveUpWeakUnit(e));
    e.when(e.icmp("ne", e.and(e.descriptorField(descriptor, "flags"), QUIET_FLAG), 0), () => {
      const stack = this.deferred(e);
      const top = e.load(stack, "top");
      e.when(e.isNull(top), () => this.goOnIn(e, "drop_quietly", (e, first) => this.dropQuietly(e, first)));
      e.store(top, object);
      e.store(object, stack);
      e.ret();
    });
    this.goOnIn(e, "drop", (e, object) => {
      e.callHook(e.descriptorField(e.descriptorOf(object), "drop"), object);
      this.giveUpWeakUnit(e);
    });
  }

  private giveUpWeakUnit(e: Emitter): void {
    this.goOnIn(e, "give_up_weak_unit", (e, object) => {
      // If this is the only weak unit, nobody is left who could take another.
      e.when(e.icmp("ne", e.loadCount(object, "weak", "acquire"), 1), () =>
        e.returnIf(e.icmp("ne", this.update(e, object, "weak", "tested", -1), 0)),
      );
      this.end(e, object);
    });
  }

  /**
   * The outermost quiet drop on a thread keeps a stack of the quiet objects that die meanwhile. Nothing refers to them,
   * even weakly, so their counts can hold the links. The stack ends in its own address, and is null while not in use.
   */
  private deferred(e: Emitter): Value {
    return this.shop.addressOf(e, this.shop.state("deferred", e.context.ptr, "thread"));
  }

  private dropQuietly(e: Emitter, first: Value): void {
    const { ptr } = e.context;
    const stack = this.deferred(e);
    e.store(stack, stack);
    const current = e.local(ptr, "current", first);
    const dropCurrent = (): Value => {
      const object = e.load(current);
      const descriptor = e.descriptorOf(object);
      e.callHook(e.descriptorField(descriptor, "drop"), object);
      this.end(e, object, descriptor);
      return e.icmp("ne", e.load(stack), stack);
    };
    e.repeat(dropCurrent, () => {
      const object = e.load(stack, "next");
      e.store(e.load(object, { type: ptr }), stack);
      e.storeCount(object, "strong", 0);
      e.storeCount(object, "weak", 1);
      e.store(object, current);
    });
    e.store(e.null, stack);
  }

  /** Returns the storage. */
  private end(e: Emitter, object: Value, descriptor = e.descriptorOf(object)): void {
    this.observer?.ended(e, object);
    const hook = e.descriptorField(descriptor, "free");
    e.when(
      e.isNull(hook),
      () => this.storage.giveBack(e, object),
      () => e.callHook(hook, object),
    );
  }
}
