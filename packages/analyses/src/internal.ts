/** What Wyrm's other packages need beyond the public API. */
export { componentsOf } from "./call-graph.ts";
export {
  ANY_EFFECT,
  ANY_READ,
  ANY_WRITE,
  effectsOfCall,
  effectsOn,
  hasArgumentAttribute,
  hasCallAttribute,
  type MemoryEffects,
} from "./calls.ts";
export * from "./memory/internal-exports.ts";
export * from "./values/internal-exports.ts";
