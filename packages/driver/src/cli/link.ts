/** `wyrm link`. */
import { type Context, IrError, verifyModule } from "@wyrm/ir-core";
import { linkModules } from "@wyrm/transforms";
import { loadRecorded, type RecordedModule } from "../load.ts";
import { Recorder } from "../report.ts";
import type { Source } from "./job.ts";

export function link(sources: readonly Source[], likeLlvm: boolean, context: Context): RecordedModule {
  const loaded = sources.map(({ name, bytes }) => loadRecorded(bytes, { fileName: name, likeLlvm, context }));
  const warnings = loaded.flatMap(({ recorder }) => recorder.warnings);
  const modules = loaded.map((input) => input.module);
  const module = linkModules(modules, { onWarning: (warning) => warnings.push(warning) });
  // Modules that are each valid may disagree, as when a `musttail` call meets another definition.
  const [fault] = verifyModule(module);
  if (fault !== undefined) throw new IrError("invalid", null, `the linked module is not valid: ${fault.problem}`);
  return { module, recorder: new Recorder(module.origin, warnings) };
}
