/** Making alias scopes and attaching them. */
import { intrinsicOf } from "@wyrm/analyses";
import {
  Builder,
  type Instruction,
  isNode,
  type Metadata,
  type MetadataNode,
  type MetadataOperand,
  type MetadataTuple,
  MetadataValue,
  type Module,
} from "@wyrm/ir-core";
import { elementsOf } from "@wyrm/ir-core/internal";

export const SCOPE_DECLARATION = "llvm.experimental.noalias.scope.decl";

/** The name of the domain whose scopes stand for heaps. They hold everywhere, so copied code keeps them. */
export const HEAP_DOMAIN = "wyrm.heaps";

/** A distinct node whose first element is itself, as scopes, domains and loops have. */
export function selfReferring(module: Module, rest: readonly (Metadata | null)[]): MetadataNode {
  const node = module.tuple([null, ...rest], true);
  node.setElement(0, node);
  return node;
}

/** Says that a scope starts anew each time `position` is reached. */
export function declareScope(scope: MetadataNode, position: Instruction): void {
  const { module } = scope;
  const list = new MetadataValue(module.context, module.tuple([scope]));
  const declaration = new Builder(module).moveTo(position).intrinsic(SCOPE_DECLARATION, [list]);
  if (position.function!.attributes.fn.has("strictfp")) {
    declaration.attributes = declaration.attributes.with("fn", "strictfp");
  }
}

/** Adds to an instruction's list the scopes that it lacks. */
export function addScopes(instruction: Instruction, kind: "alias.scope" | "noalias", added: MetadataTuple): void {
  const list = instruction.getMetadata(kind);
  if (added.elements.length === 0 || list === added) return;
  const known = elementsOf(list);
  const all = known.length === 0 ? added : added.module.tuple([...new Set([...known, ...added.elements])]);
  if (all !== list) instruction.setMetadata(kind, all);
}

/** Puts a new scope in the place of each one that these instructions declare, among them only. Gives the old ones. */
export function renewScopes(instructions: readonly Instruction[]): MetadataNode[] {
  const declarations = instructions
    .filter((instruction) => intrinsicOf(instruction) === SCOPE_DECLARATION)
    .flatMap(({ operands: [list] }) => (list?.kind === "metadata" ? list : []));
  const renewed = new Map<Metadata | null, MetadataNode>();
  for (const { content } of declarations) {
    for (const scope of elementsOf(content)) {
      if (isNode(scope, "tuple")) renewed.set(scope, selfReferring(scope.module, scope.elements.slice(1)));
    }
  }
  if (renewed.size === 0) return [];
  const renew = <List extends MetadataOperand | null>(list: List): List | MetadataNode =>
    isNode(list, "tuple") ? list.module.tuple(list.elements.map((scope) => renewed.get(scope) ?? scope)) : list;
  for (const declaration of declarations) declaration.setOperand(0, renew(declaration.content));
  for (const instruction of instructions) {
    if (instruction.attachments.length === 0) continue;
    for (const kind of ["alias.scope", "noalias"]) instruction.setMetadata(kind, renew(instruction.getMetadata(kind)));
  }
  return [...renewed.keys()] as MetadataNode[];
}
