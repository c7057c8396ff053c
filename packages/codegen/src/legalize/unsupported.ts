import { IrError } from "@wyrm/ir-core";

/** Refuses a construct. The legaliser adds the position, the target and the function's name. */
export function unsupported(construct: string): never {
  throw new IrError("unsupported", null, construct);
}
