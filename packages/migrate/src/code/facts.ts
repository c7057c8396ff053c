/** What the migration of a module tells about the checks of its output. */
import {
  type AnyCallInstruction,
  type Instruction,
  type IrFunction,
  isCall,
  isZero,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { makeOpaque } from "../spelling/pointers.ts";
import { codeTokens, render } from "../tokens.ts";
import type { Source } from "./source.ts";

/** A cast or a `getelementptr` of the code that only changed a pointee. */
export interface Cast {
  readonly opcode: string;
  /** Empty for an unnamed one. */
  readonly name: string;
  readonly functionName: string;
  /** What the types of its operand and of its result pointed to, with opaque pointers inside. */
  readonly pointees: readonly string[];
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
  /** For each `alloca` that was cast: the name of its function or `null`, a space and the type that it was cast to point to. */
  readonly allocaCasts: ReadonlySet<string>;
  readonly hasNewLayout: boolean;
  /** The types that are defined and that nothing uses now, such as `%T`. No tool prints them. */
  readonly unusedTypes: ReadonlySet<string>;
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
  unusedTypes: new Set(),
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
    unusedTypes: new Set([...a.unusedTypes, ...b.unusedTypes]),
    hasNewLayout: a.hasNewLayout || b.hasNewLayout,
    isRenumbered: a.isRenumbered || b.isRenumbered,
  };
}

function changesOnlyPointee({ opcode, type, operands }: Instruction): boolean {
  if (!type.isLegacy || type.kind === "x86_mmx") return false;
  const isZeroIndex = (index: Value): boolean => index.kind === "int" && isZero(index);
  return opcode === "bitcast" || (opcode === "getelementptr" && operands.slice(1).every(isZeroIndex));
}

function pointeeText(type: Type): string {
  const pointer = scalarTypeOf(type);
  const pointee = pointer.kind === "pointer" ? pointer.pointee : null;
  return pointee === null ? "" : render(makeOpaque(codeTokens(String(pointee)), false));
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
  private readonly casts = new Map<
    Value,
    { cast: Instruction; operand: Value; functionName: string; pointees: string[] }
  >();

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
    const pointees = [operand.type, cast.type].map(pointeeText);
    this.casts.set(cast, { cast, operand, functionName, pointees });
    const isOfAlloca = cast.opcode === "bitcast" && operand.kind === "instruction" && operand.opcode === "alloca";
    if (isOfAlloca) for (const name of [functionName, null]) this.allocaCasts.add(`${name} ${pointees[1]}`);
  }

  /** Also gives each new declaration the place of the one that it replaces. */
  finish(): Omit<CodeFacts, "unusedTypes"> {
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
    const casts = [...this.casts.values()].map(({ cast, functionName, pointees }) => {
      const replacement = cast.parent === null ? this.replacementOf(cast) : null;
      return { opcode: cast.opcode, name: cast.name, functionName, pointees, replacement };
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
