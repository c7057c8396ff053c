/** Intrinsics about stack frames and jumps out of them. */
import { type AnyCallInstruction, AttributeSet, constantInt, type Type, zeroOf } from "@wyrm/ir-core";
import type { Upgrade } from "../rule.ts";
import { constantArgument, Emitter, passOn, type Rewrite, replaceCall, retarget } from "./editing.ts";

function upgradeTrampoline(call: AnyCallInstruction): void {
  const values = call.arguments;
  passOn(call, new Emitter(call, "after").callIntrinsic("llvm.adjust.trampoline", [values[0]!], call.type));
  call.attributes = call.attributes.withSet("result", AttributeSet.empty);
  retarget(call, "llvm.init.trampoline", values, call.type.context.void);
}

/** What `llvm.frameallocate` returned was as aligned as the stack. */
const STACK_ALIGNMENT = 16;

function upgradeFrameAllocation(call: AnyCallInstruction): void {
  const { context } = call.type;
  const bytes: Type = context.arrayType(context.i8, constantArgument(call, 0, "size").unsigned);
  const emitter = new Emitter(call);
  const slot = emitter.emit("alloca", context.ptr, [constantInt(context.i32, 1)], bytes);
  slot.align = STACK_ALIGNMENT;
  emitter.callIntrinsic("llvm.localescape", [slot], context.void);
  replaceCall(call, slot);
}

function upgradeFrameRecovery(call: AnyCallInstruction): void {
  const values = call.arguments;
  if (values.length === 2) values.push(zeroOf(call.type.context.i32));
  retarget(call, "llvm.localrecover", values);
}

function upgradeJump(call: AnyCallInstruction, { module }: Upgrade, [name]: RegExpExecArray): void {
  const callee = module.getGlobal(name) ?? module.addFunction(name, call.functionType);
  call.callee = callee;
  call.attributes = call.attributes.with("fn", name.endsWith("setjmp") ? "returns_twice" : "noreturn");
  if (call.opcode === "call") call.tailKind = null;
}

const escapeRule = {
  id: "frame-allocation",
  release: 3.7,
  change: "`llvm.frameallocate` and `llvm.framerecover` gave way to `llvm.localescape` and `llvm.localrecover`.",
  action: "The allocation becomes an `alloca` that escapes, and is recovered by its index.",
};

export const frameChanges: readonly Rewrite[] = [
  {
    rule: {
      id: "trampoline-address",
      release: 3.0,
      change: "`llvm.init.trampoline` no longer returns the address to call.",
      action: "A call of `llvm.adjust.trampoline` follows it and gives the address.",
    },
    names: /^init\.trampoline$/,
    isOld: ({ result, parameters }) => result.kind === "pointer" && parameters.length === 3,
    rewrite: upgradeTrampoline,
  },
  { rule: escapeRule, names: /^frameallocate$/, isUnknownToLlvm: true, rewrite: upgradeFrameAllocation },
  { rule: escapeRule, names: /^framerecover$/, isUnknownToLlvm: true, rewrite: upgradeFrameRecovery },
  {
    rule: {
      id: "outlined-handlers",
      release: 3.8,
      change:
        "Funclets replaced the intrinsics with which 3.7 handled exceptions on Windows, such as `llvm.eh.actions`.",
      action: "A call of one is an error: the handlers' nesting, which funclets need, is not in the IR.",
    },
    names: /^(eh\.(actions|begincatch|endcatch|unwindhelp|parentframe)|x86\.seh\.(restoreframe|exceptioninfo))$/,
    isUnknownToLlvm: true,
    rewrite: (call, upgrade, [name]) => {
      const problem = `llvm.${name} belongs to the Windows exception handling of LLVM 3.7, which does not say how handlers nest; funclets need that, so compile the source again`;
      upgrade.refuse("unsupported", problem, call.sourceOffset);
    },
  },
  {
    rule: {
      id: "jump-intrinsics",
      release: 10,
      change: "`llvm.setjmp`, `llvm.longjmp`, `llvm.sigsetjmp` and `llvm.siglongjmp` were removed.",
      action: "Calls go to the C library's functions of those names.",
    },
    names: /^(?:sig)?(?:set|long)jmp$/,
    isUnknownToLlvm: true,
    rewrite: upgradeJump,
  },
];
