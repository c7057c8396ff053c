/** The globals and flags through which a module speaks to the code generator. */
import { type Constant, type GlobalValue, IrError, isGlobal, type Module, memberOf } from "@wyrm/ir-core";
import { moduleFlag, quoteName } from "@wyrm/ir-core/internal";

export const DEFAULT_PRIORITY = 65535;

/** A function to run when the program starts or ends. */
export interface Structor {
  readonly priority: number;
  readonly function: Constant;
  /** It runs only if the linker keeps this. */
  readonly key: GlobalValue | null;
}

/** Whether the object file holds its definition. */
export const isDefinedHere = (global: GlobalValue): boolean =>
  !global.isDeclaration && global.linkage !== "available_externally";

const SPECIAL_NAMES = new Set(["llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"]);

/** Whether a variable is a message to the compiler, which takes up no memory. */
export const isSpecial = ({ name, section }: { name: string; section: string }): boolean =>
  section === "llvm.metadata" || SPECIAL_NAMES.has(name);

function elementsOf(module: Module, name: string): readonly Constant[] {
  const list = module.getGlobal(name);
  return list?.kind === "variable" ? (list.initializer?.operands ?? []) : [];
}

function globalBehind(constant: Constant | null): GlobalValue | null {
  let inner = constant;
  while (inner?.kind === "expression") inner = inner.operands[0]!;
  return isGlobal(inner) ? inner : null;
}

export const hasMetadata = (global: GlobalValue, kind: string): boolean =>
  "getMetadata" in global && global.getMetadata(kind) !== null;

/** What the linker must keep although nothing mentions it. What is `!associated` with another global may always stay. */
export function retainedGlobals(module: Module): Set<GlobalValue | null> {
  const associated = [...module.variables, ...module.functions].filter((global) => hasMetadata(global, "associated"));
  return new Set([...elementsOf(module, "llvm.used").map(globalBehind), ...associated]);
}

/** By rising priority, and within one priority in the module's order. */
export function structorsOf(module: Module, name: "llvm.global_ctors" | "llvm.global_dtors"): Structor[] {
  const structors: Structor[] = [];
  for (const entry of elementsOf(module, name)) {
    const [priority, target] = [memberOf(entry, 0), memberOf(entry, 1)];
    if (target === null || target.kind === "zero") break;
    const key = globalBehind(memberOf(entry, 2));
    if (priority?.kind !== "int" || (key !== null && !isDefinedHere(key))) continue;
    structors.push({ priority: Math.min(Number(priority.unsigned), DEFAULT_PRIORITY), function: target, key });
  }
  return structors.sort((a, b) => a.priority - b.priority);
}

/** The value of a module flag that is a string or an integer, as text. */
export function moduleFlagText(module: Module, name: string): string | null {
  const value = moduleFlag(module, name);
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null && "kind" in value && value.kind === "int"
    ? `${value.compact}`
    : null;
}

/** Whether the module has this flag with a value other than 0. */
export const hasModuleFlag = (module: Module, name: string): boolean => (moduleFlagText(module, name) ?? "0") !== "0";

/** Something about a global that we cannot compile. */
export function unsupportedIn(global: GlobalValue, problem: string): IrError {
  const at = global.module.origin.locate(global.sourceOffset);
  return new IrError("unsupported", at, `${problem}, in @${quoteName(global.name)}`);
}

/** Runs `action`, and makes a refusal that has no position name `global`. */
export function blaming<Result>(global: GlobalValue, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const isBare = error instanceof IrError && error.kind === "unsupported" && error.at === null;
    throw isBare ? unsupportedIn(global, error.problem) : error;
  }
}
