/**
 * Reads the tuples that were debug info until LLVM 3.6. There are three layouts:
 *
 *   until 3.2    !{i32 786468, scope, !"int", file, i32 0, i64 32, ...}     a versioned tag, then fields
 *   3.3 to 3.5   !{i32 786468, file, scope, !"int", i32 0, i64 32, ...}     the file, as a pair of strings, comes first
 *   3.6          !{!"0x24\00int\000\0032...", file, scope}                  numbers and names are in a header string
 *
 * The version in the tag does not tell the first two apart, so their shape has to. Trailing fields may be missing.
 */
import { isConstant, isNode, type MetadataTuple, type Module } from "@wyrm/ir-core";
import { allNodes, elementsOf } from "@wyrm/ir-core/internal";
import { type Element, integerIn } from "../tuples.ts";

const shape = "line size align offset flags";
const members = "base elements runtimeLang vtableHolder templateParams identifier";
const lists = "enums retainedTypes subprograms globals";
const code = "type isLocal isDefinition virtuality virtualIndex containingType flags isOptimized function";
const codeEnd = "templateParams declaration variables scopeLine";
const names = "name _ linkageName";

/** For each form, its tags and its fields: until 3.2, in 3.3 to 3.5 where they differ, and in 3.6. */
const forms = {
  unit: {
    tags: [0x11],
    early: `_ language filename directory producer isMain isOptimized flags runtimeVersion ${lists}`,
    late: `file language producer isOptimized flags runtimeVersion ${lists} imports splitName emissionKind`,
    packed: `language producer isOptimized flags runtimeVersion splitName emissionKind | file ${lists} imports`,
  },
  file: { tags: [0x29], early: "filename directory unit", late: "file", packed: " | file" },
  subprogram: {
    tags: [0x2e],
    early: `_ scope ${names} file line ${code} ${codeEnd}`,
    late: `file scope ${names} line ${code} ${codeEnd}`,
    packed:
      `${names} line isLocal isDefinition virtuality virtualIndex flags isOptimized scopeLine | ` +
      "file scope type containingType function templateParams declaration variables",
  },
  block: {
    tags: [0x0b],
    early: "scope line column file",
    late: "file scope line column",
    packed: "line column | file scope",
  },
  blockFile: { tags: [], early: "scope file", late: "file scope discriminator", packed: "discriminator | file scope" },
  namespace: { tags: [0x39], early: "scope name", late: "_ scope name", packed: "name | _ scope" },
  basicType: {
    tags: [0x24, 0x3b],
    early: `scope name file ${shape} encoding`,
    late: `file scope name ${shape} encoding`,
    packed: `name ${shape} encoding | file scope`,
  },
  derivedType: {
    tags: [0x0d, 0x0f, 0x10, 0x16, 0x1c, 0x1f, 0x26, 0x2a, 0x35, 0x37, 0x42],
    early: `scope name file ${shape} base extra`,
    late: `file scope name ${shape} base extra`,
    packed: `name ${shape} | file scope base extra`,
  },
  compositeType: {
    tags: [0x01, 0x02, 0x04, 0x13, 0x15, 0x17, 0x103],
    early: `scope name file ${shape} ${members}`,
    late: `file scope name ${shape} ${members}`,
    packed: `name ${shape} runtimeLang | file scope base elements vtableHolder templateParams identifier`,
  },
  subrange: { tags: [0x21], early: "lower upper", late: "lower count", packed: "lower count | " },
  enumerator: { tags: [0x28], early: "name value", packed: "name value | " },
  typeParameter: { tags: [0x2f], early: "_ name type", packed: "name | _ type" },
  valueParameter: { tags: [0x30, 0x4106, 0x4107], early: "_ name type value", packed: "name | _ type value" },
  globalVariable: {
    tags: [0x27, 0x34],
    early: `_ scope ${names} file line type isLocal isDefinition value declaration`,
    packed: `${names} line isLocal isDefinition | scope file type value declaration`,
  },
  localVariable: {
    tags: [0x100, 0x101],
    early: "scope name file line type flags inlinedAt",
    packed: "name line flags | scope file type inlinedAt",
  },
  importedEntity: { tags: [0x08, 0x3a], early: "scope entity line name", packed: "line name | scope entity" },
  property: {
    tags: [0x4200],
    early: "name file line getter setter attributes type",
    packed: "name line getter setter attributes | file type",
  },
  unspecifiedParameters: { tags: [0x18], early: "", packed: " | " },
} as const satisfies Record<string, { tags: readonly number[]; early: string; late?: string; packed: string }>;

export type Form = keyof typeof forms;

export const TYPES: readonly Form[] = ["basicType", "derivedType", "compositeType"];
/** Types where null stands for `void` or for `...`. */
export const SIGNATURE: readonly Form[] = [...TYPES];
export const LOCAL_SCOPES: readonly Form[] = ["subprogram", "block", "blockFile"];
export const SCOPES: readonly Form[] = [...TYPES, ...LOCAL_SCOPES, "unit", "file", "namespace"];

