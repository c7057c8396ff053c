/** The keywords that variables, functions and aliases share. */
import type { GlobalObject, GlobalValue, Linkage } from "@wyrm/ir-core";
import { clues } from "./clues.ts";
import type { Lexer } from "./lexer.ts";
import { readAlignment } from "./numbers.ts";
import type { Reader } from "./reader.ts";

export const linkages: readonly Linkage[] = [
  ...(["external", "private", "internal", "available_externally", "appending", "common", "extern_weak"] as const),
  ...(["linkonce", "linkonce_odr", "weak", "weak_odr"] as const),
  ...(["linker_private", "linker_private_weak", "linker_private_weak_def_auto", "linkonce_odr_auto_hide"] as const),
];

/** What stands before a global's kind or type. The linkage is null where none is written. */
export type GlobalPrefix = { linkage: Linkage | null } & Pick<
  GlobalValue,
  "visibility" | "dllStorage" | "threadLocal" | "unnamedAddress" | "isDsoLocal"
>;

export function readGlobalPrefix(reader: Reader): GlobalPrefix {
  const { lexer } = reader;
  const linkage = lexer.acceptOneOf(linkages);
  const isDsoLocal = lexer.acceptOneOf(["dso_local", "dso_preemptable"]) === "dso_local";
  const visibilities = ["default", "hidden", "protected"] as const;
  const earlyVisibility = lexer.acceptOneOf(visibilities);
  const dllStorage = lexer.acceptOneOf(["dllimport", "dllexport"]);
  // Up to LLVM 3.4 the storage class was a linkage, and so came before the visibility.
  const visibility = earlyVisibility ?? lexer.acceptOneOf(visibilities) ?? "default";
  const threadLocal = lexer.accept("thread_local") ? readThreadModel(lexer) : null;
  const unnamedAddress = lexer.acceptOneOf(["unnamed_addr", "local_unnamed_addr"]);
  return { linkage, isDsoLocal, visibility, dllStorage, threadLocal, unnamedAddress };
}

function readThreadModel(lexer: Lexer): GlobalValue["threadLocal"] {
  if (!lexer.accept("(")) return "generaldynamic";
  const model = lexer.expectOneOf(["localdynamic", "initialexec", "localexec"], "a model of thread-local storage");
  lexer.expect(")");
  return model;
}

export function applyPrefix(prefix: GlobalPrefix, global: GlobalValue): void {
  global.linkage = prefix.linkage ?? "external";
  global.isDsoLocal = prefix.isDsoLocal;
  global.visibility = prefix.visibility;
  global.dllStorage = prefix.dllStorage;
  global.threadLocal = prefix.threadLocal;
  global.unnamedAddress = prefix.unnamedAddress;
}

/** Reads one of `section`, `partition`, `align` and `comdat`, if one is there. */
export function readObjectProperty(reader: Reader, global: GlobalObject): boolean {
  const { lexer } = reader;
  const { start } = lexer;
  const property = lexer.acceptOneOf(["section", "partition", "align", "comdat"]);
  if (property === "align") global.align = readAlignment(lexer);
  else if (property === "comdat")
    global.comdat = reader.globals.useComdat(readComdatName(reader, global, start), start);
  else if (property !== null) global[property] = lexer.takeString();
  return property !== null;
}

function readComdatName(reader: Reader, global: GlobalObject, start: number): string {
  const { lexer } = reader;
  const isEnclosed = lexer.accept("(");
  if (!isEnclosed) {
    if (!lexer.is("<comdat>") || lexer.peek() === "=") {
      return global.name || lexer.fail("a global without a name must name its comdat", start);
    }
    reader.note(clues.bareComdatName);
  }
  const name = lexer.word.text;
  if (!lexer.accept("<comdat>")) lexer.expected("the name of a comdat");
  if (isEnclosed) lexer.expect(")");
  return name;
}
