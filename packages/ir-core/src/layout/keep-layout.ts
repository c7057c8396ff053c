/**
 * Keeps every byte where it was when the data layout changes, as when `i128` gains or loses 16-byte alignment.
 *
 *   before: %S = type { i32, i128 }                    after: %S = type <{ i32, [4 x i8], i128 }>
 *           getelementptr %S, ptr %p, i64 0, i32 1            getelementptr %S, ptr %p, i64 0, i32 2
 *
 * Only the types that describe memory change. Values keep theirs, since signatures and intrinsics depend on them,
 * so a whole aggregate is loaded or stored in parts. Whatever took its alignment from its type is given the old one.
 * Cost: nothing if no type in memory is affected, otherwise one walk of the module.
 */
import { AttributeList, type AttributeSet, attribute } from "../attributes/attributes.ts";
import { constantMapper, rebuildConstant } from "../constants/constant-mapper.ts";
import type { Constant } from "../constants/constants.ts";
import { constantExpression, constantInt, constantSplat, memberOf, poisonOf } from "../constants/create.ts";
import { forEachGlobalUser, mapConstantsOf } from "../global-uses.ts";
import type { GlobalValue, GlobalVariable } from "../globals.ts";
import { emitBefore, replaceInstruction } from "../instructions/emit.ts";
import { rawInstruction } from "../instructions/instruction.ts";
import {
  type Instruction,
  isCall,
  type LoadInstruction,
  type StoreInstruction,
} from "../instructions/instruction-types.ts";
import { fieldNumberOf } from "../instructions/result-types.ts";
import { memberTypeOf } from "../types/type-queries.ts";
import type { Type } from "../types/types.ts";
import { isConstant, type Value } from "../values.ts";
import { writable } from "../writable.ts";
import { type LayoutChange, MemoryTypes } from "./memory-types.ts";

/** Follows the work of `keepLayout`. */
export interface LayoutKeeping extends LayoutChange {
  /** The work has come to what has this source offset. */
  visit(sourceOffset: number): void;
  /** Something there has changed. */
  report(): void;
}

/** The most accesses that one `load` or `store` of an aggregate is split into. */
const MOST_PARTS = 1024;

/** `memoryTypes` are all the types that the module allocates, indexes or accesses. */
export function keepLayout(run: LayoutKeeping, memoryTypes: Iterable<Type>): void {
  const { module } = run;
  const types = new MemoryTypes(run);
  if (![...memoryTypes].some((type) => types.isAffected(type))) return;

  const keeper = new LayoutKeeper(run, types);
  forEachGlobalUser(module, (user) => {
    if ("sourceOffset" in user) run.visit(user.sourceOffset);
    mapConstantsOf(user, keeper.constant);
  });
  for (const global of module.globals) keeper.global(global);
  for (const fn of module.functions) for (const instruction of fn.instructions()) keeper.instruction(instruction);
  run.visit(-1);
}

/** A member of an aggregate that is laid out as before. */
interface Part {
  readonly type: Type;
  readonly path: readonly number[];
  readonly offset: number;
}

class LayoutKeeper {
  private readonly run: LayoutKeeping;
  private readonly types: MemoryTypes;

  constructor(run: LayoutKeeping, types: MemoryTypes) {
    this.run = run;
    this.types = types;
  }

  private memoryType(type: Type): Type {
    const kept = this.types.of(type);
    if (kept !== type) this.run.report();
    return kept;
  }

  readonly constant = constantMapper((constant, operands) => {
    if (constant.kind !== "expression" || constant.sourceType === null) return rebuildConstant(constant, operands);
    const { opcode, type, flags, inRange, inRangeIndex, sourceType } = constant;
    const details = { flags, inRange, inRangeIndex, sourceType: this.memoryType(sourceType) };
    return constantExpression(opcode, type, this.reindexed(sourceType, operands), details);
  });

  /** The operands of a `getelementptr`, with the indices that fields have in the memory type. */
  private reindexed<T extends Value>(sourceType: Type, operands: readonly T[]): (T | Constant)[] {
    let type: Type | null = sourceType;
    return operands.map((operand, i) => {
      if (i < 2 || type === null) return operand;
      const outer = type;
      const field = outer.kind === "struct" ? fieldNumberOf(operand) : 0;
      type = outer.kind === "array" ? outer.element : memberTypeOf(outer, field);
      if (outer.kind === "vector" && this.types.of(outer.element) !== outer.element) {
        this.run.refuse(`a getelementptr into ${outer} cannot be given its old offset`);
      }
      if (outer.kind !== "struct" || type === null) return operand;
      const index = constantInt(outer.context.i32, this.types.fieldIndex(outer, field));
      return operand.type.kind === "vector" ? constantSplat(operand.type, index) : index;
    });
  }

