/** Retypes one function: first each result, since a use may come before its definition, and then each operand. */
import { type InferredTypes, isMustTail } from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type Argument,
  type BasicBlock,
  type FunctionType,
  type Instruction,
  type IrFunction,
  inlineAsm,
  isConstant,
  type PhiInstruction,
  type StructType,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { FIRST_WRAPPED_ARGUMENT, pathTypeOf, RawInstruction, rawInstruction, shapedLike } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import { namesTypes, statedPointeeIn, typedAttributes } from "./attributes.ts";
import { Casts, castOf } from "./casts.ts";
import { cast, pointerLike, type TypedConstants, takesAnyType } from "./constants.ts";
import type { TypedIntrinsics } from "./intrinsics.ts";
import { slotTypeAt, zeroIndices } from "./members.ts";
import { elementTypes, typedPointers } from "./rules.ts";

/** What the functions of a module share. */
export interface Retyping {
  readonly run: DowngradeRun;
  readonly types: InferredTypes;
  readonly constants: TypedConstants;
  readonly intrinsics: TypedIntrinsics;
}

export class BodyRetyper {
  private readonly shared: Retyping;
  private readonly fn: IrFunction;
  private casts: Casts | null = null;
  private readonly phis: RawInstruction[] = [];
  /** The opaque operands of the phis that stand before a `catchswitch`, which may have to be copied. */
  private readonly padInputs = new Map<Instruction, Value[]>();

  constructor(shared: Retyping, fn: IrFunction) {
    this.shared = shared;
    this.fn = fn;
  }

  retype(): void {
    const { entry, valueIdLimit } = this.fn;
    for (let block = entry; block !== null; block = block.next) this.results(block);
    for (let block = entry; block !== null; block = block.next) this.uses(block, valueIdLimit);
    for (const phi of this.phis) this.inputs(phi);
    this.casts?.finish();
  }

  private results(block: BasicBlock): void {
    for (let at = block.first; at !== null; at = at.next) this.result(rawInstruction(at));
  }

  private uses(block: BasicBlock, firstCastId: number): void {
    for (let at = block.first; at !== null; at = at.next) if (at.id < firstCastId) this.operands(rawInstruction(at));
  }

  private result(raw: RawInstruction): void {
    const { types, intrinsics } = this.shared;
    const { instruction, info } = raw;
    if (info.form === "call") {
      const call = instruction as AnyCallInstruction;
      const intrinsic = intrinsics.calleeOf(call);
      if (intrinsic !== null && intrinsic !== call.callee) call.callee = intrinsic;
      const signature = intrinsic?.valueType ?? types.signatureOf(call);
      raw.detail = signature;
      raw.type = signature.result;
      return;
    }
    if (raw.type.kind !== "integer" && raw.type.kind !== "void")
      raw.type = info.opcode === "extractvalue" ? types.detailOf(instruction, raw.type) : types.typeOf(instruction);
    switch (info.opcode) {
      case "getelementptr":
      case "alloca":
        raw.detail = types.detailOf(instruction, raw.detail as Type);
        break;
      case "load":
        // A pointer is read as what it is stored as, and cast only for the uses that need it.
        raw.type = slotTypeAt(raw.operands[0]!.type, raw.type);
        break;
      case "bitcast":
        if (isMustTail(raw.previous)) raw.type = this.fn.valueType.result;
        break;
      case "phi":
        this.phis.push(raw);
        if (raw.parent!.last!.isPad) this.padInputs.set(instruction, raw.operands.slice());
        break;
    }
  }

