import { IrError } from "@wyrm/ir-core";
import { CURRENT_RELEASE } from "@wyrm/ir-core/internal";

/** `what` is a noun phrase for something that only older releases have. */
export function legacyError(what: string): IrError {
  const problem = `LLVM ${CURRENT_RELEASE} bitcode cannot hold ${what}; upgrade the module first`;
  return new IrError("unsupported", null, problem);
}
