/** One function under construction: its variables, its place in the source, and its run-time checks. */
import type { RcBuilder } from "@wyrm/arc";
import type { Builder, DebugInfoBuilder, IrFunction, LocalScope, Value } from "@wyrm/ir-core";
import type { Program } from "./checker.ts";
import type { Layout } from "./layout.ts";
import type { Library } from "./library.ts";
import type { Position } from "./source.ts";
import type { Func, Variable } from "./syntax.ts";

/** What all the functions of a program share. */
export interface Unit {
  readonly fileName: string;
  readonly program: Program;
  readonly layout: Layout;
  readonly library: Library;
  readonly rc: RcBuilder;
  readonly debug: DebugInfoBuilder;
  /** A function's IR. Its body is generated later. */
  functionOf(source: Func): IrFunction;
}

export class Frame {
  readonly unit: Unit;
  readonly b: Builder;
  /** How deep its callees are. */
  readonly depth: Value;
  private readonly scope: LocalScope;
  private readonly slots = new Map<Variable, Value>();
  /** The slots that own a reference, in the order of their declarations. */
  private readonly owners: Value[] = [];

  constructor(unit: Unit, { name, at }: Func, fn: IrFunction) {
    this.unit = unit;
    this.b = unit.rc.builder.moveTo(fn.addBlock("entry"));
    this.scope = unit.debug.subprogram(fn, { name, line: at.line, type: unit.debug.functionType(null, []) });
    this.locate(at);
    this.depth = this.b.add(fn.arguments[0]!, 1, "depth");
    this.panicIf(this.b.icmp("ugt", this.depth, 2000), at, "calls are nested too deeply");
  }

  /** What is built next comes from this place. */
  locate({ line, column }: Position): void {
    this.b.debugLocation = this.unit.debug.location(this.scope, line, column);
  }

  panicIf(condition: Value, { line, column }: Position, problem: string): void {
    const { b, unit } = this;
    const [failed, passed] = [b.function.addBlock("panic"), b.function.addBlock()];
    b.brIf(condition, failed, passed);
    b.moveTo(failed).call(unit.library.panic, [b.string(`${unit.fileName}:${line}:${column}: panic: ${problem}`)]);
    b.unreachable();
    b.moveTo(passed);
  }

  /** The variable takes over an owned value. */
  declare(variable: Variable, value: Value, convention: "owned" | "borrowed" = "owned"): void {
    const slot = this.b.stackSlot(value.type, variable.name);
    this.b.store(value, slot);
    this.slots.set(variable, slot);
    if (convention === "owned" && isReference(value)) this.owners.push(slot);
  }

  read(variable: Variable): Value {
    const value = this.b.load(this.slots.get(variable)!);
    return isReference(value) ? this.unit.rc.copy(value) : value;
  }

  write(variable: Variable, value: Value): void {
    const slot = this.slots.get(variable)!;
    if (isReference(value)) this.unit.rc.destroy(this.b.load(slot));
    this.b.store(value, slot);
  }

  /** Lets go of values that have served their purpose. */
  discard(values: readonly Value[]): void {
    for (const value of values) if (isReference(value)) this.unit.rc.destroy(value);
  }

  /** Whether control can reach the place where the builder stands. */
  get isOpen(): boolean {
    return this.b.block.terminator === null;
  }

  /** The variables that `build` declares end with it. */
  scoped(build: () => void): void {
    const outer = this.owners.length;
    build();
    const ended = this.owners.splice(outer);
    if (this.isOpen) this.discard(ended.map((slot) => this.b.load(slot)));
  }

  return(value?: Value): void {
    this.discard(this.owners.map((slot) => this.b.load(slot)));
    this.b.ret(value?.type.kind === "void" ? undefined : value);
  }
}

function isReference({ type }: Value): boolean {
  return type.kind === "pointer";
}
