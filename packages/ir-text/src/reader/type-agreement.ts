import type { Type } from "@wyrm/ir-core";
import { headOf, OLDEST_RELEASE, partsOf } from "@wyrm/ir-core/internal";
import { clues } from "./clues.ts";
import type { Reader } from "./reader.ts";

/** `erased`: equal once pointees are gone. `structural`: equal only if named structs are mere names, as in LLVM 2.9. */
type Likeness = "erased" | "structural" | "different";

/** Decides whether a value may stand where the text gives another type than its own. */
export class TypeAgreement {
  private readonly reader: Reader;
  private readonly verdicts = new Map<string, Likeness>();
  private firstStructural: { readonly problem: string | null; readonly offset: number } | null = null;

  constructor(reader: Reader) {
    this.reader = reader;
  }

  /** Refuses `what`, which has type `actual`, unless it can stand for `written`. */
  require(actual: Type, written: Type, what: string, offset: number): void {
    const likeness = this.compare(actual, written);
    if (likeness === "erased") return;
    const problem = `${what} has type ${actual}, but ${written} is expected`;
    if (likeness === "different") this.reader.lexer.fail(problem, offset);
    if (!this.firstStructural?.problem) this.firstStructural = { problem, offset };
  }

  /** Takes note of two types that should be one, and leaves any fault to the verifier. */
  observe(actual: Type, expected: Type, offset: number): void {
    if (actual === expected || this.firstStructural !== null) return;
    if (this.compare(actual, expected) === "structural") this.firstStructural = { problem: null, offset };
  }

  fits(actual: Type, written: Type): boolean {
    return actual === written || this.compare(actual, written) !== "different";
  }

  /** Structs may mix by their fields only if nothing in the whole text is newer than LLVM 2.9. */
  finish(): void {
    if (this.firstStructural === null) return;
    const { problem, offset } = this.firstStructural;
    if (this.reader.module.origin.earliest === OLDEST_RELEASE) this.reader.note(clues.structuralTypes, offset);
    else if (problem !== null) this.reader.lexer.fail(problem, offset);
  }

  private compare(a: Type, b: Type): Likeness {
    if (a.kind === "pointer" && b.kind === "pointer") return a.addressSpace === b.addressSpace ? "erased" : "different";
    const key = `${a.serial},${b.serial}`;
    const verdict = this.verdicts.get(key) ?? likenessOf(a, b);
    this.verdicts.set(key, verdict);
    return verdict;
  }
}

function likenessOf(first: Type, second: Type): Likeness {
  let likeness: Likeness = "erased";
  const pairs: (readonly [Type, Type])[] = [[first, second]];
  const seen = new Set<string>();
  for (const [a, b] of pairs) {
    const key = `${a.serial},${b.serial}`;
    if (a === b || seen.has(key)) continue;
    seen.add(key);
    if (headOf(a) !== headOf(b)) return "different";
    if (a.kind === "pointer") continue;
    const [parts, others] = [partsOf(a), partsOf(b)];
    if (parts.length !== others.length || [a, b].some((type) => type.kind === "struct" && type.isOpaque))
      return "different";
    if ([a, b].some((type) => type.kind === "struct" && !type.isLiteral)) likeness = "structural";
    for (const [index, part] of parts.entries()) pairs.push([part, others[index]!]);
  }
  return likeness;
}
