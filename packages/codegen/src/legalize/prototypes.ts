/** What a target with typed calls must know of a callee: which function it is, and what that function takes. */
import type { Constant, FunctionType, IrFunction, Module, Value } from "@wyrm/ir-core";
import { AliasResolver } from "@wyrm/ir-core/internal";
import type { Target } from "../low/target.ts";
import type { AnyCall } from "./call-plan.ts";

export type Prototype = Pick<FunctionType, "result" | "parameters" | "isVariadic">;

/** Front ends declare C's `int f();` as variadic. Only for WebAssembly does clang add an attribute that says so. */
export function lacksPrototype({ valueType, isDeclaration, attributes, module }: IrFunction): boolean {
  if (!valueType.isVariadic || !isDeclaration) return false;
  if (attributes.fn.getString("no-prototype") !== undefined) return true;
  return valueType.parameters.length === 0 && !module.targetTriple.startsWith("wasm");
}

export class Prototypes {
  private readonly aliases = new AliasResolver();
  private readonly target: Target;
  private longestCalls: Map<IrFunction, AnyCall> | null = null;

  constructor(target: Target) {
    this.target = target;
  }

  /** Null unless the value is a function, or an alias or cast of one. */
  functionBehind(callee: Value): IrFunction | null {
    const { kind } = callee;
    const target = kind === "alias" || kind === "expression" ? this.aliases.resolve(callee as Constant) : callee;
    return target.kind === "function" ? target : null;
  }

  /** What a declaration leaves open is as in its call with the most arguments. */
  of(fn: IrFunction): Prototype {
    const namedCount = fn.isDeclaration ? this.target.namedCountOf?.(fn) : undefined;
    const isOpen = lacksPrototype(fn) || (namedCount ?? 0) > fn.valueType.parameters.length;
    const prototype = isOpen ? this.inferred(fn) : fn.valueType;
    if (namedCount === undefined) return prototype;
    return { result: prototype.result, parameters: prototype.parameters.slice(0, namedCount), isVariadic: true };
  }

  private inferred(fn: IrFunction): Prototype {
    this.longestCalls ??= this.findLongestCalls(fn.module);
    const call = this.longestCalls.get(fn);
    if (call === undefined)
      return { result: fn.valueType.result, parameters: fn.valueType.parameters, isVariadic: false };
    return { result: call.type, parameters: call.arguments.map(({ type }) => type), isVariadic: false };
  }

  private findLongestCalls(module: Module): Map<IrFunction, AnyCall> {
    const longest = new Map<IrFunction, AnyCall>();
    for (const caller of module.functions) {
      for (const call of caller.instructions()) {
        if (call.opcode !== "call" && call.opcode !== "invoke") continue;
        const callee = this.functionBehind(call.callee);
        if (callee?.isDeclaration && call.argumentCount > (longest.get(callee)?.argumentCount ?? -1))
          longest.set(callee, call);
      }
    }
    return longest;
  }
}
