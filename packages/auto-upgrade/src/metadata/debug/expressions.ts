/** The operations of `DIExpression` in text from before LLVM 5. Bitcode dates each expression, so its reader does this. */
import { type DebugRecord, isConstant, isNode, type MetadataOperand, type Module } from "@wyrm/ir-core";
import { allNodes } from "@wyrm/ir-core/internal";
import { debugExpressions } from "../rules.ts";
import { type DebugEdit, instructionsOf } from "./debug-edit.ts";

export type Operations = readonly (number | bigint)[];

export const DEREF = 0x06;
export const CONSTU = 0x10;
const SWAP = 0x16;
const XDEREF = 0x18;
const MINUS = 0x1c;
const PLUS = 0x22;
export const PLUS_UCONST = 0x23;
const PIECE = 0x93;
const BIT_PIECE = 0x9d;
export const STACK_VALUE = 0x9f;
const FRAGMENT = 0x1000;

/** The offset and size in bits of the part of a variable that an expression describes; null for the whole. */
export function fragmentOf(elements: Operations): readonly [offset: bigint, size: bigint] | null {
  return elements.at(-3) === FRAGMENT ? [BigInt(elements.at(-2)!), BigInt(elements.at(-1)!)] : null;
}

/** An expression with one more operation as the last step of its computation. */
export function withOperation(elements: Operations, operation: number): Operations {
  let end = elements.length - (fragmentOf(elements) === null ? 0 : 3);
  const isArgument = elements[end - 2] === PLUS_UCONST || elements[end - 2] === CONSTU;
  if (elements[end - 1] === STACK_VALUE && !isArgument) end--;
  return [...elements.slice(0, end), operation, ...elements.slice(end)];
}

/** The current spelling of operations of LLVM 3.6 to 4; null if they are not such. */
export function currentOperations(old: Operations): Operations | null {
  const current: (number | bigint)[] = [];
  let next = 0;
  const argument = (): number | bigint => old[next++] ?? 0;
  while (next < old.length) {
    const operation = argument();
    if (operation === PLUS) current.push(PLUS_UCONST, argument());
    else if (operation === MINUS) current.push(CONSTU, argument(), MINUS);
    else if (operation === CONSTU) current.push(CONSTU, argument());
    else if (operation === BIT_PIECE || operation === FRAGMENT) current.push(FRAGMENT, argument(), argument());
    else if (operation === PIECE) current.push(FRAGMENT, BigInt(argument()) * 8n, BigInt(argument()) * 8n);
    else if ([DEREF, SWAP, XDEREF, STACK_VALUE].includes(operation as number)) current.push(operation);
    else return null;
  }
  return next === old.length ? current : null;
}

/** Whether it would take more from the stack than is there, or has an operation that LLVM 22 refuses. */
function canOnlyBeOld(elements: Operations): boolean {
  const first = elements.find((element) => element !== DEREF);
  return (first === PLUS || first === MINUS || elements.at(-3) === BIT_PIECE) && currentOperations(elements) !== null;
}

/** The grammar of LLVM 4 differs little from that of 5, and a lone `DW_OP_deref` is valid in both. */
function hasSignsOfRelease4(edit: DebugEdit): boolean {
  if (edit.all("DINamespace").some((namespace) => namespace.get("file") !== null)) return true;
  const isOldClang = (producer: string): boolean => /clang version (3\.9|4)\./.test(producer);
  return !edit.upgrade.likeLlvm && edit.all("DICompileUnit").some((unit) => isOldClang(unit.get("producer")));
}

export function upgradeExpressions(edit: DebugEdit): void {
  const { module } = edit;
  const { format, earliest, latest } = module.origin;
  if (format !== "text" || earliest >= 5) return;
  const expressions = allNodes(module).filter(({ kind, values }) => kind === "DIExpression" && values.length > 0);
  if (expressions.length === 0) return;
  const isOld = latest < 5 || expressions.some(({ values }) => canOnlyBeOld(values as Operations));
  if (!isOld && !hasSignsOfRelease4(edit)) return;
  for (const expression of expressions) {
    const old = expression.values as Operations;
    const current = currentOperations(old);
    if (current === null || current.every((element, index) => element === old[index])) continue;
    expression.values = [...module.diExpression(current).elements];
    edit.changed(debugExpressions, expression);
  }
  for (const { debugRecords } of instructionsOf(module)) {
    for (const record of debugRecords) {
      if (placeDereference(record, module)) edit.changed(debugExpressions, record);
    }
  }
}

/** Whether an address had no frame slot: that of an argument, or of an array of variable length. */
function isInRegister(address: MetadataOperand | undefined): boolean {
  if (typeof address !== "object") return false;
  if (address.kind !== "instruction") return address.kind === "argument";
  return address.opcode === "alloca" && !isConstant(address.count);
}

/**
 * A leading `DW_OP_deref` used to say "the variable is in memory, not in this register". For a value, that is now a
 * last step. For an address, declaring it says so already. Returns whether the record changed.
 */
export function placeDereference(record: DebugRecord, module: Module): boolean {
  const [location, , expression] = record.operands;
  if (!isNode(expression, "DIExpression") || expression.elements[0] !== DEREF) return false;
  const rest = expression.elements.slice(1);
  if (record.kind !== "value" && !isInRegister(location)) return false;
  const current = module.diExpression(record.kind === "value" ? withOperation(rest, DEREF) : rest);
  record.setOperand(2, current);
  return current !== expression;
}
