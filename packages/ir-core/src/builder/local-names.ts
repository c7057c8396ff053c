import type { IrFunction } from "../function.ts";
import { bytesOfText, textOfBytes } from "../text-bytes.ts";
import type { LocalValue } from "../values.ts";

/** LLVM refuses text with a longer local name. */
const MAX_NAME_BYTES = 1024;

/**
 * Renames the arguments, blocks and instructions whose names are taken or too long, so that the function can be
 * written. The first holder of a name keeps it; the others get a suffix from one counter, as in LLVM: `x`, `x1`, `y2`.
 */
export function uniqueLocalNames(fn: IrFunction): void {
  const taken = new Set<string>();
  const misnamed: LocalValue[] = [];
  const claim = (value: LocalValue): void => {
    const { size } = taken;
    if (!fits(value.name) || taken.add(value.name).size === size) misnamed.push(value);
  };
  for (const argument of fn.arguments) if (argument.name !== "") claim(argument);
  for (let block = fn.entry; block !== null; block = block.next) {
    if (block.name !== "") claim(block);
    for (let at = block.first; at !== null; at = at.next) if (at.name !== "" && at.type.kind !== "void") claim(at);
  }

  let counter = 0;
  for (const value of misnamed) {
    let name = withSuffix(value.name, "");
    while (taken.has(name)) name = withSuffix(value.name, String(++counter));
    taken.add(name);
    value.name = name;
  }
}

function fits(name: string): boolean {
  // One UTF-16 unit is at most three bytes.
  return name.length * 3 <= MAX_NAME_BYTES || bytesOfText(name).length <= MAX_NAME_BYTES;
}

function withSuffix(name: string, suffix: string): string {
  if (fits(name + suffix)) return name + suffix;
  return textOfBytes(bytesOfText(name).subarray(0, MAX_NAME_BYTES - suffix.length)) + suffix;
}
