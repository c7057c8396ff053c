/**
 * Prepares the invokes whose handlers need managed pointers.
 *
 * Only a `landingpad token` can be relocated from, and it does not give the exception. So where nothing looks at an
 * exception, the pads become tokens. Elsewhere the invoke moves to a small function that catches the exception and
 * reports it, and the caller makes a plain call:
 *
 *   before: invoke void @f() to %ok unwind %pad       after: call void @caller.catching(ptr %report)
 *           pad: %e = landingpad { ptr, i32 } ...            br i1 (report.isCaught), %pad, %ok
 *                                                            pad: %e = (report.exception)
 */
import {
  AttributeList,
  AttributeSet,
  Builder,
  type Constant,
  type GcStrategy,
  type Instruction,
  type InvokeInstruction,
  type IrFunction,
  isConstant,
  type LandingPadInstruction,
  type StructType,
  stringAttribute,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { builderAt, refuse } from "../editing.ts";
import { separateLandings } from "./edges.ts";
import { ManagedLiveness } from "./liveness.ts";
import { needsStatepoint } from "./safepoints.ts";

/** The code generator reads these of a function, and they must hold for the code that moves out of it too. */
const INHERITED = /^(uwtable|noredzone|frame-pointer|target-cpu|target-features|tune-cpu)$/;

/** Gives the functions that it has added. */
export function prepareUnwinding(fn: IrFunction, strategy: GcStrategy): IrFunction[] {
  const invokes = fn.blocks.flatMap(({ last }) => (last!.opcode === "invoke" && needsStatepoint(last!) ? [last] : []));
  if (invokes.length === 0) return [];
  const { atStart, movable } = new ManagedLiveness(fn, strategy);
  const needy = new Set(
    [...new Set(invokes.map((invoke) => invoke.unwindDestination))].filter(
      (block) => atStart[block.id]!.length > 0 || block.phis.some((phi) => movable.has(phi)),
    ),
  );
  const chosen = invokes.filter((invoke) => needy.has(invoke.unwindDestination));
  for (const { firstNonPhi: pad } of needy) {
    if (pad!.opcode !== "landingpad") refuse(pad!, `managed pointers cannot be relocated into a ${pad!.opcode}`);
    separateLandings(pad as LandingPadInstruction);
  }
  if (chosen.length === 0 || chosen[0]!.unwindDestination.first!.type.kind === "token") return [];

  const pads = fn.blocks.flatMap(({ firstNonPhi: pad }) => (pad!.opcode === "landingpad" ? [pad] : []));
  const resumes = fn.blocks.flatMap(({ last }) => (last!.opcode === "resume" ? [last] : []));
  if (resumes.length === 0 && pads.every((pad) => pad.useCount === 0)) {
    for (const pad of pads) retypeAsToken(pad);
    return [];
  }
  const { ptr, i32, i1 } = fn.module.context;
  const exception = fn.module.context.structType([ptr, i32]);
  if (pads[0]!.type !== exception) refuse(pads[0]!, `relocation needs landing pads of type token or ${exception}`);
  const report = builderAt(fn.entry!.first!).alloca(fn.module.context.structType([exception, i1]), "gc.report");
  for (const resume of resumes) resumeByCall(resume);
  return chosen.map((invoke) => catchApart(invoke, report, report.allocatedType as StructType));
}

function retypeAsToken(pad: LandingPadInstruction): void {
  const block = pad.parent!;
  const next = pad.next!;
  const builder = builderAt(next, pad);
  pad.erase();
  builder.landingPad(block.type.context.token, pad.operands as readonly Constant[], pad.isCleanup, pad.name);
}

/** LLVM deletes a `resume` that no cleanup pad of its own function leads to. */
function resumeByCall(resume: Instruction): void {
  const builder = builderAt(resume);
  const { module, block } = builder;
  const signature = module.context.functionType(module.context.void, [module.context.ptr]);
  const callee = module.getGlobal("_Unwind_Resume") ?? module.addFunction("_Unwind_Resume", signature);
  const attributes = AttributeList.empty.with("fn", "noreturn", stringAttribute("gc-leaf-function"));
  builder.call(callee, [builder.extractValue(resume.operands[0]!, 0)], { signature, attributes });
  resume.erase();
  builder.moveTo(block).unreachable();
}

/** Each function numbers the types that it catches in its own way, so a report gives the number of the clause. */
function translateSelector(b: Builder, exception: Value, pad: Instruction, to: "clause" | "type"): Value {
  const selector = b.extractValue(exception, 1);
  let translated: Value = selector;
  for (const [index, clause] of pad.operands.entries()) {
    if (clause.type.kind === "array") continue;
    const id = b.intrinsic("llvm.eh.typeid.for", [clause]);
    const [found, given] = to === "clause" ? [id, index + 1] : [index + 1, id];
    translated = b.select(b.icmp("eq", selector, found), given, translated);
  }
  return b.insertValue(exception, translated, 1);
}

function catchApart(invoke: InvokeInstruction, report: Value, reportType: StructType): IrFunction {
  const { normalDestination, unwindDestination, callee, type } = invoke;
  const fn = invoke.function!;
  const { module } = fn;
  if (invoke.bundles.length > 0)
    refuse(invoke, "an invoke with operand bundles needs a 'landingpad token' to relocate from");
  const pad = unwindDestination.first as LandingPadInstruction;
  const passed = [...invoke.arguments, ...(isConstant(callee) ? [] : [callee]), report];
  const signature = module.context.functionType(
    type,
    passed.map((value) => value.type),
  );
  const catcher = module.addFunction(module.freeName(`${fn.name}.catching`), signature);
  const inherited = AttributeSet.of(fn.attributes.fn.items.filter(({ name }) => INHERITED.test(name)));
  const attributes = AttributeList.empty.withSet("fn", inherited.with("noinline"));
  Object.assign(catcher, { linkage: "internal", gc: fn.gc, personality: fn.personality, attributes });

  const b = new Builder(module);
  const [entry, returned, caught] = [catcher.addBlock(), catcher.addBlock("returned"), catcher.addBlock("caught")];
  const parameters = catcher.arguments;
  const field = (record: Value, index: number): Value => b.field(record, index, { type: reportType });
  const inner = b
    .moveTo(entry)
    .invoke(
      isConstant(callee) ? callee : parameters.at(-2)!,
      parameters.slice(0, invoke.argumentCount),
      returned,
      caught,
      { signature: invoke.functionType, attributes: invoke.attributes, callingConvention: invoke.callingConvention },
    );
  inner.sourceOffset = invoke.sourceOffset;
  b.moveTo(returned).store(false, field(parameters.at(-1)!, 1));
  b.ret(type.kind === "void" ? undefined : inner);
  const exception = b.moveTo(caught).landingPad(pad.type, pad.operands as readonly Constant[], pad.isCleanup);
  b.store(translateSelector(b, exception, pad, "clause"), field(parameters.at(-1)!, 0));
  b.store(true, field(parameters.at(-1)!, 1));
  b.ret(type.kind === "void" ? undefined : zeroOf(type));

  const block = invoke.parent!;
  b.debugLocation = invoke.debugLocation;
  const call = b.moveTo(invoke).call(catcher, passed, invoke.name);
  call.sourceOffset = invoke.sourceOffset;
  const isCaught = b.load(field(report, 1));
  invoke.replaceAllUsesWith(call);
  invoke.erase();
  b.moveTo(block).brIf(isCaught, unwindDestination, normalDestination);
  b.moveTo(pad.next!);
  pad.replaceAllUsesWith(translateSelector(b, b.load(field(report, 0)), pad, "type"));
  pad.erase();
  return catcher;
}
