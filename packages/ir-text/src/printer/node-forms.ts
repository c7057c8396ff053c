/** Which fields of a debug-info node are printed, and how. */
import type { DIFields, DIKind, Release } from "@wyrm/ir-core";
import { type DIField, diLayout, type Enumeration, enumerations, type RawNode } from "@wyrm/ir-core/internal";
import { namedNumberText, olderFieldName } from "./debug-text.ts";
import type { Output } from "./output.ts";
import type { Spelling } from "./spellings.ts";

/** Whether to print a field; undefined leaves it to the usual rule, which skips a field that has its default. */
type Presence = (node: RawNode) => boolean | undefined;

const VIRTUALITY = 0x3;
const RATIONAL = 2;

const withPointerKey: Presence = (node) => node.get("ptrAuthKey") !== 0;
const withChecksum: Presence = (node) => node.get("checksumkind") !== 0;
const whenRational: Presence = (node) => node.get("kind") === RATIONAL;

/** The fields whose presence depends on another field. */
const presences: { readonly [Kind in DIKind]?: { readonly [Name in keyof DIFields<Kind>]?: Presence } } = {
  DIDerivedType: {
    ptrAuthIsAddressDiscriminated: withPointerKey,
    ptrAuthExtraDiscriminator: (node) => (withPointerKey(node) ? undefined : false),
    ptrAuthIsaPointer: withPointerKey,
    ptrAuthAuthenticatesNullValues: withPointerKey,
  },
  DIFixedPointType: {
    factor: (node) => (whenRational(node) ? false : undefined),
    numerator: whenRational,
    denominator: whenRational,
  },
  DIFile: { checksum: withChecksum },
  DICompileUnit: { language: (node) => node.get("sourceLanguageName") === 0 },
  DISubprogram: { virtualIndex: (node) => ((node.get("spFlags") as number) & VIRTUALITY) !== 0 || undefined },
};

export class FieldForm {
  readonly field: DIField;
  /** `name: `, and the same after a comma. */
  readonly firstLabel: Spelling;
  readonly label: Spelling;
  readonly isAlwaysShown: boolean;
  readonly presence: Presence | null;
  readonly isString: boolean;
  readonly isBound: boolean;
  /** The names of its numbers, if they have any. */
  readonly enumeration: Enumeration | null;
  private readonly out: Output;
  private readonly release: Release;
  private readonly namedNumbers = new Map<number, Spelling>();

  constructor(out: Output, kind: DIKind, field: DIField, release: Release) {
    const name = olderFieldName(field.name, release) ?? field.name;
    this.out = out;
    this.release = release;
    this.field = field;
    this.firstLabel = out.spell(`${name}: `);
    this.label = out.spell(`, ${name}: `);
    // LLVM leaves out a few required fields when they are empty, and then cannot read its own output.
    this.isAlwaysShown = field.isShown || field.isRequired;
    this.presence = (presences[kind] as Record<string, Presence> | undefined)?.[field.name] ?? null;
    this.isString = field.type === "string";
    this.isBound = field.type === "bound";
    this.enumeration = (enumerations as Record<string, Enumeration>)[field.type] ?? null;
  }

  nameOf(value: number): Spelling {
    let spelling = this.namedNumbers.get(value);
    if (spelling === undefined) {
      spelling = this.out.spell(namedNumberText(this.enumeration!, value, this.release));
      this.namedNumbers.set(value, spelling);
    }
    return spelling;
  }
}

export interface NodeForm {
  /** `!DIKind(`. */
  readonly opening: Spelling;
  readonly fields: readonly FieldForm[];
}

export function nodeFormOf(out: Output, kind: DIKind, release: Release): NodeForm {
  return {
    opening: out.spell(`!${kind}(`),
    fields: diLayout(kind).fields.map((field) => new FieldForm(out, kind, field, release)),
  };
}
