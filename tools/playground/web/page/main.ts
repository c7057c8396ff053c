import { byId } from "./dom.ts";
import { setUpOpening } from "./opening.ts";
import { setUpTabs } from "./tabs.ts";
import { graphView } from "./views/graph.ts";
import { passesView } from "./views/passes.ts";
import { resultView } from "./views/result.ts";
import { runView } from "./views/run.ts";
import { type View, Workbench } from "./workbench.ts";

const bench = new Workbench();
const views: Record<string, View> = {
  result: resultView(bench),
  passes: passesView(bench),
  graph: graphView(bench),
  run: runView(bench),
};

setUpOpening(bench);
setUpTabs((name) => bench.show(views[name]!));
byId("stop").addEventListener("click", () => bench.stop());
addEventListener("keydown", ({ key, ctrlKey, metaKey, defaultPrevented }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) bench.refresh();
  else if (key === "Escape" && !defaultPrevented) bench.stop();
});
