/**
 * Places the casts of one function. A value is cast to each type once: just before its first such use or, if the
 * uses are in several blocks, just after its definition. Within a block, uses must be given in order, and phis last.
 */
import {
  type Argument,
  BasicBlock,
  type Instruction,
  type IrFunction,
  type PhiInstruction,
  type PointerType,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { zeroIndices } from "./members.ts";

type Local = Instruction | Argument;

export class Casts {
  private readonly fn: IrFunction;
  /** Makes a phi like this one, of another type. */
  private readonly copyPhi: (phi: PhiInstruction, type: Type) => Instruction;
  private readonly made = new Map<Type, Map<Local, Instruction>>();
  /** The casts that every use of their value can see. */
  private readonly hoisted = new Set<Instruction>();
  /** By block, the last of the phis, the pad and the stack slots at its start. What follows may be a cast, and move. */
  private readonly heads = new Map<BasicBlock, Instruction | null>();
  /** By the block that an `invoke` or a `callbr` ends, the new block on its normal edge. */
  private readonly edges = new Map<BasicBlock, BasicBlock>();

  constructor(fn: IrFunction, copyPhi: (phi: PhiInstruction, type: Type) => Instruction) {
    this.fn = fn;
    this.copyPhi = copyPhi;
  }

  /** `value` as one of `type`, for a use by `position` or on an edge that leaves from it. */
  before(position: Instruction, value: Local, type: Type): Instruction {
    const casts = this.made.get(type) ?? new Map<Local, Instruction>();
    this.made.set(type, casts);
    let cast = casts.get(value);
    if (cast !== undefined && this.hoisted.has(cast)) return cast;
    const hasRoom = position !== value && !position.isPad;
    if (hasRoom && cast?.parent === position.parent) return cast;
    const isInPadBlock = value.kind === "instruction" && value.opcode === "phi" && value.parent!.last!.isPad;
    const isAwkward = isInPadBlock || (value.kind === "instruction" && value.isTerminator);
    if (hasRoom && (cast === undefined || isAwkward)) {
      cast = castOf(value, type, position);
      cast.insertBefore(position);
    } else {
      // Nothing but phis can stand in the block of a `catchswitch`.
      if (isInPadBlock) cast = this.copyPhi(value, type);
      else cast = this.hoist(cast === undefined || isAwkward ? castOf(value, type, position) : cast, value);
      this.hoisted.add(cast);
    }
    casts.set(value, cast);
    return cast;
  }

  private hoist(cast: Instruction, value: Local): Instruction {
    cast.debugLocation = value.kind === "argument" ? null : value.debugLocation;
    if (value.kind === "argument") cast.insertBefore(this.startOf(this.fn.entry!));
    else if (value.opcode === "phi") cast.insertBefore(this.startOf(value.parent!));
    else if (value.opcode !== "invoke" && value.opcode !== "callbr") cast.insertAfter(value);
    else cast.insertBefore(this.edgeAfter(value, value.normalDestination).last!);
    return cast;
  }

  /** The first instruction after the phis, the pad and the stack slots. */
  private startOf(block: BasicBlock): Instruction {
    let head = this.heads.get(block);
    if (head === undefined) {
      head = null;
      for (let at = block.first!; at.opcode === "phi" || at.opcode === "alloca" || at.isPad; at = at.next!) head = at;
      this.heads.set(block, head);
    }
    return head?.next ?? block.first!;
  }

  private edgeAfter(call: Instruction, destination: BasicBlock): BasicBlock {
    let edge = this.edges.get(call.parent!);
    if (edge === undefined) {
      const { context } = call.type;
      edge = new BasicBlock(context, call.name === "" ? "" : `${call.name}.edge`);
      const branch = createInstruction("br", context.void, [destination]);
      branch.debugLocation = call.debugLocation;
      edge.append(branch);
      this.fn.insertBlock(edge, call.parent!.next);
      call.setOperand(call.operands.indexOf(destination), edge);
      this.edges.set(call.parent!, edge);
    }
    return edge;
  }

  /** Tells the phis of the edges that were split. */
  finish(): void {
    for (const destination of new Set([...this.edges.values()].map((edge) => edge.successors[0]!))) {
      for (const phi of destination.phis) {
        // A `callbr` may have a second edge to the same block, which stays.
        const moved = new Set<BasicBlock>();
        for (let i = 1; i < phi.operands.length; i += 2) {
          const edge = this.edges.get(phi.operands[i] as BasicBlock);
          if (edge?.successors[0] !== destination || moved.has(edge)) continue;
          moved.add(edge);
          phi.setOperand(i, edge);
        }
      }
    }
  }
}

/** A cast in no block, with the source position of `user`. */
export function castOf(value: Local, type: Type, user: Instruction, mayIndex = true): Instruction {
  const indices = mayIndex ? zeroIndices(value.type, type) : null;
  const cast =
    indices === null
      ? createInstruction("bitcast", type, [value])
      : createInstruction("getelementptr", type, [value, ...indices], (value.type as PointerType).pointee);
  if (indices !== null && isInBounds(value)) cast.flags = ["inbounds"];
  if (value.name !== "") cast.name = `${value.name}.${indices === null ? "cast" : "first"}`;
  cast.sourceOffset = user.sourceOffset;
  cast.debugLocation = user.debugLocation;
  return cast;
}

/** Even by zeros, `inbounds` makes poison of a pointer that is outside every object. */
function isInBounds(pointer: Value): boolean {
  return pointer.kind === "instruction" && (pointer.opcode === "alloca" || pointer.hasFlag("inbounds"));
}
