/** Conversions that undo another. `inttoptr` of `ptrtoint` is not among them: the result may reach other objects. */
import { rangeOf } from "@wyrm/analyses";
import { boundsOf } from "@wyrm/analyses/internal";
import { type CastInstruction, type DataLayout, isCast, scalarTypeOf, type Value } from "@wyrm/ir-core";
import { fits } from "./patterns.ts";

export function simplifyCast({ opcode, type }: CastInstruction, value: Value, layout: DataLayout): Value | null {
  if (opcode === "bitcast" && value.type === type) return value;
  if (!isCast(value) || value.value.type !== type) return null;
  const original = value.value;
  const middle = scalarTypeOf(value.type);
  switch (`${value.opcode} ${opcode}`) {
    case "zext trunc":
    case "sext trunc":
    case "fpext fptrunc":
    case "bitcast bitcast":
      return original;
    case "trunc zext":
    case "trunc sext": {
      const isSigned = opcode === "sext";
      if (value.hasFlag(isSigned ? "nsw" : "nuw")) return original;
      const bits = layout.sizeInBits(middle);
      return boundsOf(rangeOf(original, layout), isSigned).every((end) => fits(end, bits, isSigned)) ? original : null;
    }
    case "inttoptr ptrtoint":
      if (middle.kind !== "pointer" || layout.isNonIntegral(middle.addressSpace)) return null;
      return layout.sizeInBits(scalarTypeOf(type)) <= layout.sizeInBits(middle) ? original : null;
    default:
      return null;
  }
}
