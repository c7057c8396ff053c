/** Copies the part of a callee that one call can reach. */
import { hasSideEffects, intrinsicOf, mayThrow } from "@wyrm/analyses";
import {
  type AllocaInstruction,
  BasicBlock,
  type CallInstruction,
  DebugRecord,
  type Instruction,
  isCall,
  isLocal,
  isNode,
  poisonOf,
  type Value,
  type ValueHolder,
} from "@wyrm/ir-core";
import { createInstruction, rawInstruction } from "@wyrm/ir-core/internal";
import { invokeLike } from "../../edits/emit.ts";
import { dropValueAttributes } from "../../edits/value-attributes.ts";
import type { CallSite } from "./legality.ts";
import type { InlinedMetadata } from "./metadata.ts";
import type { Specialization } from "./specialization.ts";

/** A copy of a body, in no function yet. Its `ret`s and `resume`s are still to be replaced. */
export class BodyCopy {
  /** The first is the entry, which nothing branches to. */
  readonly blocks: BasicBlock[] = [];
  /** They are in no block. Each is listed under its original. */
  readonly staticAllocas = new Map<Value, AllocaInstruction>();
  /** The calls whose operands say more than they did in the callee. */
  readonly changedCalls: CallSite[] = [];
  hasDynamicAlloca = false;
  private readonly call: CallSite;
  private readonly body: Specialization;
  private readonly metadata: InlinedMetadata;
  /** What stands for each of the callee's values. */
  readonly values: Map<Value, Value>;
  private readonly keepsTailCalls: boolean;
  private readonly suffix = ".i";
  /** A block's copy is cut wherever a call becomes an invoke. These are its pieces. */
  private readonly pieces = new Map<BasicBlock, BasicBlock[]>();
  private readonly holders: ValueHolder[] = [];

  /** `args` are what the callee's arguments stand for. */
  constructor(call: CallSite, body: Specialization, args: readonly Value[], metadata: InlinedMetadata) {
    const { callee } = body;
    this.call = call;
    this.body = body;
    this.metadata = metadata;
    this.values = new Map(body.constants);
    for (const argument of callee.arguments) this.values.set(argument, args[argument.index]!);
    // `tail` promises that a call leaves its caller's stack alone, and that stack is now a larger one.
    this.keepsTailCalls =
      call.opcode === "call" &&
      call.tailKind === "tail" &&
      !callee.arguments.some(({ attributes }) => attributes.has("byval"));

    for (const block of body.blocks) this.values.set(block, new BasicBlock(block.type.context, this.renamed(block)));
    for (const block of body.blocks) this.copyBlock(block);
    for (const block of body.blocks) for (const phi of block.phis) this.fillPhi(phi);
    // A debug record may mention a value that does not dominate it.
    for (const holder of this.holders) holder.mapValues(this.map);
    for (const block of [...body.blocks].sort((a, b) => orderOf(a) - orderOf(b))) {
      for (const piece of this.pieces.get(block)!) this.blocks.push(piece);
    }
  }

  private readonly map = (value: Value): Value =>
    isLocal(value) ? (this.values.get(value) ?? poisonOf(value.type)) : value;

  private renamed({ name }: BasicBlock | Instruction): string {
    return name === "" || name.endsWith(this.suffix) ? name : name + this.suffix;
  }

  private copyBlock(block: BasicBlock): void {
    const pieces = [this.values.get(block) as BasicBlock];
    this.pieces.set(block, pieces);
    let records: DebugRecord[] = [];
    for (let at = block.first; at !== null; at = at.next) {
      if (this.metadata.site !== null) for (const record of at.debugRecords) records.push(this.copyRecord(record));
      if (this.body.constants.has(at) && !hasSideEffects(at)) continue;
      let copy = this.copyInstruction(at);
      const piece = pieces.at(-1)!;
      if (copy.opcode === "call" && this.call.opcode === "invoke" && mayUnwind(copy)) {
        pieces.push(new BasicBlock(block.type.context, "noexc.i"));
        copy = invokeLike(copy, pieces.at(-1)!, this.call.unwindDestination);
      }
      this.values.set(at, copy);
      if (at.opcode === "alloca" && this.body.isStatic(at)) {
        copy.debugLocation = null;
        this.staticAllocas.set(at, copy as AllocaInstruction);
        continue;
      }
      this.hasDynamicAlloca ||= at.opcode === "alloca";
      if (isCall(copy) && at.operands.some((operand) => this.isRevealing(operand)))
        this.changedCalls.push(copy as CallSite);
      piece.append(copy);
      if (records.length === 0) continue;
      copy.debugRecords = records;
      records = [];
    }
  }

