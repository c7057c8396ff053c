/** Rebuilds types for the linked module, where identified structs of one structure are one struct. */
import { componentsOf } from "@wyrm/analyses/internal";
import { AttributeList, AttributeSet, type GlobalValue, type Module, type StructType, type Type } from "@wyrm/ir-core";
import { findIntrinsic, invalid, mapParts, partsOf } from "@wyrm/ir-core/internal";

function isIdentified(type: Type): type is StructType {
  return type.kind === "struct" && !type.isLiteral;
}

/** The identified structs in some types, without looking into those structs. */
function structsIn(types: readonly Type[]): StructType[] {
  const parts = new Set(types);
  for (const part of parts) if (!isIdentified(part)) for (const inner of partsOf(part)) parts.add(inner);
  return [...parts].filter(isIdentified);
}

/** Whether it is an intrinsic whose name spells a struct's, which linking may change. */
export function isNamedAfterStruct(global: GlobalValue): boolean {
  return global.kind === "function" && findIntrinsic(global.name) !== null && structsIn([global.valueType]).length > 0;
}

export class TypeMapper {
  private readonly result: Module;
  private readonly types = new Map<Type, Type>();
  /** The result's structs: by the literal struct of the same fields, or by name if they are opaque. */
  private readonly structs = new Map<StructType | string, StructType>();
  /** The first struct of each name that has a body, which an opaque one of that name stands for. */
  private readonly definitions = new Map<string, StructType>();
  private readonly attributeLists = new Map<AttributeList, AttributeList>();

  constructor(result: Module, inputs: readonly Module[]) {
    this.result = result;
    for (const struct of inputs.flatMap((input) => input.structs)) {
      const { name, isOpaque } = struct;
      if (!isOpaque && name !== "" && !this.definitions.has(name)) this.definitions.set(name, struct);
    }
  }

  readonly map = (type: Type): Type => {
    if (type.kind === "pointer" || type.kind === "integer" || type.kind === "void") return type;
    if (!this.types.has(type)) {
      if (isIdentified(type)) this.mapStructsFrom(type);
      else this.types.set(type, mapParts(type, this.map));
    }
    return this.types.get(type)!;
  };

  mapAttributes(list: AttributeList): AttributeList {
    if (!this.attributeLists.has(list)) {
      const mapSet = (set: AttributeSet): AttributeSet => {
        if (!set.items.some(({ kind }) => kind === "type")) return set;
        return AttributeSet.of(
          set.items.map((item) => (item.kind === "type" ? { ...item, type: item.type && this.map(item.type) } : item)),
        );
      };
      this.attributeLists.set(list, new AttributeList(mapSet(list.fn), list.result, list.parameters.map(mapSet)));
    }
    return this.attributeLists.get(list)!;
  }

  /** Inner structs come first, so that mapping a field never recurses along a chain of structs. */
  private mapStructsFrom(root: StructType): void {
    const unmappedIn = (struct: StructType): StructType[] => {
      const definition = struct.isOpaque ? this.definitions.get(struct.name) : undefined;
      return structsIn(definition ? [definition] : struct.fields).filter((inner) => !this.types.has(inner));
    };
    for (const [struct] of componentsOf([root], unmappedIn) as [StructType][]) {
      if (unmappedIn(struct).length > 0) throw invalid(`${struct} would contain itself in the linked module`);
      this.types.set(struct, this.mapStruct(struct));
    }
  }

  private mapStruct({ name, isOpaque, isPacked, fields }: StructType): Type {
    const definition = isOpaque ? this.definitions.get(name) : undefined;
    if (definition !== undefined) return this.map(definition);
    if (isOpaque && name === "") return this.result.createStruct("");
    const body = isOpaque ? undefined : fields.map(this.map);
    const key = body === undefined ? name : this.result.context.structType(body, isPacked);
    if (!this.structs.has(key)) this.structs.set(key, this.result.createStruct(name, body, isPacked));
    return this.structs.get(key)!;
  }
}
