import { IrError, type Place, type Release } from "@wyrm/ir-core";

/** `what` is a noun phrase for something that a release before 16 has, but cannot parse. */
export function textError(release: Release, what: string, at: Place | null): IrError {
  const problem = `the text of LLVM ${release} cannot hold ${what}; its bitcode can, and so can the text of LLVM 16`;
  return new IrError("unsupported", at, problem);
}
