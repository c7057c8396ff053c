import { type Diagnostic, IrError, type Module, type Place } from "@wyrm/ir-core";

/** A fault in the input. The pass runner takes one without a place for our own bug, so built IR gives its module's name. */
export function refusal(module: Module, at: Place | number | null, problem: string, others?: Diagnostic[]): IrError {
  const place = typeof at === "number" ? module.origin.locate(at) : at;
  return new IrError("invalid", place ?? { file: module.name || "<module>" }, problem, others);
}
