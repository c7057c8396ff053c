/** Whether two accesses may touch the same bytes, and what an instruction may do to some bytes. */

import {
  type Analysis,
  type AnalysisCache,
  type AnyCallInstruction,
  type BasicBlock,
  type DataLayout,
  type Instruction,
  type IrFunction,
  isCall,
  scalarTypeOf,
  type Value,
} from "@wyrm/ir-core";
import { mayUseHeaps } from "@wyrm/ir-core/internal";
import { blockOrder } from "../block-order.ts";
import {
  ANY_READ,
  ANY_WRITE,
  effectsOfCall,
  effectsOn,
  hasArgumentAttribute,
  intrinsicOf,
  returnsTwice,
} from "../calls.ts";
import { mayReadMemory, mayWriteMemory } from "../effects.ts";
import { AllocationRule } from "./allocations.ts";
import { Collector } from "./collector.ts";
import { HeapRule } from "./heaps.ts";
import { argumentLocationOf, type Location, locationOf } from "./location.ts";
import { isAlloca, isConstantObject } from "./objects.ts";
import { type AliasResult, type AliasRule, rulesAddedTo } from "./rule.ts";
import { ScopeRule } from "./scopes.ts";
import { claimsConstantMemory, TypeRule } from "./tbaa.ts";
import { Timeline } from "./timeline.ts";

const THROUGH_ARGUMENTS = effectsOn("argmem");
const THROUGH_OTHERS = effectsOn("other") | effectsOn("errnomem");
/** A call with more operands than this may reach anything through them. */
const OPERAND_BUDGET = 64;

/**
 * Asks a chain of rules: allocations and offsets, scopes, `!tbaa`, heaps, then those from {@link addAliasRule}.
 *
 * A question is about one iteration of every cycle: a value that both sides mention is the same on both. To compare
 * accesses from different iterations, give as `across` the header of the outermost loop that may go round between
 * them, or the function's entry if any may.
 *
 * It stays true while instructions are moved, erased or replaced by equal values. After an edit that captures a
 * pointer, changes where one points or drops a flag, call `forget`.
 */
export class AliasAnalysis {
  private readonly layout: DataLayout;
  private readonly allocations: AllocationRule;
  private readonly rules: readonly AliasRule[];
  private readonly collector: Collector | null;

  /** @internal */
  constructor(fn: IrFunction, analyses: AnalysisCache) {
    const timeline = new Timeline(fn, analyses.get(blockOrder, fn));
    const added = rulesAddedTo(fn.type.context).map((rule) => analyses.get(rule, fn));
    const heaps = mayUseHeaps(fn.module) ? [new HeapRule()] : [];
    this.collector = fn.gc === "" ? null : new Collector(fn);
    this.layout = fn.module.dataLayout;
    this.allocations = new AllocationRule(fn, timeline);
    this.rules = [this.allocations, new ScopeRule(fn, timeline), new TypeRule(), ...heaps, ...added];
  }

  /** The first answer other than `may` that a rule gives. */
  alias(a: Location, b: Location, across: BasicBlock | null = null): AliasResult {
    for (const rule of this.rules) {
      const result = rule.alias?.(a, b, across) ?? "may";
      if (result !== "may") return result;
    }
    return "may";
  }

  /** How many bytes `to` lies after `from`, if that is a known constant. */
  offsetBetween(from: Value, to: Value, across: BasicBlock | null = null): number | null {
    return this.allocations.offsetBetween(from, to, across);
  }

  /** Whether a location may hold something else after an instruction. Synchronising with another thread counts. */
  mayModify(instruction: Instruction, location: Location, across: BasicBlock | null = null): boolean {
    if (this.mayCollect(instruction, location)) return true;
    return (
      mayWriteMemory(instruction) &&
      this.mayReach(instruction, location, ANY_WRITE, across) &&
      !this.isConstant(location) &&
      this.rules.every((rule) => rule.mayModify?.(instruction, location, across) ?? true)
    );
  }

