/**
 * Type-based aliasing, from `!tbaa` tags. A tag names the outermost type accessed, the scalar in it and its offset.
 * Two accesses overlap only if the path down from one's outer type, and on up through the scalar's ancestors, meets
 * the other's outer type at the other's offset. Tags in the layout with sizes tell nothing here.
 */
import { type Instruction, isConstant, isNode, type Metadata, type MetadataNode } from "@wyrm/ir-core";
import { elementsOf } from "@wyrm/ir-core/internal";
import { MetadataRule } from "./rule.ts";

const DEPTH_BUDGET = 64;

type Element = Metadata | null | undefined;

/** An offset within a type. */
interface Step {
  readonly type: Element;
  readonly offset: number;
}

/** From a tag's outer type to the root. */
interface Path {
  readonly steps: readonly Step[];
  readonly scalar: Element;
}

function numberIn(element: Element): number {
  return isConstant(element) && element.kind === "int" ? Number(element.unsigned) : 0;
}

function pathOf(tag: MetadataNode): Path | null {
  const [outer, scalar, start] = elementsOf(tag);
  if (typeof elementsOf(scalar)[0] !== "string") return null;
  const steps: Step[] = [{ type: outer, offset: numberIn(start) }];
  while (steps.length < DEPTH_BUDGET) {
    const { type, offset } = steps.at(-1)!;
    const parts = elementsOf(type);
    if (!isNode(parts[1])) return steps.some((step) => step.type === scalar) ? { steps, scalar } : null;
    let field = 1;
    while (field + 3 < parts.length && numberIn(parts[field + 3]) <= offset) field += 2;
    steps.push({ type: parts[field], offset: offset - numberIn(parts[field + 1]) });
  }
  return null;
}

/** Whether `inner` may name what `outer` does, or what `outer` is a kind of. */
function passesThrough(outer: Path, inner: Path): boolean {
  const { type, offset } = inner.steps[0]!;
  return outer.steps.some((step) => step.type === type && (step.offset === offset || type === inner.scalar));
}

export class TypeRule extends MetadataRule {
  private readonly paths = new Map<MetadataNode, Path | null>();

  private pathOf(tag: MetadataNode): Path | null {
    let path = this.paths.get(tag);
    if (path === undefined) {
      path = pathOf(tag);
      this.paths.set(tag, path);
    }
    return path;
  }

  protected areApart(a: Instruction, b: Instruction): boolean {
    const firstTag = a.getMetadata("tbaa");
    const secondTag = b.getMetadata("tbaa");
    if (firstTag === null || secondTag === null || firstTag === secondTag) return false;
    const first = this.pathOf(firstTag);
    const second = this.pathOf(secondTag);
    if (first === null || second === null || first.steps.at(-1)!.type !== second.steps.at(-1)!.type) return false;
    return !passesThrough(first, second) && !passesThrough(second, first);
  }
}

/** Whether a load says, by `!invariant.load` or by its tag, that its bytes never change while they can be read. */
export function claimsConstantMemory(load: Instruction): boolean {
  // A tag holds the outer type, the scalar, the offset and perhaps this mark.
  const tag = elementsOf(load.getMetadata("tbaa"));
  const hasConstantTag = tag.length > 3 && numberIn(tag[3]) === 1 && typeof elementsOf(tag[1])[0] === "string";
  return hasConstantTag || load.getMetadata("invariant.load") !== null;
}

/** Of some tags, those whose scalar is an ancestor of another's, as `char` is in C. */
export function generalTagsOf(tags: readonly MetadataNode[]): MetadataNode[] {
  const ancestors = new Set<Element>();
  for (const tag of tags) {
    for (
      let type = elementsOf(elementsOf(tag)[1])[1];
      isNode(type) && !ancestors.has(type);
      type = elementsOf(type)[1]
    ) {
      ancestors.add(type);
    }
  }
  return tags.filter((tag) => ancestors.has(elementsOf(tag)[1]));
}