  private operands(raw: RawInstruction): void {
    const { type, operands, instruction } = raw;
    let typedCount = 0;
    switch (raw.info.opcode) {
      case "phi":
        return;
      case "getelementptr":
        this.point(raw, 0, raw.sourceType);
        typedCount = 1;
        break;
      case "load":
        this.point(raw, 0, type);
        return;
      case "store":
        this.store(raw);
        return;
      case "atomicrmw":
      case "cmpxchg": {
        const accessed = raw.opcode === "cmpxchg" ? (type as StructType).fields[0]! : type;
        this.point(raw, 0, accessed);
        for (let i = 1; i < operands.length; i++) this.need(raw, i, accessed);
        return;
      }
      case "call":
      case "invoke":
      case "callbr":
        this.call(raw, instruction as AnyCallInstruction);
        return;
      case "ret":
        if (operands.length > 0) this.ret(raw);
        return;
      case "icmp":
        if (scalarTypeOf(operands[0]!.type).kind !== "pointer") break;
        this.compare(raw);
        return;
      case "select":
        this.loosely(raw, 0);
        this.need(raw, 1, type);
        this.need(raw, 2, type);
        return;
      case "insertvalue":
        this.need(raw, 0, type);
        this.need(raw, 1, pathTypeOf(type, raw.path));
        return;
      case "freeze":
      case "extractelement":
      case "insertelement":
      case "shufflevector":
        typedCount = raw.opcode === "freeze" || raw.opcode === "extractelement" ? 1 : 2;
        for (let i = 0; i < typedCount; i++) {
          this.need(raw, i, raw.opcode === "freeze" ? type : shapedLike(operands[i]!.type, scalarTypeOf(type)));
        }
        break;
      case "landingpad":
      case "indirectbr":
      case "va_arg":
        typedCount = raw.opcode === "landingpad" ? operands.length : 1;
        for (let i = 0; i < typedCount; i++) this.need(raw, i, this.shared.types.plainTypeOf(operands[i]!.type));
        return;
    }
    for (let i = typedCount; i < operands.length; i++) this.loosely(raw, i);
  }

  /** Gives an operand whatever type comes easiest. */
  private loosely(user: RawInstruction, index: number): void {
    const operand = user.operands[index]!;
    if (operand instanceof RawInstruction) return;
    const { kind } = operand;
    if (kind === "int" || kind === "block") return;
    if (kind === "metadata") operand.mapValues(this.natural);
    const typed = this.natural(operand);
    if (typed !== operand) user.setOperand(index, typed);
  }

  private readonly natural = (value: Value): Value =>
    isConstant(value) ? this.shared.constants.natural(value) : value;

  /** Gives an operand a type, by a cast before `position` if need be. */
  private need(user: RawInstruction, index: number, type: Type, position: Instruction = user.instruction): void {
    const operand = user.operands[index]!;
    if (operand instanceof RawInstruction) {
      if (operand.type !== type) user.setOperand(index, this.cast(operand.instruction, type, position));
    } else if (operand.kind === "argument") {
      if (operand.type !== type) user.setOperand(index, this.cast(operand, type, position));
    } else if (isConstant(operand)) {
      const typed = this.shared.constants.as(operand, type);
      if (typed !== operand) user.setOperand(index, typed);
    } else {
      this.loosely(user, index);
    }
  }

  private point(user: RawInstruction, index: number, pointee: Type): void {
    const operand = user.operands[index]!;
    const { type } = operand;
    if (type.kind !== "pointer" || type.pointee !== pointee) this.need(user, index, pointerLike(type, pointee));
  }

  private cast(value: Instruction | Argument, type: Type, position: Instruction): Value {
    if (
      value.kind === "argument" ? value.attributes.has("swifterror") : value.opcode === "alloca" && value.isSwiftError
    ) {
      const what = `a swifterror value that is used as ${type} in @${this.fn.name}`;
      this.shared.run.refuse(typedPointers, what, position.sourceOffset);
    }
    this.casts ??= new Casts(this.fn, (phi, copyType) => this.copyPhi(phi, copyType));
    return this.casts.before(position, value, type);
  }

  private copyPhi(phi: PhiInstruction, type: Type): Instruction {
    const copy = rawInstruction(phi.clone());
    copy.type = type;
    copy.setOperands(this.padInputs.get(phi)!.slice());
    copy.insertAfter(phi);
    this.phis.push(copy);
    return copy.instruction;
  }

