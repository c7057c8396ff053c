/**
 * What the points-to analysis says of a pointer, in the form that elision wants: sets as bit masks, which make a
 * summary of any function small. Sites that share a bit are taken for one, which errs on the safe side.
 */
import { constantOffsetOf } from "@wyrm/analyses";
import { isGep } from "@wyrm/analyses/internal";
import {
  type AnalysisCache,
  type DataLayout,
  type Instruction,
  type IrFunction,
  isCall,
  type Module,
  type Value,
} from "@wyrm/ir-core";
import { ESCAPED, type PointsTo, pointsTo } from "../localize/points-to.ts";
import { Chains } from "../model/chains.ts";
import { parameterConvention, resultConvention } from "../model/conventions.ts";
import { type Descriptor, descriptorOf } from "../model/layout.ts";
import { operationOf } from "../model/operations.ts";
import { inputsOf, isChoice } from "../ownership/form.ts";
import { isLoan, SLOT_BITS } from "../ownership/loans.ts";

/** A set of objects, by allocation site. */
export type Objects = bigint;
/** A set of slots: one set of objects for each word of an object, modulo `LANES`. */
export type Slots = bigint;

const LANES = 8;
const SITE_BITS = SLOT_BITS / LANES;
const MOST_BASES = 32;

/** All that unknown code or another thread may reach. */
export const ESCAPED_OBJECTS: Objects = 1n;
export const ALL_OBJECTS: Objects = (1n << BigInt(SITE_BITS)) - 1n;

const LANE_STARTS = Array.from({ length: LANES }, (_, lane) => 1n << BigInt(lane * SITE_BITS));
const EVERY_LANE = LANE_STARTS.reduce((all, lane) => all | lane);

export function slotsOfObjects(objects: Objects): Slots {
  return objects * EVERY_LANE;
}

/** Whether a pointer is sure to be the start of an object, or null. */
function isReference(pointer: Value): boolean {
  const pending = new Set([pointer]);
  for (const value of pending) {
    if (pending.size > MOST_BASES) return false;
    if (isChoice(value)) for (const input of inputsOf(value).slice(0, MOST_BASES + 1)) pending.add(input);
    else if (!isReferenceItself(value)) return false;
  }
  return true;
}

function isReferenceItself(value: Value): boolean {
  if (value.kind === "argument") return parameterConvention(value.parent, value.index) !== null;
  if (!isCall(value)) return value.kind === "zero";
  return operationOf(value) !== null || isLoan(value) || resultConvention(value) !== null;
}

export interface Facts {
  readonly objects: Objects;
  /** The types of the objects that do not escape; null if one is not known. */
  readonly types: readonly Descriptor[] | null;
  /** The one type of an object whose `rc.alloc` is in sight, whether or not it escapes. */
  readonly allocatedType: Descriptor | null;
  readonly isQuiet: boolean;
  /** All that a call through it may run; null if that is not known. */
  readonly functions: readonly IrFunction[] | null;
}

const UNKNOWN: Facts = { objects: ALL_OBJECTS, types: null, allocatedType: null, isQuiet: false, functions: null };

export class Heap {
  private readonly pointsTo: PointsTo;
  private readonly layout: DataLayout;
  private readonly bits = new Map<number, Objects>([[ESCAPED, ESCAPED_OBJECTS]]);
  private readonly bases = new Chains((value) =>
    isGep(value) || isLoan(value) || operationOf(value)?.forwards ? (value as Instruction).operands[0]! : null,
  );
  private readonly known = new Map<Value, Facts>();

  constructor(module: Module, analyses: AnalysisCache) {
    this.pointsTo = analyses.get(pointsTo, module);
    this.layout = module.dataLayout;
  }

  /** The root of the reference that a pointer is an offset from. No rule deletes one while its pointers are in use. */
  baseOf(pointer: Value): Value {
    return this.bases.endOf(pointer);
  }

  factsOf(pointer: Value): Facts {
    const base = this.baseOf(pointer);
    let facts = this.known.get(base);
    if (facts === undefined) {
      facts = this.compute(base);
      this.known.set(base, facts);
    }
    return facts;
  }

  objectsOf(pointer: Value): Objects {
    return this.factsOf(pointer).objects;
  }

  isQuiet(reference: Value): boolean {
    return this.factsOf(reference).isQuiet;
  }

  mayEscape(pointer: Value): boolean {
    return (this.objectsOf(pointer) & ESCAPED_OBJECTS) !== 0n;
  }

  /** The slots that `size` bytes at an address may overlap; a word's if no size is given. */
  slotsAt(address: Value, size?: number): Slots {
    const word = this.layout.pointerBits() / 8;
    const objects = this.objectsOf(address);
    const { base, offset } = constantOffsetOf(address, this.layout);
    if (offset < 0n || (size ?? word) > word * LANES || !isReference(base)) return slotsOfObjects(objects);
    const start = Number(offset % BigInt(word * LANES));
    let slots = 0n;
    // A slot need not be aligned, so it stands for each word that it touches, as a write does.
    for (let at = Math.floor(start / word); at * word < start + (size ?? word); at++)
      slots |= objects * LANE_STARTS[at % LANES]!;
    return slots;
  }

  /** Says that a new value points to what an older one does. */
  inherit(value: Value, original: Value): void {
    this.known.set(value, this.factsOf(original));
  }

  private compute(base: Value): Facts {
    const sites = this.pointsTo.sitesOf(base);
    if (sites === null) return UNKNOWN;
    const lists = sites.filter((site) => site !== ESCAPED).map((site) => this.pointsTo.typesOf(site));
    const types = lists.includes(null) ? null : [...new Map(lists.flat().map((t) => [t!.variable, t!])).values()];
    const areAllQuiet = types !== null && !sites.includes(ESCAPED) && types.every((type) => type.isQuiet);
    const objects = sites.reduce((all, site) => all | this.bitOf(site), 0n);
    const isTyped = isCall(base) && operationOf(base)?.name === "alloc" && this.pointsTo.keepsType(base);
    const allocatedType = isTyped ? descriptorOf(base.operands[0]!) : null;
    const isQuiet = areAllQuiet || (allocatedType?.isQuiet ?? false);
    return { objects, types, allocatedType, isQuiet, functions: this.pointsTo.functionsOf(base) };
  }

  private bitOf(site: number): Objects {
    if (!this.bits.has(site)) this.bits.set(site, 2n << BigInt((this.bits.size - 1) % (SITE_BITS - 1)));
    return this.bits.get(site)!;
  }
}
