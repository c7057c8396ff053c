/** The grammar of attributes, attribute groups and calling conventions. */
import { type Attribute, type AttributeName, callingConventions, stringAttribute } from "@wyrm/ir-core";
import { attributeTable, MAX_CALLING_CONVENTION, type RawInstruction } from "@wyrm/ir-core/internal";
import type { WrittenSet } from "./attribute-cache.ts";
import { readIntegerValue, readRange, readRanges } from "./attribute-values.ts";
import { clues } from "./clues.ts";
import { readUnsigned } from "./numbers.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";

const renamedAttributes: ReadonlyMap<string, AttributeName> = new Map([
  ["address_safety", "sanitize_address"],
  ["thread_safety", "sanitize_thread"],
  ["uninitialized_checks", "sanitize_memory"],
]);

/** The attributes of a parameter or a result. */
export function readAttributes(reader: Reader, before: WrittenSet = reader.attributes.emptySet): WrittenSet {
  const { lexer } = reader;
  for (let set = before; ; ) {
    const { token, word } = lexer;
    if (token === word.keyword) {
      word.isAttribute ??= Object.hasOwn(attributeTable, token) || renamedAttributes.has(token);
      if (!word.isAttribute) return set;
      set = set.with(readKeywordAttribute(reader));
    } else if (token === "<string>") {
      set = set.with(readStringAttribute(reader));
    } else {
      return set;
    }
  }
}

/** The attributes of a function, a call or a variable, which may name groups. */
export function readFunctionAttributes(reader: Reader): WrittenSet {
  const { lexer, attributes } = reader;
  let set = readAttributes(reader);
  while (lexer.token === "<group>") {
    if (!attributes.groupUses.has(lexer.number)) attributes.groupUses.set(lexer.number, lexer.start);
    reader.note(clues.attributeGroups);
    set = set.with(lexer.number);
    lexer.next();
    set = readAttributes(reader, set);
  }
  return set;
}

/** `attributes #N = { ... }`. */
export function readAttributeGroup(reader: Reader): void {
  const { lexer, attributes } = reader;
  reader.note(clues.attributeGroups);
  lexer.next();
  const { number, start } = lexer;
  if (!lexer.accept("<group>")) lexer.expected("the number of a group, such as '#0'");
  lexer.expect("=");
  lexer.expect("{");
  const items = readAttributes(reader).steps as Attribute[];
  if (!lexer.accept("}")) lexer.expected("an attribute or '}'");
  if (items.length === 0) lexer.fail(`the group #${number} has no attributes`, start);
  attributes.groups.set(number, [...(attributes.groups.get(number) ?? []), ...items]);
}

function readStringAttribute({ lexer, attributes }: Reader): Attribute {
  const name = lexer.takeString();
  const value = lexer.accept("=") ? lexer.takeString() : "";
  const entry = attributes.items.with(name).with(value);
  entry.value ??= stringAttribute(name, value);
  return entry.value;
}

function readKeywordAttribute(reader: Reader): Attribute {
  const { lexer } = reader;
  const { token, start } = lexer;
  const known = reader.attributes.items.with(lexer.word);
  lexer.next();
  if (known.value !== null) return known.value;
  const name = renamedAttributes.get(token) ?? (token as AttributeName);
  const kind = attributeTable[name][0];
  if (kind === "range") return readRange(reader);
  if (kind === "ranges") return readRanges(reader);
  if (kind === "flag") {
    known.value = { kind, name } as Attribute;
    return known.value;
  }
  if (kind === "integer") {
    const value = readIntegerValue(lexer, name);
    const entry = known.with(value);
    entry.value ??= { kind, name, value: BigInt(value) } as Attribute;
    return entry.value;
  }
  const isTyped = lexer.is("(") || (name !== "byval" && name !== "sret" && name !== "inalloca");
  reader.note(isTyped ? clues.typedAttribute : clues.untypedAttribute, start);
  if (isTyped) lexer.expect("(");
  const type = isTyped ? readType(reader) : null;
  if (isTyped) lexer.expect(")");
  const entry = known.with(type);
  entry.value ??= { kind, name, type } as Attribute;
  return entry.value;
}

const conventionsByKeyword: ReadonlyMap<string, number> = new Map([
  ...Object.entries(callingConventions),
  ["webkit_jscc", 12],
  ["x86_64_win64cc", callingConventions.win64cc],
  ["x86_cdeclmethodcc", callingConventions.ccc],
]);

/** A calling convention, or that of C if none is written. */
export function readCallingConvention({ lexer }: Reader): number {
  if (!lexer.isKeyword || lexer.word.primitiveType !== null) return 0;
  const { token, start } = lexer;
  const named = conventionsByKeyword.get(token);
  if (named !== undefined) {
    lexer.next();
    return named;
  }
  if (lexer.accept("riscv_vls_cc")) {
    const [length = 128] = lexer.accept("(") ? [readUnsigned(lexer, "a vector length"), lexer.expect(")")] : [];
    return conventionsByKeyword.get(`${token}(${length})`) ?? lexer.fail(`${token} has no length ${length}`, start);
  }
  if (!token.startsWith("cc") || !/^cc\d*$/.test(token)) return 0;
  lexer.seek(start + 2);
  return readUnsigned(lexer, "a calling convention", MAX_CALLING_CONVENTION);
}

/** Gives a `load` or an `inttoptr` the attributes that were read for its result. */
export function withValueAttributes(reader: Reader, value: RawInstruction, written: WrittenSet): RawInstruction {
  const { attributes } = reader;
  const { emptyList, emptySet } = attributes;
  if (written !== emptySet) value.attributes = attributes.listOf(emptyList.with(written).with(emptySet));
  return value;
}
