/** Memory, the stack and pointers. */
import type { DataLayout } from "../../data-layout.ts";
import { isGlobal } from "../../globals.ts";
import type { AnyCallInstruction } from "../../instructions/instruction-types.ts";
import { haveOneShape, scalarTypeOf } from "../../types/type-queries.ts";
import type { Value } from "../../values.ts";
import { isSized } from "../../verifier/type-traits.ts";
import { stripPointerCasts } from "../pointer-casts.ts";
import { type CheckTable, integerAt, need, needRange, scalarBits, typeAt } from "./check.ts";

function layoutOf(call: AnyCallInstruction): DataLayout {
  return call.calledFunction!.module.dataLayout;
}

function isAlloca(value: Value): boolean {
  return value.kind === "instruction" && value.opcode === "alloca";
}

function atomicElementProblem(call: AnyCallInstruction): string | null {
  const size = integerAt(call, 3);
  if (size === null) return null;
  const isAligned = (index: number): boolean =>
    typeAt(call, index).kind !== "pointer" || (call.attributes.parameter(index).get("align")?.value ?? 0) >= size;
  return (
    need(Number.isInteger(Math.log2(size)), "an element size that is a power of two", size) ??
    need(isAligned(0), `an 'align' of ${size} or more on its destination`) ??
    need(isAligned(1), `an 'align' of ${size} or more on its source`)
  );
}

function pointerMaskProblem(call: AnyCallInstruction): string | null {
  const pointer = scalarTypeOf(call.type);
  if (pointer.kind !== "pointer") return need(false, "a pointer or a vector of pointers", call.type);
  const mask = typeAt(call, 1);
  const bits = layoutOf(call).indexBits(pointer.addressSpace);
  return need(haveOneShape(call.type, mask) && scalarBits(mask) === bits, `an i${bits} mask for each pointer`, mask);
}

function areaOffsetProblem(call: AnyCallInstruction): string | null {
  const layout = layoutOf(call);
  const type = call.type.context.integerType(layout.pointerBits(layout.allocaAddressSpace));
  return need(call.type === type, `a result as wide as a stack address, ${type}`, call.type);
}

function threadPointerProblem(call: AnyCallInstruction): string | null {
  const type = call.type.context.pointerType(layoutOf(call).globalsAddressSpace);
  return need(call.type === type, `a result in the address space of globals, ${type}`, call.type);
}

/** Some target intrinsics, too, learn from `elementtype` what they access. */
const needsElementType =
  /^llvm\.(?:preserve\.(?:array|struct)\.access\.index|aarch64\.(?:lda?xr|(stl?xr))|arm\.(?:ld[ar]ex|(st[lr]ex)))(?:\.|$)/;

/** Which argument of the intrinsic with this name must have `elementtype`, statepoints aside; -1 for none. */
export function elementTypeIndex(name: string): number {
  const match = needsElementType.exec(name);
  return match === null ? -1 : (match[1] ?? match[2]) ? 1 : 0;
}

export function elementTypeProblem(call: AnyCallInstruction): string | null {
  const index = elementTypeIndex(call.calledFunction!.name);
  return need(call.attributes.parameter(index).has("elementtype"), "an 'elementtype' attribute on its pointer");
}

export function memoryChecks(): CheckTable {
  return [
    [
      /^lifetime\./,
      ({ operands }) => need(isAlloca(operands[0]!) || operands[0]!.kind === "poison", "an alloca or poison"),
    ],
    [/^invariant\.start$/, (call) => needRange(call, 0, "a size", -1, Number.POSITIVE_INFINITY)],
    [/\.element\.unordered\.atomic$/, atomicElementProblem],
    [
      /^experimental\.memset\.pattern$/,
      (call) => need(isSized(typeAt(call, 1)), "a pattern that has a size", typeAt(call, 1)),
    ],
    [
      /^prefetch$/,
      (call) =>
        needRange(call, 1, "a kind of access", 0, 1) ??
        needRange(call, 2, "a locality", 0, 3) ??
        needRange(call, 3, "a kind of cache", 0, 1),
    ],
    [/^ptrmask$/, pointerMaskProblem],
    [/^get\.dynamic\.area\.offset$/, areaOffsetProblem],
    [/^stackprotector$/, ({ operands }) => need(isAlloca(stripPointerCasts(operands[1]!)), "an alloca as its slot")],
    [
      /^init\.trampoline$/,
      ({ operands }) => need(stripPointerCasts(operands[1]!).kind === "function", "a function as its second argument"),
    ],
    [/^va_start$/, (call) => need(call.function?.valueType.isVariadic !== false, "to be in a variadic function")],
    [/^thread\.pointer$/, threadPointerProblem],
    [
      /^threadlocal\.address$/,
      ({ operands }) => need(isGlobal(operands[0]) && operands[0].threadLocal !== null, "a thread-local global"),
    ],
  ];
}
