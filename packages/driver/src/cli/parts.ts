/** The modules of one input, each with a name for diagnostics and a path for its output. */
import { extname, join } from "node:path";
import { findBitcode } from "@wyrm/bitcode";
import { noBitcodeError } from "../read.ts";
import type { Input } from "./inputs.ts";

export interface Part {
  /** Such as `a.ll`, `lib.a(a.o)`, or `joined.bc[1]` for one of several under one name. */
  readonly name: string;
  /** The path under `--out-dir`, without an ending. */
  readonly stem: string;
  /** Its `bytes` may be made on request, so they are left alone until a lane is free. */
  readonly module: { readonly bytes: Uint8Array };
}

/** Leaves room for a number and an ending within the 255 bytes that file systems allow, at 3 bytes a character. */
const MAX_MEMBER_LENGTH = 80;
const MAX_ASCII_MEMBER_LENGTH = 240;

export function partsOf({ path, relativePath, isOptional, read }: Input): Part[] {
  const content = read();
  const base = withoutEnding(relativePath);
  const { kind, modules } = findBitcode(content, path);
  if (kind === null) return [{ name: path, stem: base, module: { bytes: content } }];
  if (modules.length === 0 && !isOptional) throw noBitcodeError(kind, path);
  const parts = modules.map((module) => ({
    name: module.displayName,
    stem: module.memberName === "" ? base : join(base, fileNameFor(module.memberName)),
    module,
  }));
  return parts.length === 1 ? parts : numberRepeats(parts);
}

/** A name made only of dots would mean a folder once it has lost its ending. */
function withoutEnding(path: string): string {
  const stem = path.slice(0, path.length - extname(path).length);
  return /(?:^|[/\\])\.+$/.test(stem) ? path : stem;
}

/** A member's name comes from the file and may be anything. This is one plain file name on every system. */
function fileNameFor(member: string): string {
  const lastStep = member.slice(Math.max(member.lastIndexOf("/"), member.lastIndexOf("\\")) + 1);
  const name = withoutEnding(lastStep).replace(
    /[^\p{L}\p{N}_+=@,.-]|^[.-]|^$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/giu,
    "_",
  );
  return name.slice(0, Buffer.byteLength(name) === name.length ? MAX_ASCII_MEMBER_LENGTH : MAX_MEMBER_LENGTH);
}

/** An archive may repeat a name, and one file may hold several modules. Letter case alone tells no files apart. */
function numberRepeats(parts: readonly Part[]): Part[] {
  const counts = new Map<string, number>();
  for (const { stem } of parts) counts.set(stem.toLowerCase(), (counts.get(stem.toLowerCase()) ?? 0) + 1);
  const nextNumbers = new Map<string, number>();
  return parts.map((part) => {
    const key = part.stem.toLowerCase();
    if (counts.get(key) === 1) return part;
    let number = nextNumbers.get(key) ?? 0;
    while (counts.has(`${key}.${number}`)) number++;
    nextNumbers.set(key, number + 1);
    return { name: `${part.name}[${number}]`, stem: `${part.stem}.${number}`, module: part.module };
  });
}
