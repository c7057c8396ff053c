/** Runs cases in process, one after another. See protocol.ts. */
import { openSync, writeFileSync } from "node:fs";
import { bitcodeMutations } from "./byte-mutations.ts";
import { type Assignment, type FaultNotice, isLikeLlvm, writeJournal } from "./protocol.ts";
import { Random } from "./random.ts";
import { seedsIn } from "./seeds.ts";
import { textMutations } from "./text-mutations.ts";
import { verdictOn } from "./verdict.ts";

const { format, seed, first, end, seedFolders, journalPath }: Assignment = JSON.parse(process.argv[2]!);
const seeds = seedsIn(seedFolders, format);
if (seeds.length === 0) throw new Error(`there are no seeds for ${format}`);
const mutations = format === "text" ? textMutations : bitcodeMutations;

function caseInput(index: number): Buffer {
  const random = new Random(seed, index);
  let bytes: Buffer = Buffer.from(random.pick(seeds));
  for (let left = random.small(5); left >= 0; left--) bytes = random.pick(mutations)(bytes, random, random.pick(seeds));
  return bytes;
}

const journal = openSync(journalPath, "w");
const counts = { accepted: 0, refused: 0 };
for (let index = first; index < end; index++) {
  const input = caseInput(index);
  writeJournal(journal, { index, ...counts, input });
  const verdict = verdictOn(input, isLikeLlvm(index));
  if (typeof verdict === "string") {
    counts[verdict]++;
  } else {
    const notice: FaultNotice = { ...verdict, index, base64Input: input.toString("base64") };
    writeFileSync(1, `${JSON.stringify(notice)}\n`);
  }
}
writeJournal(journal, { index: end, ...counts, input: Buffer.alloc(0) });
