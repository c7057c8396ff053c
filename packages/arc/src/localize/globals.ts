/** What the constants of a module point to, and what its functions take and give. */
import { definitiveInitializerOf } from "@wyrm/analyses";
import { fixedSizeOf, isGep } from "@wyrm/analyses/internal";
import {
  type Constant,
  type DataLayout,
  type GlobalValue,
  type GlobalVariable,
  type IrFunction,
  isConstant,
  isGlobal,
  type Module,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { operationNamed } from "../model/operations.ts";
import { hasKnownBody, libraryRoleOf } from "./callees.ts";
import { escapeAt } from "./escapes.ts";
import { PointerSet, parameterShape, RESULT, type Region } from "./regions.ts";
import { ANYWHERE, exactly, offsetsOf, START, shapeOf } from "./shapes.ts";
import type { Solver } from "./solver.ts";
import { TracedFields } from "./traced-fields.ts";

export interface Signature {
  readonly parameters: readonly PointerSet[];
  readonly result: PointerSet;
}

export class Globals {
  readonly tracedFields = new TracedFields();
  private readonly solver: Solver;
  private readonly layout: DataLayout;
  private readonly data: Region;
  private readonly sets = new Map<Constant, PointerSet | null>();
  private readonly signatures = new Map<IrFunction, Signature>();

  constructor(module: Module, solver: Solver) {
    this.solver = solver;
    this.layout = module.dataLayout;
    this.data = solver.addRegion("data");
    // Every region exists before any is filled, since initializers may form cycles and long chains.
    const regions = module.variables.map((variable) => this.regionOfVariable(variable));
    for (const [index, variable] of module.variables.entries()) {
      if (variable.initializer !== null) this.fill(regions[index]!, variable.initializer, 0);
    }
    for (const alias of module.aliases) this.expose(alias.aliasee, alias);
    for (const ifunc of module.ifuncs) this.expose(ifunc.resolver, ifunc);
    for (const fn of module.functions) {
      if (fn.isDeclaration) continue;
      // A later pass may call the definition of an operation, whatever its linkage.
      if (!fn.hasLocalLinkage || fn.section !== "" || isRuntime(fn)) this.expose(fn, fn);
      for (const part of [fn.personality, fn.prefix, fn.prologue]) if (part !== null) this.expose(part, fn);
    }
  }

  /** A value narrower than this cannot take a reference to code that we do not see, or bring one from it. */
  isWide(type: Type): boolean {
    if (type.kind === "pointer") return true;
    if (type.kind === "void" || type.kind === "token" || type.kind === "metadata") return false;
    return (fixedSizeOf(type, this.layout) ?? Infinity) * 8 >= this.layout.pointerBits();
  }

  signatureOf(fn: IrFunction): Signature {
    let signature = this.signatures.get(fn);
    signature ??= { parameters: fn.arguments.map(() => new PointerSet()), result: new PointerSet() };
    this.signatures.set(fn, signature);
    return signature;
  }

  /** Null if the constant holds no pointer. */
  setOf(constant: Constant): PointerSet | null {
    if (constant.operands.length === 0 && !isGlobal(constant)) return null;
    let set = this.sets.get(constant);
    if (set === undefined) {
      set = this.compute(constant);
      this.sets.set(constant, set);
    }
    return set;
  }

  /** As `setOf`, once no constraint may be added; undefined for a constant that was not met. */
  solvedSetOf(value: Value): PointerSet | null | undefined {
    if (isGep(value) && value.operands[0]!.kind !== "zero") return this.solvedSetOf(value.operands[0]!);
    if (!isConstant(value) || (value.operands.length === 0 && !isGlobal(value))) return null;
    return this.sets.get(value);
  }

  private compute(constant: Constant): PointerSet | null {
    if (constant.kind === "function") return this.addressOfFunction(constant);
    if (isGlobal(constant)) return this.outsideGlobal(constant);
    if (constant.kind === "blockaddress") return this.addressOf(this.data);
    const parts = constant.operands.flatMap((operand) => this.setOf(operand) ?? []);
    if (isGep(constant) && constant.operands[0]!.kind !== "zero") {
      const base = this.setOf(constant.operands[0]!);
      return base && this.solver.shifted(base, offsetsOf(constant, this.layout));
    }
    if (parts.length === 0 && constant.type.kind !== "pointer") return null;
    const set = new PointerSet();
    if (constant.kind === "expression" && constant.opcode !== "addrspacecast" && constant.opcode !== "bitcast") {
      // Arithmetic on addresses may give any of them.
      for (const part of parts) this.solver.leak(part, this.solver.untracked);
      this.solver.addOutside(set, this.solver.untracked);
    } else {
      for (const part of parts) this.solver.copy(part, set);
    }
    return set;
  }

  private addressOf(region: Region): PointerSet {
    const set = new PointerSet();
    this.solver.add(set, region.pointer(START, true));
    return set;
  }

  private outsideGlobal(global: GlobalValue): PointerSet {
    const set = new PointerSet();
    this.solver.addOutside(set, escapeAt("global", global, global), true);
    return set;
  }

  private expose(constant: Constant, at: GlobalValue): void {
    const set = this.setOf(constant);
    if (set !== null) this.solver.leak(set, escapeAt(at.kind === "function" ? "boundary" : "global", at, at));
  }

  private regionOfVariable(variable: GlobalVariable): Region {
    const contents = definitiveInitializerOf(variable);
    const isFixed = variable.isConstant && contents !== null;
    const isData = isFixed && contents.operands.length === 0 && !isGlobal(contents);
    const region = isData ? this.data : this.solver.addRegion(isFixed ? "constant" : "variable");
    const isVisible = !variable.hasLocalLinkage || variable.section !== "" || contents === null;
    if (isVisible) this.solver.leakRegion(region, escapeAt("global", variable, variable));
    this.sets.set(variable, isVisible && !isFixed ? this.outsideGlobal(variable) : this.addressOf(region));
    return region;
  }

  private fill(region: Region, constant: Constant, offset: number): void {
    const { layout } = this;
    const { type } = constant;
    if (constant.kind === "aggregate" && (type.kind === "struct" || type.kind === "array")) {
      const offsets = type.kind === "struct" ? layout.structLayout(type).offsets : null;
      for (const [index, member] of constant.operands.entries()) {
        this.fill(region, member, offset + (offsets?.[index] ?? index * layout.allocSize(member.type)));
      }
      return;
    }
    const set = this.setOf(constant);
    if (set === null) return;
    const size = fixedSizeOf(type, layout);
    this.solver.copy(set, this.solver.written(region, shapeOf(size === null ? ANYWHERE : exactly(offset), size ?? 1)));
  }

  private addressOfFunction(fn: IrFunction): PointerSet {
    const { solver } = this;
    const region = solver.addRegion("function");
    if (fn.isDeclaration) {
      const keepsNothing = libraryRoleOf(fn) === "frees" || operationNamed(fn.name)?.name === "dealloc";
      return keepsNothing ? this.addressOf(region) : this.outsideGlobal(fn);
    }
    const { parameters, result } = this.signatureOf(fn);
    for (const { index, type } of fn.arguments) {
      if (this.isWide(type)) solver.copy(solver.read(region, parameterShape(index)), parameters[index]!);
    }
    if (this.isWide(fn.valueType.result)) solver.copy(result, solver.written(region, RESULT));
    if (hasKnownBody(fn) && !fn.valueType.isVariadic) {
      region.function = fn;
      return this.addressOf(region);
    }
    solver.leakRegion(region, escapeAt("boundary", fn, fn));
    return this.outsideGlobal(fn);
  }
}

function isRuntime({ name }: IrFunction): boolean {
  return operationNamed(name) !== null || name.startsWith("__rc_");
}
