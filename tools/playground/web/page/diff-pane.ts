import { Change, unifiedMergeView } from "@codemirror/merge";
import type { Extension } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import type { Comparison } from "../protocol.ts";
import { element } from "./dom.ts";
import { readOnlyState } from "./editors.ts";
import { llvmIr } from "./language.ts";

/** Shows IR, as a diff while `toggle` is checked. */
export class DiffPane {
  private readonly note = element("p", "note");
  private readonly view: EditorView;
  private readonly label: string;
  private readonly toggle: HTMLInputElement;
  private comparison: Comparison = { text: "", diff: null, note: "" };

  constructor(parent: HTMLElement, label: string, toggle: HTMLInputElement) {
    parent.append(this.note);
    this.view = new EditorView({ parent });
    this.label = label;
    this.toggle = toggle;
    toggle.addEventListener("change", () => this.show(this.comparison));
  }

  show(comparison: Comparison): void {
    const { text, diff, note } = comparison;
    this.comparison = comparison;
    this.note.textContent = note;
    const merge = diff !== null && this.toggle.checked ? mergeView(diff) : [];
    this.view.setState(readOnlyState(this.label, text, [lineNumbers(), llvmIr, merge]));
  }
}

function mergeView({ original, changes }: NonNullable<Comparison["diff"]>): Extension {
  return unifiedMergeView({
    original,
    mergeControls: false,
    collapseUnchanged: changes.length > 0 ? { margin: 4, minSize: 12 } : undefined,
    diffConfig: { override: () => changes.map((change) => new Change(...change)) },
  });
}
