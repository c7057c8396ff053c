/** The passes that link in the runtime. A module that defines operations already is left as it is. */
import type { ModulePass } from "@wyrm/ir-core";
import { linkRuntime, type RuntimeOptions } from "../runtime/link.ts";

function linking(name: string, options: RuntimeOptions): ModulePass {
  return { name, unit: "module", run: (module) => (linkRuntime(module, options) ? "cfg" : "none") };
}

export const rcRuntime: ModulePass = linking("rc-runtime", {});
export const rcRuntimeMalloc: ModulePass = linking("rc-runtime-malloc", { recycling: false });
export const rcRuntimeChecking: ModulePass = linking("rc-runtime-checking", { checking: true });
export const rcRuntimeLogging: ModulePass = linking("rc-runtime-logging", { logDrops: true });
