import { type Attribute, type AttributeList, type AttributeSet, IrError } from "@wyrm/ir-core";
import { attributeTable, quoteString } from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import {
  AttributeForm,
  attributeKinds,
  FUNCTION_PLACE,
  MEMORY_VERSION,
  MEMORY_VERSION_SHIFT,
} from "../format/attribute-codes.ts";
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

/** Parameters still have these. On a function, `memory` has replaced them. */
const OLD_FUNCTION_ATTRIBUTES: readonly string[] = ["readnone", "readonly", "writeonly"];

/** Numbers attribute lists on first need. A list is made of groups, each a set at one place. Both count from 1. */
export class AttributeTable {
  private readonly types: TypeTable;
  private readonly groups: { place: number; set: AttributeSet }[] = [];
  /** By a set's key, then by place. */
  private readonly groupIds = new Map<string, Map<number, number>>();
  private readonly lists: number[][] = [];
  private readonly listIdsByGroups = new Map<string, number>();
  private readonly listIds = new Map<AttributeList, number>();

  constructor(types: TypeTable) {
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
    if (attributeTable[name][1] === "" || (place === FUNCTION_PLACE && OLD_FUNCTION_ATTRIBUTES.includes(name))) {
      throw legacyError(`the attribute '${name}'`);
    }
    if (item.kind !== "type") return;
    if (item.type === null) throw legacyError(`the attribute '${name}' without a type`);
    this.types.idOf(item.type);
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

  private pushAttribute(out: BitstreamWriter, item: Attribute): void {
    if (item.kind === "string") {
      out.push(item.value === "" ? AttributeForm.STRING : AttributeForm.STRING_WITH_VALUE);
      for (const text of item.value === "" ? [item.name] : [item.name, item.value]) out.pushText(`${text}\0`);
      return;
    }
    out.push(forms[item.kind]);
    out.push(attributeKinds.encode(item.name));
    if (item.kind === "integer") {
      out.push64(item.name === "memory" ? item.value | (MEMORY_VERSION << MEMORY_VERSION_SHIFT) : item.value);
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
