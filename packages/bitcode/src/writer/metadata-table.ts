/**
 * Decides where each piece of metadata is written, and numbers it. What only one function reaches goes into that
 * function's block, so that a lazy reader need not load it; the rest goes into the module's.
 *
 * Within a block come strings, values, distinct nodes, then uniqued nodes after their operands. LLVM's reader can
 * patch a distinct node's forward references cheaply, but must build and hash a uniqued one again.
 */
import {
  type Attachment,
  type Constant,
  type DIKind,
  type IrFunction,
  type Metadata,
  type MetadataNode,
  type MetadataOperand,
  MetadataValue,
  type Module,
  type Release,
} from "@wyrm/ir-core";
import { allNodes, invalid, loadBodies, RawNode, rawInstruction, rawNode } from "@wyrm/ir-core/internal";
import { planOf, referenceIn } from "./node-plans.ts";
import { Numbering } from "./numbering.ts";

/** The metadata of one block. */
export class MetadataScope {
  readonly strings: string[] = [];
  readonly values: Constant[] = [];
  readonly distinctNodes: RawNode[] = [];
  readonly uniquedNodes: RawNode[] = [];

  get size(): number {
    return this.strings.length + this.values.length + this.distinctNodes.length + this.uniquedNodes.length;
  }
}

/** A string or a constant. */
interface Leaf {
  owner: number;
  id: number;
}

/** An owner is the module, or a function's position among the definitions plus 2. */
const UNREACHED = 0;
const MODULE = 1;
const FIRST_FUNCTION = 2;

export class MetadataTable {
  /** The kinds of attachment, in the order of the text: LLVM sorts attachments by when it first met their kind. */
  readonly kinds = new Numbering<string>();
  private readonly scopes: MetadataScope[] = [new MetadataScope(), new MetadataScope()];
  private readonly module: Module;
  private readonly release: Release;
  private readonly leaves = new Map<string | Constant, Leaf>();
  /** By node id. */
  private readonly owners: Int32Array;
  private readonly ids: Int32Array;
  private readonly isFinished: Uint8Array;
  /** Every node reached, uniqued ones after their operands. */
  private readonly order: RawNode[] = [];
  private readonly stack: RawNode[] = [];
  private readonly waitingDistinctNodes: RawNode[] = [];

  constructor(module: Module, release: Release) {
    this.release = release;
    this.module = module;
    // The tables by node id must allow for the nodes that a lazy reader has yet to load, and for the expressions
    // that stand for numeric bounds.
    const { namedMetadata } = module;
    loadBodies(module);
    for (const node of allNodes(module)) if (node.kind === "DIGenericSubrange") this.operandsOf(node);
    this.owners = new Int32Array(module.metadataIdLimit);
    this.ids = new Int32Array(module.metadataIdLimit);
    this.isFinished = new Uint8Array(module.metadataIdLimit);

    for (const nodes of namedMetadata.values()) for (const node of nodes) this.reach(node, MODULE);
    for (const { attachments } of [...module.variables, ...module.ifuncs]) this.reachAttachments(attachments, MODULE);
    for (const fn of module.functions) {
      if (fn.isDeclaration) this.reachAttachments(fn.attachments, MODULE);
      else this.reachFunction(fn, this.scopes.push(new MetadataScope()) - 1);
    }
    this.number();
  }

  get ofModule(): MetadataScope {
    return this.scopes[MODULE]!;
  }

  /** `position` counts definitions only. */
  ofFunction(position: number): MetadataScope {
    return this.scopes[FIRST_FUNCTION + position]!;
  }

  idOf(metadata: Metadata): number {
    return metadata instanceof RawNode ? this.ids[metadata.id]! : this.leaves.get(metadata as string | Constant)!.id;
  }

  /** The id plus one, or 0 for null. */
  referenceTo(metadata: Metadata | null): number {
    return metadata === null ? 0 : this.idOf(metadata) + 1;
  }

