/** The steps of the pipeline, and the diff and remarks of one. */
import type { StepSummary } from "../../protocol.ts";
import { DiffPane } from "../diff-pane.ts";
import { byId, plural, setOptions } from "../dom.ts";
import { listMessages, type Message } from "../messages.ts";
import type { View, Workbench } from "../workbench.ts";

/** The list holds so many steps, around the chosen one. */
const MAX_LISTED = 2000;

export function passesView(bench: Workbench): View {
  const pane = new DiffPane(byId("step"), "IR after the step", byId("as-diff"));
  const list = byId<HTMLSelectElement>("steps");

  const showStep = (number: number): void =>
    bench.start("step", { ...bench.work, number }, ({ steps, count, comparison }) => {
      const index = steps.findIndex((step) => step.number === number);
      if (number > 0 && index < 0) return showStep(0);
      const first = Math.max(0, index - MAX_LISTED / 2);
      setOptions(list, [["The whole pipeline", "0"], ...steps.slice(first, first + MAX_LISTED).map(optionFor)]);
      list.value = `${number}`;
      const changes = steps.filter(({ isChange }) => isChange).length;
      const clipped = steps.length > MAX_LISTED ? ` The list has ${MAX_LISTED} around the chosen one.` : "";
      byId("step-count").textContent = `${changes} of ${plural(count, "step")} changed the IR.${clipped}`;
      listMessages(byId("remarks"), (number === 0 ? steps : [steps[index]!]).flatMap(remarksOf), bench.input);
      pane.show(comparison);
    });

  const move = (distance: number): void => {
    const option = list.options[list.selectedIndex + distance];
    if (option === undefined) return;
    option.selected = true;
    showStep(Number(option.value));
  };

  list.addEventListener("change", () => move(0));
  byId("previous-step").addEventListener("click", () => move(-1));
  byId("next-step").addEventListener("click", () => move(1));
  byId("use-o2").addEventListener("click", () => {
    bench.settings.setPipeline("2");
    bench.refresh();
  });
  return {
    refresh() {
      const hasPipeline = bench.settings.passes !== null;
      byId("no-pipeline").hidden = hasPipeline;
      byId("stepping").hidden = !hasPipeline;
      showStep(0);
    },
  };
}

function optionFor({ number, title, isChange }: StepSummary): [string, string] {
  return [`${number}. ${title}${isChange ? "" : " (remarks only)"}`, `${number}`];
}

function remarksOf({ title, remarks }: StepSummary): Message[] {
  return remarks.map(({ message, at }) => {
    const line = at !== null && "line" in at ? `line ${at.line}: ` : "";
    return { kind: "remark", text: `${line}${title}: ${message}`, at };
  });
}
