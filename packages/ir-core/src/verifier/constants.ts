/** The rules of constants. Each constant is examined once, however often it is used. */
import type {
  BlockAddress,
  Constant,
  ConstantExpression,
  ConstantWrapper,
  SimpleConstant,
} from "../constants/constants.ts";
import { isZero } from "../constants/create.ts";
import type { DataLayout } from "../data-layout.ts";
import { type GlobalValue, isGlobal } from "../globals.ts";
import { opcodes } from "../instructions/opcodes.ts";
import type { Module } from "../module.ts";
import { memberTypeOf, scalarTypeOf } from "../types/type-queries.ts";
import type { Type } from "../types/types.ts";
import type { Problem } from "./faults.ts";
import { operationProblem } from "./operations.ts";
import { SCALABLE, targetUses, traitsOf } from "./type-traits.ts";
import { isFirstClass, type TypeChecker } from "./types.ts";
import { firstProblem, Verdicts } from "./verdicts.ts";
import { outdated, typeName, valueName } from "./wording.ts";

export const STRUCTOR_LISTS: readonly string[] = ["llvm.global_ctors", "llvm.global_dtors"];
export const USED_LISTS: readonly string[] = ["llvm.used", "llvm.compiler.used"];

export class ConstantChecker {
  private readonly module: Module;
  private readonly types: TypeChecker;
  private readonly isForMetadata: boolean;
  private readonly verdicts: Verdicts;

  /** Metadata may mention globals whose address no code or data may take. */
  constructor(module: Module, types: TypeChecker, isForMetadata: boolean) {
    this.module = module;
    this.types = types;
    this.isForMetadata = isForMetadata;
    this.verdicts = new Verdicts(module.context.nextSerial);
  }

  problem(constant: Constant): Problem {
    if (constant.type.context !== this.module.context) return `${valueName(constant)} belongs to another context`;
    const known = this.verdicts.get(constant.serial);
    return known !== undefined ? known : this.verdicts.set(constant.serial, this.examine(constant));
  }

  /** Whether a global is one of this module's. */
  membershipProblem(global: GlobalValue): Problem {
    if (global.module !== this.module) return `${valueName(global)} belongs to another module`;
    return global.isInModule ? null : `${valueName(global)} has been removed from the module, but is still used`;
  }

  private examine(constant: Constant): Problem {
    if (isGlobal(constant)) {
      return this.membershipProblem(constant) ?? (this.isForMetadata ? null : addressProblem(constant));
    }
    return (
      this.types.problem(constant.type) ??
      firstProblem(constant.operands, (operand) => this.problem(operand)) ??
      this.ownProblem(constant)
    );
  }

  private ownProblem(constant: Constant): Problem {
    switch (constant.kind) {
      case "zero":
      case "undef":
      case "poison":
        return simpleProblem(constant);
      case "aggregate":
      case "splat":
        return membersProblem(constant);
      case "expression":
        return (
          (constant.sourceType && this.types.problem(constant.sourceType)) ??
          expressionProblem(constant, this.module.dataLayout)
        );
      case "blockaddress":
        return blockAddressProblem(constant);
      case "dso_local_equivalent":
      case "no_cfi":
      case "ptrauth":
        return wrapperProblem(constant);
      default:
        return null;
    }
  }
}

function addressProblem(global: GlobalValue): Problem {
  if (global.kind === "function" && global.isIntrinsic) {
    return `${valueName(global)} is an intrinsic, so it can only be called`;
  }
  const isList = STRUCTOR_LISTS.includes(global.name) || USED_LISTS.includes(global.name);
  return isList && global.kind === "variable" ? `${valueName(global)} is for the linker, and cannot be used` : null;
}

function simpleProblem({ kind, type }: SimpleConstant): Problem {
  const isRefused =
    !isFirstClass(type) || (kind === "zero" && type.kind === "target" && !targetUses(type).includes("zero"));
  return isRefused ? `${typeName(type)} has no ${kind === "zero" ? "zeroinitializer" : kind}` : null;
}

