/**
 * Replaces `llvm.gcread` and `llvm.gcwrite` by the embedder's barriers, or else by plain loads and stores.
 *
 *   before: call void @llvm.gcwrite(ptr %v, ptr %o, ptr %f)     after: call void @gc.write_barrier(ptr %v, ptr %o, ptr %f)
 *
 * A barrier may do more than the intrinsic declares, so what was inferred of the function and its callers is cleared.
 * Cost: one walk of each function that names a strategy.
 */
import { intrinsicOf } from "@wyrm/analyses";
import { type Builder, IrError, type IrFunction, type Module, type ModulePass, type Value } from "@wyrm/ir-core";
import { clearInferredAttributes } from "@wyrm/transforms/internal";
import { builderForCallAt } from "../editing.ts";

/** Code for each access to a managed field. The builder stands before the access, and `builder.function` has the strategy. */
export interface Barriers {
  /** Emits the whole read, and gives its value. The default is a load. */
  read?(builder: Builder, object: Value, field: Value): Value;
  /** Emits the whole write. The default is a store. */
  write?(builder: Builder, value: Value, object: Value, field: Value): void;
}

/** The pass `gc-lowering`, with barriers that a program emits. */
export function gcLoweringWith(barriers: Barriers): ModulePass {
  return loweringBy(() => barriers);
}

/** Calls `gc.read_barrier` and `gc.write_barrier`, where the module has them. */
export const gcLowering: ModulePass = loweringBy((module) => {
  const { ptr, void: nothing } = module.context;
  const find = (name: string, result: Value["type"], count: number): IrFunction | null => {
    const barrier = module.getFunction(name);
    const signature = module.context.functionType(result, new Array(count).fill(ptr));
    if (barrier === null || barrier.valueType === signature) return barrier;
    throw new IrError("invalid", module.origin.locate(barrier.sourceOffset), `@${name} must have type ${signature}`);
  };
  const [read, write] = [find("gc.read_barrier", ptr, 2), find("gc.write_barrier", nothing, 3)];
  return {
    read: (b, object, field) =>
      read === null || b.function === read ? b.load(field, { type: ptr }) : b.call(read, [object, field]),
    write: (b, value, object, field) =>
      void (write === null || b.function === write ? b.store(value, field) : b.call(write, [value, object, field])),
  };
});

function loweringBy(barriersOf: (module: Module) => Barriers): ModulePass {
  return {
    name: "gc-lowering",
    unit: "module",
    run(module, context) {
      if (!module.getFunction("llvm.gcread") && !module.getFunction("llvm.gcwrite")) return "none";
      const barriers = barriersOf(module);
      const changed = module.functions.filter((fn) => {
        const count = fn.gc === "" ? 0 : lowerIn(fn, barriers);
        if (count > 0) context.count("accesses lowered", count);
        return count > 0;
      });
      clearInferredAttributes(changed);
      return changed.length > 0 ? "cfg" : "none";
    },
  };
}

function lowerIn(fn: IrFunction, barriers: Barriers): number {
  const accesses = [...fn.instructions()].filter((at) => /^llvm\.gc(read|write)$/.test(intrinsicOf(at) ?? ""));
  for (const access of accesses) {
    const builder = builderForCallAt(access);
    const [first, second, third] = access.operands as readonly [Value, Value, Value];
    if (access.type.kind !== "void") {
      access.replaceAllUsesWith(
        barriers.read?.(builder, first, second) ?? builder.load(second, { type: access.type, name: access.name }),
      );
    } else if (barriers.write === undefined) {
      builder.store(first, third);
    } else {
      barriers.write(builder, first, second, third);
    }
    access.erase();
  }
  return accesses.length;
}
