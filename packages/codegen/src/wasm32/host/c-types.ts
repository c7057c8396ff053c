/** C's types on the target that a module was written for, which need not be wasm32. */
import { Context, DataLayout } from "@wyrm/ir-core";

export interface CTypes {
  /** Sizes in bytes. `size_t` and `ptrdiff_t` have a pointer's. */
  readonly pointer: number;
  readonly long: number;
  readonly wideCharacter: number;
  /** Null for the formats of x87 and PowerPC, which WebAssembly cannot pass. */
  readonly longDouble: "double" | "fp128" | null;
  readonly alignments: Readonly<Record<"i64" | "double" | "fp128", number>>;
}

function longDoubleOn(triple: string, pointer: number): CTypes["longDouble"] {
  if (/msvc|win32|windows$/.test(triple)) return "double";
  if (/^(?:x86_64|amd64|i\d86|p(?:ower)?pc)/.test(triple)) return null;
  if (/apple|windows/.test(triple)) return "double";
  return pointer === 8 || /^(?:wasm|riscv|loongarch|$)/.test(triple) ? "fp128" : "double";
}

export function cTypesOf(triple: string, layoutText: string): CTypes {
  const layout = DataLayout.parse(layoutText);
  const { i64, double, fp128 } = new Context();
  const pointer = layout.pointerBits() / 8;
  const isWindows = /windows|win32|mingw/.test(triple);
  return {
    pointer,
    long: isWindows && !triple.includes("cygnus") ? 4 : pointer,
    wideCharacter: isWindows ? 2 : 4,
    longDouble: longDoubleOn(triple, pointer),
    alignments: { i64: layout.abiAlign(i64), double: layout.abiAlign(double), fp128: layout.abiAlign(fp128) },
  };
}
