/** How messages name types, values and metadata. Every name is short, however large the thing it stands for. */
import type { NodeValue } from "../metadata/di-table.ts";
import type { MetadataOperand } from "../metadata/value-holders.ts";
import { quoteName, quoteString } from "../text-bytes.ts";
import { typeText } from "../types/type-text.ts";
import type { Type } from "../types/types.ts";
import { isLocal, type Value } from "../values.ts";

const LONGEST_NAME = 120;
const MOST_TYPE_PARTS = 40;

function shortened(text: string): string {
  return text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}...` : text;
}

export function typeName(type: Type): string {
  // Types share their parts, so the full text can be exponentially longer than the input.
  let parts = 0;
  const spell = (part: Type): string => (parts++ < MOST_TYPE_PARTS ? typeText(part, spell) : "...");
  return shortened(spell(type));
}

export function quoted(text: string): string {
  return quoteString(shortened(text));
}

export function valueName(value: Value): string {
  if (isLocal(value) && value.name !== "") return `%${shortened(quoteName(value.name))}`;
  switch (value.kind) {
    case "instruction":
      return `the result of an unnamed ${value.opcode}`;
    case "argument":
      return `parameter ${value.index + 1}`;
    case "block":
      return "an unnamed block";
    case "variable":
    case "function":
    case "alias":
    case "ifunc":
      return value.name === "" ? `an unnamed ${value.kind}` : `@${shortened(quoteName(value.name))}`;
    case "int":
      return value.type.bits <= 128 ? `i${value.type.bits} ${value.compact}` : `an i${value.type.bits} constant`;
    case "asm":
      return "inline assembly";
    case "metadata":
      return "a metadata argument";
    case "expression":
      return `a constant ${value.opcode}`;
    default:
      return `a constant of type ${typeName(value.type)}`;
  }
}

export function metadataName(metadata: NodeValue | MetadataOperand | undefined): string {
  if (metadata === null || metadata === undefined) return "nothing";
  if (typeof metadata === "string") return `the string ${quoted(metadata)}`;
  if (typeof metadata !== "object") return shortened(`${metadata}`);
  return "type" in metadata ? valueName(metadata) : `a ${metadata.kind}`;
}

/** "1 field", "2 fields". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "a, b or c". */
export function oneOf(choices: readonly string[]): string {
  return choices.length === 1 ? choices[0]! : `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`;
}

const ADVICE = " is legacy IR; the module needs upgrading";

/** The problem with something that only older releases had. */
export function outdated(what: string): string {
  return what + ADVICE;
}

export function isOutdated(problem: string): boolean {
  return problem.endsWith(ADVICE);
}
