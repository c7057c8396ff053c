/** Atomic operations that a target lacks, as those that it has. */
import {
  type AtomicOperation,
  type AtomicUpdateInstruction,
  type CompareExchangeInstruction,
  type LoadInstruction,
  type StoreInstruction,
  scalarTypeOf,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { atomicOperations, eras, rawInstruction } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Emitter } from "../emitter.ts";
import { dated, expanded, RuleFamily, refused } from "../rule-family.ts";

const LOOP = "It becomes a loop around `cmpxchg`.";
const AS_INTEGER = "It works on an integer of the same size.";

export const atomicRules = {
  operations: new RuleFamily({
    id: "atomic-operations",
    outcome: "expanded",
    noun: "`atomicrmw` with",
    action: LOOP,
    names: () => dated(atomicOperations, eras.atomicOperations),
  }),
  floatExchange: expanded("atomic-float-exchange", 9, "`atomicrmw xchg` of a floating-point number", AS_INTEGER),
  pointerExchange: expanded(
    "atomic-pointer-exchange",
    15,
    "`atomicrmw xchg` of a pointer",
    `${AS_INTEGER} A non-integral pointer gets a loop around \`cmpxchg\`.`,
  ),
  vectorUpdates: expanded("atomic-vector-updates", 19, "`atomicrmw` on a vector", LOOP),
  vectorAccesses: expanded("atomic-vector-accesses", 22, "An atomic `load` or `store` of a vector", AS_INTEGER),
  failureOrdering: expanded(
    "failure-ordering",
    13,
    "A `cmpxchg` whose ordering on failure is stronger than on success",
    "The ordering on success is raised to match.",
  ),
  alignment: refused("atomic-alignment", 13, "A `cmpxchg` or `atomicrmw` that is aligned to less than its size"),
};

function alignNaturally(run: DowngradeRun, access: CompareExchangeInstruction | AtomicUpdateInstruction): void {
  if (!run.needs(atomicRules.alignment)) return;
  const size = run.module.dataLayout.storeSize(access.value.type);
  // Without a data layout, the size of a pointer is only a guess.
  const isKnown = access.value.type.kind !== "pointer" || run.module.dataLayout.text !== "";
  if (access.align < size && isKnown) run.forbid(atomicRules.alignment, `an under-aligned ${access.opcode}`);
  access.align = size;
}

export function downgradeCompareExchange(run: DowngradeRun, exchange: CompareExchangeInstruction): void {
  alignNaturally(run, exchange);
  const { ordering, failureOrdering } = exchange;
  const isStronger =
    failureOrdering === "seq_cst" ? ordering !== "seq_cst" : failureOrdering === "acquire" && ordering === "monotonic";
  if (!isStronger || !run.needs(atomicRules.failureOrdering)) return;
  exchange.ordering = failureOrdering!;
  run.applied(atomicRules.failureOrdering);
}

/** Returns whether the instruction was replaced. */
export function expandAtomicUpdate(x: Emitter, update: AtomicUpdateInstruction): boolean {
  const { run } = x;
  const { type, operation } = update;
  alignNaturally(run, update);
  if (operation === "xchg" && type.kind !== "integer") {
    const rule = type.kind === "pointer" ? atomicRules.pointerExchange : atomicRules.floatExchange;
    if (!run.needs(rule)) return false;
    run.applied(rule);
    const isOpaque = type.kind === "pointer" && run.module.dataLayout.isNonIntegral(type.addressSpace);
    return isOpaque ? retry(x, update) : accessAsInteger(x, update);
  }
  const rule = type.kind === "vector" ? atomicRules.vectorUpdates : null;
  const needed = atomicRules.operations.neededFor(operation, run) ?? (rule !== null && run.needs(rule) ? rule : null);
  if (needed === null) return false;
  run.applied(needed);
  return retry(x, update);
}

