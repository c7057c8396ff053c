export { compareFloats, computeFloat, exactInteger, quieted, truncated } from "./float-arithmetic.ts";
export { expressionProblem, foldConstant, foldOperation } from "./fold.ts";
