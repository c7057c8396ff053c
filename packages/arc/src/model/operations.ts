/** The one table of reference-counting operations. Passes ask for a trait and do not list names. */

import {
  AttributeList,
  type Builder,
  type CallInstruction,
  type FunctionType,
  type IrFunction,
  type Module,
  memoryAttribute,
  type Operand,
  type Value,
} from "@wyrm/ir-core";
import { refusal } from "./refusal.ts";

interface Traits {
  readonly result: "ptr" | "void";
  readonly parameters: readonly ("ptr" | "i64")[];
  /** Whether it carries the contract that the ownership verifier checks. The others are plain. */
  readonly isOwnership: boolean;
  /** Whether it touches only its arguments' memory. Such an operation runs no hook. */
  readonly isLight: boolean;
  /** What it always does to the strong count of its first operand. A lock is not an acquire. */
  readonly strong: "acquire" | "release" | null;
  readonly weak: "acquire" | "release" | null;
  /** Whether it is atomic even on an unmarked object. */
  readonly isAtomic: boolean;
  /** Whether the result is its first operand under a new name. */
  readonly forwards: boolean;
  /** Which operand, an owned value, it consumes. */
  readonly consumes: number | null;
  /** Whether the result is an owned value, or a scope that the first operand lends. */
  readonly yields: "owned" | "scope" | null;
}

const plain: Traits = {
  result: "void",
  parameters: ["ptr"],
  isOwnership: false,
  isLight: false,
  strong: null,
  weak: null,
  isAtomic: false,
  forwards: false,
  consumes: null,
  yields: null,
};
const owning: Traits = { ...plain, isOwnership: true };
const renaming: Traits = { ...owning, result: "ptr", isLight: true, forwards: true };

/** The name of an operation, without `rc.` before it. */
export type OperationName =
  | ("alloc" | "dealloc" | "cast_untyped_to_nonshared" | "cast_to_shared_irreversible" | "link")
  | ("nonshared_acquire" | "nonshared_release" | "shared_acquire" | "shared_release")
  | ("weak_acquire" | "weak_release" | "weak_lock")
  | ("copy" | "move" | "destroy" | "borrow" | "end_borrow" | "load_borrow" | "store" | "take" | "adopt" | "forget");

const traits: Readonly<Record<OperationName, Traits>> = {
  alloc: { ...plain, result: "ptr", parameters: ["ptr", "i64"] },
  dealloc: plain,
  cast_untyped_to_nonshared: { ...plain, result: "ptr", isLight: true, forwards: true },
  cast_to_shared_irreversible: { ...plain, result: "ptr", forwards: true },
  nonshared_acquire: { ...plain, isLight: true, strong: "acquire" },
  nonshared_release: { ...plain, strong: "release" },
  shared_acquire: { ...plain, isLight: true, strong: "acquire", isAtomic: true },
  shared_release: { ...plain, strong: "release", isAtomic: true },
  link: { ...plain, parameters: ["ptr", "ptr"] },
  weak_acquire: { ...plain, isLight: true, weak: "acquire" },
  weak_release: { ...plain, weak: "release" },
  weak_lock: { ...plain, result: "ptr" },
  copy: { ...renaming, strong: "acquire", yields: "owned" },
  move: { ...renaming, consumes: 0, yields: "owned" },
  destroy: { ...owning, strong: "release", consumes: 0 },
  borrow: { ...renaming, yields: "scope" },
  end_borrow: { ...owning, isLight: true },
  load_borrow: { ...owning, result: "ptr", parameters: ["ptr", "ptr"], isLight: true, yields: "scope" },
  store: { ...owning, parameters: ["ptr", "ptr", "ptr"], consumes: 2 },
  take: { ...owning, result: "ptr", isLight: true, yields: "owned" },
  adopt: { ...renaming, yields: "owned" },
  forget: { ...renaming, consumes: 0 },
};

export interface Operation extends Traits {
  readonly name: OperationName;
  /** What IR calls, such as `rc.copy`. */
  readonly symbol: string;
  /** What lowered IR calls, such as `__rc_copy`. */
  readonly runtimeSymbol: string;
}

export const allOperations: readonly Operation[] = (Object.keys(traits) as OperationName[]).map((name) => ({
  ...traits[name],
  name,
  symbol: `rc.${name}`,
  runtimeSymbol: `__rc_${name}`,
}));

export const operations = Object.fromEntries(allOperations.map((each) => [each.name, each])) as Readonly<
  Record<OperationName, Operation>
>;

/** For Mach-O, clang puts this before an asm label. */
export const VERBATIM = "\x01";

/** The kind of the empty attachment which says that a nonshared operation only ever sees unmarked objects. */
export const CONFINED = "rc.confined";

/** On `rc.load_borrow`, `rc.store` and `rc.take`: the heap of the slot, which lowering puts on the access. */
export const SLOT_HEAP = "rc.heap";

const bySymbol: ReadonlyMap<string, Operation> = new Map(
  allOperations.flatMap((each) => [[each.symbol, each] as const, [VERBATIM + each.symbol, each] as const]),
);

/** The operation that has this symbol, in either spelling. */
export function operationNamed(symbol: string): Operation | null {
  return bySymbol.get(symbol) ?? null;
}

/** The operation that a value is a `call` of. Import turns an `invoke` of one into a `call`. */
export function operationOf(value: Value): Operation | null {
  if (value.kind !== "instruction" || value.opcode !== "call") return null;
  const callee = value.calledFunction;
  const operation = callee === null ? null : operationNamed(callee.name);
  return operation?.parameters.length === value.argumentCount ? operation : null;
}

export function signatureOf({ context }: Module, { result, parameters }: Operation): FunctionType {
  return context.functionType(
    context[result],
    parameters.map((type) => context[type]),
  );
}

export function attributesOf({ name, isLight }: Operation): AttributeList {
  const list = AttributeList.empty.with("fn", "nounwind");
  if (name === "alloc") return list.with("result", "noalias");
  return isLight
    ? list.with("fn", memoryAttribute("none", { argmem: "readwrite", inaccessiblemem: "readwrite" }))
    : list;
}

/** The module's function of this name, which is declared if need be. Throws if the name means something else. */
export function functionNamed(
  module: Module,
  symbol: string,
  signature: FunctionType,
  attributes: AttributeList,
): IrFunction {
  const known = module.getGlobal(symbol);
  if (known === null) return Object.assign(module.addFunction(symbol, signature), { attributes });
  if (known.kind === "function" && known.valueType === signature) return known;
  const found = known.kind === "function" ? `has type ${known.valueType}` : "is not a function";
  throw refusal(
    module,
    known.sourceOffset,
    `@${symbol.replace(VERBATIM, "")} must have type ${signature}, but it ${found}`,
  );
}

/** The module's declaration of an operation, which is added if need be. */
export function declare(module: Module, which: Operation | OperationName): IrFunction {
  const operation = typeof which === "string" ? operations[which] : which;
  const verbatim = VERBATIM + operation.symbol;
  const symbol =
    module.getGlobal(operation.symbol) === null && module.getGlobal(verbatim) ? verbatim : operation.symbol;
  return functionNamed(module, symbol, signatureOf(module, operation), attributesOf(operation));
}

/** Calls an operation where the builder stands. */
export function callOperation(
  builder: Builder,
  which: Operation | OperationName,
  operands: readonly Operand[],
  name?: string,
): CallInstruction {
  return builder.call(declare(builder.module, which), operands, name);
}
