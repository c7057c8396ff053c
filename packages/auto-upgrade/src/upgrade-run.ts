import {
  type AnyCallInstruction,
  type DataLayout,
  type Instruction,
  IrError,
  type IrFunction,
  isCall,
  type Module,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import type { Rule, Upgrade, UpgradeListener } from "./rule.ts";

/** The calls of each intrinsic. */
export type CallIndex = Map<Value, AnyCallInstruction[]>;

/** Narrows an upgrade. Only the rules of LLVM 16 and later, and those that a reader implies, can be left out. */
export interface Selection {
  applies(rule: Rule): boolean;
  /** Asked of each instruction that may have become useless. */
  removesCast(cast: Instruction): boolean;
}

/** An `Upgrade`, with what the main walk leaves for later stages so that they need no walk of their own. */
export class UpgradeRun implements Upgrade {
  readonly module: Module;
  readonly likeLlvm: boolean;
  /** The layout that the module came with. */
  readonly oldLayout: DataLayout;
  /** Every type whose layout in memory the program depends on. */
  readonly memoryTypes = new Set<Type>();
  /** The functions with an `unwind`, or with an `invoke` that unwinds to a block with no pad. */
  readonly oldUnwinders = new Set<IrFunction>();
  readonly constantUsers = new Set<IrFunction>();
  readonly annotated: Instruction[] = [];
  hasLocations = false;
  calls: CallIndex | null = null;
  /** Where an error that has no position of its own is reported. */
  currentOffset = -1;
  readonly selection: Selection | null;
  private readonly listener: UpgradeListener;

  constructor(module: Module, likeLlvm: boolean, listener: UpgradeListener, selection: Selection | null = null) {
    this.module = module;
    this.likeLlvm = likeLlvm;
    this.oldLayout = module.dataLayout;
    this.listener = listener;
    this.selection = selection;
  }

  applies(rule: Rule): boolean {
    return this.selection?.applies(rule) ?? true;
  }

  applied(rule: Rule, sourceOffset: number): void {
    this.listener.applied?.(rule, sourceOffset);
  }

  dropped(rule: Rule, what: string, matters: boolean, sourceOffset: number): void {
    this.listener.dropped?.(rule, what, matters, sourceOffset);
  }

  refuse(kind: "invalid" | "unsupported", problem: string, sourceOffset: number): never {
    throw new IrError(kind, this.module.origin.locate(sourceOffset), problem);
  }

  callsTo(intrinsic: IrFunction): readonly AnyCallInstruction[] {
    this.calls ??= findCalls(this.module);
    return this.calls.get(intrinsic)?.filter((call) => call.parent !== null) ?? [];
  }
}

/** An index with no calls yet. */
export function emptyCallIndex(module: Module): CallIndex {
  return new Map(module.functions.filter((fn) => fn.isIntrinsic).map((fn) => [fn, []]));
}

function findCalls(module: Module): CallIndex {
  const calls = emptyCallIndex(module);
  for (const fn of module.functions) {
    for (let block = fn.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) if (isCall(at)) calls.get(at.callee)?.push(at);
    }
  }
  return calls;
}
