/** Stands in for src/child.ts, and does what each of its inputs says. */
import { openSync, writeFileSync } from "node:fs";
import { type Assignment, writeJournal } from "../src/protocol.ts";

const inputs = ["fine", "hang", "fine", "crash", "a long one", "short", "fine", "fine", ""];
const { first, end, journalPath }: Assignment = JSON.parse(process.argv[2]!);
const journal = openSync(journalPath, "w");
let accepted = 0;
for (let index = first; index <= end; index++) {
  const input = inputs[index]!;
  writeJournal(journal, { index, accepted, refused: 0, input: Buffer.from(input) });
  if (input === "hang") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  else if (input === "crash") process.exit(3);
  else if (input === "fine") accepted++;
  else if (index < end) {
    writeFileSync(1, `${JSON.stringify({ group: "exception", detail: "", index, base64Input: btoa(input) })}\n`);
  }
}
