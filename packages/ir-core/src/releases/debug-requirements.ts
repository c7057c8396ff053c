/** What a debug-info node asks of the release that reads it. */
import { type DIField, type DIKind, diLayout, type NodeValue } from "../metadata/di-table.ts";
import { dwarf, enumerations } from "../metadata/dwarf.ts";
import { fieldIndex, isNode, type RawNode } from "../metadata/nodes.ts";
import type { Release } from "../origin.ts";
import { dwarfArgumentCountOf } from "../verifier/debug-expressions.ts";
import { eras } from "./eras.ts";
import type { Requirement } from "./requirement.ts";

/** The first release that has a field, if it has the kind of node. */
export function firstWithField(kind: DIKind, name: string): Release {
  return Math.max(eras.debugNodes.first(name), eras.debugNodes.first(`${kind}.${name}`));
}

/** The bit of `flags` that marked a program's main function before LLVM 9. */
export const OLD_MAIN_SUBPROGRAM_FLAG = 1 << 21;

/** A node's fields as a release has them. */
export function fieldValuesFor(node: RawNode, release: Release): readonly NodeValue[] {
  if (release >= 9 || node.kind !== "DISubprogram") return node.values;
  const main = dwarf("DISPFlagMainSubprogram");
  const [flags, own] = [node.get("flags") as number, node.get("spFlags") as number];
  if ((own & main) === 0) return node.values;
  return node.values
    .with(fieldIndex(node.kind, "flags"), (flags | OLD_MAIN_SUBPROGRAM_FLAG) >>> 0)
    .with(fieldIndex(node.kind, "spFlags"), own & ~main);
}

const isNumber = (value: NodeValue): value is number | bigint => typeof value === "number" || typeof value === "bigint";

const NAMED_TYPES = ["flags", "subprogramFlags", "emissionKind", "nameTableKind", "checksumKind"] as const;
type NamedType = (typeof NAMED_TYPES)[number];

/** Checks a field that does not have its default. */
type FieldCheck = (value: NodeValue) => void;

export class DebugRequirements {
  private readonly need: Requirement;
  private readonly checks = new Map<DIKind, readonly (readonly [DIField, FieldCheck])[]>();

  constructor(need: Requirement) {
    this.need = need;
  }

  check(node: RawNode): void {
    const { kind, values } = node;
    if (kind === "tuple") return;
    if (kind === "DIExpression") {
      this.checkExpression(values as (number | bigint)[]);
      return;
    }
    for (const [{ index, fallback }, check] of this.checksOf(kind))
      if (values[index] !== fallback) check(values[index]!);
    if (kind === "DISubrange") this.checkSubrange(node);
    else if (kind === "DIEnumerator") this.checkEnumerator(node);
    else if (kind === "DIGlobalVariable" && !node.get("name")) this.need.since(15, "a DIGlobalVariable with no name");
  }

  private checksOf(kind: DIKind): readonly (readonly [DIField, FieldCheck])[] {
    let checks = this.checks.get(kind);
    if (checks === undefined) {
      this.need.known(eras.debugNodes, kind, "the debug-info node");
      checks = diLayout(kind).fields.flatMap((field) => {
        const check = this.checkOf(kind, field);
        return check === null ? [] : [[field, check] as const];
      });
      this.checks.set(kind, checks);
    }
    return checks;
  }

  private checkOf(kind: DIKind, { name, type, isLegacy }: DIField): FieldCheck | null {
    const { need } = this;
    const what = `the field '${name}' of ${kind}`;
    const first = firstWithField(kind, name);
    if (isLegacy) return () => (name === "isysroot" ? need.until(9, what) : need.refuse(what, "upgrade the module"));
    if (need.release < first) return () => need.since(first, what);
    if (type === "size") return (value) => isNumber(value) || need.since(21, `a node in ${what}`);
    if (!NAMED_TYPES.includes(type as NamedType)) return null;
    const passed = new Set<NodeValue>();
    return (value) => {
      if (!passed.has(value)) this.checkNamed(type as NamedType, value as number);
      passed.add(value);
    };
  }

  private checkNamed(type: NamedType, value: number): void {
    const isSet = type === "flags" || type === "subprogramFlags";
    for (const [name, each] of enumerations[type].entries) {
      if (isSet ? (value & each) === each : value === each) this.need.known(eras.debugValues, name, "the debug value");
    }
  }

  private checkExpression(elements: readonly (number | bigint)[]): void {
    for (let at = 0; at < elements.length; at += 1 + (dwarfArgumentCountOf(elements[at]!) ?? 0)) {
      const name = enumerations.operation.nameOf(Number(elements[at]));
      // The operations that name a register share one entry.
      if (name !== undefined) this.need.known(eras.debugValues, name.replace(/(?<=reg)\d+$/, ""), "the operation");
    }
  }

  private checkSubrange(node: RawNode): void {
    const { need } = this;
    const [count, lowerBound] = [node.get("count"), node.get("lowerBound")];
    if (count === null && node.get("upperBound") === null) need.since(19, "a DISubrange with no count");
    if (isNode(count, "DIExpression")) need.since(13, "an expression as the count of a DISubrange");
    if (lowerBound !== null && !isNumber(lowerBound)) need.since(11, "a node as the lower bound of a DISubrange");
  }

  private checkEnumerator(node: RawNode): void {
    const value = node.get("value") as number | bigint;
    if (typeof value === "number") return;
    const fitted = node.get("isUnsigned") ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value);
    if (fitted !== value) this.need.since(11, "an enumerator of more than 64 bits");
  }
}
