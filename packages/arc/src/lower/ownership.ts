/** Turns ownership operations into plain ones, and strips the conventions. */
import {
  Builder,
  type CallInstruction,
  constantInt,
  type Instruction,
  isCall,
  type Module,
  poisonOf,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { HEAP_TAG, heapNodeFlaw } from "@wyrm/ir-core/internal";
import { stripConventions } from "../model/conventions.ts";
import {
  allOperations,
  CONFINED,
  callOperation,
  type Operation,
  type OperationName,
  operationOf,
  SLOT_HEAP,
  VERBATIM,
} from "../model/operations.ts";

/** No block or edge changes. */
export function lowerOwnership(module: Module): void {
  const builder = new Builder(module);
  for (const fn of module.functions) {
    stripConventions(fn);
    for (const instruction of fn.instructions()) {
      if (!isCall(instruction)) continue;
      stripConventions(instruction);
      const operation = operationOf(instruction);
      if (instruction.opcode !== "call" || !operation?.isOwnership) continue;
      builder.moveTo(instruction).debugLocation = instruction.debugLocation;
      replaceCall(instruction, plainFormOf(builder, instruction, operation));
    }
  }
  for (const { symbol, isOwnership } of allOperations) {
    const fn = isOwnership ? (module.getFunction(symbol) ?? module.getFunction(VERBATIM + symbol)) : null;
    if (fn?.isDeclaration && fn.users.length === 0) fn.remove();
  }
}

/** Erases a call, and has its users take `result`. */
export function replaceCall(call: CallInstruction, result: Value): void {
  // In unreachable code an operation may be its own operand.
  if (call.type.kind !== "void") call.replaceAllUsesWith(result === call ? poisonOf(call.type) : result);
  call.erase();
}

/** Keeps what the call promises of its result, as metadata, so that the module stays one that LLVM can read. */
function withPromisesOf({ attributes: { result } }: CallInstruction, load: Instruction): Value {
  const { module } = load.function!;
  for (const name of ["nonnull", "noundef"] as const) if (result.has(name)) load.setMetadata(name, module.tuple([]));
  const align = result.get("align")?.value;
  if (typeof align === "bigint") load.setMetadata("align", module.tuple([constantInt(module.context.i64, align)]));
  return load;
}

/** Emits what the operation does, and gives its result. */
function plainFormOf(builder: Builder, call: CallInstruction, { name, strong }: Operation): Value {
  const { ptr } = builder.module.context;
  const [first, second, third] = call.operands as [Value, Value, Value];
  const confined = call.getMetadata(CONFINED);
  const inPlace = <T extends Instruction>(made: T): T => Object.assign(made, { sourceOffset: call.sourceOffset });
  const callPlain = (plain: OperationName, ...operands: Value[]): void => {
    const made = inPlace(callOperation(builder, plain, operands));
    if (call.bundles.length > 0) made.bundles = call.bundles;
    if (call.tailKind === "tail") made.tailKind = "tail";
    made.setMetadata(CONFINED, confined);
  };
  const inHeap = <T extends Instruction>(access: T): T => {
    const heap = call.getMetadata(SLOT_HEAP);
    if (heap !== null && heapNodeFlaw(heap) === null) access.setMetadata(HEAP_TAG, heap);
    return inPlace(access);
  };
  const load = (slot: Value): Value => withPromisesOf(call, inHeap(builder.load(slot, { type: ptr, name: call.name })));
  switch (name) {
    case "load_borrow":
      return load(second);
    case "take": {
      const value = load(first);
      inHeap(builder.store(zeroOf(ptr), first));
      return value;
    }
    case "store":
      if (confined === null && first.kind !== "zero" && third.kind !== "zero") callPlain("link", first, third);
      return inHeap(builder.store(third, second));
    default:
      if (strong !== null && first.kind !== "zero") callPlain(`nonshared_${strong}`, first);
      return first;
  }
}
