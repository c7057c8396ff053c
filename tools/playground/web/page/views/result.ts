/** The module as it would be written, with the report and the downloads. */
import type { OutputFormat } from "@wyrm/driver";
import { DiffPane } from "../diff-pane.ts";
import { byId } from "../dom.ts";
import type { View, Workbench } from "../workbench.ts";

/** The browser reads a download's address some time after the click. */
const LINK_LIFE_MILLISECONDS = 60_000;

export function resultView(bench: Workbench): View {
  const pane = new DiffPane(byId("result"), "Result", byId("as-diff"));
  for (const emit of ["ll", "bc"] as const) byId(`save-${emit}`).addEventListener("click", () => download(bench, emit));
  return {
    refresh() {
      const request = { ...bench.work, release: bench.settings.release, original: bench.input.text };
      bench.start("convert", request, ({ comparison, report }) => {
        byId("report").textContent = report;
        pane.show(comparison);
      });
    },
  };
}

function download(bench: Workbench, emit: OutputFormat): void {
  const request = { ...bench.work, release: bench.settings.release, emit };
  // `lib.a(main.o)` gives `main`.
  const stem = request.source.name.replace(/^.*\((.+)\)$/, "$1").replace(/\.[^.]*$/, "");
  bench.saving.start("save", request, {
    onProblems: (problems) => bench.fail(problems),
    onResult(blob) {
      const href = URL.createObjectURL(blob);
      Object.assign(document.createElement("a"), { href, download: `${stem}.llvm${request.release}.${emit}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MILLISECONDS);
    },
  });
}
