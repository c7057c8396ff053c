/** The attributes that name a type, which must be the pointee of their parameter. */
import type { InferredTypes } from "@wyrm/analyses/internal";
import { AttributeList, type AttributeSet, attribute, type Type } from "@wyrm/ir-core";

/** The type in `byval`, `sret`, `elementtype` or their like. */
export function statedPointeeIn({ items }: AttributeSet): Type | null {
  for (let i = 0; i < items.length; i++) {
    const item = items[i]!;
    if (item.kind === "type") return item.type;
  }
  return null;
}

/** Whether any attribute of a list names a type. Few do. */
export function namesTypes({ fn, parameters }: AttributeList): boolean {
  for (let i = 0; i < parameters.length; i++) if (statedPointeeIn(parameters[i]!) !== null) return true;
  return fn.has("preallocated");
}

export function typedAttributes(list: AttributeList, types: InferredTypes, keepsElementTypes = true): AttributeList {
  const retype = (set: AttributeSet): AttributeSet => {
    let typed = keepsElementTypes ? set : set.without("elementtype");
    for (const item of typed.items) {
      if (item.kind !== "type" || item.type === null) continue;
      typed = typed.with(attribute(item.name, types.plainTypeOf(item.type)));
    }
    return typed;
  };
  return new AttributeList(retype(list.fn), list.result, list.parameters.map(retype));
}
