import { bytesOfText, type Release, textOfBytes } from "@wyrm/ir-core";
import { CURRENT_RELEASE } from "@wyrm/ir-core/internal";
import { decode } from "./encoding.ts";
import { type Finding, Refusal } from "./finding.ts";
import { fencedBlocksOf, isMarkdown } from "./homes.ts";
import { type MigratedText, migrateTest } from "./migrate-test.ts";
import { lineCounter } from "./text.ts";

const FIRST_WITH_OPAQUE_POINTERS = 15;

/** Options of {@link migrateFile}. */
export interface MigrateOptions {
  /** Its ending tells where in the file the IR is. The default is a name that ends in `.ll`. */
  readonly fileName?: string;
  /** Only the rules up to this LLVM release apply. It is from 15 to 22, and 22 by default. */
  readonly release?: Release;
}

/** What became of a file. */
export interface Migration<Content> {
  /** A `current` file needed no change. A `refused` one does, but none could be made soundly; a finding says why. */
  readonly outcome: "current" | "migrated" | "refused";
  /** The file as it was given, unless it was `migrated`. */
  readonly content: Content;
  /** What needs a person, by line. */
  readonly findings: readonly Finding[];
}

/** Moves a source or a test to a later LLVM with as few edits as it takes. Its encoding and line ends stay. */
export function migrateFile(content: string, options?: MigrateOptions): Migration<string>;
/** The same for bytes, which may be UTF-16 with a byte-order mark and need not be valid UTF-8. */
export function migrateFile(content: Uint8Array, options?: MigrateOptions): Migration<Uint8Array>;
export function migrateFile(
  content: string | Uint8Array,
  options: MigrateOptions = {},
): Migration<string | Uint8Array> {
  const { fileName = "input.ll", release = CURRENT_RELEASE } = options;
  if (!Number.isInteger(release) || release < FIRST_WITH_OPAQUE_POINTERS || release > CURRENT_RELEASE) {
    throw new RangeError(
      `the release must be from ${FIRST_WITH_OPAQUE_POINTERS} to ${CURRENT_RELEASE}, not ${release}`,
    );
  }
  try {
    const { text, encode } = decode(typeof content === "string" ? bytesOfText(content) : content);
    const result = isMarkdown(fileName) ? migrateBlocks(text, release) : migrateTest(text, fileName, release, false);
    if (result.text === text) return { outcome: "current", content, findings: [] };
    const bytes = encode(result.text);
    const findings = firstOfEachReason(result.findings);
    return { outcome: "migrated", content: typeof content === "string" ? textOfBytes(bytes) : bytes, findings };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { outcome: "refused", content, findings: [{ line: error.line, reason: error.reason }] };
  }
}

/** Each block of a manual stands alone. */
function migrateBlocks(text: string, release: Release): MigratedText {
  const findings: Finding[] = [];
  let result = "";
  let copied = 0;
  const countLines = lineCounter(text);
  for (const { start, end } of fencedBlocksOf(text)) {
    const linesBefore = countLines(start);
    try {
      const block = migrateTest(text.slice(start, end), "block.ll", release, true);
      result += text.slice(copied, start) + block.text;
      findings.push(...block.findings.map(({ line, reason }) => ({ line: line + linesBefore, reason })));
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.line + linesBefore, error.reason) : error;
    }
    copied = end;
  }
  return { text: result + text.slice(copied), findings };
}

function firstOfEachReason(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.toSorted((a, b) => a.line - b.line).filter(({ reason }) => !seen.has(reason) && seen.add(reason));
}