/** One tuple with its fields by name. A field that is missing or of the wrong kind reads as empty. */
export class Descriptor {
  readonly tuple: MetadataTuple;
  readonly form: Form;
  readonly tag: number;
  /** From the tag: 7 for LLVM 2.7, up to 12 for 3.1 to 3.5. It is 13 for header strings. */
  readonly version: number;
  private readonly fields = new Map<string, Element>();
  /** Fields of a header, where numbers are decimal text. */
  private readonly header = new Map<string, string>();

  constructor(tuple: MetadataTuple, form: Form, tag: number, version: number, layout: string, header: string[]) {
    this.tuple = tuple;
    this.form = form;
    this.tag = tag;
    this.version = version;
    const [operandNames = "", headerNames] = layout.split(" | ").reverse();
    for (const [i, name] of operandNames.split(" ").entries()) this.fields.set(name, tuple.elements[i + 1] ?? null);
    for (const [i, name] of headerNames?.split(" ").entries() ?? []) this.header.set(name, header[i + 1] ?? "");
  }

  has(name: string): boolean {
    return this.fields.has(name) || this.header.has(name);
  }

  get(name: string): Element {
    return this.fields.get(name) ?? null;
  }

  text(name: string): string {
    const value = this.header.get(name) ?? this.get(name);
    return typeof value === "string" ? value : "";
  }

  /** As a signed number of 64 bits. */
  integer(name: string): bigint {
    const value = this.get(name);
    const number = isConstant(value) && value.kind === "int" ? value.signed : decimal(this.header.get(name) ?? "");
    return BigInt.asIntN(64, number ?? 0n);
  }

  /** As an unsigned number; 0 if it needs more than `bits`. */
  number(name: string, bits = 32): number {
    const value = integerIn(this.get(name)) ?? this.integer(name);
    return value >= 0n && value < 1n << BigInt(bits) ? Number(value) : 0;
  }

  flag(name: string): boolean {
    return this.integer(name) !== 0n;
  }

  get isDefinition(): boolean {
    const fn = this.get("function");
    return this.flag("isDefinition") || (isConstant(fn) && fn.kind === "function" && !fn.isDeclaration);
  }
}

export function decimal(text: string): bigint | null {
  return /^-?\d{1,20}$/.test(text) ? BigInt(text) : null;
}

/** The tag and the version that a tuple starts with. */
function headOf(first: Element | undefined): readonly [tag: number, version: number] {
  if (typeof first === "string") return [Number(/^0x[\da-f]{1,4}(?=\0|$)/i.exec(first)?.[0]), 13];
  const word = Number(BigInt.asUintN(32, integerIn(first) ?? 0n));
  return [word & 0xffff, word >>> 16];
}

/** A function that reads any metadata of the module as a descriptor, or gives null. */
export function descriptorReader(module: Module): (value: unknown) => Descriptor | null {
  const formsByTag = new Map<number, Form>();
  for (const [form, { tags }] of Object.entries(forms)) for (const tag of tags) formsByTag.set(tag, form as Form);
  const isLateModule = allNodes(module).some(({ node }) => {
    const elements = elementsOf(node);
    const [tag, version] = headOf(elements[0]);
    return version > 0 && (tag === 0x11 || tag === 0x29) && isNode(elements[1]);
  });

  const read = (tuple: MetadataTuple): Descriptor | null => {
    const { elements } = tuple;
    const [tag, version] = headOf(elements[0]);
    const header = typeof elements[0] === "string" ? elements[0].split("\0") : [];
    let form = formsByTag.get(tag);
    if (form === undefined || version === 0) return null;
    const isBlockFile = header.length > 0 ? header.length <= 2 : elements.length <= (isNode(elements[2]) ? 4 : 3);
    if (form === "block" && isBlockFile) form = "blockFile";
    const layouts: { early: string; late?: string; packed: string } = forms[form];
    const isLate = isLateLayout(form, elements) ?? isLateModule;
    const layout = header.length > 0 ? layouts.packed : isLate ? (layouts.late ?? layouts.early) : layouts.early;
    return new Descriptor(tuple, form, tag, version, layout, header);
  };
  const known = new Map<MetadataTuple, Descriptor | null>();
  return (value) => {
    if (!isNode(value, "tuple")) return null;
    if (!known.has(value)) known.set(value, read(value));
    return known.get(value) ?? null;
  };
}

/** Null where the tuple alone does not tell. */
function isLateLayout(form: Form, elements: readonly Element[]): boolean | null {
  const isNumber = (index: number): boolean => integerIn(elements[index]) !== null;
  switch (form) {
    case "unit":
      return !isNumber(1);
    case "file":
      return typeof elements[1] !== "string";
    case "subprogram":
      return isNumber(6) === isNumber(7) ? null : isNumber(6);
    case "block":
      return !isNumber(2);
    default:
      return null;
  }
}
