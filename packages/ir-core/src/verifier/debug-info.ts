/** How code and globals use debug info: locations, debug records and `!dbg` attachments. */
import type { IrFunction } from "../function.ts";
import type { RawInstruction } from "../instructions/instruction.ts";
import { type DINode, isNode, type MetadataNode } from "../metadata/nodes.ts";
import type { DebugRecord, MetadataOperand } from "../metadata/value-holders.ts";
import type { DebugChains } from "./debug-chains.ts";
import { fragmentProblem, isEntryValue } from "./debug-expressions.ts";
import { DIFlag } from "./debug-nodes.ts";
import type { FaultLog, Problem } from "./faults.ts";
import { isInterposable } from "./globals.ts";
import type { MetadataChecker } from "./metadata-graph.ts";
import { elementsOf } from "./metadata-queries.ts";
import { metadataName, typeName, valueName } from "./wording.ts";

/** What a record's operands must be, in order. A `location` is a value, a list of values or an empty tuple. */
const variableOperands = ["location", "DILocalVariable", "DIExpression"] as const;
const recordOperands: Record<DebugRecord["kind"], readonly ("location" | "address" | MetadataNode["kind"])[]> = {
  value: variableOperands,
  declare: variableOperands,
  declare_value: variableOperands,
  assign: [...variableOperands, "DIAssignID", "address", "DIExpression"],
  label: ["DILabel"],
};

export class DebugChecker {
  private readonly metadata: MetadataChecker;
  private readonly chains: DebugChains;
  private readonly log: FaultLog;
  private readonly describedFunctions = new Map<MetadataNode, IrFunction>();
  /** For each `DIAssignID`, the function of the first instruction that has it, and of the first record. */
  private readonly assignments = [new Map<MetadataNode, IrFunction>(), new Map<MetadataNode, IrFunction>()] as const;
  private readonly parameters = new Map<number, MetadataNode>();
  private fn!: IrFunction;
  private subprogram: DINode<"DISubprogram"> | null = null;
  private lastLocation: MetadataNode | null = null;

  constructor(metadata: MetadataChecker, log: FaultLog) {
    this.metadata = metadata;
    this.chains = metadata.chains;
    this.log = log;
  }

  checkGlobalAttachment(node: MetadataNode): void {
    if (node.kind !== "DIGlobalVariableExpression") {
      this.log.reportDebugInfo(
        `the !dbg of a variable must be a DIGlobalVariableExpression, not ${metadataName(node)}`,
      );
      return;
    }
    // LLVM goes no deeper from here.
    const parts = [node, node.get("var"), node.get("expr")];
    for (const part of parts) if (isNode(part) && part.kind !== "tuple") this.metadata.checkDebugNode(part);
  }

  /** `count` is 1 for a function's first `!dbg`. */
  checkFunctionAttachment(fn: IrFunction, node: MetadataNode, count: number): void {
    const flaw = this.functionAttachmentFlaw(fn, node, count);
    this.log.reportDebugInfo(flaw && `the !dbg of ${valueName(fn)} ${flaw}`);
  }

  private functionAttachmentFlaw(fn: IrFunction, node: MetadataNode, count: number): Problem {
    if (fn.isDeclaration) return node.isDistinct ? "cannot be distinct, since the function is only declared" : null;
    if (count > 1) return "is given twice";
    if (node.kind !== "DISubprogram") return `must be a DISubprogram, not ${metadataName(node)}`;
    if (!node.isDistinct) return "must be distinct, since the function has a body";
    const other = this.describedFunctions.get(node);
    this.describedFunctions.set(node, fn);
    return other === undefined || other === fn ? null : `already describes ${valueName(other)}`;
  }

  /** Starts on the body of a function. */
  enter(fn: IrFunction): void {
    const node = fn.getMetadata("dbg");
    this.fn = fn;
    this.subprogram = node?.kind === "DISubprogram" ? node : null;
    this.lastLocation = null;
    if (this.parameters.size > 0) this.parameters.clear();
  }

  checkLocation(node: MetadataNode): void {
    if (node === this.lastLocation) return;
    this.lastLocation = node;
    this.metadata.visit(node, true);
    if (node.kind !== "DILocation") {
      this.log.reportDebugInfo(`a debug location must be a DILocation, not ${metadataName(node)}`);
      return;
    }
    this.checkOwner(node);
    if (node.get("atomGroup") !== 0 && this.chains.subprogramOf(node.get("scope"))?.get("keyInstructions") === false) {
      this.log.reportDebugInfo("a location may have 'atomGroup' only in a subprogram with 'keyInstructions'");
    }
  }

  private checkOwner(location: MetadataNode): void {
    if (this.subprogram === null || this.chains.subprogramOf(location) === this.subprogram) return;
    this.log.reportDebugInfo(`this debug location is not within the subprogram of ${valueName(this.fn)}`);
  }

  checkLoop(loop: MetadataNode): void {
    for (const element of elementsOf(loop)) if (isNode(element, "DILocation")) this.checkOwner(element);
  }

  checkCallWithoutLocation(callee: IrFunction): void {
    if (this.subprogram === null || callee.isDeclaration || !isNode(callee.getMetadata("dbg"), "DISubprogram")) return;
    if (isInterposable(callee)) return;
    this.log.reportDebugInfo(`this call needs a !dbg location, since ${valueName(callee)} could be inlined here`);
  }

