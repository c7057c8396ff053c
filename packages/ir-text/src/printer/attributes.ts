import { type Attribute, type AttributeSet, memoryAccessOf, type Release } from "@wyrm/ir-core";
import {
  allocKinds,
  captureBits,
  eras,
  floatClassBits,
  memoryLocations,
  NO_ALLOC_COUNT,
  quoteString,
  unpackPair,
  unwindTableKinds,
} from "@wyrm/ir-core/internal";
import type { Output } from "./output.ts";
import type { Spelling } from "./spellings.ts";
import type { TypeWriter } from "./types.ts";

interface Group {
  readonly set: AttributeSet;
  /** ` #N`. */
  readonly reference: Spelling;
  /** The `; Function Attrs:` line, made when a function first needs it. */
  comment: Spelling | null;
}

/** Writes sets of attributes, in place or as numbered groups. */
export class AttributeWriter {
  private readonly out: Output;
  private readonly types: TypeWriter;
  private readonly release: Release;
  private readonly spellings = new Map<string, Spelling>();
  private readonly groups = new Map<string, Group>();

  constructor(out: Output, types: TypeWriter, release: Release) {
    this.out = out;
    this.types = types;
    this.release = release;
  }

  /** Each attribute with a space before it. */
  write(set: AttributeSet): void {
    if (set.isEmpty) return;
    let spelling = this.spellings.get(set.key);
    if (spelling === undefined) {
      spelling = this.out.spell(this.listText(set.items, false));
      this.spellings.set(set.key, spelling);
    }
    this.out.put(spelling);
  }

  /** Each attribute with a space after it. */
  writeLeading(set: AttributeSet): void {
    if (!set.isEmpty) this.out.text(`${this.listText(set.items, false).slice(1)} `);
  }

  /** Gives a set its number ahead of its first reference. */
  reserve(set: AttributeSet): void {
    if (!set.isEmpty) this.groupOf(set);
  }

  writeReference(set: AttributeSet): void {
    if (!set.isEmpty) this.out.put(this.groupOf(set).reference);
  }

  writeComment(set: AttributeSet): void {
    if (set.isEmpty) return;
    const group = this.groupOf(set);
    if (group.comment === null) {
      const keywords = set.items.filter(({ kind }) => kind !== "string");
      group.comment = this.out.spell(
        keywords.length === 0 ? "" : `; Function Attrs:${this.listText(keywords, false)}\n`,
      );
    }
    this.out.put(group.comment);
  }

  writeGroups(): void {
    if (this.groups.size > 0) this.out.text("\n");
    for (const { set, reference } of this.groups.values()) {
      this.out.text("attributes");
      this.out.put(reference);
      this.out.text(` = {${this.listText(set.items, true)} }\n`);
    }
  }

  private groupOf(set: AttributeSet): Group {
    let group = this.groups.get(set.key);
    if (group === undefined) {
      group = { set, reference: this.out.spell(` #${this.groups.size}`), comment: null };
      this.groups.set(set.key, group);
    }
    return group;
  }

  private listText(items: readonly Attribute[], isInGroup: boolean): string {
    return items.map((item) => ` ${this.itemText(item, isInGroup)}`).join("");
  }

  private itemText(item: Attribute, isInGroup: boolean): string {
    switch (item.kind) {
      case "flag":
        return item.name;
      case "integer":
        return integerText(item, isInGroup);
      case "type":
        if (item.type === null || !eras.attributeTypes.has(item.name, this.release)) return item.name;
        return `${item.name}(${this.types.text(item.type)})`;
      case "range":
        return `range(${item.type} ${item.range.lower}, ${item.range.upper})`;
      case "ranges":
        return `${item.name}(${item.ranges.map(({ lower, upper }) => `(${lower}, ${upper})`).join(", ")})`;
      case "string":
        return item.value === "" ? quoteString(item.name) : `${quoteString(item.name)}=${quoteString(item.value)}`;
    }
  }
}

function integerText({ name, value }: Attribute & { kind: "integer" }, isInGroup: boolean): string {
  switch (name) {
    case "align":
      return `align${isInGroup ? "=" : " "}${value}`;
    case "alignstack":
      return isInGroup ? `alignstack=${value}` : `alignstack(${value})`;
    case "allockind":
      return `allockind("${allocKinds.filter((_, bit) => (Number(value) >> bit) & 1).join(",")}")`;
    case "allocsize": {
      const [size, count] = unpackPair(value);
      return count === NO_ALLOC_COUNT ? `allocsize(${size})` : `allocsize(${size},${count})`;
    }
    case "vscale_range":
      return `vscale_range(${unpackPair(value).join(",")})`;
    case "uwtable":
      return value === unwindTableKinds.sync ? "uwtable(sync)" : "uwtable";
    case "memory":
      return `memory(${memoryText(value)})`;
    case "captures":
      return `captures(${capturesText(Number(value))})`;
    case "nofpclass":
      return `nofpclass(${namesOfBits(Object.entries(floatClassBits), Number(value)).join(" ")})`;
    default:
      return `${name}(${value})`;
  }
}

function memoryText(value: bigint): string {
  const usual = memoryAccessOf(value, "other");
  const exceptions = memoryLocations
    .filter((location) => memoryAccessOf(value, location) !== usual)
    .map((location) => `${location}: ${memoryAccessOf(value, location)}`);
  return (usual === "none" && exceptions.length > 0 ? exceptions : [usual, ...exceptions]).join(", ");
}

function capturesText(value: number): string {
  const widestFirst = (["address", "address_is_null", "provenance", "read_provenance"] as const).map(
    (name) => [name, captureBits[name]] as const,
  );
  const components = (bits: number): string => namesOfBits(widestFirst, bits).join(", ") || "none";
  const [otherwise, throughResult] = [value >> 4, value & 15];
  if (otherwise === throughResult) return components(otherwise);
  return `${otherwise === 0 ? "" : `${components(otherwise)}, `}ret: ${components(throughResult)}`;
}

/** The names that together cover `bits`. Each bit goes to the first name that fits. */
function namesOfBits(masks: readonly (readonly [name: string, mask: number])[], bits: number): string[] {
  const names: string[] = [];
  let left = bits;
  for (const [name, mask] of masks) {
    if ((left & mask) !== mask) continue;
    names.push(name);
    left &= ~mask;
  }
  return names;
}
