/** One step of a pipeline. The pipeline runs afresh for each, since the IR after every step would not fit in memory. */
import { loadModule, optimize } from "@wyrm/driver";
import { printFunction, printModule } from "@wyrm/ir-text";
import type { Remark, Step } from "@wyrm/transforms";
import type { Jobs, StepSummary } from "../protocol.ts";
import { compare } from "./compare.ts";
import { contentOf } from "./source.ts";

export const step: Jobs["step"] = async ({ source, passes, number }) => {
  const { module, warnings } = loadModule(await contentOf(source), { fileName: source.name });
  const textOf = (functions: Step["functions"]): string =>
    functions?.map(printFunction).join("\n") ?? printModule(module, { extensions: true });
  const steps: StepSummary[] = [];
  let remarks: Remark[] = [];
  let count = 0;
  let [before, after] = [number === 0 ? textOf(null) : "", ""];
  const { output } = optimize(module, {
    ...(passes ?? { passes: [] }),
    extensions: true,
    beforeStep(current) {
      count = current.number;
      remarks = [];
      if (count === number) before = textOf(current.functions);
      return true;
    },
    onRemark: (remark) => remarks.push(remark),
    afterStep(current, change) {
      if (count === number) after = textOf(current.functions);
      const isChange = change !== "none";
      if (isChange || remarks.length > 0) steps.push({ number: count, title: titleOf(current), isChange, remarks });
    },
  });
  return { warnings, steps, count, comparison: compare(before, number === 0 ? output : after) };
};

function titleOf({ pass, functions }: Step): string {
  const names = functions?.map(({ name }) => (name === "" ? "an unnamed function" : `@${name}`));
  return `${pass.name} on ${names?.join(", ") ?? "the module"}`;
}