  private isRevealing(operand: Value): boolean {
    return (
      this.body.constants.has(operand) || (operand.kind === "argument" && this.map(operand).kind === "instruction")
    );
  }

  private copyInstruction(original: Instruction): Instruction {
    const { metadata } = this;
    const destination = original.isTerminator ? this.body.destinations.get(original.parent!) : undefined;
    const copy = destination ? createInstruction("br", original.type, [destination]) : original.clone();
    const { operands } = rawInstruction(copy);
    for (let i = 0; i < operands.length && copy.opcode !== "phi"; i++) {
      const operand = operands[i]!;
      if (operand.kind !== "metadata") {
        operands[i] = this.map(operand);
      } else if (isNode(operand.content) && intrinsicOf(original) === "llvm.experimental.noalias.scope.decl") {
        operand.setOperand(0, metadata.mapDeclaration(operand.content));
      } else {
        this.holders.push(operand);
      }
    }
    copy.name = this.renamed(original);
    const attachments = destination
      ? original.attachments.filter(({ kind }) => kind === "llvm.loop")
      : original.attachments;
    copy.attachments = metadata.mapAttachments(attachments);
    copy.debugLocation = metadata.mapLocation(original.debugLocation);
    if (metadata.site !== null && (isCall(copy) || this.body.callee.getMetadata("dbg") === null)) {
      copy.debugLocation ??= metadata.site;
    }
    // A callee that no pass has run on may still have it, and its promise would outlast the call.
    dropValueAttributes(copy, "noalias");
    if (copy.opcode === "call") this.adjustCall(copy);
    return copy;
  }

  private adjustCall(copy: CallInstruction): void {
    if (copy.tailKind === "tail" && !this.keepsTailCalls) copy.tailKind = null;
    if (this.call.opcode === "call" && !mayThrow(this.call) && mayUnwind(copy)) {
      copy.attributes = copy.attributes.with("fn", "nounwind");
    }
  }

  private copyRecord({ kind, operands, debugLocation }: DebugRecord): DebugRecord {
    const { metadata } = this;
    const mapped = operands.map((operand) =>
      isNode(operand, "DIAssignID") ? metadata.mapAssignment(operand) : operand,
    );
    const copy = new DebugRecord(kind, mapped, metadata.mapLocation(debugLocation));
    this.holders.push(copy);
    return copy;
  }

  /** Keeps the inputs of the edges that are left. */
  private fillPhi(phi: Instruction): void {
    const { blocks, destinations } = this.body;
    const operands: Value[] = [];
    const served = new Set<BasicBlock>();
    for (let i = 0; i < phi.operands.length; i += 2) {
      const source = phi.operands[i + 1] as BasicBlock;
      const destination = destinations.get(source);
      if (!blocks.has(source) || (destination && (destination !== phi.parent || served.has(source)))) continue;
      served.add(source);
      operands.push(this.map(phi.operands[i]!), this.pieces.get(source)!.at(-1)!);
    }
    rawInstruction(this.values.get(phi) as Instruction).setOperands(operands);
  }
}

/** Ids follow the layout in a function that has been renumbered, and are a fair order in any other. */
function orderOf(block: BasicBlock): number {
  return block.previous === null ? -1 : block.id;
}

function mayUnwind(call: CallInstruction): boolean {
  return mayThrow(call) && (call.callee.kind !== "asm" || call.callee.canUnwind);
}
