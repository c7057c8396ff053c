import { IrError } from "./errors.ts";

/** What Wyrm refuses to go beyond. Each is far above what compilers produce. */
export const limits = {
  /** Bytes in one input file. */
  fileSize: 2 ** 30,
  /** Levels of one type or constant inside another. It makes recursion over them safe. */
  nesting: 500,
  /** Parts of one type, spelled out. Bitcode can describe an exponentially larger type than text can hold. */
  typeParts: 2 ** 22,
  /** Bits in an integer type, as in LLVM. */
  integerWidth: 2 ** 23,
  /** Bytes of alignment, as in LLVM. */
  alignment: 2 ** 32,
  /** The highest address space, as in LLVM. */
  addressSpace: 2 ** 24 - 1,
} as const;

/** The depth of a type or constant made of `parts`. */
export function depthAbove(parts: readonly { readonly depth: number }[]): number {
  let deepest = 0;
  for (const part of parts) if (part.depth > deepest) deepest = part.depth;
  if (deepest >= limits.nesting) throw nestingError();
  return deepest + 1;
}

export function nestingError(): IrError {
  return new IrError("unsupported", null, `nesting goes beyond the limit of ${limits.nesting} levels`);
}
