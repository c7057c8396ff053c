/**
 * Moves a function's `llvm.gcroot` slots into one frame, which is on the list `llvm_gc_root_chain` while it runs.
 *
 *   before: %r = alloca ptr                         after: %frame = alloca { next, map, ptr }
 *           call void @llvm.gcroot(ptr %r, ptr null)       ; null the root, link the frame
 *           call void @f()                                 invoke void @f() ; with a cleanup that unlinks
 *           ret void                                       ; unlink, ret void
 *
 * The map is a constant `{ i32 roots, i32 metas, ptr meta[] }`, and the roots that have metadata come first.
 * Cost: linear in each function that has roots.
 */
import { intrinsicOf, mayThrow } from "@wyrm/analyses";
import { isMustTail } from "@wyrm/analyses/internal";
import {
  type AllocaInstruction,
  type BasicBlock,
  Builder,
  type CallInstruction,
  type Constant,
  constantAggregate,
  constantInt,
  type GlobalVariable,
  type Instruction,
  IrError,
  type IrFunction,
  type LandingPadInstruction,
  type Module,
  type ModulePass,
  type Type,
  zeroOf,
} from "@wyrm/ir-core";
import { isGcRoot, stripPointerCasts } from "@wyrm/ir-core/internal";
import { invokeLike } from "@wyrm/transforms/internal";
import { builderAt, refuse } from "../editing.ts";

const CHAIN = "llvm_gc_root_chain";
const PERSONALITY = "__gcc_personality_v0";
/** The link and the map come before the roots. */
const FIRST_ROOT = 2;

export const shadowStackLowering: ModulePass = {
  name: "shadow-stack-gc-lowering",
  unit: "module",
  run(module, context) {
    let isChanged = false;
    for (const fn of module.functions) {
      const { gcStrategy: strategy } = fn;
      if (strategy === null || strategy.useStatepoints || strategy.usesMetadata) continue;
      const marks = [...fn.instructions()].filter(isGcRoot);
      if (marks.length === 0) continue;
      lower(fn, marks);
      context.count("frames made");
      isChanged = true;
    }
    return isChanged ? "cfg" : "none";
  },
};

function chainOf(module: Module): GlobalVariable {
  const { ptr } = module.context;
  const chain = module.getGlobal(CHAIN) ?? module.addVariable(CHAIN, ptr);
  if (chain.kind !== "variable" || chain.valueType !== ptr || chain.isConstant)
    throw new IrError("invalid", module.origin.locate(chain.sourceOffset), `@${CHAIN} must be a variable of type ptr`);
  if (chain.isDeclaration) Object.assign(chain, { initializer: zeroOf(ptr), linkage: "linkonce" });
  return chain;
}

function typeOfRoot(slot: AllocaInstruction): Type {
  const { count, allocatedType, type } = slot;
  if (count.kind !== "int" || type.addressSpace !== 0) refuse(slot, "a root needs a fixed size, in address space 0");
  return count.unsigned === 1n ? allocatedType : type.context.arrayType(allocatedType, count.unsigned);
}

function mapOf(fn: IrFunction, rootCount: number, metadata: readonly Constant[]): GlobalVariable {
  const { module } = fn;
  const { context } = module;
  const list = constantAggregate(context.arrayType(context.ptr, metadata.length), metadata);
  const fields = [constantInt(context.i32, rootCount), constantInt(context.i32, metadata.length), list];
  const contents = constantAggregate(context.structType(fields.map(({ type }) => type)), fields);
  const map = module.addVariable(module.freeName(`__gc_${fn.name}`), contents.type, contents);
  return Object.assign(map, { linkage: "internal", isConstant: true });
}

