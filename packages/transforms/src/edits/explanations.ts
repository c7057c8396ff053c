/** Words for remarks: which of a front end's facts allowed a change, and which instruction blocked one. */
import {
  type AliasAnalysis,
  factsOf,
  heapEffectsOfCall,
  type Location,
  type MemoryState,
  underlyingObjectOf,
} from "@wyrm/analyses";
import { mayCover } from "@wyrm/analyses/internal";
import {
  type BasicBlock,
  type Heap,
  heapOf,
  type Instruction,
  isCall,
  type Module,
  type PassContext,
  type Value,
} from "@wyrm/ir-core";
import {
  elementsOf,
  mayUseHeaps,
  mayUseValueAttributes,
  takesValueAttributes,
  valueName,
} from "@wyrm/ir-core/internal";
import { coversEverything } from "./heaps.ts";

/** How many instructions are asked about, and how many reasons are given. */
const MAX_ASKED = 200;
const MAX_REASONS = 4;

/** Whether a front end has stated facts of its own. Only then is their use worth extra work and extra remarks. */
export function hasStatedFacts(module: Module): boolean {
  return mayUseHeaps(module) || mayUseValueAttributes(module);
}

export function describeInstruction(instruction: Instruction): string {
  if (isCall(instruction)) {
    return instruction.calledFunction ? `the call of ${valueName(instruction.callee)}` : "an indirect call";
  }
  if (instruction.opcode === "load") return `the load from ${valueName(instruction.pointer)}`;
  return instruction.opcode === "store"
    ? `the store to ${valueName(instruction.pointer)}`
    : `the ${instruction.opcode}`;
}

export function describeList(list: readonly Heap[]): string {
  if (list.length === 0) return "no heap";
  return coversEverything(list) ? "any heap" : `only ${list.map(({ path }) => path).join(", ")}`;
}

/** The writers that lie between a state of memory and an earlier one, or with null all before it; nearest first. */
export function writersBefore(start: MemoryState, end: MemoryState | null): Instruction[] {
  const writers: Instruction[] = [];
  const states = new Set([start]);
  for (const state of states) {
    if (state === end || state.kind === "entry" || states.size > MAX_ASKED) continue;
    if (state.kind !== "phi" && state.instruction.parent !== null) writers.push(state.instruction);
    for (const earlier of state.kind === "phi" ? state.inputs : [state.previous]) states.add(earlier);
  }
  return writers;
}

/** One question, about one location, that a pass has put to several instructions. */
export class Explanation {
  private readonly aliases: AliasAnalysis;
  private readonly location: Location;
  private readonly verb: "reads" | "writes";
  private readonly across: BasicBlock | null;
  private readonly tag: Heap | null;

  constructor(aliases: AliasAnalysis, location: Location, verb: "reads" | "writes", across: BasicBlock | null = null) {
    this.aliases = aliases;
    this.location = location;
    this.verb = verb;
    this.across = across;
    this.tag = location.access && heapOf(location.access);
  }

  /** The facts without which one of these would have been in the way, to follow a clause; empty if there are none. */
  allowedPast(others: Iterable<Instruction>, ...more: readonly string[]): string {
    const reasons = new Set(more);
    const asked = [...others].slice(0, MAX_ASKED);
    for (const other of asked.sort((a, b) => Number(isCall(b)) - Number(isCall(a)))) {
      const reason = this.reaches(other, this.location) ? null : this.factAgainst(other);
      if (reason !== null) reasons.add(reason);
    }
    if (reasons.size === 0) return "";
    const subject = this.tag === null ? "" : `it is in ${this.tag.path}; `;
    const rest = reasons.size > MAX_REASONS ? `; and ${reasons.size - MAX_REASONS} more` : "";
    return `: ${subject}${[...reasons].slice(0, MAX_REASONS).join("; ")}${rest}`;
  }

  /** Why the first of these that is in the way is so; null if none is found. */
  blockedBy(others: Iterable<Instruction>): string | null {
    const other = [...others].slice(0, MAX_ASKED).find((each) => this.reaches(each, this.location));
    if (other === undefined) return null;
    const { tag, verb } = this;
    const subject = describeInstruction(other);
    const deed = `${subject} may ${verb.slice(0, -1)} it`;
    if (!mayUseHeaps(other.function!.module)) return deed;
    if (tag === null) return `${deed}, and it has no heap tag`;
    const [list] = this.listsOf(other);
    if (list === undefined) return `${deed}, and has no ${isCall(other) ? "lists of heaps" : "heap tag"}`;
    const heap = list.find((each) => each.overlaps(tag));
    if (heap === undefined) return `${subject} may synchronise with another thread`;
    if (coversEverything(list)) return `${subject} ${verb} any heap`;
    return `${subject} ${verb} ${heap.path}${heap === tag ? ", its own heap" : `, which overlaps ${tag.path}`}`;
  }

  private reaches(other: Instruction, location: Location): boolean {
    return this.aliases[this.verb === "writes" ? "mayModify" : "mayRead"](other, location, this.across);
  }

  /** Each covers all that the instruction reads, or all that it writes. */
  private listsOf(other: Instruction): (readonly Heap[])[] {
    if (isCall(other)) return heapEffectsOfCall(other).map((effects) => effects[this.verb]);
    const heap = heapOf(other);
    return heap === null ? [] : [[heap]];
  }

  private factAgainst(other: Instruction): string | null {
    const { location, tag, verb } = this;
    const list = this.listsOf(other).find((each) => !mayCover(each, tag));
    const isNeeded = list?.length === 0 || this.reaches(other, { ...location, access: null });
    if (!isNeeded || location.access === null) return null;
    if (list !== undefined) return `${describeInstruction(other)} ${verb} ${describeList(list)}`;
    const scope = sharedScope(location.access, other) ?? sharedScope(other, location.access);
    return scope === null ? null : `${scope} is noalias`;
  }
}

/** The description of a scope that one is in and the other stays out of. */
function sharedScope(insider: Instruction, outsider: Instruction): string | null {
  const avoided = elementsOf(outsider.getMetadata("noalias"));
  const scope = elementsOf(insider.getMetadata("alias.scope")).find((each) => avoided.includes(each));
  if (scope === undefined) return null;
  return elementsOf(scope).find((part) => typeof part === "string") ?? "an alias scope";
}

/** The fact that lets a load run where the program would not have run it, if it is one about a value. */
export function whyReadable(pointer: Value): string[] {
  const object = underlyingObjectOf(pointer);
  const bytes = factsOf(object).dereferenceable;
  return bytes === 0 ? [] : [`${valueName(object)} is dereferenceable(${bytes})`];
}

/** To be called before a comparison is replaced by a constant. */
export function remarkOnFolding(test: Instruction, result: Value, context: PassContext): void {
  if ((test.opcode !== "icmp" && test.opcode !== "fcmp") || result.kind !== "int") return;
  for (const operand of test.operands) {
    if (operand.kind !== "instruction" || !takesValueAttributes(operand)) continue;
    const { isNonNull, range, noFloatClasses } = factsOf(operand);
    const isNullTest = isNonNull && test.operands.some(({ kind }) => kind === "zero");
    const fact = isNullTest ? "is nonnull" : range ? "has a range" : noFloatClasses ? "has nofpclass" : null;
    if (fact === null) continue;
    context.remark(test, () => `this test is always ${result.compact !== 0}: ${valueName(operand)} ${fact}`);
  }
}
