export { Liveness, type LiveSet, liveness } from "./liveness.ts";
export { PostDominatorTree, postDominators } from "./post-dominators.ts";
