import { quoteName, quoteString } from "../text-bytes.ts";
import type { StructType, Type } from "./types.ts";

/**
 * A type as IR text writes it. `part` spells the types inside, which lets a printer cache them and number the
 * structs that have no name.
 */
export function typeText(type: Type, part: (inner: Type) => string = String): string {
  switch (type.kind) {
    case "integer":
      return `i${type.bits}`;
    case "float":
      return type.format;
    case "pointer": {
      const space = type.addressSpace === 0 ? "" : ` addrspace(${type.addressSpace})`;
      return type.pointee === null ? `ptr${space}` : `${part(type.pointee)}${space}*`;
    }
    case "array":
      return `[${type.exactLength} x ${part(type.element)}]`;
    case "vector":
      return `<${type.isScalable ? "vscale x " : ""}${type.length} x ${part(type.element)}>`;
    case "struct":
      if (type.isLiteral) return structBodyText(type, part);
      return type.name === "" ? "%<unnamed>" : `%${quoteName(type.name)}`;
    case "function": {
      const parameters = type.parameters.map((parameter) => part(parameter));
      if (type.isVariadic) parameters.push("...");
      return `${part(type.result)} (${parameters.join(", ")})`;
    }
    case "target": {
      const types = type.typeParameters.map((parameter) => part(parameter));
      return `target(${[quoteString(type.name), ...types, ...type.integerParameters].join(", ")})`;
    }
    default:
      return type.kind;
  }
}

/** What follows `%name = type`. */
export function structBodyText(type: StructType, part: (inner: Type) => string = String): string {
  if (type.isOpaque) return "opaque";
  const body = type.fields.length === 0 ? "{}" : `{ ${type.fields.map((field) => part(field)).join(", ")} }`;
  return type.isPacked ? `<${body}>` : body;
}
