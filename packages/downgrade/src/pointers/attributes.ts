/** The attributes that name a type, which must be the pointee of their parameter. */
import type { InferredTypes } from "@wyrm/analyses/internal";
import { AttributeList, type AttributeSet, attribute, type Type } from "@wyrm/ir-core";

/** The type in `byval`, `sret`, `elementtype` or their like. */
export function statedPointeeIn({ items }: AttributeSet): Type | null {
  for (const item of items) if (item.kind === "type") return item.type;
  return null;
}

export class TypedAttributes {
  private readonly types: InferredTypes;
  private readonly converted = new Map<AttributeList, AttributeList>();

  constructor(types: InferredTypes) {
    this.types = types;
  }

  of(list: AttributeList): AttributeList {
    let typed = this.converted.get(list);
    if (typed === undefined) {
      const fn = this.retype(list.fn);
      const parameters = list.parameters.map((set) => this.retype(set));
      const isSame = fn === list.fn && parameters.every((set, i) => set === list.parameters[i]);
      typed = isSame ? list : new AttributeList(fn, list.result, parameters);
      this.converted.set(list, typed);
    }
    return typed;
  }

  private retype(set: AttributeSet): AttributeSet {
    let typed = set;
    for (const item of set.items) {
      if (item.kind !== "type" || item.type === null) continue;
      const type = this.types.plainTypeOf(item.type);
      if (type !== item.type) typed = typed.with(attribute(item.name, type));
    }
    return typed;
  }
}

export function withoutElementTypes(list: AttributeList): AttributeList {
  if (!list.parameters.some((set) => set.has("elementtype"))) return list;
  const parameters = list.parameters.map((set) => set.without("elementtype"));
  return new AttributeList(list.fn, list.result, parameters);
}
