/** What follows the keyword of an attribute that has a number or ranges. */
import {
  type Attribute,
  type AttributeName,
  type CaptureComponent,
  capturesAttribute,
  type IntegerRange,
  type MemoryAccess,
  type MemoryLocation,
  memoryAttribute,
} from "@wyrm/ir-core";
import {
  allocKinds,
  captureBits,
  floatClassBits,
  memoryAccesses,
  memoryLocations,
  NO_ALLOC_COUNT,
  packPair,
  unwindTableKinds,
} from "@wyrm/ir-core/internal";
import type { Lexer } from "./lexer.ts";
import { isAtInteger, MAX_UINT64, readAlignment, readIntegerIn, readUnsigned } from "./numbers.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";

export function readIntegerValue(lexer: Lexer, name: AttributeName): number | bigint {
  if (!lexer.is("(")) {
    if (name === "uwtable") return unwindTableKinds.async;
    // Groups write `align=4` and `alignstack=4`.
    if ((name === "align" || name === "alignstack") && lexer.accept("=")) return readAlignment(lexer);
    if (name === "align") return readAlignment(lexer);
  }
  lexer.expect("(");
  const value = readArguments(lexer, name);
  lexer.expect(")");
  return value;
}

function readArguments(lexer: Lexer, name: AttributeName): number | bigint {
  switch (name) {
    case "align":
    case "alignstack":
      return readAlignment(lexer);
    case "uwtable":
      return unwindTableKinds[lexer.expectOneOf(["sync", "async"], "'sync' or 'async'")];
    case "allocsize":
      return readAllocSize(lexer);
    case "vscale_range": {
      const least = readUnsigned(lexer, "the least vscale");
      return packPair(least, lexer.accept(",") ? readUnsigned(lexer, "the greatest vscale") : least);
    }
    case "allockind":
      return readAllocKind(lexer);
    case "memory":
      return readMemory(lexer);
    case "captures":
      return readCaptures(lexer);
    case "nofpclass":
      return readFloatClasses(lexer);
    default:
      return readIntegerIn(lexer, 1, MAX_UINT64, `the size in ${name}`);
  }
}

function readAllocSize(lexer: Lexer): bigint {
  const { start } = lexer;
  const size = readUnsigned(lexer, "a parameter's index");
  if (!lexer.accept(",")) return packPair(size, NO_ALLOC_COUNT);
  const count = readUnsigned(lexer, "a parameter's index", NO_ALLOC_COUNT - 1);
  if (count === size) lexer.fail("allocsize names one parameter twice", start);
  return packPair(size, count);
}

function readAllocKind(lexer: Lexer): number {
  const { start } = lexer;
  let bits = 0;
  for (const kind of lexer.takeString().split(",")) {
    if (!allocKinds.includes(kind)) lexer.fail(`allockind takes these words: ${allocKinds.join(", ")}`, start);
    bits |= 1 << allocKinds.indexOf(kind);
  }
  return bits;
}

/** Consumes `name:`, which is one token unless there is a space before the colon. */
function acceptPrefix<T extends string>(lexer: Lexer, names: readonly T[]): T | null {
  const name = lexer.word.text as T;
  if (!(lexer.is("<label>") || lexer.isKeyword) || !names.includes(name)) return null;
  if (!lexer.accept("<label>")) {
    lexer.next();
    lexer.expect(":");
  }
  return name;
}

function packedValue(attribute: Attribute): bigint {
  return (attribute as Attribute & { kind: "integer" }).value;
}

function readMemory(lexer: Lexer): bigint {
  const locations = memoryLocations.filter((location) => location !== "other");
  const exceptions: { [location in MemoryLocation]?: MemoryAccess } = {};
  let otherwise: MemoryAccess = "none";
  do {
    const { start } = lexer;
    const location = acceptPrefix(lexer, locations);
    const access = lexer.expectOneOf(memoryAccesses, "'none', 'read', 'write', 'readwrite' or a kind of memory");
    if (location !== null) exceptions[location] = access;
    else if (Object.keys(exceptions).length === 0) otherwise = access;
    else lexer.fail("the access to all other memory must come first", start);
  } while (lexer.accept(","));
  return packedValue(memoryAttribute(otherwise, exceptions));
}

function readCaptures(lexer: Lexer): bigint {
  const choices = ["none", ...Object.keys(captureBits)] as (CaptureComponent | "none")[];
  const lists: (typeof choices)[] = [[]];
  do {
    const { start } = lexer;
    if (lists.length === 1 && acceptPrefix(lexer, ["ret"])) lists.push([]);
    const list = lists.at(-1)!;
    list.push(lexer.expectOneOf(choices, `one of ${choices.join(", ")}`));
    if (list.length > 1 && list.includes("none")) lexer.fail("'none' cannot stand beside anything else", start);
  } while (lexer.accept(","));
  const [components, throughResult] = lists.map((list) => list.filter((component) => component !== "none"));
  return packedValue(capturesAttribute(components!, throughResult));
}

function readFloatClasses(lexer: Lexer): number {
  if (isAtInteger(lexer)) return readIntegerIn(lexer, 1, floatClassBits.all!, "the mask of nofpclass") as number;
  let bits = 0;
  do bits |= floatClassBits[lexer.expectOneOf(Object.keys(floatClassBits), "a class of floating-point values")]!;
  while (!lexer.is(")"));
  return bits;
}

function readBounds(lexer: Lexer, bits: number): IntegerRange {
  const limit = 1n << BigInt(bits);
  const readBound = (): bigint =>
    BigInt.asIntN(bits, BigInt(readIntegerIn(lexer, -limit / 2n, limit - 1n, `a bound of type i${bits}`)));
  const lower = readBound();
  lexer.expect(",");
  const upper = readBound();
  lexer.expect(")");
  return { lower, upper };
}

export function readRange(reader: Reader): Attribute {
  const { lexer } = reader;
  lexer.expect("(");
  const { start } = lexer;
  const type = readType(reader);
  if (type.kind !== "integer") return lexer.fail(`a range must have an integer type, not ${type}`, start);
  const range = readBounds(lexer, type.bits);
  if (range.lower === range.upper && range.lower !== 0n) lexer.fail("equal bounds of a range must both be 0", start);
  const entry = reader.attributes.items.with(type).with(`${range.lower},${range.upper}`);
  entry.value ??= { kind: "range", name: "range", type, range };
  return entry.value;
}

export function readRanges(reader: Reader): Attribute {
  const { lexer } = reader;
  const { start } = lexer;
  const ranges = reader.list("(", ")", () => {
    lexer.expect("(");
    return readBounds(lexer, 64);
  });
  const isOrdered = ranges.every(({ lower, upper }, i) => lower < upper && (i === 0 || ranges[i - 1]!.upper < lower));
  if (ranges.length === 0 || !isOrdered) lexer.fail("initializes needs ranges that ascend and do not touch", start);
  return { kind: "ranges", name: "initializes", ranges };
}
