/** The instructions that WebAssembly cannot run, beyond those that the legaliser refuses for every target. */
import { callingConventions, type Instruction, type InvokeInstruction, type Module } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { returnsTwice } from "../../legalize/call-plan.ts";
import { RECORDING_INTRINSIC } from "../../legalize/stack-maps.ts";
import { unsupported } from "../../legalize/unsupported.ts";

/** These differ from C's only in their registers. */
const CONVENTIONS = new Set<number>([
  ...(["ccc", "fastcc", "coldcc", "tailcc", "cxx_fast_tlscc"] as const).map((name) => callingConventions[name]),
  ...(["preserve_mostcc", "preserve_allcc", "x86_64_sysvcc"] as const).map((name) => callingConventions[name]),
]);

const FRAME_INTRINSIC = /^llvm\.(returnaddress|addressofreturnaddress|eh\.dwarf\.cfa)(\.|$)/;
const RAISING_FUNCTION =
  /^(__cxa_(re)?throw|_Unwind_(Raise|Forced|Resume)\w*|objc_exception_(re)?throw|_CxxThrowException)$/;
const VA_LIST_INTRINSIC = /^llvm\.va_(start|copy)(\.|$)/;

export function refuseConvention(convention: number): void {
  if (CONVENTIONS.has(convention)) return;
  const name = Object.entries(callingConventions).find(([, number]) => number === convention)?.[0];
  unsupported(`the calling convention '${name ?? `cc ${convention}`}'`);
}

/** A front end writes its target's `va_list` into the IR, and ours is a plain pointer. */
function foreignVaListOf({ targetTriple, dataLayout }: Module): string | null {
  if (targetTriple === "") return dataLayout.pointerBits() === 32 ? null : "the va_list of a 64-bit target";
  return targetTriple.startsWith("wasm32") ? null : `the va_list of '${targetTriple}'`;
}

function isMarkedNoUnwind({ attributes, callee }: InvokeInstruction): boolean {
  return attributes.fn.has("nounwind") || (callee.kind === "function" && callee.attributes.fn.has("nounwind"));
}

function onlyCleansUp({ unwindDestination }: InvokeInstruction): boolean {
  const pad = unwindDestination.firstNonPhi!;
  return pad.opcode === "landingpad" && pad.operands.length === 0;
}

/**
 * The target's `screen` for a module. One that stands alone can unwind only through a function that it declares. An
 * exception of the host ends a call as a trap does, with no cleanup, so only a pad that would catch it is refused.
 */
export function screenerFor(module: Module, standsAlone: boolean): (instruction: Instruction) => void {
  const neverUnwinds = standsAlone && ![...module.functions].some(({ name }) => RAISING_FUNCTION.test(name));
  const foreignVaList = foreignVaListOf(module);
  return (instruction) => {
    if (instruction.opcode === "va_arg") {
      if (foreignVaList !== null) unsupported(foreignVaList);
      return;
    }
    if (instruction.opcode !== "call" && instruction.opcode !== "invoke") unsupported("exception handling ('resume')");
    if (
      instruction.opcode === "invoke" &&
      !isMarkedNoUnwind(instruction) &&
      !(neverUnwinds && onlyCleansUp(instruction))
    )
      unsupported("exception handling ('invoke')");
    const { callee } = instruction;
    if (callee.kind !== "function" || !callee.isIntrinsic) {
      refuseConvention(instruction.callingConvention);
      if (returnsTwice(instruction)) unsupported("a call that returns twice, such as setjmp,");
    } else if (RECORDING_INTRINSIC.test(callee.name) || FRAME_INTRINSIC.test(callee.name)) {
      unsupported(`the intrinsic @${quoteName(callee.name)}`);
    } else if (foreignVaList !== null && VA_LIST_INTRINSIC.test(callee.name)) {
      unsupported(foreignVaList);
    }
  };
}
