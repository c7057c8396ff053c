/** Reads the notation that `table.ts` describes. */
import type { AttributeNameOf } from "../attributes/attribute-table.ts";
import { type AttributeLike, AttributeList, AttributeSet } from "../attributes/attributes.ts";
import { capturesAttribute, type MemoryAccess, memoryAttribute } from "../attributes/packed.ts";

export type FixedTypeName = "void" | "i1" | "i8" | "i16" | "i32" | "i64" | "double" | "ptr" | "token" | "metadata";
export type OverloadKind = "any" | "anyint" | "anyfloat" | "anyvector" | "anyptr" | "anyptrs";

/** What may stand as a result, a field of one or a parameter. `of` is the number of the overload that it depends on. */
export type TypePattern =
  | { readonly kind: "fixed"; readonly name: FixedTypeName }
  | { readonly kind: "overload"; readonly accepts: OverloadKind; readonly index: number; readonly of: number }
  | { readonly kind: "same" | "element" | "mask"; readonly of: number }
  | { readonly kind: "part"; readonly of: number; readonly divisor: number };

/** An intrinsic of LLVM 22, apart from any choice of its overloaded types. */
export interface Intrinsic {
  /** With `llvm.` and without type suffixes. */
  readonly name: string;
  /** Its types as the table writes them, for messages. */
  readonly synopsis: string;
  /** More than one make a literal struct. */
  readonly results: readonly TypePattern[];
  readonly parameters: readonly TypePattern[];
  readonly isVariadic: boolean;
  readonly overloadCount: number;
  /** All but the range that `returnsSign` stands for, which depends on the result's type. */
  readonly attributes: AttributeList;
  readonly returnsSign: boolean;
}

/** Each name in the table, with its entry's text after the `=`. */
export function splitEntries(table: string): Map<string, string> {
  const entries = new Map<string, string>();
  for (const line of table.replaceAll("\n  ", " ").split("\n")) {
    if (line === "" || line.startsWith("#")) continue;
    const [names, definition] = line.split(" = ") as [string, string];
    const brace = names.indexOf("{");
    const prefix = brace < 0 ? "llvm." : `llvm.${names.slice(0, brace)}`;
    for (const name of (brace < 0 ? names : names.slice(brace + 1, -1)).split(" ")) {
      entries.set(prefix + name, definition);
    }
  }
  return entries;
}

export function decodeEntry(name: string, definition: string): Intrinsic {
  const [resultText, parametersText, functionText] = definition.split(/[()]/) as [string, string, string];
  const [resultType, ...resultWords] = wordsOf(resultText) as [string, ...string[]];
  const parameterWords = parametersText === "" ? [] : parametersText.split(",").map(wordsOf);
  const types = parameterWords.map((words) => words[0]!);
  const isVariadic = types.at(-1) === "...";

  let overloadCount = 0;
  const patternOf = (text: string): TypePattern => {
    if (text.startsWith("$")) {
      const [of, divisor] = text.slice(1).split("/").map(Number) as [number, number?];
      return divisor === undefined ? { kind: "same", of } : { kind: "part", of, divisor };
    }
    const [word, number] = text.split("@") as [string, string?];
    const of = Number(number ?? -1);
    if (word.startsWith("any")) return { kind: "overload", accepts: word as OverloadKind, index: overloadCount++, of };
    if (of < 0) return { kind: "fixed", name: word as FixedTypeName };
    return { kind: word === "element" ? "element" : "mask", of };
  };
  const results = resultType.replace(/[{}]/g, "").split(",").map(patternOf);
  const parameters = (isVariadic ? types.slice(0, -1) : types).map(patternOf);

  return {
    name,
    synopsis: `${resultType} (${types.join(", ")})`,
    results,
    parameters,
    isVariadic,
    overloadCount,
    attributes: new AttributeList(
      setOf(wordsOf(functionText)),
      setOf(resultWords.filter((word) => word !== "sign")),
      parameterWords.map((words) => setOf(words.slice(1))),
    ),
    returnsSign: resultWords.includes("sign"),
  };
}

function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

function setOf(words: readonly string[]): AttributeSet {
  return AttributeSet.of(words.flatMap(attributesOf));
}

const abbreviations: Readonly<Record<string, string>> = {
  leaf: "nocallback nofree nosync nounwind willreturn",
  pure: "leaf speculatable memory=none",
  total: "pure nocreateundeforpoison",
};

function attributesOf(word: string): AttributeLike[] {
  const expansion = abbreviations[word];
  if (expansion !== undefined) return wordsOf(expansion).flatMap(attributesOf);
  if (word === "nocapture") return [capturesAttribute([])];
  if (!word.startsWith("memory=")) return [word as AttributeNameOf<"flag">];
  const [, access, locations] = word.split(/[=:]/) as [string, MemoryAccess, string?];
  if (locations === undefined) return [memoryAttribute(access)];
  const accessTo = (location: string): MemoryAccess => (locations.includes(location) ? access : "none");
  return [memoryAttribute("none", { argmem: accessTo("args"), inaccessiblemem: accessTo("hidden") })];
}
