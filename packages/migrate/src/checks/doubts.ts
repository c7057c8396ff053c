/** The reasons that we can foresee for a migrated check to fail, or to pass without testing anything. */
import { removalOf } from "@wyrm/auto-upgrade/internal";
import type { Release } from "@wyrm/ir-core";
import { opcodes } from "@wyrm/ir-core/internal";
import type { CodeFacts } from "../code/facts.ts";
import { nameDefinedBy } from "../code/source.ts";
import { includesRule } from "../rules.ts";
import { PATTERN_PART } from "../tokens.ts";
import type { Casts } from "./casts.ts";
import type { Check } from "./stream.ts";
import { type Output, runsAny } from "./tools.ts";

/** A check that stays in the test. */
interface Case {
  readonly check: Check;
  readonly output: Output;
  readonly facts: CodeFacts;
  readonly casts: Casts;
  readonly release: Release;
  /** Whether the check was written for typed pointers. */
  readonly isTyped: boolean;
}

type Doubt = readonly [reason: string, applies: (old: string, now: string, context: Case) => boolean];

const FIRST_WITH_BYTE_OFFSETS = 19;
const COMBINERS = /^(?:instcombine|O[123sz])$/;

/** For output that had typed pointers. Only the first few, on spelling, are for a negative check too. */
const SPELLING_DOUBTS = 4;
const aboutPointers: readonly Doubt[] = [
  [
    "a star is left in this pattern; if it stands for a pointer type, write 'ptr'",
    (_, now, { output }) =>
      output.isModule &&
      /(?:^|[\w)\]}>])\*|\\\*/.test(now.replace(/"[^"]*"/g, "").replace(PATTERN_PART, keepEscapedStar)),
  ],
  [
    "this pointer type starts on the line before; write 'ptr' for the whole of it",
    (old) => /^(?:addrspace\(\d+\)|\(.*\))\*/.test(old),
  ],
  [
    "a wildcard hides where this pointer type starts; write 'ptr' for the whole of it",
    (_, now) => /[(,] ?(?:i\d+|half|float|double) ?\{\{\.[*+]\}\}ptr\b/.test(now),
  ],
  [
    "the output is demangled, so a star in this check may have been C++'s",
    (old, _, { output }) => /(?:float|double)\*/.test(old) && runsAny(output, /c(?:xx|\+\+)filt$/),
  ],
  [
    "this matches a bitcast without naming its types; if it was between pointers, it may be gone",
    (_, now, { check, casts, output }) =>
      output.isModule &&
      check.respelled.cast?.types !== "same" &&
      /(?:^|[ }])bitcast\b/.test(now) &&
      !/\bbitcast \(?(?:<|i\d|half|float|double|x86)| to (?:<|i\d|half|float|double|x86)/.test(now) &&
      (check.respelled.cast === null || !casts.isAnyKept),
  ],
  [
    "addresses that come from scalar evolution are now computed in bytes, as 'getelementptr i8'",
    (old, _, context) =>
      /scevgep\d*(?::[^\]]*\]+)?\]* = getelementptr (?!i8,)|%scevgep/i.test(old) ||
      (runsAny(context.output, /^loop-(?:reduce|reroll)$/) && /getelementptr (?!i8,|inbounds)[^,]*,/.test(old)),
  ],
  [
    "nothing uses this type once pointers are opaque, so it is not printed",
    (_, now, { facts }) => / = type\b/.test(now) && facts.unusedTypes.has(nameDefinedBy(now)),
  ],
  [
    "a coroutine's frame is no longer cast to %FramePtr; its fields are reached from the handle",
    (old) => /%FramePtr\b/.test(old),
  ],
  [
    "instcombine may give other attributes to an argument that is now the global itself",
    (old, now, context) =>
      runsAny(context.output, COMBINERS) &&
      /getelementptr inbounds \(/.test(old) &&
      /call .*@(?:.*nonnull dereferenceable\(1\) @|(?:strto\w+|strncpy|memrchr)\((?:.*, )?ptr @)/.test(now),
  ],
  [
    "instcombine no longer gives an alloca the type that it was cast to",
    (_, now, context) => {
      const type = /= alloca (?:inalloca )?([^,]*[^,\s])/.exec(now)?.[1];
      const { allocaCasts } = context.facts;
      return (
        type !== undefined &&
        allocaCasts.has(`${context.check.functionName} ${type}`) &&
        runsAny(context.output, COMBINERS)
      );
    },
  ],
  [
    "this getelementptr has only zero indices, and the pass may no longer make or keep it",
    (_, __, context) =>
      context.check.respelled.cast?.opcode === "getelementptr" &&
      (context.output.simplification === "some" || runsAny(context.output, /^(?:argpromotion|globalopt)$/)),
  ],
];

function keepEscapedStar(part: string): string {
  return /\\\*|\[\*\]/.test(part) ? "\\*" : " ";
}

const aboutLaterRules: readonly Doubt[] = [
  [
    "calls of this intrinsic have other arguments now, or are gone",
    (_, now, { facts, release }) =>
      [...facts.reshaped].some(
        (name) => !/^llvm\.(?:lifetime|dbg)\./.test(name) && mentions(now, facts.renames.get(name) ?? name),
      ) ||
      (includesRule(release, "debug-records") && /llvm\.dbg\.(?:declare|value|addr|assign|label)/.test(now)),
  ],
  [
    "this constant expression no longer exists; the code has instructions or its value in its place",
    (_, now, { release, output }) =>
      output.isModule &&
      [...now.matchAll(/(?<![\w.@%])([a-z]+)(?: [a-z]{2,5}){0,2} \((?=[\w<]+ )/g)].some(([, word]) => {
        const isRemoved = Object.hasOwn(opcodes, word!) && opcodes[word as "add"].asConstant === "legacy";
        return isRemoved && removalOf(word!).release <= release;
      }),
  ],
  [
    "'inrange' now gives a range of bytes, before the operands",
    (_, now, { release }) => /\binrange i/.test(now) && includesRule(release, "inrange-index"),
  ],
  [
    "a function's attributes of this kind are now printed as 'memory(...)'",
    (_, now, { release, output }) =>
      output.isModule &&
      includesRule(release, "memory-attribute") &&
      /\b(?:argmemonly|inaccessiblemem\w+)\b|^(?:(?:attributes |;? ?Function Attrs)(?:.*\W)?)?(?:read(?:none|only)|writeonly)\b(?!.*%)/.test(
        now,
      ),
  ],
  [
    "instcombine now writes a constant offset in bytes, and adds the flags that it can infer",
    (_, now, { release, output, isTyped }) =>
      isTyped &&
      release >= FIRST_WITH_BYTE_OFFSETS &&
      runsAny(output, COMBINERS) &&
      /getelementptr (?:inbounds |\(?(?!i8,)).*, i\d+ [1-9]/.test(now),
  ],
  [
    "the data layout has changed",
    (_, now, { facts }) => facts.hasNewLayout && /^target datalayout = "[^{]*"/.test(now),
  ],
];

function mentions(pattern: string, name: string): boolean {
  return pattern.includes(`${name}(`);
}

export function doubtAbout(context: Case): string | null {
  const { directive, respelled } = context.check;
  const [old, now] = [directive.pattern, respelled.text];
  if (directive.kind === "-LABEL") return null;
  const isNegative = directive.kind === "-NOT";
  if (isNegative && respelled.cast?.opcode === "bitcast" && respelled.cast.types === "different") {
    return "no pass makes a cast between pointers any more, so this CHECK-NOT may have nothing left to catch";
  }
  const isLost = (word: string): boolean => context.casts.replacements.get(word) === "";
  if (isNegative && now.split(/[\s,()]/).some(isLost)) return "this CHECK-NOT names a cast that is gone from the code";
  const pointerDoubts = context.isTyped ? aboutPointers.slice(0, isNegative ? SPELLING_DOUBTS : undefined) : [];
  return [...pointerDoubts, ...aboutLaterRules].find(([, applies]) => applies(old, now, context))?.[0] ?? null;
}
