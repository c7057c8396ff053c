import { IrError, type Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE, quoteName, type RawInstruction } from "@wyrm/ir-core/internal";

/**
 * `what` is a noun phrase for something that only older releases have. For the current release such things are refused
 * as they are met, which costs no walk; for the others, `refuseForeign` has seen to them.
 */
export function legacyError(what: string): IrError {
  const problem = `LLVM ${CURRENT_RELEASE} bitcode cannot hold ${what}; upgrade the module first`;
  return new IrError("unsupported", null, problem);
}

/** Text had a place for the address space of an `alloca` before bitcode did. */
export function strayAllocaError(alloca: RawInstruction, release: Release): IrError {
  const what = `an alloca outside the data layout's address space in @${quoteName(alloca.function!.name)}`;
  return new IrError("unsupported", null, `LLVM ${release} bitcode cannot hold ${what}; that of LLVM 14 can`);
}
