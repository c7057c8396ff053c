/** The default allocator. */
import type { Value } from "@wyrm/ir-core";
import { header } from "../model/layout.ts";
import type { Emitter } from "./emitter.ts";
import type { Workshop } from "./workshop.ts";

export interface Storage {
  /** If a block is at hand, zeroes it and has `use` return from the function. It calls nothing. */
  reuse?(e: Emitter, size: Value, use: (block: Value) => void): void;
  /** Gives `size` bytes, 16-aligned, or aborts. */
  obtain(e: Emitter, size: Value): Value;
  giveBack(e: Emitter, block: Value): void;
}

/** `malloc`, which aborts when there is no memory. */
export function mallocOrAbort(shop: Workshop, e: Emitter, size: Value | number): Value {
  const block = shop.callLibrary(e, "malloc", ["ptr", "word"], size);
  shop.abortIf(e, e.isNull(block));
  return block;
}

export function free(shop: Workshop, e: Emitter, block: Value): void {
  shop.callLibrary(e, "free", ["void", "ptr"], block);
}

/** The C library's allocator. On 32-bit targets other than WebAssembly, its `malloc` may align to 8 bytes only. */
export function libraryStorage(shop: Workshop): Storage {
  if (shop.module.dataLayout.pointerBits() >= 64 || shop.targets(/^wasm|^$/)) {
    return { obtain: (e, size) => mallocOrAbort(shop, e, size), giveBack: (e, block) => free(shop, e, block) };
  }
  const isWindows = shop.targets(/windows|mingw/);
  return {
    obtain(e, size) {
      const block = isWindows
        ? shop.callLibrary(e, "_aligned_malloc", ["ptr", "word", "word"], size, header.align)
        : shop.callLibrary(e, "aligned_alloc", ["ptr", "word", "word"], header.align, roundUp(e, size));
      shop.abortIf(e, e.isNull(block));
      return block;
    },
    giveBack: (e, block) => void shop.callLibrary(e, isWindows ? "_aligned_free" : "free", ["void", "ptr"], block),
  };
}

function roundUp(e: Emitter, size: Value): Value {
  return e.and(e.add(size, header.align - 1), -header.align);
}