  checkAssignment({ opcode, calledFunction }: RawInstruction, id: MetadataNode): void {
    if (opcode === "alloca" || opcode === "store" || (opcode === "call" && calledFunction?.isIntrinsic)) {
      this.log.reportDebugInfo(this.assignmentProblem(id, 0));
    } else {
      this.log.reportDebugInfo(`!DIAssignID is for alloca, store or a call of an intrinsic, not for this ${opcode}`);
    }
  }

  private assignmentProblem(id: MetadataNode, side: 0 | 1): Problem {
    if (!this.assignments[side].has(id)) this.assignments[side].set(id, this.fn);
    const other = this.assignments[side === 0 ? 1 : 0].get(id) ?? this.fn;
    return other === this.fn ? null : `a DIAssignID cannot link this function with ${valueName(other)}`;
  }

  checkRecord(record: DebugRecord, owner: RawInstruction): void {
    const { log } = this;
    const { operands, debugLocation } = record;
    if (record.sourceOffset >= 0) log.offset = record.sourceOffset;
    if (owner.opcode === "phi") log.report("a debug record cannot come before a phi");
    // LLVM looks into neither a label nor its location, and does not ask which function a record's location is in.
    if (record.kind !== "label") {
      for (let i = 0; i < operands.length; i++) this.metadata.visitOperand(operands[i]!, this.fn);
      if (debugLocation !== null) this.metadata.visit(debugLocation, true);
    }
    const flaw = operandsFlaw(record) ?? this.recordFlaw(record);
    if (flaw !== null) log.reportDebugInfo(`#dbg_${record.kind} ${flaw}`);
    log.offset = owner.sourceOffset;
  }

  private recordFlaw({ kind, operands, debugLocation }: DebugRecord): Problem {
    if (debugLocation === null) return "needs a debug location";
    if (debugLocation.kind !== "DILocation")
      return kind === "label" ? null : `needs a DILocation, not ${metadataName(debugLocation)}`;
    // A label has a scope too.
    const variable = operands[kind === "label" ? 0 : 1] as DINode<"DILocalVariable">;
    const declaredIn = this.chains.subprogramOf(variable.get("scope"));
    const locatedIn = this.chains.subprogramOf(debugLocation.get("scope"));
    if (declaredIn !== null && locatedIn !== null && declaredIn !== locatedIn) {
      return `has its ${kind === "label" ? "label" : "variable"} in one subprogram and its location in another`;
    }
    if (kind === "label") return null;
    if (kind === "assign") this.log.reportDebugInfo(this.assignmentProblem(operands[3] as MetadataNode, 1));
    const expression = operands[2] as MetadataNode & { kind: "DIExpression" };
    if (expression.elements.length > 0) {
      if (isEntryValue(expression) && !mayHaveEntryValue(operands[0]!)) {
        return "can use an entry value only of a 'swiftasync' parameter";
      }
      // The members of an anonymous union are artificial variables, which share more storage than their types fill.
      const bits = variable.get("flags") & DIFlag.artificial ? 0 : this.chains.sizeOf(variable.get("type"));
      this.log.reportDebugInfo(fragmentProblem(expression, bits));
    }
    return this.subprogram === null || debugLocation.get("inlinedAt") !== null ? null : this.parameterFlaw(variable);
  }

  private parameterFlaw(variable: DINode<"DILocalVariable">): Problem {
    const number = variable.get("arg");
    if (number === 0) return null;
    const other = this.parameters.get(number) ?? variable;
    this.parameters.set(number, variable);
    return other === variable ? null : `describes parameter ${number}, which another variable already does`;
  }
}

function operandsFlaw({ kind, operands }: DebugRecord): Problem {
  const forms = recordOperands[kind];
  if (operands.length !== forms.length) return `takes ${forms.length + 1} operands, not ${operands.length + 1}`;
  for (let i = 0; i < forms.length; i++) {
    const form = forms[i]!;
    const operand = operands[i]!;
    const isValue = form === "location" || form === "address";
    if (isValue ? isLocation(operand, form === "location") : isNode(operand) && operand.kind === form) continue;
    return `needs a ${isValue ? "value" : form} as operand ${i + 1}, not ${metadataName(operand)}`;
  }
  const place = operands[0]!;
  if (kind !== "declare" || typeof place === "string" || !("type" in place)) return null;
  const isAddress = place.type.kind === "pointer" || place.type.kind === "integer";
  return isAddress ? null : `needs a pointer or an integer, not ${typeName(place.type)}`;
}

function isLocation(operand: MetadataOperand, mayBeList: boolean): boolean {
  if (typeof operand === "string") return false;
  if (!isNode(operand)) return mayBeList || operand.kind !== "DIArgList";
  // A node with no operands stands for a value that has been deleted.
  return (
    operand.kind === "DIExpression" ||
    operand.kind === "DIAssignID" ||
    (operand.kind === "tuple" && operand.elements.length === 0)
  );
}

function mayHaveEntryValue(location: MetadataOperand): boolean {
  if (typeof location === "string") return false;
  return location.kind === "argument"
    ? location.attributes.has("swiftasync")
    : location.kind === "undef" || location.kind === "poison";
}
