/** The attachments of instructions that only guide optimisation: type-based aliasing, loop hints, weights and such. */
import {
  type Attachment,
  constantInt,
  type Instruction,
  isNode,
  type MetadataNode,
  type MetadataTuple,
  type Module,
  type Release,
} from "@wyrm/ir-core";
import { attachmentChecker, elementsOf, uniqueMetadata } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { checkedHints, loopHints, scalarTbaa } from "./rules.ts";
import type { Element } from "./tuples.ts";

/** The release that first checked each kind, and the last that made the check stricter. */
const checkHistory: Readonly<Record<string, readonly [first: Release, last: Release]>> = {
  tbaa: [4, 4],
  prof: [10, 22],
  "alias.scope": [14, 14],
  noalias: [14, 14],
  "llvm.access.group": [15, 15],
  "invariant.group": [13, 13],
  // LLVM 16 began to ask for an empty node, and was the last to read typed pointers.
  nonnull: [3.6, 17],
  range: [3.1, 3.6],
  align: [3.7, 3.8],
  dereferenceable: [3.7, 3.8],
  dereferenceable_or_null: [3.7, 3.8],
};

export function upgradeHints(upgrade: Upgrade): void {
  const hints = new Hints(upgrade);
  for (const instruction of upgrade.annotated) if (instruction.parent !== null) hints.visit(instruction);
  if (hints.stripsTbaa) for (const instruction of upgrade.annotated) instruction.setMetadata("tbaa", null);
  if (hints.hasEditedNodes) uniqueMetadata(upgrade.module);
}

/** NVPTX's old intrinsics had an `!align`, which their own rule turns into an argument. */
function isCachedLoad(call: Instruction): boolean {
  if (call.opcode !== "call" || call.argumentCount !== 1) return false;
  return /^llvm\.nvvm\.ld[ug]\.global\./.test(call.calledFunction?.name ?? "");
}

class Hints {
  hasEditedNodes = false;
  /** For one bad tag, LLVM's bitcode reader drops them all. */
  stripsTbaa = false;
  private readonly upgrade: Upgrade;
  private readonly module: Module;
  private readonly isLikeBitcodeReader: boolean;
  private readonly renamesLoopHints: boolean;
  private readonly trimsRoots: boolean;
  private readonly droppableKinds: ReadonlySet<string>;
  private readonly problemOf: ReturnType<typeof attachmentChecker>;
  private readonly seenTypes = new Set<MetadataNode>();
  private readonly results = new Map<string, Map<MetadataNode, MetadataNode>>();

  constructor(upgrade: Upgrade) {
    const { format, earliest, latest } = upgrade.module.origin;
    this.upgrade = upgrade;
    this.module = upgrade.module;
    this.isLikeBitcodeReader = upgrade.likeLlvm && format === "bitcode";
    this.renamesLoopHints = !upgrade.likeLlvm || latest < 3.9;
    this.trimsRoots = earliest < 4 && !this.isLikeBitcodeReader;
    const mayBeOlder = Object.entries(checkHistory).filter(([, [first, last]]) => earliest < first || latest < last);
    const kinds = format === "memory" ? [] : mayBeOlder.map(([kind]) => kind);
    this.droppableKinds = new Set(format === "bitcode" ? [...kinds, "tbaa", "prof"] : kinds);
    this.problemOf = attachmentChecker(upgrade.module);
  }

  visit(instruction: Instruction): void {
    for (const attachment of instruction.attachments) this.visitOne(instruction, attachment);
  }

  private visitOne(instruction: Instruction, { kind, node }: Attachment): void {
    const current = this.currentForm(kind, node);
    if (current !== node) instruction.setMetadata(kind, current);
    if (this.trimsRoots && kind.startsWith("tbaa")) this.trimRoots(current);
    if (!this.droppableKinds.has(kind) || this.problemOf(instruction, kind, current) === null) return;
    if (kind === "align" && isCachedLoad(instruction)) return;
    instruction.setMetadata(kind, null);
    this.upgrade.dropped(checkedHints, `a malformed !${kind} attachment`, true, instruction.sourceOffset);
    this.stripsTbaa ||= kind === "tbaa" && this.isLikeBitcodeReader;
  }

