/** LLVM numbers nodes by a walk over their operands, whose order is not that of the fields in the text. */
import type { Constant, DIFields, DIKind } from "@wyrm/ir-core";
import { diLayout, type NodeValue, type RawNode } from "@wyrm/ir-core/internal";

/** The fields that come first among a node's operands. The rest follow in the order of the text. */
const leadingFields: { readonly [Kind in DIKind]?: readonly (keyof DIFields<Kind>)[] } = {
  DIStringType: ["size"],
  DIDerivedType: ["file", "scope", "size", "offset"],
  DISubrangeType: ["file"],
  DICompositeType: ["file", "scope", "size", "offset"],
  DISubprogram: ["file", "scope", "type", "unit", "declaration", "retainedNodes"],
  DILexicalBlock: ["file"],
  DILexicalBlockFile: ["file"],
  DIModule: ["file"],
};

const orders = new Map<DIKind, readonly number[]>();

/** The indexes of the fields that may hold a node, in operand order. */
function operandOrder(kind: DIKind): readonly number[] {
  let order = orders.get(kind);
  if (order === undefined) {
    const { fields, byName } = diLayout(kind);
    const leading = (leadingFields[kind] ?? []).map((name) => byName.get(name)!);
    const holders = fields.filter(({ type }) => type === "node" || type === "size" || type === "bound");
    order = [...new Set([...leading, ...holders])].map(({ index }) => index);
    orders.set(kind, order);
  }
  return order;
}

/** Pushes the nodes and constants that `node` holds, so that they pop in operand order. */
export function pushOperands({ kind, values }: RawNode, stack: (RawNode | Constant)[]): void {
  if (kind === "tuple" || kind === "GenericDINode" || kind === "DIExpression") {
    for (let i = values.length - 1; i >= 0; i--) pushObject(values[i]!, stack);
  } else {
    const order = operandOrder(kind);
    for (let i = order.length - 1; i >= 0; i--) pushObject(values[order[i]!]!, stack);
  }
}

function pushObject(value: NodeValue, stack: (RawNode | Constant)[]): void {
  if (typeof value === "object" && value !== null) stack.push(value as RawNode | Constant);
}
