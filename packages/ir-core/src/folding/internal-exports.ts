export { expressionProblem, foldConstant, foldOperation } from "./fold.ts";
