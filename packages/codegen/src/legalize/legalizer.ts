/**
 * Turns IR into low IR, in one sweep over each function's blocks in reverse post-order.
 *
 *   before: %s = add i128 %x, %y      after: v4 = UAddOverflow.I64 v0, v2
 *                                            v5 = Flag.I8 v4
 *                                            v6 = AddCarry.I64 v1, v3, v5
 *
 * Every value becomes the machine values that its `Shape` lists, and every operation is written in those that the
 * `Target` has. The module is not changed. What cannot be compiled is an "unsupported" error at its instruction.
 */

import {
  type BasicBlock,
  type BranchInstruction,
  type Instruction,
  IrError,
  type IrFunction,
  type LoadInstruction,
  type Module,
  type StoreInstruction,
  type Value,
} from "@wyrm/ir-core";
import { rawInstruction } from "@wyrm/ir-core/internal";
import { refuseFunction } from "../data/refusals.ts";
import type { LowFunction } from "../low/function.ts";
import { Access, Likely, Op } from "../low/opcodes.ts";
import type { Target } from "../low/target.ts";
import { Ty } from "../low/types.ts";
import { elementAddress, lowerAlloca } from "./addresses.ts";
import { atomicLoad, atomicStore, atomicUpdate, compareExchange } from "./atomics.ts";
import { BlockOrder, onlyDestination } from "./block-order.ts";
import { type AnyCall, CallPlan } from "./call-plan.ts";
import { enterFunction, lowerCall, lowerReturn } from "./calls.ts";
import { beginBlock, edgeValues } from "./edges.ts";
import { beginPad } from "./exceptions.ts";
import { enterCollectedFunction } from "./gc-roots.ts";
import { lowerInlineAsm } from "./inline-asm.ts";
import type { Expansion } from "./intrinsics/expansion.ts";
import { expansionOf } from "./intrinsics/lookup.ts";
import { vanishing } from "./intrinsics/system.ts";
import { Lowering } from "./lowering.ts";
import { loadParts, storeLargeBlank, storeParts } from "./memory.ts";
import { lowerOperation } from "./operations.ts";
import { lowerScalar, NOT_SCALAR } from "./scalar.ts";
import { loadRelocations, lowerRecordingCall, RECORDING_INTRINSIC } from "./stack-maps.ts";
import { lowerIndirectBranch, lowerSwitch } from "./switches.ts";
import { nextArgument } from "./variadic.ts";

/** A branch that goes one way this many times as often as the other is marked. */
const LIKELY_RATIO = 16;

/** A function that has been called. */
interface Callee {
  /** Null unless it is an intrinsic. */
  readonly expansion: Expansion | null;
  readonly symbol: number;
  /** That of its latest call. */
  plan: CallPlan | null;
}

export class Legalizer {
  private readonly cx: Lowering;
  private readonly order: BlockOrder;
  private readonly callees = new Map<Value, Callee>();
  private current: Instruction | null = null;

  /** `optimize` trades compile time for quicker code. */
  constructor(module: Module, target: Target, { optimize }: { readonly optimize: boolean }) {
    this.cx = new Lowering(module, target, optimize);
    this.order = new BlockOrder(!target.lacksExceptions);
  }

  /** The low IR of a definition. It is valid until the next call. */
  lower(fn: IrFunction): LowFunction {
    this.current = null;
    try {
      return this.lowerBody(fn);
    } catch (error) {
      if (!(error instanceof IrError) || error.kind !== "unsupported" || error.at !== null) throw error;
      const offset = (this.current as Instruction | null)?.sourceOffset;
      return refuseFunction(fn, error.problem, this.cx.b.target.name, offset);
    }
  }

