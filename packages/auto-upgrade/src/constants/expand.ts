/**
 * Turns the removed constant expressions of one function into instructions.
 *
 *   before: %v = phi i64 [ udiv (i64 8, i64 X), %a ], [ 0, %b ]     after: phi.constexpr1:
 *                                                                            %constexpr = udiv i64 8, X
 *                                                                            br label %join
 *
 * An operand is computed just before its user, and an input of a phi at the end of its block. A division that may trap
 * gets a block of its own on the edge, or where no block can stand, a guard that makes it harmless.
 * With `likeLlvm`, names and order are those of LLVM's bitcode reader, which computes each use afresh.
 */
import {
  type BasicBlock,
  type Constant,
  type Instruction,
  type IrFunction,
  isCall,
  isConstant,
  type PhiInstruction,
  type Value,
} from "@wyrm/ir-core";
import type { Upgrade } from "../rule.ts";
import { canSplitAfter, EdgeSplitter } from "./edges.ts";
import { Emitter, mayTrap, type Site } from "./emitter.ts";
import type { Folder } from "./folder.ts";
import { expressionSearch } from "./removed.ts";

/** A constant of more parts than this is computed once on entry when it is used again, which keeps the work linear. */
const MAX_REPEATED_STEPS = 200;
const EDGE_NAME = "phi.constexpr";

export function expandRemoved(fn: IrFunction, folder: Folder, upgrade: Upgrade): void {
  new Expansion(fn, folder, upgrade.likeLlvm).run();
}

/** Operand numbers in the order that bitcode stores them. */
function readingOrder(user: Instruction): number[] {
  const order = user.operands.map((_, index) => index);
  if (user.opcode === "store") return [1, 0];
  if (user.opcode === "select") return [1, 2, 0];
  return isCall(user) ? [...order.slice(user.argumentCount), ...order.slice(0, user.argumentCount)] : order;
}

function needsConstant(user: Instruction, index: number): boolean {
  if (user.opcode === "switch") return index > 0;
  return user.opcode === "landingpad" || (user.opcode === "shufflevector" && index === 2);
}

/** A constant size keeps an `alloca` static, and intrinsics and assembly may need an immediate. */
function prefersConstant(user: Instruction): boolean {
  if (!isCall(user)) return user.opcode === "alloca";
  return user.callee.kind === "asm" || (user.callee.kind === "function" && user.callee.isIntrinsic);
}

class Expansion {
  private readonly fn: IrFunction;
  private readonly folder: Folder;
  private readonly likeLlvm: boolean;
  private readonly emitter: Emitter;
  private readonly edges = new EdgeSplitter();
  private readonly findTrap = expressionSearch(mayTrap);
  private readonly entrySite: Site;
  private readonly endSites = new Map<BasicBlock, Site>();
  private readonly costly = new Set<Constant>();
  private readonly names = new Set<string>();
  private lastSuffix = 0;
  /** LLVM names the next block for an edge before it knows that it needs one. */
  private nextEdgeName: string | null = null;

  constructor(fn: IrFunction, folder: Folder, likeLlvm: boolean) {
    this.fn = fn;
    this.folder = folder;
    this.likeLlvm = likeLlvm;
    this.emitter = new Emitter(folder, likeLlvm, (stem) => this.freeName(stem));
    this.entrySite = { position: fn.entry!.first!, values: new Map(), isSpeculative: true };
    for (const { name } of [...fn.arguments, ...fn.blocks, ...fn.instructions()]) this.names.add(name);
  }

  run(): void {
    for (const block of this.fn.blocks) {
      const values = new Map<Constant, Value>();
      const isPad = block.firstNonPhi?.isPad ?? false;
      for (let user = block.first; user !== null; user = user.next) {
        this.folder.sourceOffset = user.sourceOffset;
        if (user.opcode === "phi") this.expandInputs(user, isPad);
        else if (user.operands.some((operand) => this.holdsRemoved(operand))) this.expandOperands(user, values);
      }
    }
    this.edges.finish();
    // LLVM's bitcode reader keeps the bare name for itself, and would rename this block on every trip.
    const first = this.fn.blocks.find(({ name }) => name === EDGE_NAME);
    this.lastSuffix = 0;
    if (first !== undefined) first.name = this.freeName(EDGE_NAME);
  }

  private holdsRemoved(value: Value): value is Constant {
    return isConstant(value) && this.folder.findRemoved(value) !== null;
  }

  private freeName(stem: string): string {
    let name = stem;
    while (this.names.has(name)) name = `${stem}${++this.lastSuffix}`;
    this.names.add(name);
    return name;
  }

  private expandOperands(user: Instruction, values: Map<Constant, Value>): void {
    const { folder } = this;
    const site = user.isPad ? this.entrySite : { position: user, values, isSpeculative: false };
    const triesConstant = prefersConstant(user) && !folder.expandsEagerly;
    for (const index of readingOrder(user)) {
      const operand = user.operands[index]!;
      if (!this.holdsRemoved(operand)) continue;
      const value = needsConstant(user, index)
        ? folder.require(operand, () => `this ${user.opcode}`)
        : ((triesConstant ? folder.tryRestating(operand) : null) ?? this.emit(operand, site, user));
      user.setOperand(index, value);
    }
  }

  private expandInputs(phi: PhiInstruction, isInPad: boolean): void {
    // Inputs from one block must stay one value.
    const done = new Map<BasicBlock, readonly [Constant, Value]>();
    for (let index = 0; index < phi.operands.length; index += 2) {
      const input = phi.operands[index]!;
      const from = phi.operands[index + 1] as BasicBlock;
      if (this.likeLlvm && !done.has(from) && this.edges.find(from, phi.parent!) === undefined) {
        this.nextEdgeName ??= this.freeName(EDGE_NAME);
      }
      if (!this.holdsRemoved(input)) continue;
      const earlier = done.get(from);
      const value =
        earlier?.[0] === input ? earlier[1] : this.emit(input, this.siteFor(input, from, phi, isInPad), phi);
      done.set(from, [input, value]);
      phi.setOperand(index, value);
    }
  }

  private siteFor(input: Constant, from: BasicBlock, phi: PhiInstruction, isInPad: boolean): Site {
    const { terminator } = from;
    if (terminator === null || terminator.isPad) return this.entrySite;
    const isOnlyEdge = terminator.opcode === "br" && terminator.condition === null;
    const wantsBlock = this.likeLlvm || (!isOnlyEdge && this.findTrap(input) !== null);
    if (!wantsBlock || isInPad || !canSplitAfter(from)) return this.endOf(from, !isOnlyEdge);
    let middle = this.edges.find(from, phi.parent!);
    if (middle === undefined) {
      middle = this.edges.split(from, phi.parent!, this.nextEdgeName ?? this.freeName(EDGE_NAME));
      this.nextEdgeName = null;
    }
    return this.endOf(middle, false);
  }

  private endOf(block: BasicBlock, isSpeculative: boolean): Site {
    const site = this.endSites.get(block) ?? { position: block.terminator!, values: new Map(), isSpeculative };
    this.endSites.set(block, site);
    return site;
  }

  private emit(constant: Constant, site: Site, user: Instruction): Value {
    const { emitter } = this;
    if (this.costly.has(constant)) return emitter.emit(constant, this.entrySite, user);
    if (this.likeLlvm && site !== this.entrySite) site.values.clear();
    const before = emitter.steps;
    const value = emitter.emit(constant, site, user);
    if (emitter.steps - before > MAX_REPEATED_STEPS) this.costly.add(constant);
    return value;
  }
}
