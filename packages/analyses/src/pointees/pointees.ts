/**
 * Finds what each pointer of a module points to, as a front end with typed pointers would have said it.
 *
 *   %node = type { i32, ptr }                            %node has the fields i32, %node*
 *   %at   = phi ptr [ %head, %entry ], [ %next, %loop ]  %at, %head and %next are %node*
 *   %link = getelementptr %node, ptr %at, i64 0, i32 1   %link is %node**
 *   %next = load ptr, ptr %link
 *
 * The answers are guesses and promise nothing about memory. Cost: near-linear in the module.
 */
import {
  type Analysis,
  type AnyCallInstruction,
  type Constant,
  type FunctionType,
  type Instruction,
  type IrFunction,
  isLocal,
  type Module,
  type StructType,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { indexedTypeOf, invalid, isSmallType, shapedLike } from "@wyrm/ir-core/internal";
import { Evidence, type Locals } from "./evidence.ts";
import { BYTES, FIXED, type Slots } from "./slots.ts";

/** The types that a module's values would have with typed pointers. Where nothing is known, that is `i8*`. */
export interface Pointees {
  /** The type of a value, with a pointee for each pointer in it. */
  typeOf(value: Value): Type;
  /** What a pointer, or each in a vector of pointers, points to. For a function, that is its signature. */
  pointeeOf(pointer: Value): Type;
  /** The fields of a struct, with a pointee for each pointer in them. */
  fieldsOf(struct: StructType): Type[];
}

/** Infers the pointees of a whole module. */
export const pointees: Analysis<Pointees, Module> = { compute: (module) => new InferredTypes(module) };

/** A pointee that lies deeper than this, under arrays, signatures and other pointers, is given up. */
const DEEPEST = 24;

/** As `Pointees`, with what it takes to retype a module. Each answer is for a value that has not been retyped yet. */
export class InferredTypes implements Pointees {
  private readonly slots: Slots;
  private readonly locals: Map<IrFunction, Locals>;
  private readonly constants: Map<Constant, number>;
  /** By slot: undefined until it is needed, and null while it is being worked out. */
  private readonly found: (Type | null | undefined)[];
  private readonly literals = new Map<StructType, Type | null>();
  /** By their first slot, which all direct calls of a function share. */
  private readonly signatures = new Map<number, FunctionType>();
  private lastFunction: IrFunction | null = null;
  private lastLocals!: Locals;

  constructor(module: Module) {
    const { slots, solver, locals, constants } = new Evidence(module);
    solver.solve();
    this.slots = slots;
    this.locals = locals;
    this.constants = constants;
    this.found = new Array(slots.count);
    // Where a cycle of types is cut depends on where it is entered, which must not depend on who asks first.
    for (let slot = 0; slot < slots.count; slot++) if (slots.shapes[slot]?.width) this.pointeeIn(slot, 0);
    for (const struct of slots.literalStructs()) this.typed(struct, BYTES, 0);
  }

  typeOf(value: Value): Type {
    const { type } = value;
    if (type.kind === "integer" || type.kind === "void") return type;
    if (value.kind !== "expression" || value.sourceType === null || this.constants.has(value)) {
      return this.typed(type, this.slotOf(value), 0)!;
    }
    const pointee = this.plainTypeOf(indexedTypeOf(value.sourceType, value.operands));
    return this.pointersLike(type, pointee);
  }

  pointeeOf(pointer: Value): Type {
    const type = scalarTypeOf(this.typeOf(pointer));
    if (type.kind !== "pointer") throw invalid(`a value of type ${pointer.type} has no pointee`);
    return type.pointee!;
  }

  fieldsOf(struct: StructType): Type[] {
    return struct.fields.map((field, i) => this.typed(field, this.slots.fieldOf(struct, i), 0)!);
  }

  /** A type in which each pointer outside a struct is `i8*`. */
  plainTypeOf(type: Type): Type {
    if (type.kind !== "function") return this.typed(type, BYTES, 0)!;
    const parameters = type.parameters.map((parameter) => this.plainTypeOf(parameter));
    return type.context.functionType(this.plainTypeOf(type.result), parameters, type.isVariadic);
  }

  /** The source element type of a constant `getelementptr`. */
  sourceTypeOf(address: Constant, sourceType: Type): Type {
    const slot = this.constants.get(address);
    return this.typed(sourceType, slot === undefined ? BYTES : slot + 1, 0)!;
  }

  /** What an instruction names beside its operands: the type that it allocates, indexes or extracts. */
  detailOf(instruction: Instruction, detail: Type): Type {
    return this.typed(detail, this.localsOf(instruction.function!).details[instruction.id]!, 0)!;
  }

  /** The signature that a call uses. Its result may differ from `typeOf(call)`, which goes by the uses too. */
  signatureOf(call: AnyCallInstruction): FunctionType {
    const slot = this.localsOf(call.function!).details[call.id]!;
    let signature = this.signatures.get(slot);
    if (signature === undefined) {
      signature = this.typed(call.functionType, slot, 0) as FunctionType;
      this.signatures.set(slot, signature);
    }
    return signature;
  }

  private localsOf(fn: IrFunction): Locals {
    if (fn !== this.lastFunction) {
      const locals = this.locals.get(fn);
      if (locals === undefined) throw invalid("the value is not in the module whose pointees were inferred");
      this.lastLocals = locals;
      this.lastFunction = fn;
    }
    return this.lastLocals;
  }

  private slotOf(value: Value): number {
    if (value.kind === "instruction") return this.localsOf(value.function!).values[value.id] ?? BYTES;
    if (value.kind === "argument") return this.localsOf(value.parent).signature + 1 + value.index;
    if (value.kind === "no_cfi" || value.kind === "dso_local_equivalent") return this.slotOf(value.operands[0]!);
    return isLocal(value) ? BYTES : (this.constants.get(value as Constant) ?? BYTES);
  }

  private pointersLike(type: Type, pointee: Type): Type {
    const pointer = scalarTypeOf(type);
    if (pointer.kind !== "pointer") return type;
    return shapedLike(type, type.context.typedPointerType(pointee, pointer.addressSpace));
  }

  /** Null if the type would contain itself, which only a named struct can. */
  private typed(type: Type, slot: number, depth: number): Type | null {
    const { context } = type;
    switch (type.kind) {
      case "pointer": {
        const pointee = this.pointeeIn(slot, depth + 1);
        return pointee && context.typedPointerType(pointee, type.addressSpace);
      }
      case "array":
      case "vector": {
        const element = this.typed(type.element, slot, depth + 1);
        if (element === null || element === type.element) return element && type;
        return type.kind === "array" ? context.arrayType(element, type.exactLength) : shapedLike(type, element);
      }
      case "struct":
        return type.isLiteral ? this.typedLiteral(type, depth) : type;
      case "function": {
        const result = this.typed(type.result, slot, depth + 1);
        const parameters = type.parameters.map((parameter, i) => this.typed(parameter, slot + 1 + i, depth + 1));
        return result !== null && areKnown(parameters)
          ? context.functionType(result, parameters, type.isVariadic)
          : null;
      }
      default:
        return type;
    }
  }

  private typedLiteral(struct: StructType, depth: number): Type | null {
    const known = this.literals.get(struct);
    if (known !== undefined) return known;
    this.literals.set(struct, null);
    const fields = struct.fields.map((field, i) => this.typed(field, this.slots.fieldOf(struct, i), depth + 1));
    if (!areKnown(fields)) {
      this.literals.delete(struct);
      return null;
    }
    const typed = struct.context.structType(fields, struct.isPacked);
    this.literals.set(struct, typed);
    return typed;
  }

  /** A cycle, or a type that grows too large, is cut with `i8*` at a slot that is free to have any type. */
  private pointeeIn(member: number, depth: number): Type | null {
    const { slots, found } = this;
    const slot = slots.find(member);
    const shape = slots.shapes[slot] ?? slots.byte;
    const { type } = shape;
    if (type.kind === "integer" || (type.kind === "struct" && !type.isLiteral)) return type;
    const known = found[slot];
    if (known !== undefined) return known;
    const isFixed = slots.states[slot] === FIXED;
    found[slot] = null;
    let pointee = isFixed || depth < DEEPEST ? this.typed(type, slots.inners[slot]!, depth) : null;
    if (!isFixed && (pointee === null || (pointee !== type && !isSmallType(pointee)))) pointee = slots.byte.type;
    found[slot] = pointee ?? undefined;
    return pointee;
  }
}

function areKnown(types: (Type | null)[]): types is Type[] {
  return !types.includes(null);
}
