/** Names what was given in place of IR. It is asked only after reading has failed, so it can never refuse good IR. */

const HEAD_LENGTH = 16_384;

/** A line that only IR has. With one of them in sight, the reader's own message is the better one. */
const IR_LINE =
  /^[ \t]*(?:(?:define|declare) .*@|target \w+ =|source_filename|; ModuleID|[@!$][^\s=]+ = |%\S+ = type)/m;

type Signs = readonly (readonly [sign: RegExp, description: string])[];

/** Matched against the first bytes in hexadecimal. */
const magicNumbers: Signs = [
  [/^(?:1f8b|fd377a585a00|28b52ffd|425a683.3141)/, "compressed data; unpack it first"],
  [/^504b0304/, "a zip archive; unpack it first"],
  [/^.{514}7573746172/, "a tar archive; unpack it first"],
  [/^(?:03022307|07230203)/, "a SPIR-V module"],
  [/^4d4cef52/, "MLIR bytecode"],
  [/^44584243/, "a DirectX shader container"],
  [/^43504348/, "a precompiled header or module from clang"],
  [/^4d5a.{0,120}00/, "a Windows executable"],
];

/** The first that matches wins. */
const textSigns: Signs = [
  [/^version https:\/\/git-lfs/, "a Git LFS pointer; `git lfs pull` fetches the file"],
  [/^\s*<(?:!doctype|html|\?xml)/i, "an HTML or XML page"],
  [/^#!\//, "a script"],
  [/^[ \t]*\.(?:text|file|section|globl)\b/m, "assembly code"],
  [/^[ \t]*(?:(?:func|llvm)\.func |module (?:attributes )?\{)/m, "MLIR; `mlir-translate --mlir-to-llvmir` makes IR"],
  [/^(?:pub )?fn \w+[(<]|^use \w+::/m, "Rust source; `rustc --emit=llvm-ir` makes IR"],
  [
    /^[ \t]*#[ \t]*(?:include|define|if|pragma)|^(?:typedef|static|extern|struct|class|namespace|template|using|int|void|char|unsigned|long|float|double|bool)\b.*[;{)>]/m,
    "C or C++ source; `clang -S -emit-llvm` makes IR",
  ],
  [/\0/, "binary data of an unknown format"],
];

/** What the input looks like, to follow "found", or null if it may well be IR. */
export function describeForeign(input: Uint8Array | string): string | null {
  if (typeof input === "string") return describeText(input.slice(0, HEAD_LENGTH));
  const hex = Array.from(input.subarray(0, 262), (byte) => byte.toString(16).padStart(2, "0")).join("");
  return firstMatch(magicNumbers, hex) ?? describeText(decoderFor(input).decode(input.subarray(0, HEAD_LENGTH)));
}

/** UTF-8, unless a byte-order mark says UTF-16. The decoder drops the mark. */
export function decoderFor([first, second]: Uint8Array): InstanceType<typeof TextDecoder> {
  if (first === 0xff && second === 0xfe) return new TextDecoder("utf-16le");
  return new TextDecoder(first === 0xfe && second === 0xff ? "utf-16be" : "utf-8");
}

function describeText(head: string): string | null {
  return IR_LINE.test(head) ? null : firstMatch(textSigns, head);
}

function firstMatch(signs: Signs, text: string): string | null {
  return signs.find(([sign]) => sign.test(text))?.[1] ?? null;
}
