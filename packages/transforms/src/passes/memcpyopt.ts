/**
 * Shortens the way that bytes take through `memcpy` and `memmove`.
 *
 *   before: memcpy(%temp, %a, 16)        after: memcpy(%temp, %a, 16)     ; for dse to remove
 *           memcpy(%b, %temp, 16)               memcpy(%b, %a, 16)
 *
 * It finds the one write that a copy reads on every path. A copy of a copy reads the original if that is unchanged, a
 * copy of a `memset` is a `memset`, a copy of untouched stack memory goes, and a call that fills a temporary fills the
 * copy's destination instead. A `memmove` that cannot overlap is a `memcpy`. Volatile operations stay as they are.
 * Cost: a few searches of bounded length for each copy. The CFG is unchanged.
 */
import {
  type AliasAnalysis,
  aliases,
  blockOrder,
  intrinsicOf,
  type Location,
  sourceOf,
  underlyingObjectOf,
} from "@wyrm/analyses";
import { alignAfter, returnsTwice } from "@wyrm/analyses/internal";
import {
  AttributeList,
  attribute,
  type CallInstruction,
  type Change,
  declareIntrinsic,
  type FunctionPass,
  type Instruction,
  type IrFunction,
  type PassContext,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { plainDestinationOf, statedAlignOf } from "../edits/accesses.ts";
import { createByteOffset } from "../edits/byte-offset.ts";
import { place } from "../edits/emit.ts";
import { eraseWithOperands } from "../edits/erase.ts";
import { mayRetype } from "../edits/retyping.ts";
import { beginsLifeOf, WriteFinder } from "../edits/write-finder.ts";
import { fillInPlace } from "./memcpyopt/fill-in-place.ts";

/** How often one copy is rewritten. */
const MAX_ROUNDS = 4;

export const memcpyopt: FunctionPass = { name: "memcpyopt", unit: "function", run };

function run(fn: IrFunction, context: PassContext): Change {
  const copies: CallInstruction[] = [];
  for (const block of context.analyses.get(blockOrder, fn).reversePostOrder) {
    for (let at = block.first; at !== null; at = at.next) {
      // The second return follows no edge.
      if (returnsTwice(at)) return "none";
      if (isPlainCopy(at)) copies.push(at);
    }
  }
  if (copies.length === 0) return "none";
  const rewriter = new CopyRewriter(fn, context);
  for (const first of copies) {
    let copy: CallInstruction | null = first;
    for (let round = 0; copy !== null && round < MAX_ROUNDS; round++) copy = rewriter.rewrite(copy);
  }
  return rewriter.change;
}

function isPlainCopy(instruction: Instruction): instruction is CallInstruction {
  const name = intrinsicOf(instruction);
  return (name === "llvm.memcpy" || name === "llvm.memmove") && plainDestinationOf(instruction) !== null;
}

/** A copy's metadata describes its two sides together, which says nothing of a third or of their overlap. */
function bare(location: Location): Location {
  return { ...location, access: null };
}

class CopyRewriter {
  change: Change = "none";
  private readonly fn: IrFunction;
  private readonly context: PassContext;
  private readonly aliases: AliasAnalysis;
  private readonly finder: WriteFinder;

  constructor(fn: IrFunction, context: PassContext) {
    this.fn = fn;
    this.context = context;
    this.aliases = context.analyses.get(aliases, fn);
    this.finder = new WriteFinder(this.aliases, context.analyses.get(blockOrder, fn));
  }

  /** Gives the copy that took its place, if one did. */
  rewrite(copy: CallInstruction): CallInstruction | null {
    const { aliases, finder } = this;
    const destination = bare(plainDestinationOf(copy)!);
    const source = bare(sourceOf(copy)!);
    if (source.size === 0 || aliases.offsetBetween(source.pointer, destination.pointer) === 0) {
      const isNeeded = source.size !== 0 && mayRetype(copy, this.context.analyses);
      return isNeeded ? null : this.remove(copy, "idle copies removed");
    }
    if (intrinsicOf(copy) === "llvm.memmove" && this.areApart(destination, source)) {
      const replacement = this.emitLike(copy, "llvm.memcpy", source.pointer, statedAlignOf(copy, 1));
      replacement.attachments = copy.attachments;
      this.remove(copy, "memmoves made memcpys");
      return replacement;
    }
    const object = underlyingObjectOf(source.pointer);
    const write = finder.lastWrite(copy, source, object);
    if (beginsLifeOf(object, write)) return this.remove(copy, "copies of undefined memory removed");
    if (write?.opcode !== "call") return null;
    if (plainDestinationOf(write) !== null) return this.forward(write, copy);
    if (!fillInPlace(write, copy, aliases, finder, this.context.analyses)) return null;
    this.context.remark(write, () => "the call now writes straight to where its result was copied");
    return this.remove(copy, "temporaries filled in place");
  }

  /** Makes a copy take its bytes from where `write` took them. */
  private forward(write: CallInstruction, copy: CallInstruction): CallInstruction | null {
    const offset = this.offsetWithin(write, copy);
    if (offset === null) return null;
    if (intrinsicOf(write) === "llvm.memset") {
      this.emitLike(copy, "llvm.memset", write.operands[1]!, 1);
      return this.remove(copy, "copies made memsets");
    }
    // A memmove may have overwritten its own source.
    if (intrinsicOf(write) !== "llvm.memcpy") return null;
    const original = bare(sourceOf(write)!);
    if (!this.finder.isUnchanged(original, write, copy)) return null;
    const layout = this.fn.module.dataLayout;
    const pointer = offset === 0 ? original.pointer : place(createByteOffset(original.pointer, offset, layout), copy);
    const destination = bare(plainDestinationOf(copy)!);
    const name = this.areApart(destination, { ...destination, pointer }) ? "llvm.memcpy" : "llvm.memmove";
    const replacement = this.emitLike(copy, name, pointer, alignAfter(statedAlignOf(write, 1), offset));
    this.remove(copy, "copies forwarded");
    return replacement;
  }

  /** Where the source of `copy` starts in what `write` wrote, if it lies wholly within. */
  private offsetWithin(write: CallInstruction, copy: CallInstruction): number | null {
    const written = plainDestinationOf(write)!;
    const read = sourceOf(copy)!;
    const offset = this.aliases.offsetBetween(written.pointer, read.pointer);
    if (offset === 0 && write.operands[2] === copy.operands[2]) return 0;
    if (offset === null || written.size === null || read.size === null) return null;
    return offset >= 0 && offset + read.size <= written.size ? offset : null;
  }

  private areApart(destination: Location, source: Location): boolean {
    return this.aliases.isConstant(source) || this.aliases.alias(destination, source) === "no";
  }

  /** A call with the destination and the length of `copy`, and another second argument. */
  private emitLike(copy: CallInstruction, name: string, second: Value, align: number): CallInstruction {
    const [destination, , length, isVolatile] = copy.operands as [Value, Value, Value, Value];
    const callee = declareIntrinsic(
      this.fn.module,
      name,
      name === "llvm.memset" ? [destination.type, length.type] : [destination.type, second.type, length.type],
    );
    const call = createInstruction(
      "call",
      copy.type,
      [destination, second, length, isVolatile, callee],
      callee.valueType,
    );
    call.attributes = AttributeList.empty.withSet(
      0,
      copy.attributes.parameter(0).filter(({ name }) => name === "align"),
    );
    if (copy.attributes.fn.has("strictfp")) call.attributes = call.attributes.with("fn", "strictfp");
    if (align > 1) call.attributes = call.attributes.with(1, attribute("align", align));
    call.setMetadata("DIAssignID", copy.getMetadata("DIAssignID"));
    return place(call, copy);
  }

  private remove(copy: CallInstruction, statistic: string): null {
    eraseWithOperands(copy);
    this.context.count(statistic);
    this.change = "instructions";
    return null;
  }
}
