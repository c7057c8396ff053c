/** The one walk of the module. It gives each pointer a slot, and tells the solver what is done with it. */
import {
  type AnyCallInstruction,
  type AttributeList,
  type AttributeSet,
  type Constant,
  type ConstantExpression,
  type FunctionType,
  type GlobalValue,
  type GlobalVariable,
  type IrFunction,
  isGlobal,
  type Module,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { fieldNumberOf, RawInstruction, rawInstruction, statedPointeeOf } from "@wyrm/ir-core/internal";
import { listsStructors, servesAnyType } from "./library.ts";
import { BYTES, CHOSEN, FIXED, hasSlot, Slots, UNBOUND } from "./slots.ts";
import { INDEXED, LOADED, Solver, STORED } from "./solver.ts";

/** The slots of one function. */
export interface Locals {
  /** That of its result, which those of its parameters follow. */
  readonly signature: number;
  /** By id, each instruction's own; `BYTES` if it has none. */
  readonly values: Int32Array;
  /** By id, the inner slot of an allocated type or a source element type, or the first of a call's signature. */
  readonly details: Int32Array;
}

/** Intrinsics that give back the pointer that they take. */
const PASSES_POINTER = /^llvm\.(threadlocal\.address|(launder|strip)\.invariant\.group|ptrmask|ptr\.annotation)\b/;

export class Evidence {
  readonly slots: Slots;
  readonly solver: Solver;
  readonly locals = new Map<IrFunction, Locals>();
  /** The slots of globals and of constant `getelementptr`s. The inner slots of the type that each names follow. */
  readonly constants = new Map<Constant, number>();
  /** The slot that each aggregate was last seen to flow into, so that a shared part is not walked again and again. */
  private readonly walked = new Map<Constant, number>();
  private current!: Locals;

  constructor(module: Module) {
    this.slots = new Slots(module.context);
    this.solver = new Solver(this.slots);
    const { globals } = module;
    for (const global of globals) this.declare(global);
    for (const global of globals) this.contents(global);
    for (const fn of module.functions) this.body(fn);
  }

  private declare(global: GlobalValue): void {
    const { slots } = this;
    const shape = slots.shapeOf(global.valueType);
    const slot = slots.add(1 + (global.kind === "function" ? 1 + global.arguments.length : shape.width));
    slots.bind(slot, shape, slot + 1, FIXED);
    this.constants.set(global, slot);
    if (global.kind === "variable" && global.name.startsWith("llvm.")) this.declareList(global, slot + 1);
    if (global.kind !== "function") return;

    const signature = slot + 1;
    const size = global.entry === null ? 0 : global.valueIdLimit;
    this.locals.set(global, { signature, values: new Int32Array(size), details: new Int32Array(size) });
    if (global.isIntrinsic) this.fixIntrinsic(global.valueType, signature);
    else this.fixSignature(global.valueType, signature, global.attributes);
    if (shape.width === 0) return;
    if (servesAnyType(global)) for (let i = 0; i < shape.width; i++) slots.makeGeneric(signature + i);
    if (global.isDeclaration && global.attributes.result.has("noalias")) slots.makeGeneric(signature);
    for (const argument of global.arguments) {
      const slot = signature + 1 + argument.index;
      if (argument.type.kind !== "pointer") continue;
      this.hint(argument, slot);
      if (global.name === "main" && argument.index > 0) this.choose(slot, argument.type.context.ptr, BYTES);
    }
  }

  /** LLVM's own lists have types that it prescribes. */
  private declareList({ name, valueType }: GlobalVariable, inner: number): void {
    const { slots } = this;
    const entry = valueType.kind === "array" ? valueType.element : valueType;
    if (entry.kind === "pointer") slots.makeGeneric(inner);
    if (entry.kind !== "struct") return;
    const procedure = slots.shapeOf(entry.context.functionType(entry.context.void, []));
    entry.fields.forEach((_, i) => {
      if (i === 1 && listsStructors(name)) slots.bind(slots.fieldOf(entry, i), procedure, BYTES, FIXED);
      else slots.makeGeneric(slots.fieldOf(entry, i));
    });
  }

  private fixIntrinsic({ result, parameters }: FunctionType, signature: number): void {
    for (let i = 0; i <= parameters.length; i++) this.slots.makeGeneric(signature + i);
    this.fixFields(result);
  }

  private fixFields(type: Type): void {
    if (type.kind !== "struct" || !type.isLiteral) return;
    for (let i = 0; i < type.fields.length; i++) this.slots.makeGeneric(this.slots.fieldOf(type, i));
  }

  /** No cast can change an array, so the pointers in an array that is a value are always `i8*`. */
  private fixArray(type: Type, slot: number): void {
    if (type.kind === "array") this.slots.makeGeneric(slot);
  }

  private fixSignature({ result, parameters }: FunctionType, signature: number, attributes: AttributeList): void {
    // Vectors too, since `musttail` lets signatures differ in the pointees of plain pointers only.
    if (result.kind !== "pointer") this.slots.makeGeneric(signature);
    for (let i = 0; i < parameters.length; i++) {
      const type = parameters[i]!;
      if (type.kind !== "pointer") this.slots.makeGeneric(signature + 1 + i);
      const pointee = type.kind === "pointer" ? statedBy(attributes.parameter(i), type) : null;
      if (pointee !== null) this.slots.bind(signature + 1 + i, this.slots.shapeOf(pointee), BYTES, FIXED);
    }
  }

  private hint(pointer: Value, slot: number): void {
    const stated = statedPointeeOf(pointer);
    if (stated) this.choose(slot, stated, this.slots.add(this.slots.shapeOf(stated).width));
  }

  private choose(slot: number, pointee: Type, inner: number): void {
    if (this.slots.states[slot] === UNBOUND) this.slots.bind(slot, this.slots.shapeOf(pointee), inner, CHOSEN);
  }

  private contents(global: GlobalValue): void {
    const slot = this.constants.get(global)!;
    if (global.kind === "variable") {
      if (global.initializer !== null) this.flow(global.initializer, slot + 1);
    } else if (global.kind === "alias") {
      this.flow(global.aliasee, slot);
    } else if (global.kind === "ifunc" && global.resolver.kind === "function") {
      this.solver.flow(this.locals.get(global.resolver)!.signature, slot);
    }
  }

  /** The slot of a value that `hasSlot`; `BYTES` for a constant that fits any type. */
  private slotOf(value: Value): number {
    if (value instanceof RawInstruction) {
      const { values } = this.current;
      if (value.type.kind !== "array") values[value.id] ||= this.slots.add(1);
      return values[value.id]!;
    }
    if (value.kind === "argument") return this.current.signature + 1 + value.index;
    if (value.kind === "no_cfi" || value.kind === "dso_local_equivalent") return this.slotOf(value.operands[0]!);
    if (value.kind === "expression") return value.opcode === "getelementptr" ? this.constantAddress(value) : BYTES;
    return isGlobal(value) ? this.constants.get(value)! : BYTES;
  }

  private constantAddress(address: ConstantExpression): number {
    let slot = this.constants.get(address);
    if (slot === undefined) {
      slot = this.slots.add(2);
      this.constants.set(address, slot);
      this.address(slot, address.sourceType!, slot + 1, address.operands);
    }
    return slot;
  }

  private address(slot: number, sourceType: Type, sourceInner: number, operands: readonly Value[]): void {
    const { slots } = this;
    this.solver.use(this.slotOf(operands[0]!), INDEXED, slots.shapeOf(sourceType), sourceInner);
    let type = sourceType;
    let inner = sourceInner;
    for (let i = 2; i < operands.length; i++) {
      if (type.kind === "struct") {
        const field = fieldNumberOf(operands[i]!);
        inner = slots.fieldOf(type, field);
        type = type.fields[field]!;
      } else if (type.kind === "array" || type.kind === "vector") {
        type = type.element;
      }
    }
    slots.bind(slot, slots.shapeOf(type), inner, FIXED);
  }

  private flow(value: Value, sink: number): void {
    if (value.kind !== "aggregate" && value.kind !== "splat") {
      if (hasSlot(value.type)) this.solver.flow(this.slotOf(value), sink);
      return;
    }
    const { type, operands } = value;
    const key = hasSlot(type) ? sink : BYTES;
    if (this.walked.get(value) === key) return;
    this.walked.set(value, key);
    for (let i = 0; i < operands.length; i++) {
      this.flow(operands[i]!, type.kind === "struct" ? this.slots.fieldOf(type, i) : sink);
    }
  }

  private body(fn: IrFunction): void {
    this.current = this.locals.get(fn)!;
    for (let block = fn.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) this.instruction(rawInstruction(at));
    }
  }

  private instruction(raw: RawInstruction): void {
    const { slots, solver } = this;
    const { operands, type } = raw;
    const slot = hasSlot(type) ? this.slotOf(raw.instruction) : BYTES;
    switch (raw.info.opcode) {
      case "getelementptr":
        this.address(slot, raw.sourceType, this.addDetail(raw), operands);
        return;
      case "alloca":
        slots.bind(slot, slots.shapeOf(raw.allocatedType), raw.isSwiftError ? BYTES : this.addDetail(raw), FIXED);
        return;
      case "load":
        if (isSwiftError(operands[0]!)) slots.makeGeneric(slot);
        solver.use(this.slotOf(operands[0]!), LOADED, slots.shapeOf(type), slot);
        break;
      case "store":
        this.store(operands[1]!, operands[0]!);
        return;
      case "atomicrmw":
        solver.use(this.slotOf(operands[0]!), LOADED, slots.shapeOf(type), slot);
        this.flow(operands[1]!, slot);
        break;
      case "cmpxchg":
        this.store(operands[0]!, operands[2]!);
        this.flow(operands[2]!, this.memberSlot(type, [0]));
        return;
      case "call":
      case "invoke":
      case "callbr":
        this.call(raw.instruction as AnyCallInstruction, slot);
        break;
      case "ret":
        if (operands.length > 0) this.flow(operands[0]!, this.current.signature);
        return;
      case "icmp":
        if (hasSlot(operands[0]!.type)) solver.liken(this.slotOf(operands[0]!), this.slotOf(operands[1]!));
        return;
      case "extractvalue":
        this.extract(raw, slot);
        break;
      case "insertvalue": {
        const member = this.memberSlot(type, raw.path);
        this.fixArray(operands[1]!.type, member);
        this.flow(operands[1]!, member);
        return;
      }
      case "landingpad":
        this.fixFields(type);
        return;
      default:
        // Phis, selects, casts, `freeze` and the moves of vector lanes all pass their pointers on.
        if (slot !== BYTES && raw.info.opcode !== "va_arg") for (const operand of operands) this.flow(operand, slot);
    }
    if (type.kind === "pointer") this.hint(raw.instruction, slot);
  }

  private addDetail(raw: RawInstruction): number {
    const inner = hasSlot(raw.detail as Type) ? this.slots.add(1) : BYTES;
    this.current.details[raw.id] = inner;
    return inner;
  }

  private store(pointer: Value, value: Value): void {
    const { type } = value;
    const stored = hasSlot(type) ? this.slotOf(value) : BYTES;
    // A null says that a pointer is stored, and not to what.
    const inner = stored === BYTES && type.kind !== "array" && hasSlot(type) ? this.slots.add(1) : stored;
    this.solver.use(this.slotOf(pointer), STORED, this.slots.shapeOf(type), inner);
  }

  private extract(raw: RawInstruction, slot: number): void {
    const member = this.memberSlot(raw.aggregate.type, raw.path);
    this.fixArray(raw.type, member);
    this.current.details[raw.id] = member;
    this.solver.flow(member, slot);
  }

  private memberSlot(aggregate: Type, path: readonly number[]): number {
    let type = aggregate;
    let slot = BYTES;
    for (const index of path) {
      if (type.kind === "struct") slot = this.slots.fieldOf(type, index);
      type = type.kind === "struct" ? type.fields[index]! : type.kind === "array" ? type.element : type;
    }
    return slot;
  }

  private call(call: AnyCallInstruction, slot: number): void {
    const { slots, solver } = this;
    const { functionType, calledFunction, attributes, operands, callee } = call;
    const { parameters } = functionType;
    let signature: number;
    if (calledFunction?.isIntrinsic) {
      this.current.details[call.id] = this.locals.get(calledFunction)!.signature;
      this.intrinsic(call, calledFunction.name, slot);
      return;
    }
    if (calledFunction !== null && statesNoMore(attributes, calledFunction.attributes, parameters)) {
      signature = this.locals.get(calledFunction)!.signature;
    } else {
      signature = slots.add(1 + parameters.length);
      this.fixSignature(functionType, signature, attributes);
      if (callee.kind !== "asm") solver.use(this.slotOf(callee), INDEXED, slots.shapeOf(functionType), signature);
    }
    this.current.details[call.id] = signature;
    if (slot !== BYTES) solver.flow(signature, slot);
    for (let i = 0; i < parameters.length; i++) {
      if (parameters[i]!.kind !== "integer") this.flow(operands[i]!, signature + 1 + i);
    }
  }

  private intrinsic(call: AnyCallInstruction, name: string, slot: number): void {
    if (slot !== BYTES && PASSES_POINTER.test(name)) this.flow(call.operands[0]!, slot);
    const { parameters } = call.attributes;
    for (let i = 0; i < parameters.length; i++) {
      const type = parameters[i]!.get("elementtype")?.type;
      if (!type || type.kind === "function") continue;
      this.solver.use(this.slotOf(call.operands[i]!), LOADED, this.slots.shapeOf(type), BYTES);
    }
  }
}

function isSwiftError(pointer: Value): boolean {
  if (pointer instanceof RawInstruction) return pointer.info.opcode === "alloca" && pointer.isSwiftError;
  return pointer.kind === "argument" && pointer.attributes.has("swifterror");
}

/** What the attributes of a pointer say that it points to. */
function statedBy({ items }: AttributeSet, pointer: Type): Type | null {
  for (const item of items) {
    if (item.kind === "type") return item.type;
    if (item.kind === "flag" && item.name === "swifterror") return pointer.context.ptr;
  }
  return null;
}

/** Whether a call's attributes give no pointee that those of its callee do not. */
function statesNoMore(call: AttributeList, callee: AttributeList, parameters: readonly Type[]): boolean {
  for (let i = Math.min(call.parameters.length, parameters.length) - 1; i >= 0; i--) {
    const type = parameters[i]!;
    const stated = type.kind === "pointer" ? statedBy(call.parameters[i]!, type) : null;
    if (stated !== null && stated !== statedBy(callee.parameter(i), type)) return false;
  }
  return true;
}
