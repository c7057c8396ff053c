/** Finds the modules of a file, and the text to show for one. Its faults are left for the jobs that load it. */
import { findBitcode, readBitcode } from "@wyrm/bitcode";
import { IrError, textOfBytes } from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";
import { type Jobs, MAX_SHOWN_TEXT, type Opened } from "../protocol.ts";
import { checkSize, MAX_TEXT_MEBIBYTES } from "./source.ts";

const MAX_FILE_MEBIBYTES = 256;
/** A module takes about five times as many bytes in text. */
const MAX_BITCODE_MEBIBYTES = 12;

type Shown = Pick<Opened, "text" | "note">;

const TOO_LONG: Shown = { text: null, note: "This module is too long to show here, but all of it is used." };
const NO_TEXT: Shown = { text: null, note: "This file cannot be shown as text." };

export const open: Jobs["open"] = async ({ name, file, index }) => {
  checkSize(file.size, MAX_FILE_MEBIBYTES, "this file", name);
  const buffer = await file.arrayBuffer().catch((error: Error) => {
    throw new IrError("invalid", { file: name }, `cannot read it, and it may be a folder: ${error.message}`);
  });
  const bytes = new Uint8Array(buffer);
  const { kind, modules } = findBitcode(bytes, name);
  const module = modules[index];
  if (module === undefined) {
    checkSize(bytes.length, MAX_TEXT_MEBIBYTES, "this file", name);
    return { names: [name], source: { name, content: new Blob([bytes]) }, ...(kind ? NO_TEXT : decoded(bytes)) };
  }
  const { displayName, bytes: bitcode } = module;
  checkSize(bitcode.length, MAX_BITCODE_MEBIBYTES, "this bitcode", displayName);
  return {
    names: modules.map((each) => each.displayName),
    source: { name: displayName, content: new Blob([bitcode.slice()]) },
    ...disassembled(bitcode, displayName),
  };
};

function disassembled(bitcode: Uint8Array, fileName: string): Shown {
  if (bitcode.length > MAX_SHOWN_TEXT / 2) return TOO_LONG;
  try {
    const text = printModule(readBitcode(bitcode, { fileName }), { extensions: true });
    const note = "This is bitcode, shown as text. If you edit it, the text becomes the input.";
    return text.length > MAX_SHOWN_TEXT ? TOO_LONG : { text, note };
  } catch {
    // Either it is broken, or it holds what only an upgraded module can spell.
    return NO_TEXT;
  }
}

function decoded(bytes: Uint8Array): Shown {
  if (bytes.length > MAX_SHOWN_TEXT) return TOO_LONG;
  const text = textOf(bytes);
  if (text === null || text.includes("\0")) return NO_TEXT;
  const notes = [
    /[\udc80-\udcff]/u.test(text) ? "Bytes that are not UTF-8 are shown as \\E9 and the like, and are kept." : "",
    new Set(text.match(/\r\n?|\n/g)).size > 1 ? "Its line ends differ. If you edit it, all become like the first." : "",
  ];
  return { text, note: notes.join(" ").trim() };
}

/** Without the byte-order mark, which columns do not count. */
function textOf(bytes: Uint8Array): string | null {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  if (encoding === undefined) return textOfBytes(bytes).replace(/^\ufeff/, "");
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}
