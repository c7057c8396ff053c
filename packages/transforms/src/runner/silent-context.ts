import { AnalysisCache, type PassContext } from "@wyrm/ir-core";

/** For running a pass without the runner, where nobody hears its statistics and remarks. */
export function silentContext(analyses: AnalysisCache = new AnalysisCache()): PassContext {
  return { analyses, count() {}, remark() {} };
}
