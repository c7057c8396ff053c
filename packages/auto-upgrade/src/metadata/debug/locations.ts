/**
 * Makes each function's locations and records agree with its subprogram. Before LLVM 3.9 nothing checked that, and
 * the optimisers of the time left disagreements for which LLVM 22 would discard all the debug info of the module.
 */
import {
  type DebugRecord,
  type DINode,
  type Instruction,
  type IrFunction,
  isCall,
  isNode,
  type MetadataNode,
  type Module,
} from "@wyrm/ir-core";
import { rawNode, valuesIn } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../../rule.ts";
import { debugFields } from "../rules.ts";
import { chainFollower, isDefinition, type Subprogram, subprogramFinder } from "./chains.ts";
import { fragmentOf } from "./expressions.ts";

type Variable = DINode<"DILocalVariable">;

export function settleLocations(upgrade: Upgrade): void {
  const settler = new Settler(upgrade);
  const bodies = upgrade.module.functions.filter((fn) => !fn.isDeclaration);
  // A subprogram that a function has and uses is its own, before any other function may adopt it.
  const unsettled = bodies.filter((fn) => !settler.keepSubprogram(fn));
  for (const fn of unsettled) settler.adoptSubprogram(fn);
  for (const fn of bodies) settler.settle(fn);
}

class Settler {
  private readonly upgrade: Upgrade;
  private readonly module: Module;
  private readonly taken = new Set<MetadataNode>();
  private readonly subprogramOf = subprogramFinder();
  private readonly outermost = chainFollower<unknown>((location) => {
    const isSound = isNode(location, "DILocation") && this.definitionOf(location.get("scope")) !== null;
    return isSound ? (location.get("inlinedAt") ?? undefined) : undefined;
  });
  private readonly sizedType = chainFollower<unknown>((type) =>
    isNode(type, "DIDerivedType") && type.get("size") === 0 ? type.get("baseType") : undefined,
  );

  constructor(upgrade: Upgrade) {
    this.upgrade = upgrade;
    this.module = upgrade.module;
  }

  private definitionOf(scope: unknown): Subprogram | null {
    const subprogram = this.subprogramOf(scope);
    return subprogram !== null && isDefinition(subprogram) ? subprogram : null;
  }

  /** The subprogram whose code a location is in, after inlining. */
  private ownerOf(location: MetadataNode | null): Subprogram | null {
    const end = this.outermost(location);
    return isNode(end, "DILocation") ? this.definitionOf(end.get("scope")) : null;
  }

  private ownersIn(fn: IrFunction): Subprogram[] {
    const owners = new Set<Subprogram | null>();
    for (const { debugLocation, debugRecords } of fn.instructions()) {
      owners.add(this.ownerOf(debugLocation));
      for (const { debugLocation: location, operands } of debugRecords) {
        const variable = operands[1];
        const isUnplaced = location === null && isNode(variable, "DILocalVariable");
        owners.add(isUnplaced ? this.definitionOf(variable.get("scope")) : this.ownerOf(location));
      }
    }
    return [...owners].filter((owner) => owner !== null);
  }

  keepSubprogram(fn: IrFunction): boolean {
    const own = fn.getMetadata("dbg");
    if (!isNode(own, "DISubprogram") || !isDefinition(own) || this.taken.has(own)) return false;
    const owners = this.ownersIn(fn);
    if (owners.length > 0 && !owners.includes(own)) return false;
    this.taken.add(own);
    return true;
  }

  adoptSubprogram(fn: IrFunction): void {
    const own = fn.getMetadata("dbg");
    const candidates = [...this.ownersIn(fn), ...(isNode(own, "DISubprogram") && isDefinition(own) ? [own] : [])];
    const adopted = candidates.find((subprogram) => !this.taken.has(subprogram)) ?? null;
    if (adopted !== null) this.taken.add(adopted);
    if (adopted === own) return;
    fn.setMetadata("dbg", adopted);
    this.upgrade.applied(debugFields, fn.sourceOffset);
  }

  settle(fn: IrFunction): void {
    const own = fn.getMetadata("dbg");
    const parameters = new Map<number, Variable>();
    for (const instruction of fn.instructions()) {
      const { debugLocation, debugRecords, sourceOffset } = instruction;
      if (debugLocation !== null && (own === null || this.ownerOf(debugLocation) !== own)) {
        instruction.debugLocation = null;
        this.upgrade.dropped(debugFields, "a debug location outside its function's subprogram", true, sourceOffset);
      }
      if (own !== null && instruction.debugLocation === null && mayBeInlined(instruction)) {
        instruction.debugLocation = this.module.diNode("DILocation", { scope: own });
        this.upgrade.applied(debugFields, sourceOffset);
      }
      if (debugRecords.length === 0) continue;
      instruction.debugRecords = debugRecords.filter((record) => {
        const isSound = own !== null && this.settleRecord(record, own, parameters);
        if (!isSound) this.upgrade.dropped(debugFields, "an unsound record of a variable", true, record.sourceOffset);
        return isSound;
      });
    }
  }

  /** Returns whether the record can stay. */
  private settleRecord(record: DebugRecord, own: MetadataNode, parameters: Map<number, Variable>): boolean {
    const [place, variable] = record.operands;
    if (!isNode(variable, "DILocalVariable") || !this.settleFragment(record, variable)) return false;
    const isAddress = valuesIn(place!).every(({ type }) => type.kind === "pointer" || type.kind === "integer");
    if (record.kind === "declare" && !isAddress) return false;

    const scope = variable.get("scope");
    const home = this.definitionOf(scope);
    let location = record.debugLocation;
    if (
      !isNode(location, "DILocation") ||
      this.ownerOf(location) !== own ||
      this.subprogramOf(location.get("scope")) !== home
    ) {
      if (home !== own) return false;
      location = this.module.diNode("DILocation", { line: variable.get("line"), scope });
      record.debugLocation = location;
      this.upgrade.applied(debugFields, record.sourceOffset);
    }
    const position = variable.get("arg");
    if (position === 0 || location.get("inlinedAt") !== null) return true;
    if (!parameters.has(position)) parameters.set(position, variable);
    return parameters.get(position) === variable;
  }

  /** A fragment must be a proper part of its variable. */
  private settleFragment(record: DebugRecord, variable: Variable): boolean {
    const expression = record.operands[2];
    if (isNode(expression, "tuple") && expression.elements.length === 0)
      record.setOperand(2, this.module.diExpression());
    if (!isNode(expression, "DIExpression")) return record.operands[2] !== expression;
    const fragment = fragmentOf(expression.elements);
    const type = fragment && this.sizedType(variable.get("type"));
    if (fragment === null || !isNode(type)) return true;
    const size = /^DI(Basic|Derived|Composite)Type$/.test(type.kind) ? rawNode(type).get("size") : 0;
    if (typeof size !== "number" || size === 0) return true;
    if (fragment[0] + fragment[1] > size) return false;
    if (fragment[1] === BigInt(size)) record.setOperand(2, this.module.diExpression(expression.elements.slice(0, -3)));
    return true;
  }
}

/** Such a call needs a location, which its callee's locations will name once it is inlined. */
function mayBeInlined(instruction: Instruction): boolean {
  return (
    isCall(instruction) && instruction.callee.kind === "function" && instruction.callee.getMetadata("dbg") !== null
  );
}
