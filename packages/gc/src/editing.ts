import { Builder, type Instruction, IrError } from "@wyrm/ir-core";
import { valueName } from "@wyrm/ir-core/internal";
import { callLocationAt } from "@wyrm/transforms/internal";

/** A builder that stands before `position`, at the source location of `model`. */
export function builderAt(position: Instruction, model: Instruction = position): Builder {
  const builder = new Builder(position.function!.module).moveTo(position);
  builder.debugLocation = model.debugLocation;
  return builder;
}

export function refuse(at: Instruction, problem: string): never {
  const fn = at.function!;
  const place = fn.module.origin.locate(at.sourceOffset < 0 ? fn.sourceOffset : at.sourceOffset);
  throw new IrError("unsupported", place, `in ${valueName(fn)}: ${problem}`);
}

/** The name of a value made from this one. Unnamed values stay so. */
export function nameAfter({ name }: { readonly name: string }, suffix: string): string {
  return name === "" ? "" : `${name}.${suffix}`;
}

/** As `builderAt`, for a call that may be inlined. */
export function builderForCallAt(position: Instruction): Builder {
  return Object.assign(builderAt(position), { debugLocation: callLocationAt(position) });
}
