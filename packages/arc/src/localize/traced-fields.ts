/** Which fields of a type hold references, as its `trace` hook shows. */
import { intrinsicOf } from "@wyrm/analyses";
import { fixedSizeOf } from "@wyrm/analyses/internal";
import { type IrFunction, isCall, type Value } from "@wyrm/ir-core";
import type { Descriptor } from "../model/layout.ts";
import { hasKnownBody } from "./callees.ts";
import { type Offsets, offsetsOf, type Shape, START, shapeOf, sumOf } from "./shapes.ts";

const NO_FIELDS: readonly Shape[] = [];
/** Longer hooks are not worth reading. */
const MAX_INSTRUCTIONS = 200;

/** Gives the fields that a hook reads, by the `trace` of a descriptor; null if they could be any. */
export class TracedFields {
  private readonly known = new Map<IrFunction, readonly Shape[] | null>();

  of(type: Descriptor | null): readonly Shape[] | null {
    const trace = type?.trace;
    if (trace === null) return NO_FIELDS;
    if (trace?.kind !== "function" || !hasKnownBody(trace)) return null;
    if (!this.known.has(trace)) this.known.set(trace, fieldsReadBy(trace));
    return this.known.get(trace)!;
  }
}

function fieldsReadBy(trace: IrFunction): Shape[] | null {
  const layout = trace.module.dataLayout;
  const instructions = [...trace.instructions()];
  const [object, visitor] = trace.arguments;
  if (instructions.length > MAX_INSTRUCTIONS || object === undefined) return null;
  const places = new Map<Value, Offsets>([[object, START]]);
  const fields: Shape[] = [];
  // With no other way to turn bits into a pointer, only what is loaded as a pointer can reach the visitor.
  for (const instruction of instructions) {
    const { opcode } = instruction;
    if (opcode === "getelementptr") {
      const base = places.get(instruction.pointer);
      if (base === undefined) return null;
      places.set(instruction, sumOf(base, offsetsOf(instruction, layout)));
    } else if (opcode === "load") {
      const place = places.get(instruction.pointer);
      const size = fixedSizeOf(instruction.type, layout);
      if (place === undefined || size === null) return null;
      if (instruction.type.kind !== "integer") fields.push(shapeOf(place, size));
    } else if (isCall(instruction)) {
      if (instruction.callee !== visitor && intrinsicOf(instruction) !== "llvm.assume") return null;
    } else if (opcode === "inttoptr" || opcode === "atomicrmw" || opcode === "cmpxchg") {
      return null;
    }
  }
  return fields;
}
