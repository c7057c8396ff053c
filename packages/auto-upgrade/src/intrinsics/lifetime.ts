/**
 * Lifetime markers, which once took a size and any pointer and now take a whole alloca.
 *
 *   before: call void @llvm.lifetime.start(i64 4, ptr %cast)     after: call void @llvm.lifetime.start.p0(ptr %slot)
 *
 * A marker that does not cover exactly one alloca has to go. Losing an end only makes a slot live longer. Losing a
 * start is different, since the slot's other markers would leave it dead where it is used: they all go with it, and
 * a slot without markers lives as long as its function runs. LLVM ignores sizes and drops markers one by one.
 */
import {
  type AllocaInstruction,
  type AnyCallInstruction,
  AttributeList,
  type DataLayout,
  declareIntrinsic,
  type IrFunction,
  type Value,
} from "@wyrm/ir-core";
import { isSized, sameAddressOperand, stripPointerCasts } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";
import { dropCall, forEachCall, loseLikeLlvm, redirect } from "./editing.ts";

export const lifetimeRule: Rule = {
  id: "lifetime-markers",
  release: 22,
  change: "`llvm.lifetime.start` and `llvm.lifetime.end` lost their size, and apply only to a whole `alloca`.",
  action:
    "Markers of a whole `alloca` name it directly, and others go. Where a start goes, so do all markers of the slots that it may concern.",
};

export function isOldLifetimeMarker({ name, valueType }: IrFunction): boolean {
  const { result, parameters, isVariadic } = valueType;
  return (
    /^llvm\.lifetime\.(start|end)(\.|$)/.test(name) &&
    result.kind === "void" &&
    !isVariadic &&
    parameters.map(({ kind }) => kind).join() === "integer,pointer"
  );
}

function isStart(marker: IrFunction): boolean {
  return marker.name.startsWith("llvm.lifetime.start");
}

function covers(size: Value, slot: AllocaInstruction, layout: DataLayout): boolean {
  if (size.kind !== "int") return false;
  if (size.compact === -1) return true;
  const { allocatedType: type, count } = slot;
  if (count.kind !== "int" || !isSized(type) || (type.kind === "vector" && type.isScalable)) return false;
  return (
    size.compact >= (count.compact === 1 ? layout.storeSize(type) : Number(count.unsigned) * layout.allocSize(type))
  );
}

/** The slots whose markers must all go. */
class UnmarkedSlots {
  /** Every pointer that a dropped start may derive from. */
  private readonly sources = new Set<Value>();
  /** Where a dropped start has a pointer that could be any slot's. */
  private readonly functions = new Set<IrFunction | null>();

  addSourcesOf(pointer: Value): void {
    const pending = [pointer];
    for (let at = pending.pop(); at !== undefined; at = pending.pop()) {
      if (at.kind !== "instruction" || this.sources.has(at)) continue;
      this.sources.add(at);
      const same = at.opcode === "getelementptr" ? at.pointer : sameAddressOperand(at);
      if (same !== null) pending.push(same);
      else if (at.opcode === "select") pending.push(at.ifTrue, at.ifFalse);
      else if (at.opcode === "phi") for (const operand of at.operands) pending.push(operand);
      else if (at.opcode !== "alloca") this.functions.add(at.function);
    }
  }

  has(slot: AllocaInstruction): boolean {
    return this.sources.size > 0 && (this.sources.has(slot) || this.functions.has(slot.function));
  }
}

/** `markers` are all the old declarations, which are out of the module by now. */
export function upgradeLifetimes(upgrade: Upgrade, markers: readonly IrFunction[]): void {
  const { module, likeLlvm } = upgrade;
  const stripped = new Map<Value, Value>();
  const wholeSlotOf = ({ operands }: AnyCallInstruction): AllocaInstruction | null => {
    const root = stripPointerCasts(operands[1]!, stripped);
    if (root.kind !== "instruction" || root.opcode !== "alloca") return null;
    return likeLlvm || covers(operands[0]!, root, module.dataLayout) ? root : null;
  };

  // Markers share a few attribute lists, and later stages cache by a list's identity.
  const shifted = new Map<AttributeList, AttributeList>();
  const withoutSize = (list: AttributeList): AttributeList => {
    if (list.parameters.length === 0) return list;
    if (!shifted.has(list)) shifted.set(list, new AttributeList(list.fn, list.result, [list.parameter(1)]));
    return shifted.get(list)!;
  };

  const unmarked = new UnmarkedSlots();
  for (const marker of likeLlvm ? [] : markers.filter(isStart)) {
    for (const call of upgrade.callsTo(marker))
      if (wholeSlotOf(call) === null) unmarked.addSourcesOf(call.operands[1]!);
  }

  for (const marker of markers) {
    const name = isStart(marker) ? "llvm.lifetime.start" : "llvm.lifetime.end";
    let callee: IrFunction | null = null;
    forEachCall(upgrade, marker, (call) => {
      const slot = wholeSlotOf(call);
      upgrade.applied(lifetimeRule, call.sourceOffset);
      if (slot === null || unmarked.has(slot)) {
        upgrade.dropped(
          lifetimeRule,
          "lifetime markers of something other than a whole alloca",
          false,
          call.sourceOffset,
        );
        dropCall(call);
        return;
      }
      if (callee?.valueType.parameters[0] !== slot.type) callee = declareIntrinsic(module, name, [slot.type]);
      loseLikeLlvm(upgrade, call);
      call.attributes = withoutSize(call.operands[1]!.type === slot.type ? call.attributes : AttributeList.empty);
      redirect(call, callee, [slot]);
    });
  }
}