/** Returns whether the instruction was replaced. */
export function expandAtomicAccess(x: Emitter, access: LoadInstruction | StoreInstruction): boolean {
  if ((access.opcode === "load" ? access : access.value).type.kind !== "vector") return false;
  x.run.applied(atomicRules.vectorAccesses);
  return accessAsInteger(x, access);
}

function integerFor(x: Emitter, type: Type): Type {
  return type.context.integerType(x.module.dataLayout.sizeInBits(type));
}

/** The same bits as another type. One of the two types is an integer. */
function reinterpret(x: Emitter, value: Value, type: Type): Value {
  if (value.type === type) return value;
  const addresses = (pointers: Type): Type =>
    x.integersLike(pointers, x.module.dataLayout.sizeInBits(scalarTypeOf(pointers)));
  if (scalarTypeOf(type).kind === "pointer") return x.inttoptr(reinterpret(x, value, addresses(type)), type);
  if (scalarTypeOf(value.type).kind !== "pointer") return x.bitcast(value, type);
  return reinterpret(x, x.ptrtoint(value, addresses(value.type)), type);
}

function accessAsInteger(x: Emitter, access: LoadInstruction | StoreInstruction | AtomicUpdateInstruction): true {
  const { type } = access.opcode === "store" ? access.value : access;
  const integer = integerFor(x.before(access), type);
  const copy = access.clone();
  copy.name = "";
  if (copy.opcode !== "load") copy.setOperand(copy.opcode === "store" ? 0 : 1, reinterpret(x, copy.value, integer));
  if (copy.opcode !== "store") rawInstruction(copy).type = integer;
  // What these promise is about the old type.
  if (copy.opcode === "load") copy.attachments = [];
  x.insert(copy);
  x.replaceWith(copy.opcode === "store" ? null : reinterpret(x, copy, type));
  return true;
}

const updates: Partial<Record<AtomicOperation, (x: Emitter, old: Value, value: Value) => Value>> = {
  xchg: (_x, _old, value) => value,
  fadd: (x, old, value) => x.fadd(old, value),
  fsub: (x, old, value) => x.fsub(old, value),
  fmax: (x, old, value) => x.intrinsic("llvm.maxnum", [old, value]),
  fmin: (x, old, value) => x.intrinsic("llvm.minnum", [old, value]),
  fmaximum: (x, old, value) => x.intrinsic("llvm.maximum", [old, value]),
  fminimum: (x, old, value) => x.intrinsic("llvm.minimum", [old, value]),
  uinc_wrap: (x, old, limit) => x.select(x.icmp("uge", old, limit), 0, x.add(old, 1)),
  udec_wrap: (x, old, limit) => x.select(x.or(x.icmp("eq", old, 0), x.icmp("ugt", old, limit)), limit, x.sub(old, 1)),
  usub_cond: (x, old, value) => x.select(x.icmp("uge", old, value), x.sub(old, value), old),
  usub_sat: (x, old, value) => x.intrinsic("llvm.usub.sat", [old, value]),
};

/** The first guess is zero, which saves a load that would race: a failed `cmpxchg` gives what is there. */
function retry(x: Emitter, update: AtomicUpdateInstruction): false {
  x.before(update).replaceWithLoop((entry) => {
    const { type, operation, pointer, ordering, align, isVolatile, syncScope } = update;
    const held = type.kind === "pointer" ? type : integerFor(x, type);
    const guess = x.phi(held, [[zeroOf(held), entry]]);
    const old = reinterpret(x, guess, type);
    const value = operation === "udec_wrap" || operation === "usub_cond" ? x.steady(update.value) : update.value;
    const next = reinterpret(x, updates[operation]!(x, old, value), held);
    const pair = x.cmpxchg(pointer, guess, next, { ordering, align, isVolatile, syncScope });
    guess.addIncoming(x.extractValue(pair, 0), x.block);
    return { isDone: x.extractValue(pair, 1), result: old };
  });
  return false;
}