  private inputs(phi: RawInstruction): void {
    const { operands, type } = phi;
    // Parallel edges must bring the very same value.
    let casts: Map<BasicBlock, Value> | undefined;
    for (let i = 0; i < operands.length; i += 2) {
      const input = operands[i]!;
      const source = operands[i + 1] as BasicBlock;
      const known = casts?.get(source);
      if (known === undefined) this.need(phi, i, type, source.last!);
      else phi.setOperand(i, known);
      if (operands[i] === input || isConstant(input)) continue;
      casts ??= new Map();
      casts.set(source, operands[i]!);
    }
  }

  private store(store: RawInstruction): void {
    const pointer = this.natural(store.operands[1]!);
    const stored = slotTypeAt(pointer.type, this.natural(store.operands[0]!).type);
    this.need(store, 0, stored);
    this.point(store, 1, stored);
  }

  private compare(compare: RawInstruction): void {
    const [left, right] = compare.operands as [Value, Value];
    const leftType = this.natural(left).type;
    const rightType = this.natural(right).type;
    if (leftType === rightType && !isConstant(left) && !isConstant(right)) return;
    const yields = isConstant(left)
      ? !isConstant(right) || takesAnyType(left)
      : !isConstant(right) && zeroIndices(leftType, rightType) !== null;
    this.need(compare, 0, yields ? rightType : leftType);
    this.need(compare, 1, yields ? rightType : leftType);
  }

  /** Only a `bitcast` may stand between a `musttail` call and its `ret`. */
  private ret(ret: RawInstruction): void {
    const { result } = this.fn.valueType;
    const { previous, instruction } = ret;
    if (previous !== null && previous === ret.value && previous.type !== result && isMustTail(previous)) {
      const returned = castOf(previous, result, instruction, false);
      returned.insertBefore(instruction);
      ret.setOperand(0, returned);
    }
    this.need(ret, 0, result);
  }

  private call(raw: RawInstruction, call: AnyCallInstruction): void {
    const { callee, functionType, operands } = call;
    const { parameters } = functionType;
    const last = operands.length - 1;
    for (let i = 0; i < parameters.length; i++) this.need(raw, i, parameters[i]!);
    if (last > parameters.length) this.furtherOperands(raw, call);
    if (callee.kind === "asm") call.callee = inlineAsm(functionType, callee.text, callee.constraints, callee);
    else if (callee.kind !== "function" || callee.valueType !== functionType) this.point(raw, last, functionType);
    if (namesTypes(call.attributes)) this.attributes(call);
  }

  /** The variadic arguments, the bundles and the destinations. */
  private furtherOperands(raw: RawInstruction, call: AnyCallInstruction): void {
    const { types, intrinsics } = this.shared;
    const { operands, argumentCount, attributes, callee } = call;
    const wrapped = intrinsics.wrappedParametersOf(call);
    const isOrdinary = callee.kind !== "function" || !callee.isIntrinsic;
    for (let i = (raw.detail as FunctionType).parameters.length; i < operands.length - 1; i++) {
      const stated = statedPointeeIn(attributes.parameter(i));
      const type = wrapped?.[i - FIRST_WRAPPED_ARGUMENT];
      if (type !== undefined) this.need(raw, i, type);
      else if (stated !== null) this.point(raw, i, types.plainTypeOf(stated));
      else this.loosely(raw, i);
      if (type === undefined && stated === null && isOrdinary && i < argumentCount) decay(raw, i);
    }
  }

  private attributes(call: AnyCallInstruction): void {
    const { run, types } = this.shared;
    const { callee, attributes } = call;
    const isPreserving = callee.kind === "function" && callee.name.startsWith("llvm.preserve.");
    const keepsElementTypes = run.release >= (callee.kind === "asm" ? 14 : isPreserving ? 13 : elementTypes.release);
    call.attributes = typedAttributes(attributes, types, keepsElementTypes);
    if (!keepsElementTypes && attributes.parameters.some((set) => set.has("elementtype"))) {
      run.applied(elementTypes, call.sourceOffset);
    }
  }
}

/** As in C, a variadic function gets the first element of an array. */
function decay(call: RawInstruction, index: number): void {
  const argument = call.operands[index]!;
  if (argument.kind !== "variable" || argument.valueType.kind !== "array") return;
  call.setOperand(index, cast(argument, pointerLike(argument.type, argument.valueType.element)));
}
