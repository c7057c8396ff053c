/** The edits that sibling packages' passes share with ours. */
export {
  canRedirect,
  incomingValue,
  invokeToCall,
  removeUnreachableBlocks,
  solePredecessor,
  splitPredecessors,
} from "./edits/cfg.ts";
export { invokeLike } from "./edits/emit.ts";
export { eraseWithOperands, replaceAndErase } from "./edits/erase.ts";
export { clearInferredAttributes } from "./edits/inferred-attributes.ts";
export { callLocationAt } from "./edits/locations.ts";
export { SsaUpdater } from "./edits/ssa-updater.ts";
export { inlineCalls } from "./passes/inline.ts";
export { silentContext } from "./runner/silent-context.ts";