  private reachFunction(fn: IrFunction, owner: number): void {
    this.reachAttachments(fn.attachments, owner);
    for (let block = fn.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) {
        const { info, operands, extras } = rawInstruction(at);
        if (info.form === "call" || info.isPad) {
          for (const operand of operands) if (operand instanceof MetadataValue) this.reachHeld(operand.content, owner);
        }
        if (extras === null) continue;
        if (extras.debugLocation !== null) this.reachLocation(rawNode(extras.debugLocation), owner);
        this.reachAttachments(extras.attachments, owner);
        for (const record of extras.debugRecords) {
          if (record.debugLocation !== null) this.reach(record.debugLocation, owner);
          for (const operand of record.operands) this.reachHeld(operand, owner);
        }
      }
    }
  }

  /** An instruction's location is written in its own record, so only what it refers to is needed. */
  private reachLocation(location: RawNode, owner: number): void {
    if (location.kind !== "DILocation") return;
    for (const value of location.values) if (value instanceof RawNode) this.reach(value.node, owner);
  }

  private reachAttachments(attachments: readonly Attachment[], owner: number): void {
    for (let i = 0; i < attachments.length; i++) {
      this.kinds.idOf(attachments[i]!.kind);
      this.reach(attachments[i]!.node, owner);
    }
  }

  /** Values that an instruction holds directly are numbered when its function is written. */
  private reachHeld(operand: MetadataOperand, owner: number): void {
    if (typeof operand === "string") this.reachLeaf(operand, owner);
    else if (operand instanceof RawNode) this.reach(operand.node, owner);
  }

  private reachLeaf(metadata: string | Constant, owner: number): void {
    const leaf = this.leaves.get(metadata);
    if (leaf === undefined) this.leaves.set(metadata, { owner, id: 0 });
    else if (leaf.owner !== owner) leaf.owner = MODULE;
  }

  /** Whether a node that `owner` has reached is new. One that another owner has too is handed to the module. */
  private isNew(node: RawNode, owner: number): boolean {
    if (node.module !== this.module) {
      throw invalid("the module uses metadata of another module");
    }
    const known = this.owners[node.id]!;
    if (known !== UNREACHED && known !== owner && known !== MODULE) this.share(node);
    return known === UNREACHED;
  }

  private reach(root: MetadataNode, owner: number): void {
    if (!this.isNew(rawNode(root), owner)) return;
    const { stack, waitingDistinctNodes, owners, isFinished } = this;
    stack.push(rawNode(root));
    while (stack.length > 0 || waitingDistinctNodes.length > 0) {
      const node = stack.pop() ?? waitingDistinctNodes.pop()!;
      if (owners[node.id] === UNREACHED) {
        owners[node.id] = owner;
        // It comes back to the top when its operands are done.
        stack.push(node);
        this.pushOperands(node, owner);
      } else if (isFinished[node.id] === 0) {
        isFinished[node.id] = 1;
        this.order.push(node);
      }
    }
  }

  private pushOperands(node: RawNode, owner: number): void {
    for (const operand of this.operandsOf(node)) {
      if (!(operand instanceof RawNode)) this.reachLeaf(operand as string | Constant, owner);
      else if (this.isNew(operand, owner)) (operand.isDistinct ? this.waitingDistinctNodes : this.stack).push(operand);
    }
  }

  /** Hands a node and all that it reaches to the module. Each node is handed over at most once. */
  private share(root: RawNode): void {
    const { owners } = this;
    const pending = [root];
    owners[root.id] = MODULE;
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      for (const operand of this.operandsOf(node)) {
        if (!(operand instanceof RawNode)) {
          this.reachLeaf(operand as string | Constant, MODULE);
        } else if (owners[operand.id] !== MODULE) {
          owners[operand.id] = MODULE;
          pending.push(operand);
        }
      }
    }
  }

  private operandsOf(node: RawNode): Metadata[] {
    const { kind, values } = node;
    const operands: Metadata[] = [];
    if (kind === "DIExpression") return operands;
    let firstElement = 0;
    if (kind !== "tuple") {
      const { references, fieldCount } = planOf(kind as DIKind, this.release);
      for (const field of references) {
        const operand = referenceIn(node, field);
        if (operand !== null) operands.push(operand);
      }
      firstElement = fieldCount;
    }
    for (let i = firstElement; i < values.length; i++) if (values[i] !== null) operands.push(values[i] as Metadata);
    return operands;
  }

  private number(): void {
    const { scopes, leaves, owners, ids } = this;
    for (const [metadata, { owner }] of leaves) {
      if (typeof metadata === "string") scopes[owner]!.strings.push(metadata);
      else scopes[owner]!.values.push(metadata);
    }
    for (const node of this.order) {
      const scope = scopes[owners[node.id]!]!;
      (node.isDistinct ? scope.distinctNodes : scope.uniquedNodes).push(node);
    }
    for (const scope of scopes) {
      let id = scope === this.ofModule ? 0 : this.ofModule.size;
      for (const text of scope.strings) leaves.get(text)!.id = id++;
      for (const value of scope.values) leaves.get(value)!.id = id++;
      for (const node of scope.distinctNodes) ids[node.id] = id++;
      for (const node of scope.uniquedNodes) ids[node.id] = id++;
    }
  }
}
