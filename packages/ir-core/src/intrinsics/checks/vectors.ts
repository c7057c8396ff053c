/** Vectors and matrices. */
import { unpackPair } from "../../attributes/packed.ts";
import type { AnyCallInstruction } from "../../instructions/instruction-types.ts";
import { scalarTypeOf } from "../../types/type-queries.ts";
import type { Type, VectorType } from "../../types/types.ts";
import { type CheckTable, integerAt, need, needRange, scalarBits, typeAt } from "./check.ts";

function needElements(type: Type, kind: Type["kind"]): string | null {
  return need(scalarTypeOf(type).kind === kind, `a vector of ${kind} values`, type);
}

/** How many elements the result is sure to have, given the function's `vscale_range`. */
function leastLength(call: AnyCallInstruction): number {
  const { length, isScalable } = call.type as VectorType;
  const range = isScalable ? call.function?.attributes.fn.get("vscale_range") : undefined;
  return range === undefined ? length : length * unpackPair(range.value)[0];
}

function subvectorProblem(wholeType: Type, partType: Type, index: number | null): string | null {
  const [whole, part] = [wholeType, partType] as [VectorType, VectorType];
  if (whole.element !== part.element) return need(false, "vectors of one element type", `${whole} and ${part}`);
  if (index === null) return null;
  const fits = whole.isScalable !== part.isScalable || (index >= 0 && index + part.length <= whole.length);
  return (
    need(index % part.length === 0, `an index that is a multiple of ${part.length}`, index) ??
    need(fits, `an index at which ${part} lies inside ${whole}`, index)
  );
}

function matchProblem(call: AnyCallInstruction): string | null {
  const [values, needles] = [typeAt(call, 0), typeAt(call, 1)] as [VectorType, VectorType];
  return (
    needElements(values, "integer") ??
    need(needles.element === values.element && !needles.isScalable, `a fixed vector of ${values.element}`, needles)
  );
}

function partialReductionProblem(call: AnyCallInstruction): string | null {
  const [sum, input] = [typeAt(call, 0), typeAt(call, 1)];
  const divides = sum.kind === "vector" && input.kind === "vector" && input.length % sum.length === 0;
  return need(divides, "an input whose length is a multiple of the accumulator's", `${input} and ${sum}`);
}

/** Whether `type` holds a matrix with the numbers of rows and columns that two arguments give. */
function matrixProblem(call: AnyCallInstruction, type: Type, rowsAt: number, columnsAt: number): string | null {
  const [rows, columns] = [integerAt(call, rowsAt), integerAt(call, columnsAt)];
  if (rows === null || columns === null) return null;
  const { length, isScalable, element } = type as VectorType;
  const holdsNumbers = element.kind === "integer" || element.kind === "float";
  const fits = holdsNumbers && !isScalable && rows >= 0 && length === rows * columns;
  return need(fits, `a fixed vector of ${rows} by ${columns} numbers`, type);
}

function productProblem(call: AnyCallInstruction): string | null {
  const types = [typeAt(call, 0), typeAt(call, 1), call.type] as const;
  return (
    matrixProblem(call, types[0], 2, 3) ??
    matrixProblem(call, types[1], 3, 4) ??
    matrixProblem(call, types[2], 2, 4) ??
    need(new Set(types.map(scalarTypeOf)).size === 1, "matrices of one element type", call.functionType)
  );
}

/** A load or a store, whose stride is followed by the volatile flag, the rows and the columns. */
function matrixAccessProblem(call: AnyCallInstruction, type: Type, strideAt: number): string | null {
  const stride = call.operands[strideAt]!;
  const rows = integerAt(call, strideAt + 2) ?? 0;
  const distance = stride.kind === "int" ? stride.unsigned : rows;
  return (
    matrixProblem(call, type, strideAt + 2, strideAt + 3) ??
    need(scalarBits(stride.type) <= 64, "a stride of at most 64 bits", stride.type) ??
    need(distance >= rows, `a stride of at least its ${rows} rows`, distance)
  );
}

export function vectorChecks(): CheckTable {
  return [
    [/^vector\.reduce\.(add|mul|and|x?or|[su]m(ax|in))$/, (call) => needElements(typeAt(call, 0), "integer")],
    [/^vector\.reduce\.f(max|min|add|mul)$/, (call) => needElements(typeAt(call, call.argumentCount - 1), "float")],
    [/^vector\.partial\.reduce\./, partialReductionProblem],
    [/^vector\.insert$/, (call) => subvectorProblem(call.type, typeAt(call, 1), integerAt(call, 2))],
    [/^vector\.extract$/, (call) => subvectorProblem(typeAt(call, 0), call.type, integerAt(call, 1))],
    [/^vector\.splice\.left$/, (call) => needRange(call, 2, "an offset", 0, leastLength(call) - 1)],
    [/^vector\.splice\.right$/, (call) => needRange(call, 2, "an offset", 0, leastLength(call))],
    [
      /^experimental\.vp\.splice$/,
      (call) => needRange(call, 2, "an offset", -leastLength(call), leastLength(call) - 1),
    ],
    [
      /^stepvector$/,
      (call) =>
        needElements(call.type, "integer") ?? need(scalarBits(call.type) >= 8, "elements of 8 bits or more", call.type),
    ],
    [/^get\.active\.lane\.mask$/, (call) => need(scalarBits(call.type) === 1, "a vector of i1 as result", call.type)],
    [
      /^experimental\.get\.vector\.length$/,
      (call) => needRange(call, 1, "a vectorization factor", 1, Number.POSITIVE_INFINITY),
    ],
    [/^experimental\.vector\.match$/, matchProblem],
    [/^matrix\.multiply$/, productProblem],
    [/^matrix\.transpose$/, (call) => matrixProblem(call, call.type, 1, 2)],
    [/^matrix\.column\.major\.load$/, (call) => matrixAccessProblem(call, call.type, 1)],
    [/^matrix\.column\.major\.store$/, (call) => matrixAccessProblem(call, typeAt(call, 0), 2)],
  ];
}
