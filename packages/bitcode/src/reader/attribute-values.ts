/** What the numbers in attribute records stand for, in the encodings of every release. */
import { type Attribute, type AttributeName, type AttributeNameOf, attribute, type Release } from "@wyrm/ir-core";
import {
  alignmentCode,
  allocKinds,
  attributeTable,
  floatClassBits,
  invalid,
  memoryLocations,
  unwindTableKinds,
} from "@wyrm/ir-core/internal";
import { MEMORY_VERSION, MEMORY_VERSION_SHIFT } from "../format/attribute-codes.ts";
import { unsupported } from "./source.ts";

/** An attribute that is written with no value, as some that now have one once were. */
export function bareAttribute(name: AttributeName): Attribute {
  if (name === "uwtable") return attribute(name, unwindTableKinds.async);
  const [kind] = attributeTable[name];
  if (kind === "flag") return { kind, name } as Attribute;
  if (name === "byval" || name === "sret" || name === "inalloca") return { kind: "type", name, type: null };
  throw invalid(`expected a value for the attribute '${name}', found none`);
}

/** Null where a value of zero means that the attribute is absent. */
export function integerAttribute(
  name: AttributeNameOf<"integer">,
  value: bigint,
  release: Release | null,
): Attribute | null {
  if (name === "memory") return attribute(name, currentMemory(value, release));
  if (value > largestValue(name)) throw invalid(`the attribute '${name}' cannot have the value ${value}`);
  if (name === "align" || name === "alignstack") alignmentCode(Number(value));
  const canBeZero = name === "captures" || name === "allocsize" || name === "allockind";
  return value === 0n && !canBeZero ? null : attribute(name, value);
}

function largestValue(name: AttributeNameOf<"integer">): number | bigint {
  switch (name) {
    case "uwtable":
      return unwindTableKinds.async;
    case "captures":
      return 0xff;
    case "nofpclass":
      return floatClassBits.all!;
    case "allockind":
      return 2 ** allocKinds.length - 1;
    default:
      return Number.POSITIVE_INFINITY;
  }
}

/** A location that the producer did not know was part of its "other" memory, and so gets the same access. */
function currentMemory(value: bigint, release: Release | null): number {
  const version = value >> MEMORY_VERSION_SHIFT;
  if (version > MEMORY_VERSION) throw unsupported(`the attribute 'memory' has the unknown layout ${version}`);
  const bits = Number(BigInt.asUintN(2 * memoryLocations.length, value));
  if (version === MEMORY_VERSION && release !== 21) return bits;
  const otherShift = version === 0n ? 4 : 6;
  const other = (bits >> otherShift) & 3;
  let current = bits & ((1 << otherShift) - 1);
  for (let shift = otherShift; shift < 2 * memoryLocations.length; shift += 2) current |= other << shift;
  return current;
}

/** The attribute of each bit of the masks that came before groups. A dash is part of an alignment. */
const ATTRIBUTES_BY_BIT = `zeroext signext noreturn inreg sret nounwind noalias byval nest readnone readonly noinline
  alwaysinline optsize ssp sspreq - - - - - - - - - - - - - - - - nocapture noredzone noimplicitfloat naked inlinehint
  - - - returns_twice uwtable nonlazybind sanitize_address minsize noduplicate sspstrong sanitize_thread
  sanitize_memory nobuiltin returned cold`;

export function attributesOfBits(mask: bigint): Attribute[] {
  const attributes = ATTRIBUTES_BY_BIT.split(/\s+/)
    .filter((name, bit) => name !== "-" && ((mask >> BigInt(bit)) & 1n) === 1n)
    .map((name) => bareAttribute(name as AttributeName));
  const align = integerAttribute("align", (mask >> 16n) & 0xffffn, null);
  const stackAlign = integerAttribute("alignstack", (1n << ((mask >> 37n) & 7n)) >> 1n, null);
  return [...attributes, align, stackAlign].filter((each) => each !== null);
}
