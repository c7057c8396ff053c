/** What all editors on the page share. Their colours are in editors.css. */
import { defaultKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { element } from "./dom.ts";

/** `textOfBytes` keeps a byte that is not UTF-8 as U+DC00 plus the byte. */
const RAW_BYTE = /[\udc80-\udcff]/u;

function specialCharacter(code: number): HTMLElement {
  const isByte = code < 0x80 || RAW_BYTE.test(String.fromCodePoint(code));
  const hex = (isByte ? code & 0xff : code).toString(16).toUpperCase();
  return element("span", "cm-specialChar", isByte ? `\\${hex.padStart(2, "0")}` : `<U+${hex.padStart(4, "0")}>`);
}

export function editorBasics(label: string): Extension {
  return [
    highlightSpecialChars({ addSpecialChars: RAW_BYTE, render: specialCharacter }),
    // Mod-Enter is the page's own.
    keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export function readOnlyState(label: string, doc: string, extensions: Extension = []): EditorState {
  return EditorState.create({ doc, extensions: [editorBasics(label), EditorState.readOnly.of(true), extensions] });
}
