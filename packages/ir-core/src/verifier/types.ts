/** The rules of types that `Context` does not enforce when it makes them. */
import type { Module } from "../module.ts";
import { partsOf } from "../types/type-queries.ts";
import type { StructType, TargetType, Type } from "../types/types.ts";
import type { Problem } from "./faults.ts";
import { RECURSIVE, targetUses, traitsOf } from "./type-traits.ts";
import { firstProblem, Verdicts } from "./verdicts.ts";
import { counted, outdated, typeName } from "./wording.ts";

/** The last release that let a struct hold itself. */
const LAST_WITH_RECURSION = 19;

export class TypeChecker {
  private readonly module: Module;
  private readonly verdicts: Verdicts;

  constructor(module: Module) {
    this.module = module;
    this.verdicts = new Verdicts(module.context.nextSerial);
  }

  /** It stops at named structs, whose bodies `structProblem` checks once each. */
  problem(type: Type): Problem {
    if (type.context !== this.module.context) return `the type ${typeName(type)} belongs to another context`;
    const known = this.verdicts.get(type.serial);
    return known !== undefined ? known : this.verdicts.set(type.serial, this.examine(type));
  }

  /** What is wrong with a type other than void as the result of an instruction. */
  resultProblem(type: Type): Problem {
    const isValue = isFirstClass(type) && type.kind !== "metadata";
    return isValue ? this.problem(type) : `an instruction cannot give a value of type ${typeName(type)}`;
  }

  /** Ask once the rest of the module has been checked, so that it is known whether anything uses the struct. */
  structProblem(struct: StructType): Problem {
    // In older input such a struct may have been named only by typed pointers, and is then never written out.
    const matters = (): boolean =>
      this.verdicts.get(struct.serial) !== undefined || this.module.origin.latest > LAST_WITH_RECURSION;
    if (traitsOf(struct) & RECURSIVE && matters())
      return `${typeName(struct)} holds a struct that holds itself, so it has no end`;
    return firstProblem(struct.fields, (field) => this.problem(field));
  }

  private examine(type: Type): Problem {
    switch (type.kind) {
      case "x86_mmx":
        return outdated("the type x86_mmx");
      case "pointer":
        return type.pointee === null ? null : outdated("a typed pointer");
      case "struct":
        if (type.isLiteral) break;
        return type.pool === this.module.pool ? null : `the type ${typeName(type)} belongs to another module`;
      case "vector":
        if (type.element.kind !== "target" || targetUses(type.element).includes("lane")) break;
        return `a vector element cannot have type ${typeName(type.element)}`;
      case "function": {
        const refused = type.parameters.find((parameter) => parameter.kind === "label" || !isFirstClass(parameter));
        if (refused === undefined) break;
        return `a parameter cannot have type ${typeName(refused)}`;
      }
      case "target": {
        const problem = targetParametersProblem(type);
        if (problem !== null) return problem;
      }
    }
    return firstProblem(partsOf(type), (part) => this.problem(part));
  }
}

/** Whether instructions can take and give values of this type. */
export function isFirstClass(type: Type): boolean {
  return type.kind === "struct" ? !type.isOpaque : type.kind !== "void" && type.kind !== "function";
}

const targetParameterCounts = new Map<string, readonly [types: number, integers: number]>([
  ["aarch64.svcount", [0, 0]],
  ["riscv.vector.tuple", [1, 1]],
  ["amdgcn.named.barrier", [0, 1]],
]);

function targetParametersProblem({ name, typeParameters, integerParameters }: TargetType): Problem {
  const counts = targetParameterCounts.get(name);
  if (counts === undefined || (counts[0] === typeParameters.length && counts[1] === integerParameters.length)) {
    return null;
  }
  return `the target type "${name}" takes ${counted(counts[0], "type")} and ${counted(counts[1], "integer")}`;
}
