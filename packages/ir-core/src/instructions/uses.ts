/**
 * Use lists. A function has none until someone asks for a value's uses; from then on every edit keeps them true.
 * They are doubly linked, so removing a use never scans.
 */
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import { type MetadataOperand, type ValueHolder, valuesIn } from "../metadata/value-holders.ts";
import type { Type } from "../types/types.ts";
import { isLocal, type Value } from "../values.ts";
import type { Instruction } from "./instruction-types.ts";

/** One operand of one instruction. */
export interface Use {
  readonly user: Instruction;
  readonly index: number;
}

export class UseLink implements Use {
  readonly user: Instruction;
  readonly index: number;
  private readonly list: UseList;
  private previous: UseLink | null;
  next: UseLink | null;

  constructor(value: Value, user: Instruction, index: number) {
    const list = listOf(value);
    this.user = user;
    this.index = index;
    this.list = list;
    this.previous = list.last;
    this.next = null;
    if (list.last === null) list.first = this;
    else list.last.next = this;
    list.last = this;
    list.count++;
  }

  unlink(): void {
    const { list, previous, next } = this;
    if (previous === null) list.first = next;
    else previous.next = next;
    if (next === null) list.last = previous;
    else next.previous = previous;
    list.count--;
  }
}

export class UseList {
  first: UseLink | null = null;
  last: UseLink | null = null;
  count = 0;
  /** Every holder that has mentioned the value. One that no longer does is harmless. */
  holders: Set<ValueHolder> | null = null;
}

function listOf(value: Value): UseList {
  const local = value as unknown as LocalBase;
  local.useList ??= new UseList();
  return local.useList;
}

/** Tells the indexes that exist, if any, that a debug record or a metadata argument now mentions `operand`. */
export function noteHeldOperand(holder: ValueHolder, operand: MetadataOperand): void {
  const fn = holder.owner?.function;
  if (!fn || (!fn.hasUseLists && fn.module.globalUses === null)) return;
  for (const value of valuesIn(operand)) {
    if (!isLocal(value)) {
      fn.module.globalUses?.note(holder, value);
    } else if (fn.hasUseLists) {
      const list = listOf(value);
      list.holders ??= new Set();
      list.holders.add(holder);
    }
  }
}

/** What instructions, arguments and blocks share. */
export interface LocalValueBase {
  readonly type: Type;
  /** Empty for a value that is printed by number. Names need not be unique: writers add suffixes. */
  name: string;
  /**
   * Dense in the function, for side tables: below `IrFunction.valueIdLimit`, or for a block `blockIdLimit`.
   * It changes only when the value moves to another function or `IrFunction.renumber` runs.
   */
  readonly id: number;
  /** The function that it is in, if any. */
  readonly function: IrFunction | null;
  /** A snapshot of the operands that are this value. Debug records are not uses. */
  readonly uses: Use[];
  readonly useCount: number;
  /** A snapshot of the debug records and metadata arguments that mention it. */
  readonly holders: ValueHolder[];
  /** Makes every user, and every debug record, take `replacement` instead. */
  replaceAllUsesWith(replacement: Value): void;
}

/** The implementation of `LocalValueBase`. */
export abstract class LocalBase implements LocalValueBase {
  abstract readonly type: Type;
  name: string;
  readonly id: number;
  /** @internal */
  useList: UseList | null;

  /** @internal */
  constructor(name: string) {
    this.name = name;
    this.id = -1;
    this.useList = null;
  }

  abstract get function(): IrFunction | null;

  get uses(): Use[] {
    this.function?.buildUseLists();
    const uses: Use[] = [];
    for (let link = this.useList?.first ?? null; link !== null; link = link.next) uses.push(link);
    return uses;
  }

  get useCount(): number {
    this.function?.buildUseLists();
    return this.useList?.count ?? 0;
  }

  get holders(): ValueHolder[] {
    this.function?.buildUseLists();
    const self = this as LocalBase as Value;
    const mentions = ({ owner, operands }: ValueHolder): boolean =>
      Boolean(owner?.function) && operands.some((operand) => valuesIn(operand).includes(self));
    return this.useList?.holders ? [...this.useList.holders].filter(mentions) : [];
  }

  replaceAllUsesWith(replacement: Value): void {
    if (replacement.type !== this.type) {
      throw invalid(`a value of type ${this.type} cannot be replaced by one of type ${replacement.type}`);
    }
    for (const { user, index } of this.uses) user.setOperand(index, replacement);
    this.replaceInHolders(replacement);
  }

  /** @internal */
  replaceInHolders(replacement: Value): void {
    const self = this as LocalBase as Value;
    if (replacement === self || !this.useList?.holders) return;
    for (const holder of this.useList.holders) holder.mapValues((value) => (value === self ? replacement : value));
    this.useList.holders = null;
  }
}
