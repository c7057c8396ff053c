/**
 * One function in low IR: SSA over machine types, with block parameters in place of phis.
 *
 * - An instruction and its value share one dense id, which indexes the arrays below. An operand's id is below its
 *   user's; only the values on edges may come later.
 * - Block `n` is the ids from `blockStart[n]` up to `blockStart[n + 1]`, and the last is its terminator. `Floating`
 *   instructions lie among them and mean nothing there: a walk skips them. None comes between the instructions that
 *   open a block, a call and its `Result`s, or an instruction and its `Flag`.
 * - Blocks are in reverse post-order and all are reachable. Nothing enters block 0.
 * - The edges that leave block `n` are the ids from `edgeStart[n]` up to `edgeStart[n + 1]`. Each carries one value for
 *   each `Param` of its target. Two may have one target. Any edge but an `Invoke`'s second can be split.
 * - Instructions that nothing needs are already `Nop`s, and `uses` is exact.
 *
 * One object serves all the functions of a module, so its arrays are longer than their contents and are replaced when
 * they grow.
 */

import type { Constant, GlobalValue, IrFunction, MetadataNode } from "@wyrm/ir-core";
import { Access, Op, Trait, traits } from "./opcodes.ts";
import type { Signature } from "./signature.ts";
import type { Site } from "./sites.ts";

/** An instruction's id. */
export type LowValue = number;

/** A global of the module, or the name of a library function that the module does not declare or export. */
export type LowSymbol = GlobalValue | string;

/** What a landing pad catches. One object stands for each pad of the source. */
export interface Handlers {
  readonly isCleanup: boolean;
  /** In order. A number catches that type and a list is a filter; type `n` is `typeInfos[n - 1]`. */
  readonly clauses: readonly (number | readonly number[])[];
}

export interface FrameSlot {
  readonly size: number;
  readonly align: number;
}

/** Where a call keeps its details in `pool`, counting back from its list. */
const CALL_SIGNATURE = 1;
const CALL_FLAGS = 2;
const CALL_HANDLERS = 3;

export class LowFunction {
  source!: IrFunction;
  signature!: Signature;

  count = 0;
  op = new Uint8Array(1024);
  type = new Uint8Array(1024);
  a = new Int32Array(1024);
  b = new Int32Array(1024);
  c = new Int32Array(1024);
  imm = new Int32Array(1024);
  imm2 = new Int32Array(1024);
  /** How many operands, list entries and edge values name it. */
  uses = new Int32Array(1024);
  /** An index into `locations`. */
  location = new Int32Array(1024);

  blockCount = 0;
  blockStart = new Int32Array(256);
  edgeStart = new Int32Array(256);
  /** By block: how many `Param`s it has, and how many edges enter it. */
  paramCount = new Int32Array(256);
  predecessorCount = new Int32Array(256);

  edgeCount = 0;
  edgeTarget = new Int32Array(256);
  /** By edge: where its values start in `pool`. */
  edgeValues = new Int32Array(256);

  /** Lists of operands, jump tables and wide constants. */
  pool = new Int32Array(1024);

  /** `DILocation`s. Entry 0 is null, for an instruction that has none. */
  readonly locations: (MetadataNode | null)[] = [null];
  readonly slots: FrameSlot[] = [];
  readonly handlers: Handlers[] = [];
  /** The calls that a stack map describes, and the slots of `llvm.gcroot`. */
  readonly sites = new Map<LowValue, Site>();
  readonly rootSlots: number[] = [];
  /** The types that `handlers` and the selector number from 1. A null pointer catches everything. */
  readonly typeInfos: Constant[] = [];
  /** These two belong to the module and only grow, so an index means the same in every function. */
  readonly symbols: LowSymbol[] = [];
  readonly signatures: Signature[] = [];

  /** Whether it has a `StackAllocate` or `StackRestore`. */
  movesStackPointer = false;
  /** Whether it has a `FrameAddress`. */
  needsFramePointer = false;
  /** Whether it has a `VaStart`. */
  startsVaList = false;
  /** Whether a call has `ReturnsTwice`. */
  callsReturnsTwice = false;

  terminatorOf(block: number): LowValue {
    return this.blockStart[block + 1]! - 1;
  }

  /** The value that an edge gives to parameter `index` of its target, whose id is `blockStart[target] + index`. */
  edgeValue(edge: number, index: number): LowValue {
    return this.pool[this.edgeValues[edge]! + index]!;
  }

  /** How many arguments a call has, or how many values a `Return`. */
  listLength(id: LowValue): number {
    return this.imm2[id]!;
  }

  listItem(id: LowValue, index: number): LowValue {
    return this.pool[this.imm[id]! + index]!;
  }

  signatureOf(call: LowValue): Signature {
    return this.signatures[this.pool[this.imm[call]! - CALL_SIGNATURE]!]!;
  }

  /** `CallFlag`s. */
  callFlags(call: LowValue): number {
    return this.pool[this.imm[call]! - CALL_FLAGS]!;
  }

  handlersOf(invoke: LowValue): Handlers {
    return this.handlers[this.pool[this.imm[invoke]! - CALL_HANDLERS]!]!;
  }

  /** Whether it must run exactly once and in its place. */
  hasEffect(id: LowValue): boolean {
    const op = this.op[id]!;
    if (op === Op.Load) return (this.imm2[id]! & (Access.Volatile | Access.Atomic)) !== 0;
    return (traits[op]! & Trait.Effect) !== 0;
  }

  /** Whether it is a `Const` whose value is just `imm`, sign-extended. */
  isSmallConst(id: LowValue): boolean {
    return this.op[id] === Op.Const && this.imm2[id] === this.imm[id]! >> 31;
  }

  /** The signed value of a `Const`. */
  constValue(id: LowValue): bigint {
    return (BigInt(this.imm2[id]!) << 32n) | BigInt(this.imm[id]! >>> 0);
  }
}
