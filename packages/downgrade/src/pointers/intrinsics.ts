/** Gives intrinsics typed signatures and the names that go with them. An intrinsic cannot be called through a cast. */
import type { InferredTypes } from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type FunctionType,
  type IrFunction,
  isCall,
  type Module,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { elementTypeIndex, FIRST_WRAPPED_ARGUMENT, mangleType, memberTypeOf, writable } from "@wyrm/ir-core/internal";
import { statedPointeeIn } from "./attributes.ts";
import { pointerLike } from "./constants.ts";
import { pointeesOfIntrinsic } from "./intrinsic-types.ts";

/** An intrinsic as it was declared with opaque pointers. */
interface Original {
  readonly name: string;
  readonly signature: FunctionType;
  /** What else but its name decides its types, in each call. */
  readonly dependsOn: "target" | "statepoint" | "caller" | "elementtype" | null;
}

const STATEPOINT_TARGET = 2;

export class TypedIntrinsics {
  private readonly module: Module;
  private readonly types: InferredTypes;
  private readonly originals = new Map<Value, Original>();
  private readonly opaqueSignatures = new Map<Value, FunctionType>();
  private readonly statepoints = new Set<Value>();
  /** For each declaration whose types depend on the call, whether a call has kept it. */
  private readonly isCalled = new Map<IrFunction, boolean>();

  /** The functions must still have their opaque types. */
  constructor(module: Module, types: InferredTypes) {
    this.module = module;
    this.types = types;
    for (const fn of module.functions) {
      const { name, valueType: signature } = fn;
      this.opaqueSignatures.set(fn, signature);
      if (fn.isIntrinsic) this.originals.set(fn, { name, signature, dependsOn: dependenceOf(name) });
    }
  }

  /** Retypes and renames a declaration. */
  declare(fn: IrFunction): void {
    const original = this.originals.get(fn)!;
    const signature = this.signatureOf(original, pointeesOfIntrinsic(original.name));
    setSignature(fn, signature);
    const name = typedName(original, signature);
    if (name !== fn.name) fn.name = this.module.freeName(name);
    if (original.dependsOn === "target") this.statepoints.add(fn);
  }

  /** The declaration that a call needs, or null if its callee is not an intrinsic. */
  calleeOf(call: AnyCallInstruction): IrFunction | null {
    const { callee } = call;
    const original = this.originals.get(callee);
    if (original === undefined || callee.kind !== "function") return null;
    if (original.dependsOn === null) return callee;
    const signature = this.signatureFor(call, original);
    const needed = signature === callee.valueType ? callee : this.variant(callee, original, signature);
    this.isCalled.set(callee, this.isCalled.get(callee) ?? false);
    this.isCalled.set(needed, true);
    return needed;
  }

  /** The parameters of the function that a statepoint calls; null for any other call. */
  wrappedParametersOf({ callee, functionType }: AnyCallInstruction): readonly Type[] | null {
    const target = this.statepoints.has(callee) ? functionType.parameters[STATEPOINT_TARGET]! : null;
    return target?.kind === "pointer" && target.pointee?.kind === "function" ? target.pointee.parameters : null;
  }

  /** Removes the declarations that all their calls have left. */
  finish(): void {
    for (const [fn, isCalled] of this.isCalled) if (!isCalled) fn.remove();
  }

  private signatureOf({ signature }: Original, pointeeAt: ReturnType<typeof pointeesOfIntrinsic>): FunctionType {
    const plain = this.types.plainTypeOf(signature) as FunctionType;
    const typed = (type: Type, index: number): Type => {
      const pointee = scalarTypeOf(type).kind === "pointer" ? pointeeAt(index, plain) : null;
      return pointee === null ? type : pointerLike(type, pointee);
    };
    return plain.context.functionType(typed(plain.result, -1), plain.parameters.map(typed), plain.isVariadic);
  }

