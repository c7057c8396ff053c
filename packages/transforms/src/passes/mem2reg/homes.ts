/** The source variables that live in an alloca, and how to describe them once it has gone. */
import {
  type AllocaInstruction,
  DebugRecord,
  type DIExpression,
  type DINode,
  type Instruction,
  isNode,
  type MetadataOperand,
  type Value,
} from "@wyrm/ir-core";
import { addition, DW_OP, type Operation, operationsOf } from "../../edits/debug-expressions.ts";

const MAX_TYPEDEFS = 64;

/** Says that a variable, or a fragment of one, is kept in an alloca. */
export interface Home {
  readonly record: DebugRecord;
  /** Where in the alloca, in bytes. */
  readonly offset: number;
  /** How much it describes; 0 if that is not known. */
  readonly bits: number;
  readonly fragment: Operation;
  /** What leads from the address to the variable. Empty if the variable is right there. */
  readonly operations: readonly Operation[];
}

/** Collects the records that tie variables to allocas, and takes them out all at once. */
export class Evictions {
  private readonly records = new Set<DebugRecord>();

  /** The homes in an alloca that is about to go. */
  take(alloca: AllocaInstruction): Home[] {
    const homes = new Map<string, Home>();
    const id = alloca.getMetadata("DIAssignID");
    for (const record of alloca.holders) {
      if (!(record instanceof DebugRecord)) continue;
      const { kind, operands, debugLocation } = record;
      if (kind === "assign" ? operands[4] !== alloca : kind !== "declare") continue;
      this.records.add(record);
      // The assignment that goes with the alloca itself speaks for all the others.
      if (kind === "assign" && id !== null && operands[3] !== id) continue;
      const home = homeOf(record);
      const inlinedAt = isNode(debugLocation, "DILocation") ? debugLocation.get("inlinedAt") : null;
      homes.set(`${variableOf(record).id} ${isNode(inlinedAt) && inlinedAt.id} ${home.fragment}`, home);
    }
    return [...homes.values()];
  }

  apply(): void {
    if (this.records.size === 0) return;
    for (const owner of new Set(Array.from(this.records, (record) => record.owner))) {
      if (owner === null) continue;
      owner.debugRecords = owner.debugRecords.flatMap((each) => (this.records.has(each) ? remainsOf(each) : each));
    }
    this.records.clear();
  }
}

/** An assignment whose store has been deleted is all that still tells of its value. */
function remainsOf({ kind, operands, debugLocation, owner }: DebugRecord): DebugRecord[] {
  const value = operands[0]!;
  const isUnknown = typeof value === "string" || value.kind === "poison" || value.kind === "undef";
  if (kind !== "assign" || isUnknown || owner?.previous?.getMetadata("DIAssignID") === operands[3]) return [];
  return [new DebugRecord("value", operands.slice(0, 3), debugLocation)];
}

function variableOf({ operands }: DebugRecord): DINode<"DILocalVariable"> {
  return operands[1] as DINode<"DILocalVariable">;
}

function homeOf(record: DebugRecord): Home {
  const { fragment } = operationsOf(record.operands[2] as DIExpression);
  const { operations } = operationsOf(record.operands[record.kind === "assign" ? 5 : 2] as DIExpression);
  let offset = 0;
  while (operations[0]?.[0] === DW_OP.plus_uconst) offset += Number(operations.shift()![1]);
  return { record, offset, bits: Number(fragment[2] ?? bitsOf(variableOf(record))), fragment, operations };
}

function bitsOf(variable: DINode<"DILocalVariable">): number {
  let type = variable.get("type");
  for (let step = 0; step < MAX_TYPEDEFS && isNode(type); step++) {
    if (type.kind !== "DIBasicType" && type.kind !== "DICompositeType" && type.kind !== "DIDerivedType") break;
    const size = (type as DINode<"DIBasicType">).get("size");
    if (size) return typeof size === "number" ? size : 0;
    type = type.kind === "DIDerivedType" ? type.get("baseType") : null;
  }
  return 0;
}

function recordFor(
  { record }: Home,
  kind: "value" | "declare",
  place: MetadataOperand,
  elements: Operation,
): DebugRecord {
  const variable = variableOf(record);
  return new DebugRecord(kind, [place, variable, variable.module.diExpression(elements)], record.debugLocation);
}

/** The records that say that the variables in an alloca now have `value`, which is all that the alloca held. */
export function describeValue(homes: readonly Home[], value: Value): DebugRecord[] {
  return homes.flatMap((home) => {
    const { record, offset, bits, fragment, operations } = home;
    if (offset !== 0) return [];
    if (operations.length > 0) {
      const isIndirect = operations[0]![0] === DW_OP.deref && operations.at(-1)![0] !== DW_OP.stack_value;
      const elements = [...operations.slice(1).flat(), DW_OP.deref, ...fragment];
      return isIndirect ? recordFor(home, "value", value, elements) : [];
    }
    // A debugger takes the low bits of a value that is too wide.
    const layout = variableOf(record).module.dataLayout;
    const isTooWide = layout.isBigEndian && bits > 0 && 8 * layout.storeSize(value.type) > bits;
    return isTooWide || 8 * layout.allocSize(value.type) < bits ? [] : recordFor(home, "value", value, fragment);
  });
}

/** The records that move into `piece` what lay between two offsets of the alloca. */
export function describePiece(homes: readonly Home[], piece: Instruction, begin: number, end: number): DebugRecord[] {
  return homes.flatMap((home) => {
    const { offset, bits, fragment, operations } = home;
    const first = Math.max(offset, begin);
    const address = addition(BigInt(first - begin));
    if (operations.length > 0) {
      const holdsPointer = operations[0]![0] === DW_OP.deref && offset >= begin && offset < end;
      return holdsPointer ? recordFor(home, "declare", piece, [...address, ...operations.flat(), ...fragment]) : [];
    }
    const shared = Math.min(8 * offset + bits, 8 * end) - 8 * first;
    if (shared <= 0) return [];
    const start = Number(fragment[1] ?? 0) + 8 * (first - offset);
    const part = shared === bits ? fragment : [DW_OP.fragment, start, shared];
    return recordFor(home, "declare", piece, [...address, ...part]);
  });
}
