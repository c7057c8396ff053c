/** Colours for IR of any era. It goes by the shape of a token, so it needs no list of keywords. */
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

/** The first that matches wins. */
const tokens: readonly (readonly [pattern: RegExp, style: string])[] = [
  [/^;.*/, "comment"],
  [/^(?:[\w.$-]+|"[^"]*"):/, "labelName"],
  [/^%(?:[\w.$-]+|"[^"]*")/, "variableName"],
  [/^[@$](?:[\w.$-]+|"[^"]*")/, "namespace"],
  [/^[c!]?"[^"]*"?/, "string"],
  [/^[!#^][\w.$\\-]*/, "meta"],
  [/^(?:[su]?0x[\dA-Za-z]+|[-+]?\d+(?:\.\d*(?:e[-+]?\d+)?)?)/i, "number"],
  [/^(?:true|false|null|none|undef|poison|zeroinitializer)\b/, "number"],
  [/^(?:i\d+|ptr|void|half|b?float|double|(?:ppc_)?fp128|x86_(?:fp80|mmx|amx)|label|metadata|token)\b/, "typeName"],
  [/^[a-z_][\w.]*/i, "keyword"],
];

const language = StreamLanguage.define({
  name: "llvm",
  languageData: { commentTokens: { line: ";" } },
  token(stream) {
    if (stream.eatSpace()) return null;
    const style = tokens.find(([pattern]) => stream.match(pattern))?.[1];
    if (style === undefined) stream.next();
    return style ?? null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.labelName, fontWeight: "600" },
  { tag: tags.namespace, color: "var(--global)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: tags.meta, color: "var(--faint)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.typeName, color: "var(--type)" },
  { tag: tags.keyword, color: "var(--keyword)" },
]);

export const llvmIr: Extension = [language, syntaxHighlighting(colours)];
