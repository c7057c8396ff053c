/** The program's output and status. */
import { EditorView } from "@codemirror/view";
import type { Level } from "@wyrm/driver";
import { textOfBytes } from "@wyrm/ir-core";
import { MAX_OUTPUT } from "../../protocol.ts";
import { byId } from "../dom.ts";
import { readOnlyState } from "../editors.ts";
import type { View, Workbench } from "../workbench.ts";

const REDRAW_MILLISECONDS = 100;

export function runView(bench: Workbench): View {
  const level = byId<HTMLSelectElement>("level");
  const words = byId<HTMLInputElement>("arguments");
  const status = byId("run-status");
  const output = new OutputPane();
  const end = (text: string): void => {
    status.textContent = text;
    output.redraw();
  };
  level.addEventListener("change", () => bench.refresh());
  words.addEventListener("input", () => bench.refreshSoon());
  byId("run-again").addEventListener("click", () => bench.refresh());
  return {
    refresh() {
      output.clear();
      status.textContent = "Running…";
      bench.showNotice("");
      const args = words.value.match(/\S+/g) ?? [];
      bench.start(
        "run",
        { source: bench.input.source, level: Number(level.value) as Level, args },
        ({ status, trap }) => end(`Exit status ${status}${trap === null ? "" : `: ended by ${trap}`}`),
        (bytes) => output.append(bytes),
      );
    },
    stopped: () => end("Stopped"),
  };
}

/** An editor, since it lays out only the lines in sight. */
class OutputPane {
  private readonly view = new EditorView({ parent: byId("output") });
  /** All is decoded afresh each time, since a write may end within a character. */
  private readonly bytes = new Uint8Array(MAX_OUTPUT);
  private length = 0;
  private timer: number | undefined;

  clear(): void {
    this.length = 0;
    byId("output-note").textContent = "";
    this.redraw();
  }

  append(bytes: Uint8Array): void {
    const kept = bytes.subarray(0, MAX_OUTPUT - this.length);
    this.bytes.set(kept, this.length);
    this.length += kept.length;
    if (kept.length < bytes.length) {
      byId("output-note").textContent = `Only the first ${MAX_OUTPUT / 2 ** 20} MiB of the output is shown.`;
    }
    this.timer ??= setTimeout(() => this.redraw(), REDRAW_MILLISECONDS);
  }

  redraw(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { view } = this;
    view.setState(readOnlyState("Output", textOfBytes(this.bytes.subarray(0, this.length))));
    view.dispatch({ effects: EditorView.scrollIntoView(view.state.doc.lineAt(view.state.doc.length).from) });
  }
}
