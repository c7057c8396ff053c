/** Changes to tokens and lines. They often leave text that still parses, and so reach the upgrade and the verifier. */
import { byteMutations, type Mutation } from "./byte-mutations.ts";
import type { Random } from "./random.ts";

/** Edits a list of tokens or lines in place. */
type Edit = (items: string[], random: Random, donor: readonly string[]) => void;

/** A token with the space after it, so that joining tokens gives the text back. */
const TOKEN = /(?:[%@!$#c]?"[^"\n]*"|[%@!$#^]?[-\w.$]+|;.*|\S)\s*/g;
const LINE = /[^\n]+\n*/g;

const numbers =
  "0 1 -1 2 3 7 64 255 65536 8388609 2147483648 4294967295 4294967296 9007199254740993 18446744073709551615 18446744073709551616 -9223372036854775809";
const types =
  "i1 i8 i32 i64 i128 i0 i8388608 ptr i8* void label token metadata half double x86_fp80 x86_mmx opaque {} <{}>";
const values = 'null undef poison zeroinitializer none true !{} !0 %0 @0 %4000000000 1.0 0xK1 c"" [] ""';
const edgeNumbers = numbers.split(" ");
const edgeTokens = [
  ...`${types} ${values}`.split(" "),
  "<2 x i32>",
  "<vscale x 1 x ptr>",
  "[4294967296 x i8]",
  "[0 x i8]",
];

/** Tokens of one class can often stand in for each other. */
function classOf(token: string): string {
  if (/^(?:i\d+|ptr|half|float|double|void)\s*$/.test(token)) return "type";
  if (/^-?\d/.test(token)) return "number";
  return /^![a-z]/i.test(token) ? "metadata name" : /^\w/.test(token) ? "word" : token[0]!;
}

function replaceWith(choose: (old: string, random: Random, items: string[], donor: readonly string[]) => string): Edit {
  return (items, random, donor) => {
    const at = random.below(items.length);
    const old = items[at] ?? "";
    items[at] = choose(old, random, items, donor).trimEnd() + (old.slice(old.trimEnd().length) || " ");
  };
}

function similarTo(token: string, random: Random, tokens: readonly string[]): string {
  const wanted = classOf(token);
  for (let tries = 0; tries < 40 && tokens.length > 0; tries++) {
    const other = random.pick(tokens);
    if (other.trimEnd() !== token.trimEnd() && classOf(other) === wanted) return other;
  }
  return "";
}

const remove: Edit = (items, random) => void items.splice(random.below(items.length), 1 + random.small(6));

const borrow: Edit = (items, random, donor) => {
  const start = random.below(donor.length);
  items.splice(random.below(items.length), 0, ...donor.slice(start, start + 1 + random.small(12)));
};

const duplicate: Edit = (items, random) => borrow(items, random, items);

const move: Edit = (items, random) => {
  const from = random.below(items.length);
  items.splice(Math.max(0, from - 6 + random.below(12)), 0, ...items.splice(from, 1));
};

/** Repeats a few tokens, which nests deeply when they open a bracket. */
const stutter: Edit = (items, random) => {
  const at = random.below(items.length);
  items.splice(
    at,
    0,
    items
      .slice(at, at + 1 + random.below(4))
      .join("")
      .repeat(random.small(6000)),
  );
};

const fromSelf = replaceWith((old, random, items) => similarTo(old, random, items));
const fromDonor = replaceWith((old, random, _, donor) => similarTo(old, random, donor));
const edgeCase = replaceWith((old, random) =>
  /\d/.test(old) && random.below(3) > 0 ? old.replace(/\d+/, random.pick(edgeNumbers)) : random.pick(edgeTokens),
);

/** Replaces a token wherever it stands, so that a type changes and its uses still agree. */
const everywhere: Edit = (items, random, donor) => {
  const old = (random.pick(items) ?? "").trimEnd();
  const fresh = random.below(2) === 0 ? random.pick(edgeTokens) : similarTo(old, random, donor).trimEnd();
  for (const [i, item] of items.entries()) if (item.trimEnd() === old) items[i] = fresh + item.slice(old.length);
};

function over(unit: RegExp, edit: Edit): Mutation {
  const split = (bytes: Buffer): string[] => bytes.toString("latin1").match(unit) ?? [];
  return (bytes, random, donor) => {
    const items = split(bytes);
    edit(items, random, split(donor));
    return Buffer.from(items.join(""), "latin1");
  };
}

const savedOtherwise: Mutation = (bytes, random) =>
  Buffer.from(`\ufeff${bytes.toString().replaceAll("\n", "\r\n")}`, random.pick(["utf8", "utf16le"]));

const tokenEdits = [
  remove,
  borrow,
  duplicate,
  move,
  fromSelf,
  fromSelf,
  fromSelf,
  fromDonor,
  edgeCase,
  edgeCase,
  everywhere,
  everywhere,
];
const lineEdits = [remove, remove, borrow, duplicate, move, move];
const structured = [...tokenEdits.map((edit) => over(TOKEN, edit)), ...lineEdits.map((edit) => over(LINE, edit))];

export const textMutations: readonly Mutation[] = [
  ...structured,
  ...structured,
  ...byteMutations,
  over(TOKEN, stutter),
  savedOtherwise,
];
