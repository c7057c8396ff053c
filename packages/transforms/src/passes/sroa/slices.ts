/** Finds every access to an alloca, as a range of its bytes. */
import { destinationOf, isSimpleAccess } from "@wyrm/analyses";
import { fixedSizeOf, gepPartsOf, isVolatile } from "@wyrm/analyses/internal";
import type {
  AllocaInstruction,
  CallInstruction,
  DataLayout,
  Instruction,
  LoadInstruction,
  PhiInstruction,
  SelectInstruction,
  StoreInstruction,
  Use,
} from "@wyrm/ir-core";
import { isLifetimeMarker } from "../../edits/accesses.ts";

/** One access to some bytes of the alloca. */
export interface Slice {
  /** A call is a memcpy, memmove or memset. */
  readonly user: LoadInstruction | StoreInstruction | CallInstruction;
  /** Which of its operands is the address. */
  readonly index: number;
  readonly begin: number;
  readonly end: number;
  /** A call that cannot be taken apart: its length varies, or it copies within the alloca. */
  isPinned: boolean;
}

export type Merge = PhiInstruction | SelectInstruction;

export function isWrite({ user, index }: Slice): boolean {
  return user.opcode === "store" || (user.opcode === "call" && index === 0);
}

export function isFill(call: CallInstruction): boolean {
  return call.operands[1]!.type.kind === "integer";
}

/** All that is done with the address of an alloca. */
export class Usage {
  readonly slices: Slice[] = [];
  readonly markers: CallInstruction[] = [];
  /** The addresses computed from it, each after the one that it is computed from. */
  readonly addresses: Instruction[] = [];
  /** Where its address is merged with others. */
  readonly merges = new Set<Merge>();
  /** A user that keeps it in memory. If there is one, the lists are incomplete. */
  readonly obstacle: Instruction | null = null;
  readonly size: number;
  private readonly layout: DataLayout;
  private readonly transfers = new Map<Instruction, Slice>();
  private readonly pending: (readonly [address: Instruction, offset: number])[];

  constructor(alloca: AllocaInstruction, size: number, layout: DataLayout) {
    this.size = size;
    this.layout = layout;
    this.pending = [[alloca, 0]];
    for (const [address, offset] of this.pending) {
      this.obstacle = address.uses.find((use) => !this.follow(use, offset))?.user ?? null;
      if (this.obstacle !== null) return;
    }
  }

  private follow({ user, index }: Use, offset: number): boolean {
    switch (user.opcode) {
      case "load":
      case "store": {
        const { type } = user.opcode === "load" ? user : user.value;
        if (!isSimpleAccess(user) || (user.opcode === "store" && index === 0)) return false;
        if (fixedSizeOf(type, this.layout) === null || type.kind === "x86_amx") return false;
        return this.add({ user, index, begin: offset, end: offset + this.layout.storeSize(type), isPinned: false });
      }
      case "getelementptr": {
        const parts = gepPartsOf(user, this.layout);
        return parts?.terms.length === 0 && this.derive(user, offset + Number(parts.offset));
      }
      case "bitcast":
      case "addrspacecast":
        return user.type.kind === "pointer" && this.derive(user, offset);
      case "phi":
      case "select":
        this.merges.add(user);
        return true;
      case "call":
        if (index > 1) return false;
        if (index === 1 || !isLifetimeMarker(user)) return this.addTransfer(user, index, offset);
        this.markers.push(user);
        return true;
      default:
        return false;
    }
  }

  private derive(address: Instruction, offset: number): boolean {
    this.addresses.push(address);
    this.pending.push([address, offset]);
    return Math.abs(offset) < 2 ** 48;
  }

  private addTransfer(user: CallInstruction, index: number, begin: number): boolean {
    const [, , length] = user.operands;
    if (destinationOf(user) === null || isVolatile(user)) return false;
    const isConstant = length!.kind === "int";
    const end = isConstant ? begin + Number(length!.unsigned) : this.size;
    const otherSide = this.transfers.get(user);
    const slice = { user, index, begin, end, isPinned: !isConstant || otherSide !== undefined };
    if (otherSide !== undefined) otherSide.isPinned = true;
    this.transfers.set(user, slice);
    return this.add(slice) && !(slice.isPinned && end === begin);
  }

  private add(slice: Slice): boolean {
    this.slices.push(slice);
    return slice.begin >= 0 && slice.begin <= slice.end && slice.end <= this.size;
  }
}
