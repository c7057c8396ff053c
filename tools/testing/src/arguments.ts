import { InvalidArgumentError } from "commander";

/** Reads the value of an option such as `--count` or `--seed`. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Expected a whole number of at most nine digits.");
  return Number(text);
}
