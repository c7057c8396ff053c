/** Lays out a type of object, and writes its descriptor and hooks. */
import {
  AttributeList,
  Builder,
  type Constant,
  constantAggregate,
  constantExpression,
  constantInt,
  type GlobalVariable,
  type Heap,
  IrError,
  type IrFunction,
  type Module,
  type StructType,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { descriptorType, header, QUIET_FLAG, SHARED_BIT } from "../model/layout.ts";
import { callOperation } from "../model/operations.ts";

/** A field holds a reference, or data of an IR type. */
export type FieldType = "strong" | "weak" | Type;

/** Options of {@link RcBuilder.defineType}. */
export interface TypeOptions {
  /** A `void (ptr)` that runs when an object dies, before its fields are released. It must not unwind. */
  readonly destructor?: IrFunction;
  /** Promises that the strong fields hold only quiet objects, and that no weak reference points to this type. */
  readonly isQuiet?: boolean;
  /** Puts each field in the child of this heap that has its name. `create`, `get` and `set` tag their accesses. */
  readonly heap?: Heap;
}

/** A type of object that {@link RcBuilder.defineType} has added to a module. */
export interface ObjectType<Field extends string = string> {
  readonly name: string;
  readonly fields: Readonly<Record<Field, FieldType>>;
  /** The header, then the fields in order. */
  readonly struct: StructType;
  /** It has a child for each field. */
  readonly heap: Heap | null;
  /** It has internal linkage, which may be changed. */
  readonly descriptor: GlobalVariable;
}

export function addressOfField(builder: Builder, object: Value, type: Layout, field: string): Value {
  const index = Object.keys(type.fields).indexOf(field);
  if (index < 0) throw new IrError("invalid", null, `the type ${type.name} has no field '${field}'`);
  return builder.field(object, index + 1, { type: type.struct, name: `${field}.slot` });
}

type Layout = Omit<ObjectType, "descriptor">;

function headerType({ context, dataLayout }: Module): StructType {
  const padding = header.size - header.type - dataLayout.storeSize(context.ptr);
  const rest = padding > 0 ? [context.arrayType(context.i8, padding)] : [];
  return context.structType([context.i32, context.i32, context.ptr, ...rest]);
}

/** A static object is marked, and starts with a unit that nobody releases. */
export function defineStaticObject(
  name: string,
  type: ObjectType,
  values: Readonly<Record<string, Constant | undefined>>,
): GlobalVariable {
  const { module } = type.descriptor;
  const { i8, i32, ptr } = module.context;
  const one = constantInt(i32, 1);
  const tagged = [type.descriptor, constantInt(i32, SHARED_BIT)];
  const start = [one, one, constantExpression("getelementptr", ptr, tagged, { sourceType: i8 })];
  const head = headerType(module);
  const members = Object.entries(type.fields).map(([field, kind]) => {
    const value = values[field];
    if (value === undefined || value.type === kind) return value ?? zeroOf(typeof kind === "string" ? ptr : kind);
    const problem = typeof kind === "string" ? "holds a reference, so it starts as null" : `must have type ${kind}`;
    throw new IrError("invalid", null, `the field '${field}' of the static object @${name} ${problem}`);
  });
  const filled = constantAggregate(head, [...start, ...head.fields.slice(start.length).map(zeroOf)]);
  const variable = module.addVariable(name, type.struct, constantAggregate(type.struct, [filled, ...members]));
  return Object.assign(variable, { linkage: "internal", align: header.align });
}

/** `releaseSlot` gives up the unit of a strong field. */
export function defineObjectType<Field extends string>(
  module: Module,
  name: string,
  fields: Readonly<Record<Field, FieldType>>,
  { destructor, isQuiet = false, heap }: TypeOptions,
  releaseSlot: (builder: Builder, slot: Value) => void,
): ObjectType<Field> {
  const { context, dataLayout } = module;
  const entries: [string, FieldType][] = Object.entries(fields);
  const references = entries.filter(([, type]) => typeof type === "string");
  const members = entries.map(([, type]) => (typeof type === "string" ? context.ptr : type));
  if (isQuiet && (destructor !== undefined || references.some(([, type]) => type === "weak"))) {
    throw new IrError("invalid", null, `the quiet type ${name} cannot have a destructor or a weak field`);
  }
  if (members.some((type) => dataLayout.abiAlign(type) > header.align)) {
    throw new IrError("unsupported", null, `a field of ${name} needs more than ${header.align}-byte alignment`);
  }
  const struct = module.createStruct(name, [headerType(module), ...members]);
  const layout = { name, fields, struct, heap: heap ?? null };
  const none = zeroOf(context.ptr);

  const hook = (kind: string, parameters: string[], body: (builder: Builder, ...args: Value[]) => void): Constant => {
    const types = parameters.map(() => context.ptr);
    const fn = module.addFunction(module.freeName(`${name}.${kind}`), context.functionType(context.void, types));
    fn.linkage = "internal";
    fn.attributes = AttributeList.empty.with("fn", "nounwind");
    for (const argument of fn.arguments) argument.name = parameters[argument.index]!;
    const builder = new Builder(module).moveTo(fn.addBlock("entry"));
    body(builder, ...fn.arguments);
    builder.ret();
    return fn;
  };
  const drop = (builder: Builder, object: Value): void => {
    if (destructor !== undefined) builder.call(destructor, [object]);
    for (const [field, type] of references) {
      const slot = addressOfField(builder, object, layout, field);
      if (type === "strong") releaseSlot(builder, slot);
      else callOperation(builder, "weak_release", [builder.load(slot, field)]);
    }
  };
  const trace = (builder: Builder, object: Value, visit: Value, state: Value): void => {
    const signature = context.functionType(context.void, [context.ptr, context.ptr]);
    for (const [field] of references) {
      builder.call(visit, [builder.load(addressOfField(builder, object, layout, field), field), state], { signature });
    }
  };

  const contents = constantAggregate(descriptorType(context), [
    references.length > 0 || destructor !== undefined ? hook("drop", ["object"], drop) : none,
    references.length > 0 ? hook("trace", ["object", "visit", "state"], trace) : none,
    none,
    constantInt(context.i64, isQuiet ? QUIET_FLAG : 0),
  ]);
  const descriptor = module.addVariable(module.freeName(`${name}.type`), contents.type, contents);
  Object.assign(descriptor, { linkage: "internal", isConstant: true, align: 8 });
  return { ...layout, descriptor };
}