  private lowerBody(fn: IrFunction): LowFunction {
    const { cx, order } = this;
    const { b } = cx;
    const entry = fn.entry!;
    order.compute(fn);
    cx.reset(fn.valueIdLimit);
    b.start(fn, fn.blockIdLimit);
    b.begin(entry.id);
    enterFunction(cx, fn);
    if (fn.gc !== "") enterCollectedFunction(cx, fn);
    const { blocks } = order;
    for (let i = 0; i < blocks.length; i++) {
      const block = blocks[i]!;
      let instruction = block.firstNonPhi;
      this.current = block.first;
      if (instruction!.opcode === "landingpad") {
        b.setLocation(instruction!.debugLocation);
        beginPad(cx, block);
        if (instruction!.type.kind === "token") loadRelocations(cx, instruction!);
        instruction = instruction!.next;
      } else if (!b.isOpen) {
        // A switch has no edge to a default that is unreachable, nor a tail call to the exit after it.
        if (!b.isEntered(block.id)) continue;
        beginBlock(cx, block);
      }
      for (; instruction !== null && b.isOpen; instruction = instruction.next) {
        this.current = instruction;
        b.setLocation(instruction.debugLocation);
        this.lowerInstruction(instruction, blocks[i + 1]);
      }
    }
    return b.finish();
  }

  private lowerInstruction(instruction: Instruction, nextBlock: BasicBlock | undefined): void {
    const { cx } = this;
    const { b } = cx;
    const { id } = instruction;
    switch (instruction.opcode) {
      case "load":
        this.lowerLoad(instruction);
        break;
      case "store":
        this.lowerStore(instruction);
        break;
      case "call":
        this.lowerAnyCall(instruction);
        break;
      case "getelementptr":
        if (instruction.type.kind === "vector") cx.defineParts(id, lowerOperation(cx, instruction));
        else
          cx.define(
            id,
            elementAddress(
              cx,
              instruction.sourceType,
              instruction.operands,
              null,
              rawInstruction(instruction).flagBits,
            ),
          );
        break;
      case "br":
        this.lowerBranch(instruction, nextBlock);
        break;
      case "alloca":
        cx.define(id, cx.roots.get(instruction) ?? lowerAlloca(cx, instruction));
        break;
      case "ret":
        lowerReturn(cx, instruction);
        break;
      case "invoke":
        this.lowerAnyCall(instruction);
        this.goTo(instruction.parent!, instruction.normalDestination, nextBlock);
        break;
      case "unreachable":
        b.terminate(Op.Unreachable);
        break;
      default: {
        const value = lowerScalar(cx, instruction);
        if (value === NOT_SCALAR) this.lowerRare(instruction);
        else cx.define(id, value);
      }
    }
  }

  private lowerRare(instruction: Instruction): void {
    const { cx } = this;
    const { b } = cx;
    const { id } = instruction;
    switch (instruction.opcode) {
      case "switch":
        lowerSwitch(cx, instruction);
        break;
      case "indirectbr":
        lowerIndirectBranch(cx, instruction);
        break;
      case "resume":
        b.target.screen?.(instruction);
        b.callLibrary("_Unwind_Resume", [b.resize(cx.parts(instruction.value)[0] ?? b.zero(Ty.I32), b.pointerType)]);
        b.terminate(Op.Unreachable);
        break;
      case "cmpxchg":
        cx.defineParts(id, compareExchange(cx, instruction));
        break;
      case "atomicrmw":
        cx.defineParts(id, atomicUpdate(cx, instruction));
        break;
      case "fence":
        if (b.target.isSingleThreaded) break;
        if (instruction.syncScope === "singlethread") b.emit(Op.Keep, Ty.Void, b.zero(Ty.I32));
        else b.emit(Op.Fence, Ty.Void, 0, 0, 0, instruction.ordering === "seq_cst" ? 1 : 0);
        break;
      case "va_arg":
        b.target.screen?.(instruction);
        cx.defineParts(id, nextArgument(cx, cx.value(instruction.value), cx.shapeOf(instruction)));
        break;
      default:
        cx.defineParts(id, lowerOperation(cx, instruction));
    }
  }

  private lowerLoad(load: LoadInstruction): void {
    const { cx } = this;
    const shape = cx.shapes.of(load.type);
    if (load.ordering !== null) cx.defineParts(load.id, atomicLoad(cx, load));
    else if (shape.native !== Ty.Void)
      cx.define(load.id, cx.b.load(shape.native, cx.value(load.operands[0]!), 0, accessOf(load)));
    else cx.defineParts(load.id, loadParts(cx, shape, cx.value(load.pointer), 0, accessOf(load)));
  }

