/**
 * Lowers what Wyrm adds to the IR to what LLVM 22 accepts.
 *
 *   before: %p = load nonnull ptr, ptr %a                after: %p = load ptr, ptr %a, !nonnull !{}
 *           %q = inttoptr nonnull noundef i64 %n to ptr         %q = inttoptr i64 %n to ptr
 *                                                               call void @llvm.assume(i1 true) [ "nonnull"(ptr %q), ... ]
 *
 * A fact is dropped unless LLVM's spelling promises no more. A false `llvm.assume` is undefined behaviour, not poison,
 * so one is made only beside `noundef`. `!dereferenceable` is made only for memory that outlives the pointer's uses.
 * A custom GC strategy takes the name of its carrier.
 * Cost: nothing in a module without extensions; otherwise one walk, and a bounded search for each `dereferenceable`.
 */

import { factsOf, type ValueFacts } from "@wyrm/analyses";
import {
  type Attribute,
  AttributeList,
  Builder,
  type Change,
  constantInt,
  type Module,
  type ModulePass,
  type OperandBundle,
  type PassContext,
  scalarTypeOf,
  type Value,
} from "@wyrm/ir-core";
import { attributedValuesIn, floatClassBits, valueName } from "@wyrm/ir-core/internal";
import { outlivesUses } from "../edits/lifetime.ts";
import {
  type AttributedValue,
  attributeFor,
  DEREFERENCEABLE,
  type FactName,
  stateAsMetadata,
  VALUE_FACTS,
} from "../edits/value-attributes.ts";
import { exportGcStrategies } from "../globals/gc-carriers.ts";
import { silentContext } from "../runner/silent-context.ts";
import { expandIn } from "./expand-noalias.ts";

const LIFETIME_BUDGET = 10_000;

export const exportStockPass: ModulePass = { name: "export-stock", unit: "module", run };

/** The pass `export-stock` on its own, for a program that needs no other. The module must be valid. */
export function exportStock(module: Module): void {
  run(module, silentContext());
}

function run(module: Module, context: PassContext): Change {
  let change: Change = "none";
  for (const fn of module.functions) {
    const values = attributedValuesIn(fn);
    if (values.length === 0) continue;
    if (!fn.attributes.fn.has("optnone")) expandIn(fn, context);
    for (const value of values) lower(value, context);
    change = "instructions";
  }
  return exportGcStrategies(module) ? "instructions" : change;
}

function lower(value: AttributedValue, context: PassContext): void {
  const fn = value.function!;
  const facts = factsOf(value);
  const stated = value.attributes.result;
  const names = new Set(VALUE_FACTS.filter((name) => stated.has(name)));
  const drop = (name: FactName, reason: string): void => {
    context.remark(value, () => `dropped ${name} on ${valueName(value)}: ${reason}`);
    context.count("value attributes dropped");
  };
  value.attributes = AttributeList.empty;

  const lasting = DEREFERENCEABLE.filter((name) => names.has(name));
  if (lasting.length > 0 && !outlivesUses(value, () => fn.users.length > 0, LIFETIME_BUDGET)) {
    for (const name of lasting) {
      names.delete(name);
      drop(name, "the memory may be freed while the pointer is still in use");
    }
    // What they imply of the pointer itself stays true.
    names.add("nonnull").add("noundef");
  }

  const assumed: Attribute[] = [];
  for (const name of VALUE_FACTS) {
    const item = names.has(name) ? attributeFor(name, facts, value.type) : null;
    if (item === null || hasRangeWithGaps(value, name) || stateAsMetadata(value, item)) continue;
    const obstacle = obstacleToAssuming(value, name, facts);
    if (obstacle === null) assumed.push(item);
    else drop(name, obstacle);
  }
  if (assumed.length > 0) assume(value, assumed);
  context.count("values lowered");
}

/** Such metadata says more than one range can. */
function hasRangeWithGaps(value: AttributedValue, name: FactName): boolean {
  const known = name === "range" ? value.getMetadata(name) : null;
  return known?.kind === "tuple" && known.elements.length > 2;
}

function obstacleToAssuming({ type, function: fn }: AttributedValue, name: FactName, facts: ValueFacts): string | null {
  if (!facts.isNoUndef) return "LLVM could only assume it, which needs noundef";
  const attributes = fn!.attributes.fn;
  if (attributes.has("optnone") || attributes.has("strictfp")) return "the function is optnone or strictfp";
  const fits = name === "nofpclass" ? scalarTypeOf(type).kind === "float" : name !== "align" || type.kind === "pointer";
  return fits ? null : `LLVM cannot say it of ${type}`;
}

function assume(value: AttributedValue, items: readonly Attribute[]): void {
  const { module } = value.function!;
  const { i1, i32, i64 } = module.context;
  const builder = new Builder(module).moveTo(value.next!);
  builder.debugLocation = value.debugLocation;
  const bundles: OperandBundle[] = [];
  let condition: Value = constantInt(i1, 1);
  for (const item of items) {
    if (item.kind !== "integer") {
      bundles.push({ tag: item.name, values: [value] });
    } else if (item.name === "align") {
      bundles.push({ tag: item.name, values: [value, constantInt(i64, item.value)] });
    } else {
      const possible = constantInt(i32, BigInt(floatClassBits.all!) & ~item.value);
      condition = builder.intrinsic("llvm.is.fpclass", [value, possible]);
      if (condition.type !== i1) condition = builder.intrinsic("llvm.vector.reduce.and", [condition]);
    }
  }
  builder.intrinsic("llvm.assume", [condition], { bundles });
}
