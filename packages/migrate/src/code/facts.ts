/** What the migration of a module tells about the checks of its output. */
import { type AnyCallInstruction, type Instruction, type IrFunction, isCall, isZero, type Value } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import type { Source } from "./source.ts";

/** A cast or a `getelementptr` of the code that only changed a pointee. */
export interface Cast {
  readonly opcode: string;
  /** Empty for an unnamed one. */
  readonly name: string;
  readonly functionName: string;
  /** The named value that its users have now, such as `%p`. Null if it is still there, and empty if that has no name. */
  readonly replacement: string | null;
}

export interface CodeFacts {
  readonly hasTypedPointers: boolean;
  readonly hasOpaquePointers: boolean;
  readonly hasImplicitTypes: boolean;
  /** The new name of each intrinsic that has one. */
  readonly renames: ReadonlyMap<string, string>;
  /** The old names of the intrinsics whose calls changed in more than that. */
  readonly reshaped: ReadonlySet<string>;
  readonly casts: readonly Cast[];
  /** Whether there is a `bitcast` of something other than a pointer. */
  readonly hasOtherCasts: boolean;
  /** For each `alloca` that was cast: the name of its function, a space and the type that it was cast to point to. */
  readonly allocaCasts: ReadonlySet<string>;
  readonly hasNewLayout: boolean;
  /** Whether a function has more or fewer unnamed values than it had. */
  readonly isRenumbered: boolean;
}

export const NO_FACTS: CodeFacts = {
  hasTypedPointers: false,
  hasOpaquePointers: false,
  hasImplicitTypes: false,
  renames: new Map(),
  reshaped: new Set(),
  casts: [],
  hasOtherCasts: false,
  allocaCasts: new Set(),
  hasNewLayout: false,
  isRenumbered: false,
};

export function joinFacts(a: CodeFacts, b: CodeFacts): CodeFacts {
  return {
    hasTypedPointers: a.hasTypedPointers || b.hasTypedPointers,
    hasOpaquePointers: a.hasOpaquePointers || b.hasOpaquePointers,
    hasImplicitTypes: a.hasImplicitTypes || b.hasImplicitTypes,
    renames: new Map([...a.renames, ...b.renames]),
    reshaped: new Set([...a.reshaped, ...b.reshaped]),
    casts: [...a.casts, ...b.casts],
    hasOtherCasts: a.hasOtherCasts || b.hasOtherCasts,
    allocaCasts: new Set([...a.allocaCasts, ...b.allocaCasts]),
    hasNewLayout: a.hasNewLayout || b.hasNewLayout,
    isRenumbered: a.isRenumbered || b.isRenumbered,
  };
}

function changesOnlyPointee({ opcode, type, operands }: Instruction): boolean {
  if (!type.isLegacy || type.kind === "x86_mmx") return false;
  const isZeroIndex = (index: Value): boolean => index.kind === "int" && isZero(index);
  return opcode === "bitcast" || (opcode === "getelementptr" && operands.slice(1).every(isZeroIndex));
}

function unnamedCountsOf({ module }: Source): string {
  const isNumbered = ({ name, type }: Instruction): boolean => name === "" && type.kind !== "void";
  return module.functions
    .flatMap((fn) => (fn.isDeclaration ? [] : [...fn.instructions()].filter(isNumbered).length))
    .join();
}

/** Made before the upgrade, and finished after it. */
export class FactFinder {
  private readonly source: Source;
  private readonly unnamedCounts: string;
  private readonly layout: string;
  private readonly allocaCasts = new Set<string>();
  private hasOtherCasts = false;
  private readonly calls: { call: AnyCallInstruction; callee: IrFunction; name: string; count: number }[] = [];
  private readonly casts = new Map<Value, { cast: Instruction; operand: Value; functionName: string }>();

  constructor(source: Source) {
    this.source = source;
    this.layout = source.module.dataLayout.text;
    this.unnamedCounts = unnamedCountsOf(source);
    for (const fn of source.module.functions) {
      for (const at of fn.instructions()) {
        if (changesOnlyPointee(at)) this.noteCast(at, fn.name);
        else if (at.opcode === "bitcast") this.hasOtherCasts = true;
        if (!isCall(at) || at.callee.kind !== "function" || !at.callee.isIntrinsic) continue;
        this.calls.push({ call: at, callee: at.callee, name: at.callee.name, count: at.argumentCount });
      }
    }
  }

  private noteCast(cast: Instruction, functionName: string): void {
    const operand = cast.operands[0]!;
    this.casts.set(cast, { cast, operand, functionName });
    const isOfAlloca = cast.opcode === "bitcast" && operand.kind === "instruction" && operand.opcode === "alloca";
    if (isOfAlloca && cast.type.kind === "pointer") this.allocaCasts.add(`${functionName} ${cast.type.pointee}`);
  }

  /** Also gives each new declaration the place of the one that it replaces. */
  finish(): CodeFacts {
    const renames = new Map<string, string>();
    const reshaped = new Set<string>();
    for (const { call, callee, name, count } of this.calls) {
      const heir = call.parent !== null && call.callee.kind === "function" ? call.callee : null;
      if (heir === null || call.argumentCount !== count) reshaped.add(name);
      if (heir === null) continue;
      renames.set(name, heir.name);
      const isLater = heir.sourceOffset < 0 || heir.sourceOffset > callee.sourceOffset;
      if (!callee.isInModule && isLater) heir.sourceOffset = callee.sourceOffset;
    }
    const casts = [...this.casts.values()].map(({ cast, functionName }) => {
      const replacement = cast.parent === null ? this.replacementOf(cast) : null;
      return { opcode: cast.opcode, name: cast.name, functionName, replacement };
    });
    const { clues, latest } = this.source.module.origin;
    const has = (spelling: string): boolean => clues.some((clue) => clue.spelling === spelling);
    return {
      hasTypedPointers: has("typed pointers"),
      hasOpaquePointers: has("'ptr'"),
      hasImplicitTypes: latest <= 3.6,
      renames,
      reshaped,
      casts,
      hasOtherCasts: this.hasOtherCasts,
      allocaCasts: this.allocaCasts,
      hasNewLayout: this.source.module.dataLayout.text !== this.layout,
      isRenumbered: unnamedCountsOf(this.source) !== this.unnamedCounts,
    };
  }

  private replacementOf(cast: Instruction): string {
    let value: Value = cast;
    for (let link = this.casts.get(value); link?.cast.parent === null; link = this.casts.get(value))
      value = link.operand;
    this.casts.get(cast)!.operand = value;
    if (!("name" in value) || value.name === "") return "";
    return (value.kind === "instruction" || value.kind === "argument" ? "%" : "@") + quoteName(value.name);
  }
}