  private lowerStore(store: StoreInstruction): void {
    const { cx } = this;
    const value = store.operands[0]!;
    if (value.kind !== "instruction" && storeLargeBlank(cx, store)) return;
    const shape = cx.shapeOf(value);
    if (store.ordering !== null) atomicStore(cx, store);
    else if (shape.native !== Ty.Void) cx.b.store(cx.value(value), cx.value(store.operands[1]!), 0, accessOf(store));
    else storeParts(cx, shape, cx.parts(value), cx.value(store.pointer), 0, accessOf(store));
  }

  private lowerAnyCall(call: AnyCall): void {
    const { cx } = this;
    const { callee } = call;
    cx.b.target.screen?.(call);
    const known = this.callees.get(callee) ?? this.describeCallee(callee);
    if (known === null) {
      if (callee.kind === "function") lowerRecordingCall(cx, call);
      else if (callee.kind === "asm") cx.defineParts(call.id, lowerInlineAsm(cx, call, callee));
      else lowerCall(cx, call, cx.value(callee), new CallPlan(cx, call));
    } else if (known.expansion === null) {
      if (known.plan === null || !known.plan.fits(call)) known.plan = new CallPlan(cx, call);
      lowerCall(cx, call, cx.b.emit(Op.Symbol, cx.b.pointerType, 0, 0, 0, 0, known.symbol), known.plan);
    } else if (known.expansion !== vanishing) {
      cx.defineParts(call.id, known.expansion(cx, call, ...call.arguments));
    }
  }

  /** Null for what is no function, and for the intrinsics that wrap a call. */
  private describeCallee(callee: Value): Callee | null {
    if (callee.kind !== "function" || RECORDING_INTRINSIC.test(callee.name)) return null;
    const expansion = callee.isIntrinsic ? expansionOf(callee.name, this.cx.b.target) : null;
    const known = { expansion, symbol: expansion === null ? this.cx.b.symbolIndex(callee) : -1, plan: null };
    this.callees.set(callee, known);
    return known;
  }

  private lowerBranch(branch: BranchInstruction, nextBlock: BasicBlock | undefined): void {
    const { cx } = this;
    const from = branch.parent!;
    const only = onlyDestination(branch);
    if (only !== null) {
      this.goTo(from, only, nextBlock);
      return;
    }
    const { operands } = branch;
    const yes = operands[1] as BasicBlock;
    const no = operands[2] as BasicBlock;
    cx.b.branch(
      cx.value(operands[0]!),
      yes.id,
      edgeValues(cx, from, yes),
      no.id,
      edgeValues(cx, from, no),
      likelyOf(branch),
    );
  }

  /** Jumps, unless the destination comes next and has no other way in: then the open block just goes on. */
  private goTo(from: BasicBlock, to: BasicBlock, nextBlock: BasicBlock | undefined): void {
    if (to === nextBlock && this.order.edgeCounts[to.id] === 1 && to.first!.opcode !== "phi") return;
    this.cx.b.jump(to.id, edgeValues(this.cx, from, to));
  }
}

function accessOf({ isVolatile, align }: LoadInstruction | StoreInstruction): number {
  return (isVolatile ? Access.Volatile : 0) | (align >= 16 ? Access.Aligned16 : 0);
}

function likelyOf(branch: BranchInstruction): number {
  const profile = branch.getMetadata("prof");
  if (profile?.kind !== "tuple" || profile.elements[0] !== "branch_weights") return Likely.Unknown;
  const [first = 0, second = 0] = profile.elements.flatMap((item) =>
    typeof item === "object" && item?.kind === "int" ? Number(item.unsigned) : [],
  );
  return first > second * LIKELY_RATIO ? Likely.First : second > first * LIKELY_RATIO ? Likely.Second : Likely.Unknown;
}
