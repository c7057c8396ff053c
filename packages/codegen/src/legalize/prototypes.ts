/** What a target with typed calls must know of a callee: which function it is, and what that function takes. */
import type { Constant, FunctionType, IrFunction, Module, Value } from "@wyrm/ir-core";
import { AliasResolver } from "@wyrm/ir-core/internal";

export type Prototype = Pick<FunctionType, "result" | "parameters" | "isVariadic">;

/** Front ends declare C's `int f();` as variadic. Only for WebAssembly does clang add an attribute that says so. */
function lacksPrototype({ valueType, isDeclaration, attributes, module }: IrFunction): boolean {
  if (!valueType.isVariadic || !isDeclaration) return false;
  if (attributes.fn.getString("no-prototype") !== undefined) return true;
  return valueType.parameters.length === 0 && !module.targetTriple.startsWith("wasm");
}

export class Prototypes {
  private readonly aliases = new AliasResolver();
  private inferred: Map<IrFunction, Prototype> | null = null;

  /** Null unless the value is a function, or an alias or cast of one. */
  functionBehind(callee: Value): IrFunction | null {
    const { kind } = callee;
    const target = kind === "alias" || kind === "expression" ? this.aliases.resolve(callee as Constant) : callee;
    return target.kind === "function" ? target : null;
  }

  /** A function that has no prototype takes what its first call passes. */
  of(fn: IrFunction): Prototype {
    if (!lacksPrototype(fn)) return fn.valueType;
    this.inferred ??= this.infer(fn.module);
    const { result, parameters } = fn.valueType;
    return this.inferred.get(fn) ?? { result, parameters, isVariadic: false };
  }

  private infer(module: Module): Map<IrFunction, Prototype> {
    const inferred = new Map<IrFunction, Prototype>();
    for (const caller of module.functions) {
      for (const call of caller.instructions()) {
        if (call.opcode !== "call" && call.opcode !== "invoke") continue;
        const callee = this.functionBehind(call.callee);
        if (callee === null || inferred.has(callee) || !lacksPrototype(callee)) continue;
        inferred.set(callee, {
          result: call.type,
          parameters: call.arguments.map(({ type }) => type),
          isVariadic: false,
        });
      }
    }
    return inferred;
  }
}
