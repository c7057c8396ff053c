/** Intrinsics that only tell or ask the optimiser something. */
import type { AttributeName, CallInstruction, Instruction } from "@wyrm/ir-core";
import { type Expansions, forAll } from "./expansion.ts";

/** A program does the same without their calls. */
export const droppedIntrinsics = `experimental.noalias.scope.decl fake.use pseudoprobe objc.clang.arc.use
  objc.clang.arc.noop.use objc.arc.annotation.bottomup.bbend objc.arc.annotation.bottomup.bbstart
  objc.arc.annotation.topdown.bbend objc.arc.annotation.topdown.bbstart dbg.assign`;

const sanitizers: Readonly<Record<string, AttributeName>> = {
  "allow.sanitize.address": "sanitize_address",
  "allow.sanitize.hwaddress": "sanitize_hwaddress",
  "allow.sanitize.memory": "sanitize_memory",
  "allow.sanitize.thread": "sanitize_thread",
};

/** An old `llvm.coro.end` gives the opposite answer. Only one earlier in the block is found. */
function endBefore(call: CallInstruction): Instruction | null {
  let at = call.previous;
  while (at !== null && !(at.opcode === "call" && at.calledFunction?.name.startsWith("llvm.coro.end.")))
    at = at.previous;
  return at?.type === call.type ? at : null;
}

export const hintExpansions: Expansions = {
  ...forAll(droppedIntrinsics, () => () => "done"),
  ...forAll(
    "allow.runtime.check allow.ubsan.check experimental.widenable.condition public.type.test",
    () =>
      (x, { type }) =>
        x.int(type, 1),
  ),
  ...forAll(
    Object.keys(sanitizers).join(" "),
    (name) =>
      (x, { type }) =>
        x.int(type, +x.function.attributes.fn.has(sanitizers[name]!)),
  ),
  "is.constant": (x, { type }, { kind }) => x.int(type, +(kind === "int" || kind === "float" || kind === "zero")),
  "expect.with.probability": (_x, _call, value) => value,
  ubsantrap: (x) => {
    x.intrinsic("llvm.trap");
    return "done";
  },
  "coro.is_in_ramp": (x, call) => {
    const end = endBefore(call);
    return end === null ? "impossible" : x.xor(end, true);
  },
};
