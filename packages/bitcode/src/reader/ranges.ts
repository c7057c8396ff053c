import { type IntegerRange, limits } from "@wyrm/ir-core";
import { invalid } from "@wyrm/ir-core/internal";
import type { Source } from "./source.ts";

/** The width of the integers that follow. */
export function takeWidth(source: Source): number {
  const width = source.take();
  if (width >= 1 && width <= limits.integerWidth) return width;
  throw invalid(`expected a width from 1 to ${limits.integerWidth} bits, found ${width}`);
}

/** Two signed bounds. Wide ones come after an operand that holds how many words each has. */
export function takeRange(source: Source, width: number): IntegerRange {
  const { record } = source;
  const counts = width > 64 ? source.step() : -1;
  const lower = counts < 0 ? BigInt(source.takeSigned()) : source.takeWide(record.low[counts]!);
  const upper = counts < 0 ? BigInt(source.takeSigned()) : source.takeWide(record.highWord(counts));
  return { lower: BigInt.asIntN(width, lower), upper: BigInt.asIntN(width, upper) };
}
