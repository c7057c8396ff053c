import type { Module } from "@wyrm/ir-core";
import { printFunction, printModule } from "@wyrm/ir-text";
import type { RunOptions, Step } from "@wyrm/transforms";
import type { Tracing } from "../tasks.ts";
import type { Trace, TracedStep } from "./trace.ts";

/** The options that make a run do as `task` asks, and write what happens into `trace`. */
export function tracingOptions(module: Module, task: Tracing, trace: Trace): RunOptions {
  const { printAfter = [], printAfterAll, optBisectLimit: limit = -1 } = task;
  if (task.optBisectLimit !== undefined) trace.steps = [];
  if (printAfterAll || printAfter.length > 0) trace.dumps = [];
  if (task.remarks) trace.remarks = [];
  if (task.stats) trace.statistics = [];
  if (task.timePasses) trace.times = [];
  const { steps, dumps, remarks, statistics, times } = trace;
  let start = 0;
  return {
    verifyEach: task.verifyEach,
    beforeStep(step) {
      const isSkipped = limit >= 0 && step.number > limit;
      steps?.push({ ...traced(step), isSkipped });
      if (times !== undefined) start = performance.now();
      return !isSkipped;
    },
    afterStep(step) {
      const pass = step.pass.name;
      if (times !== undefined) {
        const time = rowOf(times, (row) => row.pass === pass, { pass, runs: 0, milliseconds: 0 });
        time.runs++;
        time.milliseconds += performance.now() - start;
      }
      if (printAfterAll || printAfter.includes(pass)) {
        const ir = step.functions?.map(printFunction).join("\n") ?? printModule(module, { extensions: true });
        dumps!.push({ ...traced(step), ir });
      }
    },
    onRemark: remarks && ((remark) => remarks.push(remark)),
    onStatistic:
      statistics &&
      ((pass, statistic, amount) => {
        const isWanted = (row: (typeof statistics)[number]): boolean =>
          row.pass === pass && row.statistic === statistic;
        rowOf(statistics, isWanted, { pass, statistic, count: 0 }).count += amount;
      }),
  };
}

function traced({ number, pass, functions }: Step): TracedStep {
  return { number, pass: pass.name, functions: functions?.map(({ name }) => name) ?? null };
}

/** These tables have a few dozen rows. */
function rowOf<Row>(rows: Row[], isWanted: (row: Row) => boolean, fresh: Row): Row {
  return rows.find(isWanted) ?? rows[rows.push(fresh) - 1]!;
}
