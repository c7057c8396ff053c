/** Joins each record layout to the fields of its kind of node. */
import { constantInt, type DIKind, dwarf, type Metadata, type Release } from "@wyrm/ir-core";
import { type DIField, diLayout, type NodeValue, type RawNode } from "@wyrm/ir-core/internal";
import { type FieldCodec, type NodeLayout, nodeLayouts } from "../format/metadata-layouts.ts";
import { fieldsOfRelease } from "../format/older-layouts.ts";

interface PlannedField {
  readonly field: DIField | null;
  readonly codec: FieldCodec;
}

interface NodePlan {
  readonly code: number;
  /** The header, but for the `distinct` bit and `headerFields`. */
  readonly marks: number;
  readonly headerFields: readonly { readonly index: number; readonly mask: number }[];
  readonly fields: readonly PlannedField[];
  /** The fields that may refer to other metadata. */
  readonly references: readonly DIField[];
  readonly legacyFields: readonly DIField[];
  /** Where the operands of a `GenericDINode` start. */
  readonly fieldCount: number;
}

const plansByRelease: Map<DIKind, NodePlan>[] = [];

export function planOf(kind: DIKind, release: Release): NodePlan {
  plansByRelease[release] ??= new Map();
  const plans = plansByRelease[release];
  let plan = plans.get(kind);
  if (plan === undefined) {
    const { code, marks = [], headerFields = [], sizeRefsBit = 0 }: NodeLayout = nodeLayouts[kind];
    const { byName, fields: all } = diLayout(kind);
    const isSet = ([, since, until = release]: (typeof marks)[number]): boolean => since <= release && release <= until;
    const header = marks.filter(isSet).reduce((bits, [mark]) => bits | mark, 0);
    const sizeCodec = (header & sizeRefsBit) === 0 ? "uint" : "ref";
    const fields = fieldsOfRelease(kind, header, release).map(([name, codec]) => ({
      field: name === null ? null : byName.get(name)!,
      codec: codec === "size" ? sizeCodec : codec,
    }));
    const codecOf = (field: DIField): FieldCodec | undefined => fields.find((each) => each.field === field)?.codec;
    // The name of an enumerator is outside its layout.
    const isReference = (field: DIField): boolean =>
      ["ref", "id", "string"].includes(codecOf(field) ?? (kind === "DIEnumerator" ? field.type : ""));
    plan = {
      code,
      marks: header,
      headerFields: headerFields.map(([name, mask]) => ({ index: byName.get(name)!.index, mask })),
      fields,
      references: all.filter(isReference),
      legacyFields: all.filter(
        (field) => field.isLegacy && (field.name !== "isysroot" || codecOf(field) === undefined),
      ),
      fieldCount: all.length,
    };
    plans.set(kind, plan);
  }
  return plan;
}

/** The metadata that stands for a field in a record. Sizes and bounds that are numbers become metadata too. */
export function referenceIn(node: RawNode, { index, type, fallback }: DIField): Metadata | null {
  const value = node.values[index] as Exclude<NodeValue, boolean>;
  if (value === fallback) return null;
  if (typeof value !== "number" && typeof value !== "bigint") return value;
  const { module } = node;
  if (type === "bound" && node.kind === "DIGenericSubrange") return module.diExpression([dwarf("DW_OP_consts"), value]);
  return constantInt(module.context.i64, value);
}
