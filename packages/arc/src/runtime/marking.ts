/** The deep cast to shared. */
import { constantInt, type IrFunction, type StructType } from "@wyrm/ir-core";
import { SHARED_BIT } from "../model/layout.ts";
import { free, mallocOrAbort } from "./storage.ts";
import type { Workshop } from "./workshop.ts";

/** So many objects can wait to be traced before the work list needs the heap. */
const INLINE_CAPACITY = 32;
const [ITEMS, LENGTH, CAPACITY] = [0, 1, 2];

function listType({ context, module }: Workshop): StructType {
  const word = context.integerType(module.dataLayout.pointerBits());
  return context.structType([context.ptr, word, word]);
}

/** `grow(list)` doubles the capacity. */
function grow(shop: Workshop): IrFunction {
  return shop.helper("grow_list", ["void", "ptr"], (e, list) => {
    e.withPointee(list, listType(shop));
    const [items, capacity] = [e.load(e.field(list, ITEMS)), e.load(e.field(list, CAPACITY))];
    const bytes = e.mul(capacity, e.word.bits / 8);
    const larger = mallocOrAbort(shop, e, e.shl(bytes, 1));
    // A loop, since a small host may have no memcpy.
    const index = e.local(e.word, "index", constantInt(e.word, 0));
    e.repeat(
      () => e.icmp("ult", e.load(index), capacity),
      () => {
        const element = { type: e.context.ptr };
        e.store(e.load(e.gep(items, [e.load(index)], element)), e.gep(larger, [e.load(index)], element));
        e.increase(index, 1);
      },
    );
    e.when(e.icmp("ne", capacity, INLINE_CAPACITY), () => free(shop, e, items));
    e.store(larger, e.field(list, ITEMS));
    e.store(e.shl(capacity, 1), e.field(list, CAPACITY));
  });
}

/** `visit(object, list)` marks one object, and lists it if its fields are still to be marked. */
function visit(shop: Workshop): IrFunction {
  return shop.helper("visit", ["void", "ptr", "ptr"], (e, object, list) => {
    e.withPointee(list, listType(shop));
    e.returnIf(e.isNull(object));
    e.returnIf(e.isMarked(object));
    const descriptor = e.load(e.typeAddress(object), "descriptor");
    e.store(e.ptradd(descriptor, SHARED_BIT), e.typeAddress(object));
    // The fields of a dead object have been released.
    e.returnIf(e.icmp("eq", e.loadCount(object, "strong"), 0));
    e.returnIf(e.isNull(e.descriptorField(descriptor, "trace")));
    const length = e.load(e.field(list, LENGTH));
    e.when(e.icmp("eq", length, e.load(e.field(list, CAPACITY))), () => e.call(grow(shop), [list]));
    e.store(object, e.gep(e.load(e.field(list, ITEMS)), [length], { type: e.context.ptr }));
    e.increase(e.field(list, LENGTH), 1);
  });
}

/** `mark(object)` marks all that the object reaches. */
export function mark(shop: Workshop): IrFunction {
  return shop.helper("mark", ["void", "ptr"], (e, root) => {
    const list = e.local(listType(shop), "list");
    const firstItems = e.local(e.context.arrayType(e.context.ptr, INLINE_CAPACITY), "items");
    e.store(firstItems, e.field(list, ITEMS));
    e.store(0, e.field(list, LENGTH));
    e.store(INLINE_CAPACITY, e.field(list, CAPACITY));
    e.call(visit(shop), [root, list]);
    e.repeat(
      () => e.icmp("ne", e.load(e.field(list, LENGTH)), 0),
      () => {
        const last = e.increase(e.field(list, LENGTH), -1);
        const object = e.load(e.gep(e.load(e.field(list, ITEMS)), [last], { type: e.context.ptr }), "object");
        e.callHook(e.descriptorField(e.descriptorOf(object), "trace"), object, visit(shop), list);
      },
    );
    const items = e.load(e.field(list, ITEMS));
    e.when(e.icmp("ne", items, firstItems), () => free(shop, e, items));
  });
}
