/**
 * Turns each `getelementptr` with constant indices, as an instruction or a constant, into one offset in bytes.
 *
 *   before: getelementptr inbounds { i32, [4 x i16] }, ptr %p, i64 0, i32 1, i64 2
 *   after:  getelementptr inbounds i8, ptr %p, i64 8
 *
 * Sound because the offset is the same at the width of an index, and the flags stay true: they promise something of
 * every partial sum, and now only of the whole. `inrange` is counted from the result, so it stays too. Vectors of
 * addresses and scalable types are left alone, and so are the bodies of `optnone` functions.
 * Cost: one walk of the module, which rewrites each distinct constant once. The CFG is unchanged.
 */
import { type Gep, isGep } from "@wyrm/analyses/internal";
import {
  type Change,
  type ConstantInt,
  constantExpression,
  type GlobalUser,
  type Module,
  type ModulePass,
  type PassContext,
} from "@wyrm/ir-core";
import {
  constantMapper,
  createInstruction,
  forEachUserInBody,
  mapConstantsOf,
  rebuildConstant,
} from "@wyrm/ir-core/internal";
import { byteOffsetOf } from "../edits/byte-offset.ts";
import { replaceAndErase } from "../edits/erase.ts";

function run(module: Module, context: PassContext): Change {
  const { i8 } = module.context;
  let rewritten = 0;

  /** Null if the address stays as it is. */
  const newOffsetFor = (gep: Gep): ConstantInt | null => {
    const offset = byteOffsetOf(gep, module.dataLayout);
    if (offset === null || (gep.sourceType === i8 && gep.operands[1] === offset)) return null;
    rewritten++;
    return offset;
  };

  const rewriteConstant = constantMapper((original, operands) => {
    const constant = rebuildConstant(original, operands);
    if (constant.kind !== "expression" || !isGep(constant)) return constant;
    const offset = newOffsetFor(constant);
    if (offset === null) return constant;
    const { type, flags, inRange } = constant;
    return constantExpression("getelementptr", type, [operands[0]!, offset], { sourceType: i8, flags, inRange });
  });

  for (const global of module.globals) mapConstantsOf(global, rewriteConstant);
  for (const fn of module.functions) {
    if (fn.attributes.fn.has("optnone")) continue;
    forEachUserInBody(fn, (user: GlobalUser) => mapConstantsOf(user, rewriteConstant));
    for (const block of fn.blocks) {
      for (const gep of block) {
        if (gep.opcode !== "getelementptr") continue;
        const offset = newOffsetFor(gep);
        if (offset === null) continue;
        const replacement = createInstruction("getelementptr", gep.type, [gep.pointer, offset], i8);
        replacement.flags = gep.flags;
        replacement.debugLocation = gep.debugLocation;
        replacement.attachments = gep.attachments;
        replacement.sourceOffset = gep.sourceOffset;
        replacement.insertBefore(gep);
        replaceAndErase(gep, replacement);
      }
    }
  }
  context.count("addresses rewritten", rewritten);
  return rewritten > 0 ? "instructions" : "none";
}

export const byteOffsets: ModulePass = { name: "byte-offsets", unit: "module", run };
