/** Visits each node that the module holds, once, and hands it to the rules of its kind. */
import type { IrFunction } from "../function.ts";
import { isNode, type MetadataNode, RawNode, rawNode } from "../metadata/nodes.ts";
import type { MetadataOperand } from "../metadata/value-holders.ts";
import type { Module } from "../module.ts";
import { isConstant, isLocal, type Value } from "../values.ts";
import type { ConstantChecker } from "./constants.ts";
import { DebugChains } from "./debug-chains.ts";
import { FieldChecker } from "./debug-fields.ts";
import { debugNodeProblem } from "./debug-nodes.ts";
import type { FaultLog, Problem } from "./faults.ts";
import { isInteger } from "./metadata-queries.ts";
import { withRoomFor } from "./verdicts.ts";
import { valueName } from "./wording.ts";

export class MetadataChecker {
  readonly chains: DebugChains;
  /** Those met so far. */
  readonly compileUnits: MetadataNode[] = [];
  private readonly module: Module;
  private readonly constants: ConstantChecker;
  private readonly log: FaultLog;
  private isVisited: Int32Array;
  private readonly fields = new FieldChecker();
  private readonly pending: RawNode[] = [];

  constructor(module: Module, constants: ConstantChecker, log: FaultLog) {
    this.module = module;
    this.constants = constants;
    this.log = log;
    this.chains = new DebugChains(module);
    this.isVisited = new Int32Array(module.metadataIdLimit);
  }

  /** Makes room for the nodes that the module has gained. */
  grow(): void {
    this.isVisited = withRoomFor(this.isVisited, this.module.metadataIdLimit);
    this.chains.grow();
  }

  /** Checks `root` and all that it leads to. Only `!dbg`, `!llvm.loop` and named metadata may lead to locations. */
  visit(root: MetadataNode, mayHoldLocations: boolean): void {
    const { pending, log } = this;
    this.enqueue(rawNode(root));
    while (pending.length > 0) {
      const node = pending.pop()!;
      const { values, sourceOffset, kind } = node;
      if (kind === "tuple") log.report(tripCountProblem(node), sourceOffset);
      else this.checkDebugNode(node.node);
      if (kind === "DICompileUnit") this.compileUnits.push(node.node);
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (typeof value !== "object" || value === null) continue;
        if (!(value instanceof RawNode)) {
          log.report(this.valueProblem(value as Value, null), sourceOffset);
        } else if (!mayHoldLocations && value.kind === "DILocation") {
          log.reportDebugInfo("a DILocation can be reached only through !dbg or !llvm.loop", sourceOffset);
        } else {
          this.enqueue(value);
        }
      }
    }
  }

  /** Checks one debug-info node, but not those that it leads to. */
  checkDebugNode(node: MetadataNode): void {
    const problem = node.kind === "DIExpression" ? null : this.fields.problem(rawNode(node));
    this.log.reportDebugInfo(problem ?? debugNodeProblem(node, this.chains), node.sourceOffset);
  }

  private enqueue(node: RawNode): void {
    if (node.module !== this.module) {
      this.log.report("a metadata node of another module is used here");
    } else if (this.isVisited[node.id] === 0) {
      this.isVisited[node.id] = 1;
      this.pending.push(node);
    }
  }

  /** Checks a metadata argument, or an operand of a debug record, in `fn`. */
  visitOperand(operand: MetadataOperand, fn: IrFunction): void {
    if (typeof operand === "string") return;
    if (isNode(operand)) this.visit(operand, false);
    else if (operand.kind !== "DIArgList") this.log.report(this.valueProblem(operand, fn));
    else for (const value of operand.values) this.log.report(this.valueProblem(value, fn));
  }

  private valueProblem(value: Value, fn: IrFunction | null): Problem {
    if (isConstant(value)) return this.constants.problem(value);
    if (!isLocal(value)) return `metadata cannot hold ${valueName(value)}`;
    if (fn === null) return `a metadata node cannot hold ${valueName(value)}, which is local to a function`;
    return value.function === fn ? null : `metadata mentions ${valueName(value)}, which is not in this function`;
  }
}

function tripCountProblem({ values }: RawNode): Problem {
  if (values[0] !== "llvm.loop.estimated_trip_count") return null;
  const isSound = values.length === 2 && isInteger(values[1]) && values[1].type.bits <= 32;
  return isSound ? null : `"${values[0]}" must be followed by just one integer of up to 32 bits`;
}