  /** Whether an instruction may read a location, or let another thread do so. Unwinding to a reader does not count. */
  mayRead(instruction: Instruction, location: Location, across: BasicBlock | null = null): boolean {
    if (this.mayCollect(instruction, location)) return true;
    return (
      mayReadMemory(instruction) &&
      this.mayReach(instruction, location, ANY_READ, across) &&
      this.rules.every((rule) => rule.mayRead?.(instruction, location, across) ?? true)
    );
  }

  /** Whether nothing changes a location while the function runs. */
  isConstant({ pointer, access }: Location): boolean {
    const { objects } = this.allocations.originOf(pointer);
    if (objects?.every(isConstantObject)) return true;
    // Whatever a load of it claims, the function's own stack memory must have been filled in first.
    if (access?.opcode !== "load" || objects?.some(isAlloca)) return false;
    if (this.collector?.mayMove(access.type)) return false;
    return claimsConstantMemory(access);
  }

  /**
   * Whether a pointer is into the function's own memory, which has not escaped by the time `instruction` has run, or
   * with null by the time the function returns.
   */
  isPrivate(pointer: Value, instruction: Instruction | null = null): boolean {
    const { objects } = this.allocations.originOf(pointer);
    return objects?.every((object) => this.allocations.isPrivate(object, instruction)) ?? false;
  }

  /** Drops what it has learned about pointers. */
  forget(): void {
    this.allocations.forget();
  }

  /** A call that writes nothing cannot collect. */
  private mayCollect(instruction: Instruction, location: Location): boolean {
    return this.collector !== null && mayWriteMemory(instruction) && this.collector.mayVisit(instruction, location);
  }

  private mayReach(instruction: Instruction, location: Location, kind: number, across: BasicBlock | null): boolean {
    if (isCall(instruction)) return this.mayCallReach(instruction, location, kind, across);
    const own = locationOf(instruction, this.layout);
    if (own === null) return instruction.opcode !== "fence" || !this.isPrivate(location.pointer);
    if (this.alias(own, location, across) !== "no") return true;
    const ordering = "ordering" in instruction ? instruction.ordering : null;
    return ordering !== null && ordering !== "unordered" && !this.isPrivate(location.pointer);
  }

  private mayCallReach(call: AnyCallInstruction, location: Location, kind: number, across: BasicBlock | null): boolean {
    const { objects } = this.allocations.originOf(location.pointer);
    // An allocator decides what its memory holds at first, though its attributes do not say so.
    if (objects?.includes(call) || returnsTwice(call)) return true;
    if (intrinsicOf(call) === "llvm.stackrestore") return objects?.some(mayBeDynamicAlloca) ?? true;
    const effects = effectsOfCall(call) & kind;
    if ((effects & THROUGH_OTHERS) !== 0 && !this.isPrivate(location.pointer, call)) return true;
    if ((effects & THROUGH_ARGUMENTS) === 0) return false;
    if (call.operands.length > OPERAND_BUDGET) return true;
    for (let index = 0; index < call.operands.length - 1; index++) {
      const { type } = call.operands[index]!;
      if (scalarTypeOf(type).kind !== "pointer" || !mayUseArgument(call, index, kind)) continue;
      if (type.kind === "vector" || this.alias(argumentLocationOf(call, index), location, across) !== "no") return true;
    }
    return false;
  }
}

function mayBeDynamicAlloca(object: Value): boolean {
  if (!isAlloca(object)) return object.kind === "instruction";
  return object.count.kind !== "int" || object.isInAlloca || object.parent !== object.function?.entry;
}

function mayUseArgument(call: AnyCallInstruction, index: number, kind: number): boolean {
  if (index >= call.argumentCount) return true;
  if (hasArgumentAttribute(call, index, "byval")) return kind === ANY_READ;
  if (hasArgumentAttribute(call, index, "readnone")) return false;
  return !hasArgumentAttribute(call, index, kind === ANY_READ ? "writeonly" : "readonly");
}

/** Gives a function's {@link AliasAnalysis}. */
export const aliases: Analysis<AliasAnalysis> = { compute: (fn, analyses) => new AliasAnalysis(fn, analyses) };
