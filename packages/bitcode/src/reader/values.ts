import { type Constant, isConstant, type Type, type Value } from "@wyrm/ir-core";
import { invalid, mapParts } from "@wyrm/ir-core/internal";
import { entryOf } from "./source.ts";

/** Values by id: globals, the module's constants, then the arguments, constants and results of one function. */
export class ValueTable {
  readonly list: Value[] = [];
  private readonly erased = new Map<Type, Type>();

  get(id: number): Value {
    return entryOf(this.list, id, "value");
  }

  constant(id: number): Constant {
    const value = this.get(id);
    if (isConstant(value)) return value;
    throw invalid(`expected value ${id} to be a constant`);
  }

  /** Refuses a value of another type. Like LLVM 22, it does not tell pointers apart by what they point to. */
  expectType<T extends { readonly type: Type }>(value: T, type: Type): T {
    if (value.type === type || this.erase(value.type) === this.erase(type)) return value;
    throw invalid(`expected a value of type ${type}, found one of type ${value.type}`);
  }

  private erase(type: Type): Type {
    if (type.kind === "pointer") return type.context.pointerType(type.addressSpace);
    if (!type.isLegacy) return type;
    const erased = this.erased.get(type) ?? mapParts(type, (part) => this.erase(part));
    this.erased.set(type, erased);
    return erased;
  }
}

/** What a typed pointer points to, for the old records that leave a type to be found that way. */
export function pointeeOf(type: Type): Type {
  if (type.kind === "pointer" && type.pointee !== null) return type.pointee;
  throw invalid(`expected a typed pointer, found ${type}`);
}