function membersProblem({ type, operands }: Constant): Problem {
  if (type.kind === "struct" && (type.isOpaque || type.fields.length !== operands.length)) {
    return `a constant of type ${typeName(type)} cannot have ${operands.length} members`;
  }
  return firstProblem(operands, (member, index) => {
    const wanted = memberTypeOf(type, index)!;
    if (member.type === wanted) return null;
    return `member ${index} of ${typeName(type)} must have type ${typeName(wanted)}, not ${typeName(member.type)}`;
  });
}

function expressionProblem(expression: ConstantExpression, layout: DataLayout): Problem {
  const { opcode, type, operands, sourceType, inRange } = expression;
  const { asConstant, permittedFlagBits } = opcodes[opcode];
  if (asConstant === "legacy") return outdated(`${opcode} as a constant expression`);
  if (asConstant === "never") return `${opcode} cannot be a constant expression`;
  if (expression.inRangeIndex !== null) return outdated("inrange on an index");
  if (expression.flagBits & ~permittedFlagBits) return `${opcode} cannot have the flags ${expression.flags.join(" ")}`;
  if (inRange !== null && inRange.start >= inRange.end) return "inrange must end after it starts";
  if (sourceType !== null && traitsOf(sourceType) & SCALABLE) {
    return `a constant getelementptr cannot step over ${typeName(sourceType)}: its size is not fixed`;
  }
  const problem = operationProblem(opcode, type, operands, sourceType);
  return problem ?? (opcode === "ptrtoaddr" ? addressWidthProblem(operands[0]!.type, type, layout) : null);
}

/** The one rule of a well-typed `ptrtoaddr` that needs the data layout. */
export function addressWidthProblem(from: Type, to: Type, layout: DataLayout): Problem {
  const pointer = scalarTypeOf(from);
  const integer = scalarTypeOf(to);
  if (pointer.kind !== "pointer" || integer.kind !== "integer") return null;
  const bits = layout.indexBits(pointer.addressSpace);
  return integer.bits === bits ? null : `ptrtoaddr must give i${bits}, the width of an address, not i${integer.bits}`;
}

function blockAddressProblem({ block, operands, type }: BlockAddress): Problem {
  const fn = operands[0]!;
  if (fn.kind !== "function") return `blockaddress needs a function, not ${valueName(fn)}`;
  if (fn.isDeclaration) return `blockaddress needs a function with a body, but ${valueName(fn)} is only declared`;
  if (block === fn.entry) return `the entry block of ${valueName(fn)} cannot have its address taken`;
  if (block.parent !== fn) return `blockaddress names ${valueName(block)}, which is not in ${valueName(fn)}`;
  return type === fn.type ? null : `a block of ${valueName(fn)} has an address of type ${typeName(fn.type)}`;
}

function wrapperProblem({ kind, operands, type }: ConstantWrapper): Problem {
  const [target, key, discriminator, address, deactivation] = operands as [Constant, ...Constant[]];
  if (kind === "no_cfi") return isGlobal(target) ? null : `no_cfi needs a global, not ${valueName(target)}`;
  if (kind === "dso_local_equivalent") {
    const isCode = isGlobal(target) && target.valueType.kind === "function";
    return isCode ? null : `dso_local_equivalent needs a function, not ${valueName(target)}`;
  }
  const { i32, i64 } = type.context;
  if (type.kind !== "pointer") return `ptrauth signs a pointer, not ${typeName(type)}`;
  if (key?.kind !== "int" || key.type !== i32) return "the key of ptrauth must be an i32 constant";
  if (discriminator?.kind !== "int" || discriminator.type !== i64) {
    return "the discriminator of ptrauth must be an i64 constant";
  }
  if (address?.type.kind !== "pointer") return "the address discriminator of ptrauth must be a pointer";
  const isSymbol = deactivation?.type.kind === "pointer" && (isGlobal(deactivation) || isZero(deactivation));
  return isSymbol ? null : "the deactivation symbol of ptrauth must be a global or null";
}
