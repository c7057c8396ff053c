import {
  type AttributeLike,
  AttributeList,
  type Builder,
  type CallInstruction,
  type Constant,
  type FunctionType,
  type GlobalVariable,
  type Heap,
  IrError,
  type IrFunction,
  type Operand,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { setParameterConvention, setResultConvention } from "../model/conventions.ts";
import { callOperation, type OperationName, SLOT_HEAP } from "../model/operations.ts";
import {
  addressOfField,
  defineObjectType,
  defineStaticObject,
  type FieldType,
  type ObjectType,
  type TypeOptions,
} from "./object-type.ts";

/**
 * Which operations an {@link RcBuilder} emits. `ownership` can be verified, and is optimised best. The other two emit
 * plain acquires and releases and no conventions, and `shared` also casts each new object to shared.
 */
export type RcStyle = "ownership" | "nonshared" | "shared";

/** A parameter: a reference that the callee consumes or borrows, or anything else. */
export type ParameterType = "owned" | "borrowed" | Type;

/** A result: a reference with a unit, one that the borrowed parameter of this index lends, or anything else. */
export type ResultType = "owned" | { readonly lender: number } | Type;

/** A function's type, and its conventions. */
export interface Signature {
  readonly signature: FunctionType;
  readonly attributes: AttributeList;
}

/** For reading a slot. A bare string stands for the name. */
export interface SlotOptions {
  readonly name?: string;
  /** The heap that holds the slot. */
  readonly heap?: Heap;
  /** Promises about the value that is read. Those on a reference that outlast lowering are `nonnull`, `noundef` and `align`. */
  readonly attributes?: readonly AttributeLike[];
}

function optionsOf(options: SlotOptions | string = {}): SlotOptions {
  return typeof options === "string" ? { name: options } : options;
}

/** Emits reference counting wherever a `Builder` stands. As an owner, null means a stack or global slot. */
export class RcBuilder {
  readonly builder: Builder;
  readonly style: RcStyle;

  constructor(builder: Builder, style: RcStyle = "ownership") {
    this.builder = builder;
    this.style = style;
  }

  /** Adds a type of object to the module, with its descriptor and its `drop` and `trace` hooks. */
  defineType<Field extends string>(
    name: string,
    fields: Readonly<Record<Field, FieldType>>,
    options: TypeOptions = {},
  ): ObjectType<Field> {
    return defineObjectType(this.builder.module, name, fields, options, (builder, slot) => {
      const rc = new RcBuilder(builder, this.style);
      rc.destroy(rc.take(slot));
    });
  }

  /** Adds an object that never dies, such as a literal. Any thread may copy it. It has internal linkage. */
  defineStatic<Field extends string>(
    name: string,
    type: ObjectType<Field>,
    values: { readonly [field in Field]?: Constant } = {},
  ): GlobalVariable {
    return defineStaticObject(name, type, values);
  }

  /** Adds a function with conventions, which `Builder.call` and `Builder.invoke` then put on each call of it. */
  addFunction(name: string, result: ResultType, parameters: readonly ParameterType[]): IrFunction {
    const { signature, attributes } = this.signatureOf(`@${name}`, result, parameters);
    return Object.assign(this.builder.module.addFunction(name, signature), { attributes });
  }

  /** The options with which `Builder.call` calls such a function through a pointer. */
  signature(result: ResultType, parameters: readonly ParameterType[]): Signature {
    return this.signatureOf("a function", result, parameters);
  }

  /** Calls any operation by its name, whatever the style. */
  call(operation: OperationName, operands: readonly Operand[], name?: string): Value {
    return callOperation(this.builder, operation, operands, name);
  }

  /** A new, owned object. The values for its strong fields are consumed, and fields left out are zero. */
  create<Field extends string>(
    type: ObjectType<Field>,
    values?: { readonly [field in Field]?: Operand },
    name?: string,
  ): Value {
    const size = this.builder.module.dataLayout.allocSize(type.struct);
    const born = this.call("cast_untyped_to_nonshared", [this.call("alloc", [type.descriptor, size])]);
    const object = this.adopt(this.style === "shared" ? this.share(born) : born, name);
    for (const [field, value] of Object.entries(values ?? {}) as [Field, Operand | undefined][]) {
      if (value !== undefined) this.write(object, type, field, value, true);
    }
    return object;
  }

  /** Reads a field. A reference comes owned, and from a weak field it is null if the object has died. */
  get<Field extends string>(
    object: Value,
    type: ObjectType<Field>,
    field: Field,
    options?: Omit<SlotOptions, "heap"> | string,
  ): Value {
    const slot = this.field(object, type, field);
    const kind: FieldType = type.fields[field];
    const access = { name: field, ...optionsOf(options), heap: type.heap?.child(field) };
    if (kind === "strong") return this.loadCopy(object, slot, access);
    return kind === "weak" ? this.loadWeak(slot, access.name) : this.builder.load(slot, access);
  }

  /** Overwrites a field. A strong one consumes the value. */
  set<Field extends string>(object: Value, type: ObjectType<Field>, field: Field, value: Operand): void {
    this.write(object, type, field, value, false);
  }

  /** The address of a field. It has a pointee hint, so `Builder.load` needs no type. */
  field<Field extends string>(object: Value, type: ObjectType<Field>, field: Field): Value {
    return addressOfField(this.builder, object, type, field);
  }

  /** Another owned reference to the same object. */
  copy(reference: Value, name?: string): Value {
    if (this.style === "ownership") return this.call("copy", [reference], name);
    this.call(`${this.style}_acquire`, [reference]);
    return reference;
  }

  /** Consumes an owned reference, and gives it under a new name. */
  move(owned: Value, name?: string): Value {
    return this.rename("move", owned, name);
  }

  /** Consumes an owned reference. The object dies with the last. */
  destroy(owned: Value): void {
    this.call(this.style === "ownership" ? "destroy" : `${this.style}_release`, [owned]);
  }

  /** Opens a scope, during which `lender` must not be consumed. */
  borrow(lender: Value, name?: string): Value {
    return this.rename("borrow", lender, name);
  }

  /** Opens a scope for the reference in a slot, which must not be emptied until the scope ends. */
  loadBorrow(owner: Value | null, slot: Value, options?: SlotOptions | string): Value {
    return this.style === "ownership"
      ? this.access("load_borrow", [owner ?? this.null, slot], optionsOf(options))
      : this.load(slot, options);
  }

  endBorrow(scope: Value): void {
    this.rename("end_borrow", scope);
  }

  /** Reads a strong slot, and gives an owned reference. */
  loadCopy(owner: Value | null, slot: Value, options?: SlotOptions | string): Value {
    const { name, ...access } = optionsOf(options);
    const scope = this.loadBorrow(owner, slot, access);
    const owned = this.copy(scope, name);
    this.endBorrow(scope);
    return owned;
  }

  /** Consumes an owned reference into an empty slot. */
  store(owner: Value | null, slot: Value, owned: Value, { heap }: Pick<SlotOptions, "heap"> = {}): void {
    if (this.style === "ownership") {
      this.access("store", [owner ?? this.null, slot, owned], { heap });
    } else {
      this.link(owner, owned);
      this.builder.store(owned, slot, { heap });
    }
  }

  /** Empties a strong slot, and gives the reference that it owned. */
  take(slot: Value, options?: SlotOptions | string): Value {
    if (this.style === "ownership") return this.access("take", [slot], optionsOf(options));
    const owned = this.load(slot, options);
    this.builder.store(this.null, slot, { heap: optionsOf(options).heap });
    return owned;
  }

  /** Consumes an owned reference into a slot, and then destroys what the slot held. */
  assign(owner: Value | null, slot: Value, owned: Value, { heap }: Pick<SlotOptions, "heap"> = {}): void {
    const old = this.take(slot, { name: "old", heap });
    this.store(owner, slot, owned, { heap });
    this.destroy(old);
  }

  /** Makes a weak slot refer to an object, and lets go of what it referred to. It consumes nothing. */
  assignWeak(owner: Value | null, slot: Value, reference: Value): void {
    const old = this.load(slot, "old");
    this.storeWeak(owner, slot, reference);
    this.call("weak_release", [old]);
  }

  /** Reads a weak slot, and gives an owned reference, or null if the object has died. */
  loadWeak(slot: Value, name?: string): Value {
    return this.adopt(this.call("weak_lock", [this.load(slot)]), name);
  }

  /** Marks all that an object reaches, which must be done before it goes into a global or to another thread. */
  share(reference: Value, name?: string): Value {
    return this.call("cast_to_shared_irreversible", [reference], name);
  }

  /** Makes an owned reference of a plain unit, such as one that comes from C. */
  adopt(unit: Value, name?: string): Value {
    return this.rename("adopt", unit, name);
  }

  /** Consumes an owned reference, and leaves its unit to code that the verifier does not follow. */
  forget(owned: Value, name?: string): Value {
    return this.rename("forget", owned, name);
  }

  private get null(): Value {
    return zeroOf(this.builder.module.context.ptr);
  }

  private signatureOf(what: string, result: ResultType, parameters: readonly ParameterType[]): Signature {
    const { context } = this.builder.module;
    const isType = (type: ParameterType | ResultType): type is Type => typeof type === "object" && "kind" in type;
    const typeOf = (type: ParameterType | ResultType): Type => (isType(type) ? type : context.ptr);
    if (typeof result === "object" && !isType(result) && parameters[result.lender] !== "borrowed") {
      throw new IrError("invalid", null, `the result of ${what} must be lent by a borrowed parameter`);
    }
    const signature = context.functionType(typeOf(result), parameters.map(typeOf));
    const made = { signature, attributes: AttributeList.empty };
    if (this.style !== "ownership") return made;
    for (const [index, type] of parameters.entries()) if (!isType(type)) setParameterConvention(made, index, type);
    if (!isType(result)) setResultConvention(made, result);
    return made;
  }

  private write(object: Value, type: ObjectType, field: string, value: Operand, isEmpty: boolean): void {
    const slot = this.field(object, type, field);
    const kind = type.fields[field];
    const heap = type.heap?.child(field);
    if (typeof kind === "object") this.builder.store(value, slot, { type: kind, heap });
    else if (typeof value !== "object") throw new IrError("invalid", null, `the field '${field}' needs a reference`);
    else if (kind === "strong") this[isEmpty ? "store" : "assign"](object, slot, value, { heap });
    else this[isEmpty ? "storeWeak" : "assignWeak"](object, slot, value);
  }

  private access(operation: OperationName, operands: Value[], options: SlotOptions): CallInstruction {
    const { name, heap, attributes = [] } = options;
    const call = callOperation(this.builder, operation, operands, name);
    if (heap !== undefined) call.setMetadata(SLOT_HEAP, heap.node);
    if (attributes.length > 0) call.attributes = call.attributes.with("result", ...attributes);
    return call;
  }

  private load(slot: Value, options?: SlotOptions | string): Value {
    return this.builder.load(slot, { ...optionsOf(options), type: this.builder.module.context.ptr });
  }

  private link(owner: Value | null, reference: Value): void {
    if (owner !== null) this.call("link", [owner, reference]);
  }

  private storeWeak(owner: Value | null, slot: Value, reference: Value): void {
    this.link(owner, reference);
    this.call("weak_acquire", [reference]);
    this.builder.store(reference, slot);
  }

  private rename(operation: OperationName, reference: Value, name?: string): Value {
    return this.style === "ownership" ? this.call(operation, [reference], name) : reference;
  }
}