  private signatureFor(call: AnyCallInstruction, original: Original): FunctionType {
    const { name, dependsOn } = original;
    if (dependsOn === "target")
      return this.signatureOf(original, (index) => (index === STATEPOINT_TARGET ? this.targetOf(call) : null));
    if (dependsOn === "elementtype") {
      const accessed = elementTypeIndex(name);
      const stated = this.types.plainTypeOf(statedPointeeIn(call.attributes.parameter(accessed))!);
      const pointeeAt = (index: number): Type | null =>
        index === accessed ? stated : index < 0 ? memberReached(call, name, stated) : null;
      return this.signatureOf(original, pointeeAt);
    }
    const token = call.operands[0]!;
    const source = dependsOn === "caller" ? call.function!.valueType : isCall(token) ? this.targetOf(token) : null;
    const pointer = source && scalarTypeOf(source.result);
    return this.signatureOf(original, (index) => (index < 0 && pointer?.kind === "pointer" ? pointer.pointee : null));
  }

  /** The typed signature with which a statepoint calls its target. */
  private targetOf({ attributes, operands }: AnyCallInstruction): FunctionType {
    const stated = statedPointeeIn(attributes.parameter(STATEPOINT_TARGET)) as FunctionType;
    const target = operands[STATEPOINT_TARGET]!;
    const isDirect = target.kind === "function" && this.opaqueSignatures.get(target) === stated;
    const { result, parameters } = isDirect ? target.valueType : (this.types.plainTypeOf(stated) as FunctionType);
    const passed = parameters.map((type, i) => {
      const pointee = statedPointeeIn(attributes.parameter(FIRST_WRAPPED_ARGUMENT + i));
      return pointee === null ? type : pointerLike(type, this.types.plainTypeOf(pointee));
    });
    return stated.context.functionType(result, passed, stated.isVariadic);
  }

  private variant(model: IrFunction, original: Original, signature: FunctionType): IrFunction {
    const mangled = typedName(original, signature);
    // Structs without a name are all spelled alike.
    for (let number = 0; ; number++) {
      const name = number === 0 ? mangled : `${mangled}.${number}`;
      const known = this.module.getGlobal(name);
      if (known?.kind === "function" && known.valueType === signature) return known;
      if (known !== null) continue;
      const fn = this.module.addFunction(name, signature, model.type.addressSpace);
      setSignature(fn, signature);
      fn.attributes = model.attributes;
      fn.callingConvention = model.callingConvention;
      fn.sourceOffset = model.sourceOffset;
      if (original.dependsOn === "target") this.statepoints.add(fn);
      return fn;
    }
  }
}

export function setSignature(fn: IrFunction, signature: FunctionType): void {
  const fields = writable<{ type: Type; valueType: Type }>(fn);
  fields.type = pointerLike(fn.type, signature);
  fields.valueType = signature;
  for (const argument of fn.arguments) writable(argument).type = signature.parameters[argument.index]!;
}

function dependenceOf(name: string): Original["dependsOn"] {
  if (name.startsWith("llvm.experimental.gc.statepoint")) return "target";
  if (name.startsWith("llvm.experimental.gc.result")) return "statepoint";
  if (name.startsWith("llvm.experimental.deoptimize")) return "caller";
  return elementTypeIndex(name) < 0 ? null : "elementtype";
}

/** The result of `llvm.preserve.*.access.index` has the type of the `getelementptr` that it stands for. */
function memberReached({ operands }: AnyCallInstruction, name: string, base: Type): Type | null {
  const number = operands[1]?.kind === "int" ? Number(operands[1].compact) : 0;
  if (name.includes(".struct.")) return memberTypeOf(base, number);
  let member = base;
  for (let level = 0; level < number && member.kind === "array"; level++) member = member.element;
  return member;
}

/** A name spells the overloaded types in the order of the signature, so each suffix is matched with the next that fits. */
function typedName({ name, signature }: Original, typed: FunctionType): string {
  const typesOf = ({ result, parameters }: FunctionType): Type[] => [
    result,
    ...(result.kind === "struct" && result.isLiteral ? result.fields : []),
    ...parameters,
  ];
  const after = typesOf(typed);
  let done = "";
  let rest = `${name}.`;
  typesOf(signature).forEach((before, i) => {
    const type = after[i]!;
    // The `{}*` of `llvm.invariant.start` and `end` comes before their overloaded pointer, and is not spelled.
    if (type === before || (name.startsWith("llvm.invariant.") && mangleType(type) === "p0sl_s")) return;
    const suffix = `.${mangleType(before)}`;
    const start = rest.indexOf(`${suffix}.`);
    if (start < 0) return;
    done += `${rest.slice(0, start)}.${mangleType(type)}`;
    rest = rest.slice(start + suffix.length);
  });
  return done + rest.slice(0, -1);
}
