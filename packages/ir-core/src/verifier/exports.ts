export { DominatorTree } from "./dominator-tree.ts";