  global(global: GlobalValue): void {
    this.run.visit(global.sourceOffset);
    if (global.kind === "function") {
      global.attributes = this.attributeList(global.attributes);
      global.prefix &&= this.types.constantOf(global.prefix);
    } else if (this.types.isAffected(global.valueType)) {
      if (global.kind === "variable") {
        // LLVM's own lists of globals are not laid out as data.
        if (global.linkage !== "appending") global.align ||= this.oldAlignOf(global);
        global.initializer &&= this.types.constantOf(global.initializer);
      }
      writable<{ valueType: Type }>(global).valueType = this.types.of(global.valueType);
      this.run.report();
    }
  }

  private oldAlignOf({ valueType, isDeclaration, linkage }: GlobalVariable): number {
    const { before } = this.run;
    // Another module may define it, with no more than the type needs.
    if (isDeclaration || linkage === "available_externally") return before.abiAlign(valueType);
    const preferred = before.preferredAlign(valueType);
    // Back ends give 16 bytes to any definition that is larger than that.
    return before.sizeInBits(valueType) > 128 ? Math.max(preferred, 16) : preferred;
  }

  private attributeList(list: AttributeList): AttributeList {
    const sets = [list.fn, ...list.parameters];
    const [fn, ...parameters] = sets.map((set) => this.attributeSet(set, set !== list.fn));
    const isSame = fn === list.fn && parameters.every((set, i) => set === list.parameters[i]);
    return isSame ? list : new AttributeList(fn!, list.result, parameters);
  }

  private attributeSet(set: AttributeSet, isParameter: boolean): AttributeSet {
    const item = set.items.find((each) => each.kind === "type" && each.name !== "elementtype");
    if (item?.kind !== "type" || item.type === null || !this.types.isAffected(item.type)) return set;
    this.run.report();
    const retyped = set.with(attribute(item.name, this.types.of(item.type)));
    if (!isParameter || set.has("align")) return retyped;
    return retyped.with(attribute("align", this.run.before.abiAlign(item.type)));
  }

  instruction(instruction: Instruction): void {
    const raw = rawInstruction(instruction);
    this.run.visit(instruction.sourceOffset);
    if (instruction.opcode === "getelementptr") {
      const { sourceType, operands } = instruction;
      raw.setOperands(this.reindexed(sourceType, operands));
      raw.detail = this.memoryType(sourceType);
    } else if (instruction.opcode === "alloca") {
      raw.detail = this.memoryType(instruction.allocatedType);
    } else if (instruction.opcode === "load" || instruction.opcode === "store") {
      this.access(instruction);
    } else if (isCall(instruction)) {
      instruction.attributes = this.attributeList(instruction.attributes);
    }
  }

  private access(access: LoadInstruction | StoreInstruction): void {
    const type = access.opcode === "load" ? access.type : access.value.type;
    const parts = this.partsOf(type);
    // The verifier refuses an atomic aggregate, and an access through something that is not a pointer.
    if (parts[0]?.path.length === 0 || access.ordering !== null || access.pointer.type.kind !== "pointer") return;
    const { context } = type;
    let whole: Value = poisonOf(type);
    for (const part of parts) {
      const offset = constantInt(context.i64, part.offset);
      const { pointer } = access;
      const address =
        part.offset === 0 ? pointer : emitBefore(access, "getelementptr", pointer.type, [pointer, offset], context.i8);
      const piece =
        access.opcode === "load"
          ? emitBefore(access, "load", part.type, [address])
          : emitBefore(access, "store", context.void, [memberAt(access, part), address]);
      piece.isVolatile = access.isVolatile;
      piece.align = access.align;
      while (piece.align > 1 && part.offset % piece.align !== 0) piece.align /= 2;
      if (access.opcode === "load") whole = emitBefore(access, "insertvalue", type, [whole, piece], part.path);
    }
    if (access.opcode === "load") replaceInstruction(access, whole);
    else access.erase();
    this.run.report();
  }

  /** The largest members of a type that can be accessed as they are, in order. That may be the type itself. */
  private partsOf(whole: Type): Part[] {
    const { before } = this.run;
    const parts: Part[] = [];
    const pending: Part[] = [{ type: whole, path: [], offset: 0 }];
    for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
      const { type, path, offset } = part;
      if (this.types.of(type) === type || (type.kind !== "struct" && type.kind !== "array")) {
        parts.push(part);
        continue;
      }
      const count = type.kind === "struct" ? type.fields.length : type.length;
      if (parts.length + pending.length + path.length + count > MOST_PARTS) {
        this.run.refuse(`an access to a whole ${whole} would take more than ${MOST_PARTS} to keep its old offsets`);
      }
      for (let i = count - 1; i >= 0; i--) {
        const member = memberTypeOf(type, i)!;
        const start = type.kind === "struct" ? before.structLayout(type).offsets[i]! : i * before.allocSize(member);
        pending.push({ type: member, path: [...path, i], offset: offset + start });
      }
    }
    return parts;
  }
}

function memberAt(store: StoreInstruction, { type, path }: Part): Value {
  let member = isConstant(store.value) ? store.value : null;
  for (const index of path) member &&= memberOf(member, index);
  return member ?? emitBefore(store, "extractvalue", type, [store.value], path);
}
