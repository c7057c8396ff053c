/**
 * Until LLVM 3.0 a struct's name was only an alias, and structs of equal shape were one type.
 *
 * Pointees are about to be erased, so only what a struct holds by value has to agree. The comparison therefore
 * stops at any struct behind a pointer, which makes it finite. It may merge two structs that 2.9 kept apart, and
 * these have the same fields once pointers are opaque.
 */
import type { StructType, Type } from "@wyrm/ir-core";
import { headOf, innermostFirst, partsOf } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";

export const structuralTypes: Rule = {
  id: "structural-types",
  release: 3.0,
  change: "Named structs became types of their own. Before, two structs with the same fields were one type.",
  action: "Structs with the same fields are merged into the first of them.",
};

/** A function from each struct to the one that stands for its shape; null if the module is not from 2.9. */
export function structuralMerger(upgrade: Upgrade): ((type: Type) => Type) | null {
  const { module } = upgrade;
  if (module.origin.latest >= 3.0) return null;

  const shapes = new Shapes();
  const structs = module.structs.filter((struct) => !struct.isOpaque);
  for (const struct of innermostFirst(structs, () => false)) shapes.learn(struct);
  const firstOfShape = new Map<number, StructType>();
  for (const struct of structs) if (!firstOfShape.has(shapes.of(struct))) firstOfShape.set(shapes.of(struct), struct);

  return (type) => {
    const merged = type.kind === "struct" ? (firstOfShape.get(shapes.of(type)) ?? type) : type;
    if (merged !== type) upgrade.applied(structuralTypes, (merged as StructType).sourceOffset);
    return merged;
  };
}

/** Numbers types so that those of equal shape get the same number. */
class Shapes {
  private readonly numbers = new Map<string, number>();
  private readonly named = new Map<StructType, number>();

  /** Gives a named struct its shape. Those that it holds by value must have theirs. */
  learn(struct: StructType): void {
    if (!struct.isOpaque) this.named.set(struct, this.fromParts(struct, false));
  }

  of(type: Type, isPointee = false): number {
    if (type.kind !== "struct") return this.fromParts(type, isPointee || type.kind === "pointer");
    if (isPointee) return this.numberOf("some struct");
    return type.isLiteral ? this.fromParts(type, false) : (this.named.get(type) ?? this.numberOf(`#${type.serial}`));
  }

  private fromParts(type: Type, arePointees: boolean): number {
    return this.numberOf(`${headOf(type)}(${partsOf(type).map((part) => this.of(part, arePointees))})`);
  }

  private numberOf(key: string): number {
    if (!this.numbers.has(key)) this.numbers.set(key, this.numbers.size);
    return this.numbers.get(key)!;
  }
}
