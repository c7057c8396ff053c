import { type Attribute, type AttributeList, type AttributeSet, IrError, type Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE, eras, quoteString } from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { AttributeForm, attributeKinds, FUNCTION_PLACE, memoryValueFor } from "../format/attribute-codes.ts";
import { AttributeCode } from "../format/codes.ts";
import { singleBlocks } from "./block-layouts.ts";
import { pushRange } from "./integers.ts";
import { legacyError } from "./refusals.ts";
import type { TypeTable } from "./type-table.ts";

const forms = {
  flag: AttributeForm.FLAG,
  integer: AttributeForm.INTEGER,
  type: AttributeForm.TYPE,
  range: AttributeForm.RANGE,
  ranges: AttributeForm.RANGES,
};

/** Numbers attribute lists on first need. A list is made of groups, each a set at one place. Both count from 1. */
export class AttributeTable {
  private readonly types: TypeTable;
  private readonly release: Release;
  private readonly groups: { place: number; set: AttributeSet }[] = [];
  /** By a set's key, then by place. */
  private readonly groupIds = new Map<string, Map<number, number>>();
  private readonly lists: number[][] = [];
  private readonly listIdsByGroups = new Map<string, number>();
  private readonly listIds = new Map<AttributeList, number>();

  constructor(types: TypeTable, release: Release) {
    this.release = release;
    this.types = types;
  }

  /** 0 for the empty list. */
  idOf(list: AttributeList): number {
    return this.listIds.get(list) ?? this.add(list);
  }

  private add(list: AttributeList): number {
    const groups: number[] = [];
    if (!list.fn.isEmpty) groups.push(this.groupIdOf(FUNCTION_PLACE, list.fn));
    for (let place = 0; place <= list.parameters.length; place++) {
      const set = place === 0 ? list.result : list.parameters[place - 1]!;
      if (!set.isEmpty) groups.push(this.groupIdOf(place, set));
    }
    const key = groups.join();
    const id = groups.length === 0 ? 0 : (this.listIdsByGroups.get(key) ?? this.lists.push(groups));
    this.listIdsByGroups.set(key, id);
    this.listIds.set(list, id);
    return id;
  }

  private groupIdOf(place: number, set: AttributeSet): number {
    return this.groupIds.get(set.key)?.get(place) ?? this.addGroup(place, set);
  }

  private addGroup(place: number, set: AttributeSet): number {
    for (const item of set) this.admit(item, place);
    const id = this.groups.push({ place, set });
    this.groupIds.set(set.key, (this.groupIds.get(set.key) ?? new Map<number, number>()).set(place, id));
    return id;
  }

  private admit(item: Attribute, place: number): void {
    if (item.kind === "string") {
      if (!`${item.name}${item.value}`.includes("\0")) return;
      const problem = `the attribute ${quoteString(item.name)} has a zero byte, which bitcode cannot hold`;
      throw new IrError("unsupported", null, problem);
    }
    const { name } = item;
    const { release } = this;
    if (
      !eras.attributes.has(name, release) ||
      (place === FUNCTION_PLACE && !eras.functionAttributes.has(name, release))
    ) {
      throw legacyError(`the attribute '${name}'`);
    }
    if (item.kind !== "type") return;
    if (item.type !== null) this.types.idOf(item.type);
    else if (release === CURRENT_RELEASE) throw legacyError(`the attribute '${name}' without a type`);
  }

  write(out: BitstreamWriter): void {
    if (this.lists.length === 0) return;
    out.enterBlock(singleBlocks.attributeGroups);
    for (const [index, { place, set }] of this.groups.entries()) {
      out.push(index + 1);
      out.push(place);
      for (const item of set) this.pushAttribute(out, item);
      out.emit(AttributeCode.GROUP_ENTRY);
    }
    out.leaveBlock();
    out.enterBlock(singleBlocks.attributeLists);
    for (const groups of this.lists) {
      out.pushAll(groups);
      out.emit(AttributeCode.ENTRY);
    }
    out.leaveBlock();
  }

  /** Whether it was a mere flag in the release. */
  private isBare(item: Attribute): boolean {
    if (item.kind === "type") return item.type === null || !eras.attributeTypes.has(item.name, this.release);
    return item.name === "uwtable" && this.release < 15;
  }

  private pushAttribute(out: BitstreamWriter, item: Attribute): void {
    if (item.kind === "string") {
      out.push(item.value === "" ? AttributeForm.STRING : AttributeForm.STRING_WITH_VALUE);
      for (const text of item.value === "" ? [item.name] : [item.name, item.value]) out.pushText(`${text}\0`);
      return;
    }
    const isBare = this.isBare(item);
    out.push(isBare ? AttributeForm.FLAG : forms[item.kind]);
    out.push(attributeKinds.encode(item.name));
    if (isBare) return;
    if (item.kind === "integer") {
      out.push64(item.name === "memory" ? memoryValueFor(item.value, this.release) : item.value);
    } else if (item.kind === "type") {
      out.push(this.types.idOf(item.type!));
    } else if (item.kind === "range") {
      out.push(item.type.bits);
      pushRange(out, item.range, item.type.bits);
    } else if (item.kind === "ranges") {
      out.push(item.ranges.length);
      out.push(64);
      for (const range of item.ranges) pushRange(out, range, 64);
    }
  }
}
