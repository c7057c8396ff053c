/** As much of JavaScript's WebAssembly API as we use. It is typed here, so that users need not have the DOM's types. */

/** A module's memory, which is a `WebAssembly.Memory`. */
export interface WasmMemory {
  /** Growing the memory empties this buffer and makes another, so read it afresh after each call into the module. */
  readonly buffer: ArrayBuffer;
  /** Adds pages of 64 KiB, and gives the number that there were before. */
  grow(pages: number): number;
}

/** An `i32`, `float` or `double` is a number, and an `i64` a bigint. A pointer is an integer of the layout's size. */
export type WasmFunction = (...args: (number | bigint)[]) => number | bigint | undefined;

export interface WasmGlobal {
  value: number;
}

export interface Import {
  readonly module: string;
  readonly name: string;
}

interface Engine {
  compile(bytes: Uint8Array): Promise<object>;
  instantiate(module: object, imports: object): Promise<{ readonly exports: Readonly<Record<string, unknown>> }>;
  readonly Module: {
    imports(module: object): Import[];
    exports(module: object): { readonly name: string }[];
    customSections(module: object, name: string): ArrayBuffer[];
  };
  readonly Global: new (...args: never[]) => WasmGlobal;
  readonly CompileError: new (message: string) => Error;
  readonly RuntimeError: new (message: string) => Error;
}

/** Looked up late, so that an engine without WebAssembly can still compile to it. */
export function engine(): Engine {
  return (globalThis as unknown as { WebAssembly: Engine }).WebAssembly;
}
