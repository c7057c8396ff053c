/** The edits that sibling packages' passes share with ours. */
export {
  canRedirect,
  incomingValue,
  invokeToCall,
  removeUnreachableBlocks,
  solePredecessor,
  splitPredecessors,
} from "./edits/cfg.ts";
export { erase, eraseWithOperands, replaceAndErase } from "./edits/erase.ts";
export { clearInferredAttributes } from "./edits/inferred-attributes.ts";
export { SsaUpdater } from "./edits/ssa-updater.ts";
export { inlineCalls } from "./passes/inline.ts";
