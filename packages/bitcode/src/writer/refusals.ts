import { IrError, type Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE } from "@wyrm/ir-core/internal";

/**
 * `what` is a noun phrase for something that only older releases have. For the current release such things are refused
 * as they are met, which costs no walk; for the others, `refuseForeign` has seen to them.
 */
export function legacyError(what: string): IrError {
  const problem = `LLVM ${CURRENT_RELEASE} bitcode cannot hold ${what}; upgrade the module first`;
  return new IrError("unsupported", null, problem);
}

/** `what` is a noun phrase for something that text had before bitcode did, which got it with the release `first`. */
export function textOnlyError(release: Release, what: string, first: Release): IrError {
  const problem = `LLVM ${release} bitcode cannot hold ${what}; its text can, and so can the bitcode of LLVM ${first}`;
  return new IrError("unsupported", null, problem);
}