function lower(fn: IrFunction, marks: readonly Instruction[]): void {
  const { module } = fn;
  const { context, dataLayout } = module;
  const roots = new Map<AllocaInstruction, Constant>();
  for (const mark of marks) {
    const slot = stripPointerCasts(mark.operands[0]!) as AllocaInstruction;
    if ((roots.get(slot)?.kind ?? "zero") === "zero") roots.set(slot, mark.operands[1] as Constant);
    mark.erase();
  }
  const hasMetadata = (slot: AllocaInstruction): boolean => roots.get(slot)!.kind !== "zero";
  const described = [...roots.keys()].filter(hasMetadata);
  const slots = [...described, ...[...roots.keys()].filter((slot) => !hasMetadata(slot))];
  const type = context.structType([context.ptr, context.ptr, ...slots.map(typeOfRoot)]);
  const chain = chainOf(module);

  const builder = new Builder(module).moveTo(fn.entry!.first!);
  const frame = builder.alloca(type, "gc.frame");
  const addresses = slots.map((slot, index) => {
    if (dataLayout.structLayout(type).offsets[FIRST_ROOT + index]! % (slot.align || 1) !== 0)
      refuse(slot, `a root cannot be aligned to ${slot.align} bytes in a shadow-stack frame`);
    frame.align = Math.max(frame.align, slot.align);
    const address = builder.field(frame, FIRST_ROOT + index, slot.name);
    builder.store(zeroOf(type.fields[FIRST_ROOT + index]!), address);
    return address;
  });
  const below = builder.load(chain, "gc.below");
  builder.store(below, frame);
  const metadata = described.map((slot) => roots.get(slot)!);
  builder.store(mapOf(fn, slots.length, metadata), builder.field(frame, 1, "gc.map"));
  builder.store(frame, chain);
  for (const [index, slot] of slots.entries()) {
    // A root lives as long as its frame.
    for (const { user } of slot.uses) if (intrinsicOf(user)?.startsWith("llvm.lifetime.")) user.erase();
    slot.replaceAllUsesWith(addresses[index]!);
    slot.erase();
  }

  catchEveryException(fn);
  for (const { last } of fn.blocks) {
    if (last!.opcode !== "ret" && last!.opcode !== "resume") continue;
    const exit = builderAt(isMustTail(last!.previous) ? last!.previous! : last!);
    exit.store(exit.load(frame, { type: context.ptr }), chain);
  }
}

/** On WebAssembly only Emscripten has landing pads. */
function lacksExceptions({ targetTriple }: Module): boolean {
  return targetTriple.startsWith("wasm") && !targetTriple.includes("emscripten");
}

/** Afterwards an exception leaves the function only by a `resume`. */
function catchEveryException(fn: IrFunction): void {
  const { module } = fn;
  const { context } = module;
  const usual = context.structType([context.ptr, context.i32]);
  const pads: LandingPadInstruction[] = [];
  const calls: CallInstruction[] = [];
  for (const at of fn.instructions()) {
    if (at.isPad || at.opcode === "resume") {
      const type = at.opcode === "resume" ? at.value.type : at.type;
      if (type !== usual) refuse(at, `a shadow stack needs landing pads of type ${usual}`);
      if (at.opcode === "landingpad") pads.push(at);
    }
    if (at.opcode !== "call" || isMustTail(at)) continue;
    // The callee now reaches the frame.
    if (at.tailKind === "tail") at.tailKind = null;
    if (mayThrow(at) && at.callee.kind !== "asm" && !at.calledFunction?.isIntrinsic) calls.push(at);
  }
  if (fn.attributes.fn.has("nounwind")) return;
  for (const pad of pads) resumeWhatItMisses(pad);
  if (calls.length === 0 || (pads.length === 0 && lacksExceptions(module))) return;
  fn.personality ??=
    module.getGlobal(PERSONALITY) ?? module.addFunction(PERSONALITY, context.functionType(context.i32, [], true));
  const builder = new Builder(module).moveTo(fn.addBlock("gc.cleanup"));
  builder.resume(builder.landingPad(usual, [], true));
  // From the end, so that no instruction moves twice.
  for (const call of calls.reverse()) turnIntoInvoke(call, builder.block);
}

/** A pad that only catches is passed over by other exceptions. As a cleanup it gets them, with the selector 0. */
function resumeWhatItMisses(pad: LandingPadInstruction): void {
  if (pad.isCleanup || pad.operands.some(({ kind, type }) => kind === "zero" && type.kind === "pointer")) return;
  pad.isCleanup = true;
  const block = pad.parent!;
  const handler = block.splitBefore(pad.next!, "gc.caught");
  const missed = block.parent!.addBlock("gc.missed");
  const builder = builderAt(block.last!, pad);
  const isMissed = builder.icmp("eq", builder.extractValue(pad, 1), 0);
  block.last!.erase();
  builder.moveTo(block).brIf(isMissed, missed, handler);
  builder.moveTo(missed).resume(pad);
}

function turnIntoInvoke(call: CallInstruction, cleanup: BasicBlock): void {
  const block = call.parent!;
  const rest = block.splitBefore(call.next!);
  const invoke = invokeLike(call, rest, cleanup);
  invoke.setMetadata("prof", null);
  block.last!.erase();
  block.append(invoke);
  call.replaceAllUsesWith(invoke);
  call.erase();
}
