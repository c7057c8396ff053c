import type { StructType, Type } from "./types.ts";

/**
 * The structs that `roots` are or hold by value, each after those inside it, less those that are `isDone`. Named
 * structs nest without limit, so whatever computes a struct from its fields goes by this order and need not recurse.
 */
export function innermostFirst(roots: readonly Type[], isDone: (struct: StructType) => boolean): StructType[] {
  const order: StructType[] = [];
  const seen = new Set<StructType>();
  const stack: { struct: StructType; next: number }[] = [];
  const enter = (outer: Type): void => {
    let type = outer;
    while (type.kind === "array") type = type.element;
    if (type.kind !== "struct" || seen.has(type) || isDone(type)) return;
    seen.add(type);
    stack.push({ struct: type, next: 0 });
  };
  for (const root of roots) {
    for (enter(root); stack.length > 0; ) {
      const top = stack.at(-1)!;
      const field = top.struct.fields[top.next++];
      if (field === undefined) order.push(stack.pop()!.struct);
      else enter(field);
    }
  }
  return order;
}
