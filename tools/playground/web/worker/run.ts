import * as driver from "@wyrm/driver";
import { type Jobs, MAX_OUTPUT } from "../protocol.ts";
import { contentOf } from "./source.ts";

/** So many writes reach the page at once. Later ones go in batches, since a flood of messages would freeze it. */
const PROMPT_WRITES = 2000;
const BATCH_SIZE = 4096;

export const run: Jobs["run"] = async ({ source, level, args }, print) => {
  const fileName = source.name;
  const input = await contentOf(source);
  // One byte over the limit tells the page that there was more.
  const kept = new Uint8Array(MAX_OUTPUT + 1);
  let [length, sent, writes] = [0, 0, 0];
  const flush = (): void => {
    if (sent < length) print(kept.slice(sent, length));
    sent = length;
  };
  const onOutput = (bytes: Uint8Array): void => {
    if (length === kept.length) return;
    kept.set(bytes.subarray(0, kept.length - length), length);
    length = Math.min(length + bytes.length, kept.length);
    if (++writes <= PROMPT_WRITES || length - sent >= BATCH_SIZE || length === kept.length) flush();
  };
  try {
    const options = { fileName, level, argv: [fileName, ...args], onOutput };
    const { status, trap, warnings } = await driver.run(input, options);
    return { status, trap, warnings };
  } finally {
    flush();
  }
};
