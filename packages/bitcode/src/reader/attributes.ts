/** The attribute lists that functions, calls and variables name by number. */
import { type Attribute, AttributeList, type AttributeNameOf, AttributeSet, stringAttribute } from "@wyrm/ir-core";
import { attributeTable, invalid } from "@wyrm/ir-core/internal";
import type { BlockExtent } from "../bitstream/reader.ts";
import { AttributeForm, attributeKinds, FUNCTION_PLACE } from "../format/attribute-codes.ts";
import { AttributeCode, Block } from "../format/codes.ts";
import { attributesOfBits, bareAttribute, integerAttribute } from "./attribute-values.ts";
import { takeRange, takeWidth } from "./ranges.ts";
import { entryOf, type Source, unsupported } from "./source.ts";

/** The attributes of one place: the result, a parameter or the function. */
interface Group {
  readonly place: number;
  readonly set: AttributeSet;
}

export class AttributeTable {
  private readonly source: Source;
  private readonly blocks: BlockExtent[] = [];
  private readonly groups = new Map<number, Group>();
  private readonly entries: (readonly Group[])[] = [];
  /** Made on first use, when the number of parameters is there to bound the places. */
  private readonly lists: (AttributeList | null)[] = [];

  constructor(source: Source) {
    this.source = source;
  }

  /** Attributes may come before the types that they mention, so their blocks wait for `readBlocks`. */
  noteBlock(block: BlockExtent): void {
    this.blocks.push(block);
  }

  readBlocks(): void {
    const { source } = this;
    for (const block of this.blocks.filter(({ id }) => id === Block.PARAMATTR_GROUP)) {
      for (source.stream.enter(block); source.nextRecord(); ) this.readGroup();
    }
    for (const block of this.blocks.filter(({ id }) => id === Block.PARAMATTR)) {
      for (source.stream.enter(block); source.nextRecord(); this.lists.push(null)) this.entries.push(this.readEntry());
    }
  }

  /** The list with this number, counted from 1, for something that has so many parameters. */
  list(id: number, parameterCount: number): AttributeList {
    if (id === 0) return AttributeList.empty;
    const known = entryOf(this.lists, id - 1, "attribute list");
    if (known !== null && known.parameters.length <= parameterCount) return known;
    const list = listOf(this.source, this.entries[id - 1]!, parameterCount);
    this.lists[id - 1] = list;
    return list;
  }

  private readEntry(): Group[] {
    const { source } = this;
    const { record } = source;
    if (record.code === AttributeCode.ENTRY) {
      return source.takeRest().map((id) => {
        const group = this.groups.get(id);
        if (group === undefined) throw invalid(`attribute group ${id} is used but not defined`);
        return group;
      });
    }
    if (record.code !== AttributeCode.ENTRY_OLD) throw source.unknownRecord();
    source.noteClue("attributes as bit masks", 3.0, 3.2);
    const groups: Group[] = [];
    while (source.remaining > 0) {
      groups.push({ place: source.take(), set: AttributeSet.of(attributesOfBits(record.bigint(source.step()))) });
    }
    return groups;
  }

  private readGroup(): void {
    const { source } = this;
    if (source.record.code !== AttributeCode.GROUP_ENTRY) throw source.unknownRecord();
    const id = source.take();
    const place = source.take();
    const attributes: Attribute[] = [];
    while (source.remaining > 0) {
      const attribute = takeAttribute(source);
      if (attribute !== null) attributes.push(attribute);
    }
    this.groups.set(id, { place, set: AttributeSet.of(attributes) });
  }
}

function listOf(source: Source, groups: readonly Group[], parameterCount: number): AttributeList {
  // The function's, the result's, then each parameter's.
  const sets = [AttributeSet.empty, AttributeSet.empty];
  for (const { place, set } of groups) {
    if (set.isEmpty) continue;
    const index = place === FUNCTION_PLACE ? 0 : place + 1;
    if (index > parameterCount + 1) {
      throw invalid(`expected attributes for at most ${parameterCount} parameters, found some for number ${place}`);
    }
    while (sets.length <= index) sets.push(AttributeSet.empty);
    const { items } = sets[index]!;
    if (items.length > 0) source.spend(items.length + set.items.length, "attributes");
    sets[index] = items.length === 0 ? set : AttributeSet.of(items.concat(set.items));
  }
  return new AttributeList(sets[0]!, sets[1]!, sets.slice(2));
}

function takeUpToZero(source: Source): string {
  const { low, count } = source.record;
  let end = source.at;
  while (end < count && low[end] !== 0) end++;
  const text = source.takeText(end - source.at);
  source.step();
  return text;
}

/** Null for an attribute whose value means that it is absent. */
function takeAttribute(source: Source): Attribute | null {
  const form = source.take();
  if (form === AttributeForm.STRING) return stringAttribute(takeUpToZero(source));
  if (form === AttributeForm.STRING_WITH_VALUE) return stringAttribute(takeUpToZero(source), takeUpToZero(source));
  const code = source.take();
  const name = attributeKinds.decode(code);
  if (name === undefined) throw unsupported(`no release from LLVM 3.0 to 22 has an attribute with code ${code}`);
  const [kind] = attributeTable[name];
  if (form === AttributeForm.FLAG || form === AttributeForm.TYPE_ABSENT) return bareAttribute(name);
  if (form === AttributeForm.INTEGER && kind === "integer") {
    return integerAttribute(name as AttributeNameOf<"integer">, source.record.bigint(source.step()), source.release);
  }
  if (form === AttributeForm.TYPE && kind === "type") return { kind, name, type: source.takeType() } as Attribute;
  if (form === AttributeForm.RANGE && name === "range") {
    const width = takeWidth(source);
    return { kind: "range", name, type: source.context.integerType(width), range: takeRange(source, width) };
  }
  if (form === AttributeForm.RANGES && name === "initializes") {
    const length = source.takeCount();
    const width = takeWidth(source);
    return { kind: "ranges", name, ranges: Array.from({ length }, () => takeRange(source, width)) };
  }
  throw invalid(`the attribute '${name}' cannot have a value of form ${form}`);
}