  private currentForm(kind: string, node: MetadataNode): MetadataNode {
    if (kind === "tbaa" && isAccessTag(node)) return node;
    if (kind !== "tbaa" && kind !== "tbaa.struct" && kind !== "llvm.loop") return node;
    const results = this.results.get(kind) ?? new Map<MetadataNode, MetadataNode>();
    let result = results.get(node);
    if (result === undefined) {
      result = kind === "tbaa" ? this.accessTag(node) : kind === "llvm.loop" ? this.loop(node) : this.fieldList(node);
      this.results.set(kind, results.set(node, result));
    }
    return result;
  }

  /** A scalar type is its name, its parent and perhaps whether the memory is constant. */
  private accessTag(type: MetadataNode): MetadataNode {
    const { module } = this;
    const elements = elementsOf(type);
    if (elements.length === 0 || isAccessTag(type)) return type;
    this.upgrade.applied(scalarTbaa, type.sourceOffset);
    const start = constantInt(module.context.i64, 0);
    if (elements.length !== 3) return module.tuple([type, type, start]);
    const scalar = module.tuple(elements.slice(0, 2));
    return module.tuple([scalar, scalar, start, elements[2]!]);
  }

  /** The first releases with type-based aliasing gave a root a null parent. */
  private trimRoots(tag: MetadataNode): void {
    if (this.seenTypes.has(tag)) return;
    const pending = [tag];
    for (const type of pending) {
      elementsOf(type).forEach((part, index) => {
        if (!isNode(part, "tuple")) return;
        const [name, parent] = part.elements;
        if (typeof name === "string" && parent === null) {
          (type as MetadataTuple).setElement(index, this.module.tuple([name]));
          this.hasEditedNodes = true;
        } else if (!this.seenTypes.has(part)) {
          this.seenTypes.add(part);
          pending.push(part);
        }
      });
    }
    this.seenTypes.add(tag);
  }

  /** `!tbaa.struct` has an offset, a size and a tag for each field. LLVM leaves those tags as they are. */
  private fieldList(list: MetadataNode): MetadataNode {
    const isOldTag = (element: Element, index: number): element is MetadataNode =>
      index % 3 === 2 && typeof elementsOf(element)[0] === "string";
    const elements = elementsOf(list);
    if (this.upgrade.likeLlvm || !elements.some(isOldTag)) return list;
    return this.module.tuple(elements.map((element, i) => (isOldTag(element, i) ? this.accessTag(element) : element)));
  }

  private loop(loop: MetadataNode): MetadataNode {
    if (!this.renamesLoopHints || loop.kind !== "tuple") return loop;
    const hints = loop.elements.map((hint) => this.loopHint(hint));
    if (hints.every((hint, index) => hint === loop.elements[index])) return loop;
    this.upgrade.applied(loopHints, loop.sourceOffset);
    // LLVM makes a new node, which no longer starts with itself and so identifies no loop.
    if (this.isLikeBitcodeReader) return this.module.tuple(hints);
    for (const [index, hint] of hints.entries()) loop.setElement(index, hint);
    this.hasEditedNodes = true;
    return loop;
  }

  private loopHint(hint: Element): Element {
    const elements = elementsOf(hint);
    const name = elements[0];
    if (typeof name !== "string" || !name.startsWith("llvm.vectorizer.")) return hint;
    const current =
      name === "llvm.vectorizer.unroll" ? "llvm.loop.interleave.count" : name.replace("vectorizer", "loop.vectorize");
    return this.module.tuple([current, ...elements.slice(1)]);
  }
}

function isAccessTag(node: MetadataNode): boolean {
  return node.kind === "tuple" && node.elements.length >= 3 && isNode(node.elements[0]);
}
