/** What LLVM 22 asks of a data layout, beyond the grammar that `DataLayout.parse` takes from every release. */
import { isPowerOfTwo } from "./alignments.ts";
import type { Problem } from "./faults.ts";
import { firstProblem } from "./verdicts.ts";
import { quoted } from "./wording.ts";

/** Modules that are verified together mostly share one layout, and in a small module its check would show. */
let lastSound = "";

export function dataLayoutProblem(text: string): Problem {
  if (text === lastSound) return null;
  const names = new Set<string>();
  const problem = firstProblem(text.split("-"), (spec) => {
    const flaw = specFlaw(spec, names);
    return flaw === null ? null : `in the data layout, ${quoted(spec)} ${flaw}`;
  });
  if (problem === null) lastSound = text;
  return problem;
}

function specFlaw(spec: string, names: Set<string>): Problem {
  const [head = "", ...rest] = spec.split(":");
  const numbers = rest.map(Number);
  const size = Number(/\d+/.exec(head)?.[0] ?? 0);
  if (head === "ni") {
    return numbers.includes(0) ? "makes address space 0 non-integral" : firstProblem(numbers, widthFlaw);
  }
  switch (head[0]) {
    case "n":
      return firstProblem([size, ...numbers], widthFlaw);
    case "S":
    case "F":
      return alignmentFlaw(size);
    case "a":
      return size !== 0 ? "gives aggregates a size" : alignmentsFlaw(numbers[0] || 8, numbers[1]);
    case "i":
    case "f":
    case "v":
      if (head === "i8" && numbers[0] !== 8) return "must align i8 to 8 bits";
      return widthFlaw(size) ?? alignmentsFlaw(numbers[0]!, numbers[1]);
    case "p":
      return pointerFlaw(head, numbers, names);
    default:
      return null;
  }
}

function pointerFlaw(head: string, numbers: readonly number[], names: Set<string>): Problem {
  const [bits, abi, preferred, indexBits = bits] = numbers as [number, number, number?, number?];
  const [, flags, space, name] = /^p([eu]*)(\d*)(?:\((.*)\))?/.exec(head)!;
  if (flags !== "" && Number(space) === 0) return "marks address space 0 as unstable or as having external state";
  if (name !== undefined) {
    if (/^[PGA]$/.test(name) || names.has(name)) return "names an address space with a name that is taken";
    names.add(name);
  }
  if (indexBits > bits) return "has an index wider than its pointer";
  return widthFlaw(bits) ?? widthFlaw(indexBits) ?? alignmentsFlaw(abi, preferred);
}

function widthFlaw(bits: number): Problem {
  return bits > 0 && bits < 2 ** 24 ? null : `has ${bits} where a number from 1 to ${2 ** 24 - 1} belongs`;
}

function alignmentFlaw(bits: number): Problem {
  const isSound = bits >= 8 && bits < 2 ** 16 && isPowerOfTwo(bits);
  return isSound ? null : `has an alignment of ${bits} bits, which is not a power of two from 8 to ${2 ** 15}`;
}

function alignmentsFlaw(abi: number, preferred = abi): Problem {
  const flaw = alignmentFlaw(abi) ?? alignmentFlaw(preferred);
  return flaw ?? (preferred < abi ? "prefers less alignment than it requires" : null);
}
