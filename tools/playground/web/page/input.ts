/** The editor, and the module that it stands for. */
import { history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { bytesOfText, type Diagnostic, textOfBytes } from "@wyrm/ir-core";
import type { Opened, Source } from "../protocol.ts";
import { byId } from "./dom.ts";
import { editorBasics } from "./editors.ts";
import { llvmIr } from "./language.ts";

const TOKEN = /^(?:[%@!$c]?"[^"]*"|[%@!$#]?[\w.$-]+|.)/u;

export class Input {
  private readonly view = new EditorView({ parent: byId("editor") });
  private readonly onEdit: () => void;
  private name = "";
  /** The bytes from the file, until the first edit. */
  private bytes: Blob | null = null;
  private isShown = true;
  /** A string constant may span lines, and then holds their ends. */
  private lineEnd = "\n";

  constructor(onEdit: () => void) {
    this.onEdit = onEdit;
  }

  get source(): Source {
    return { name: this.name, content: this.bytes ?? this.view.state.doc.sliceString(0, undefined, this.lineEnd) };
  }

  /** Null if the editor does not show the module. */
  get text(): string | null {
    return this.isShown ? this.view.state.doc.toString() : null;
  }

  load({ source, text, note }: Omit<Opened, "names">): void {
    this.name = source.name;
    this.bytes = typeof source.content === "string" ? null : source.content;
    this.isShown = text !== null;
    this.lineEnd = text?.match(/\r\n?|\n/)?.[0] ?? "\n";
    const ends = { "\r\n": " (CRLF)", "\r": " (CR)" }[this.lineEnd] ?? "";
    byId("input-name").textContent = source.name + ends;
    byId("input-note").textContent = note;
    const extensions = [
      editorBasics("Input"),
      llvmIr,
      lintGutter(),
      lineNumbers(),
      highlightActiveLineGutter(),
      history(),
      bracketMatching(),
      keymap.of([...historyKeymap, ...lintKeymap]),
      placeholder("Paste LLVM IR here, or drop a file."),
      EditorView.updateListener.of(({ docChanged }) => docChanged && this.edited()),
    ];
    this.view.setState(EditorState.create({ doc: text ?? "", extensions }));
  }

  mark(problems: readonly Diagnostic[]): void {
    const marks = problems.flatMap(({ severity, problem, at }) => {
      const range = this.rangeOf(at);
      return range === null ? [] : { ...range, severity, message: problem };
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /** The token at a position, or null if the editor does not show that position. */
  rangeOf(at: Diagnostic["at"]): { from: number; to: number } | null {
    if (!this.isShown || at === null || !("line" in at)) return null;
    const { doc } = this.view.state;
    if (at.line > doc.lines) return { from: doc.length, to: doc.length };
    const { from, text } = doc.line(at.line);
    // Wyrm counts bytes after any byte-order mark, and the editor units of UTF-16.
    const mark = at.line === 1 && text.startsWith("\ufeff") ? 1 : 0;
    const offset =
      mark + textOfBytes(bytesOfText(text.slice(mark, mark + at.column)).subarray(0, at.column - 1)).length;
    const start = from + Math.min(offset, text.length);
    return { from: start, to: start + (TOKEN.exec(text.slice(offset))?.[0].length ?? 0) };
  }

  reveal(at: Diagnostic["at"]): void {
    const range = this.rangeOf(at);
    if (range === null) return;
    const effects = EditorView.scrollIntoView(range.from, { y: "center" });
    this.view.dispatch({ selection: { anchor: range.from, head: range.to }, effects });
    this.view.focus();
  }

  private edited(): void {
    this.bytes = null;
    this.isShown = true;
    byId("input-note").textContent = "";
    this.onEdit();
  }
}
