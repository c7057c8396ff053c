/** Loads, stores and atomics. x86-64 orders all but a store before a load, so only sequential stores cost more. */
import type { LowValue } from "../../low/function.ts";
import { Access, Op } from "../../low/opcodes.ts";
import { isInteger, type LowType, Ty } from "../../low/types.ts";
import { form } from "../encoding/forms.ts";
import { RAX } from "../encoding/operands.ts";
import { Base, Shape, sizedForms } from "../instructions.ts";
import { zeroExtendingForms } from "./extensions.ts";
import { NO_VALUE, type RmOperand, type Value } from "./instruction-builder.ts";
import type { Rule, Selection } from "./selection.ts";
import { popX87, popX87To, pushValue, pushX87 } from "./x87.ts";

/** By type, up to the first of 16 bytes. */
const LOAD = [...zeroExtendingForms, ...["movss", "movsd", "movups"].map((name) => form(`${name} xmm, xm`))];
const STORE = [...sizedForms("mov rm#, r#"), ...["movss", "movsd", "movups"].map((name) => form(`${name} m, xmm`))];
const STORE_IMMEDIATE = sizedForms("mov rm#, imm");
const EXCHANGE = sizedForms("xchg m#, r#");
const EXCHANGE_ADD = sizedForms("lock xadd m#, r#");
const COMPARE_EXCHANGE = sizedForms("lock cmpxchg m#, r#");
const FENCE = form("lock or m32, imm");
const PREFETCH = ["nta", "t2", "t1", "t0"].map((hint) => form(`prefetch${hint} m`));

interface InPlace {
  readonly withRegister: readonly number[];
  readonly withImmediate: readonly number[];
}

const inPlace = (name: string, operand = "rm#"): InPlace => ({
  withRegister: sizedForms(`${name} ${operand}, r#`),
  withImmediate: sizedForms(`${name} ${operand}, imm`),
});

const updates: Readonly<Record<number, InPlace>> = {
  [Op.Add]: inPlace("add"),
  [Op.Sub]: inPlace("sub"),
  [Op.And]: inPlace("and"),
  [Op.Or]: inPlace("or"),
  [Op.Xor]: inPlace("xor"),
};

export function loadFrom(s: Selection, type: LowType, rm: RmOperand): Value {
  if (type !== Ty.F80) return s.unary(LOAD[Math.min(type, Ty.F80)]!, type, rm);
  pushX87(s, type, rm);
  return popX87(s, type);
}

/** An `F80` is stored with its padding. */
export function storeValue(s: Selection, type: LowType, rm: RmOperand, value: Value): void {
  s.store(STORE[Math.min(type, Ty.F80)]!, rm, value);
}

/** As `storeValue`, of a low value that may be an immediate. */
export function storeTo(s: Selection, rm: RmOperand, id: LowValue): void {
  const { low } = s;
  const type = low.type[id]!;
  if (low.isSmallConst(id) || (type === Ty.F32 && low.op[id] === Op.Const)) {
    s.single(STORE_IMMEDIATE[isInteger(type) ? type : type - Ty.F32 + Ty.I32]!, rm, low.imm[id]!);
  } else {
    storeValue(s, type, rm, s.value(id));
  }
}

function applyInPlace(s: Selection, forms: InPlace, rm: RmOperand, operand: LowValue): Value {
  const type = s.low.type[operand]!;
  if (s.isImmediate(operand)) s.single(forms.withImmediate[type]!, rm, s.low.imm[operand]!);
  else s.store(forms.withRegister[type]!, rm, s.value(operand));
  return NO_VALUE;
}

function loadsWhatIsStored(s: Selection, load: LowValue, store: LowValue): boolean {
  const { type, a, imm } = s.low;
  return s.isFoldableLoad(load, type[load]!) && a[load] === a[store] && imm[load] === imm[store];
}

function exchange(s: Selection, forms: readonly number[], rm: RmOperand, operand: LowValue): Value {
  const type = s.low.type[operand]!;
  return s.binary(forms[type]!, type, s.value(operand), rm, 0, Shape.exchange);
}

function selectStore(s: Selection, id: LowValue): Value {
  const { low } = s;
  const stored = low.b[id]!;
  const type = low.type[stored]!;
  if (low.imm2[id]! & Access.Sequential) {
    exchange(s, EXCHANGE, s.addressOf(id), stored);
    return NO_VALUE;
  }
  if (type === Ty.F80) {
    pushValue(s, stored);
    popX87To(s, s.addressOf(id));
    return NO_VALUE;
  }
  const op = low.op[stored]!;
  const mayUpdate =
    s.isAbsorbable(stored, op) && isInteger(type) && !(low.imm2[id]! & (Access.Volatile | Access.Atomic));
  const forms = mayUpdate ? updates[op] : undefined;
  if (forms !== undefined) {
    const [a, b] = [low.a[stored]!, low.b[stored]!];
    if (loadsWhatIsStored(s, a, id)) return applyInPlace(s, forms, s.addressOf(id), b);
    if (op !== Op.Sub && loadsWhatIsStored(s, b, id)) return applyInPlace(s, forms, s.addressOf(id), a);
  }
  storeTo(s, s.addressOf(id), stored);
  return NO_VALUE;
}

function selectCompareSwap(s: Selection, id: LowValue): Value {
  const { low } = s;
  const type = low.type[id]!;
  s.store(COMPARE_EXCHANGE[type]!, s.address(low.a[id]!), s.value(low.c[id]!));
  s.machine.useFixed(s.right(id), RAX);
  return s.defineFixed(type, RAX);
}

function lockedRule(name: string): Rule {
  const forms = inPlace(`lock ${name}`, "m#");
  return (s, id) => applyInPlace(s, forms, s.address(s.low.a[id]!), s.low.b[id]!);
}

const lockedAdd = lockedRule("add");

export const memoryRules: Readonly<Record<number, Rule>> = {
  [Op.Load]: (s, id) => loadFrom(s, s.low.type[id]!, s.addressOf(id)),
  [Op.Store]: selectStore,
  [Op.CompareSwap]: selectCompareSwap,
  [Op.AtomicSwap]: (s, id) => exchange(s, EXCHANGE, s.address(s.low.a[id]!), s.low.b[id]!),
  [Op.AtomicAdd]: (s, id) =>
    s.low.uses[id] === 0 ? lockedAdd(s, id) : exchange(s, EXCHANGE_ADD, s.address(s.low.a[id]!), s.low.b[id]!),
  [Op.AtomicAnd]: lockedRule("and"),
  [Op.AtomicOr]: lockedRule("or"),
  [Op.AtomicXor]: lockedRule("xor"),
  [Op.Fence]: (s, id) => {
    // Any locked instruction is a full barrier, and quicker than `mfence`.
    if (s.low.imm[id] === 1) s.single(FENCE, s.at(Base.outgoing, 0, 0), 0);
    return NO_VALUE;
  },
  [Op.Prefetch]: (s, id) => {
    s.single(PREFETCH[s.low.imm[id]!]!, s.address(s.low.a[id]!));
    return NO_VALUE;
  },
};
