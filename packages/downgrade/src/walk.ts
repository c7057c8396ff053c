/**
 * The one walk over every instruction. What replaces an instruction is put before it and visited next, so each rule
 * goes back only as far as its own release and leaves the rest to older rules.
 */
import { AnalysisCache, AttributeList, type BasicBlock, type Instruction, isCall, isConstant } from "@wyrm/ir-core";
import { FLAG_MASK, opcodes, rawInstruction, writable } from "@wyrm/ir-core/internal";
import { AttributeDowngrader } from "./attributes/attribute-downgrader.ts";
import { attributeRules, OLD_ALIGNMENT_LIMIT } from "./attributes/rules.ts";
import { constantDowngrader, constantRules } from "./constants.ts";
import { downgradeNodes } from "./debug/nodes.ts";
import { RecordDowngrader } from "./debug/records.ts";
import type { DowngradeRun } from "./downgrade-run.ts";
import { Emitter } from "./emitter.ts";
import { downgradeCompareExchange, expandAtomicAccess, expandAtomicUpdate } from "./instructions/atomics.ts";
import { AttachmentDowngrader } from "./instructions/attachments.ts";
import { downgradeCall } from "./instructions/calls.ts";
import { keptFlagBits } from "./instructions/flags.ts";
import { SelectGuard } from "./instructions/selects.ts";
import { expandUnary } from "./instructions/unary.ts";
import { IntrinsicDowngrader } from "./intrinsics/intrinsic-downgrader.ts";
import { type Downgraders, downgradeGlobal } from "./module/globals.ts";
import { TypeChecker } from "./types.ts";

export function walkModule(run: DowngradeRun): void {
  new Walk(run).walkAll();
}

class Walk implements Downgraders {
  readonly run: DowngradeRun;
  readonly types: TypeChecker;
  readonly attributes: AttributeDowngrader;
  readonly constant: Downgraders["constant"];
  private readonly emitter: Emitter;
  private readonly attachments: AttachmentDowngrader;
  private readonly intrinsics: IntrinsicDowngrader;
  private readonly records: RecordDowngrader;
  private readonly selects: SelectGuard;
  private analyses = new AnalysisCache();

  constructor(run: DowngradeRun) {
    this.run = run;
    this.types = new TypeChecker(run);
    this.attributes = new AttributeDowngrader(run, this.types);
    this.constant = constantDowngrader(run, this.types);
    this.emitter = new Emitter(run, this.constant);
    this.attachments = new AttachmentDowngrader(run);
    this.intrinsics = new IntrinsicDowngrader(this.emitter);
    this.selects = new SelectGuard(this.emitter);
    this.records = new RecordDowngrader(run, this.constant);
  }

  walkAll(): void {
    const { run } = this;
    for (const fn of run.module.functions) {
      if (fn.isDeclaration) continue;
      run.enter(fn);
      this.analyses = new AnalysisCache();
      for (let block = fn.entry; block !== null; block = block.next) this.walkBlock(block);
      for (const loop of this.emitter.finishFunction()) this.walkBlock(loop);
    }
    this.intrinsics.finish();
    for (const global of run.module.globals) downgradeGlobal(this, global);
    run.enter(null);
    downgradeNodes(run, this.constant);
  }

  private walkBlock(block: BasicBlock): void {
    for (let at = block.first; at !== null; ) {
      const { extras, sourceOffset } = rawInstruction(at);
      if (extras !== null && extras.debugRecords.length > 0) this.records.downgrade(at);
      this.run.offset = sourceOffset;
      const { previous }: Instruction = at;
      this.downgradeOperands(at);
      if (this.rewrite(at)) {
        at = previous === null ? block.first : previous.next;
      } else {
        this.downgradeMarks(at);
        at = at.next;
      }
    }
  }

  private downgradeOperands(instruction: Instruction): void {
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index]!;
      if (!isConstant(operand)) continue;
      const old = this.constant(operand);
      if (old !== operand) instruction.setOperand(index, old);
    }
  }

  /** Returns whether the instruction is gone or has new ones before it. */
  private rewrite(instruction: Instruction): boolean {
    const { run, types, emitter } = this;
    switch (instruction.opcode) {
      case "call":
      case "invoke":
      case "callbr":
        if (instruction.opcode !== "callbr" && this.intrinsics.rewrite(instruction)) return true;
        downgradeCall(run, instruction, this.analyses);
        return false;
      case "load":
      case "store":
        types.checkInMemory((instruction.opcode === "load" ? instruction : instruction.value).type);
        if (instruction.align > OLD_ALIGNMENT_LIMIT && run.needs(attributeRules.hugeAlignments)) {
          instruction.align = OLD_ALIGNMENT_LIMIT;
          run.applied(attributeRules.hugeAlignments);
        }
        return instruction.ordering !== null && expandAtomicAccess(emitter, instruction);
      case "alloca":
        types.checkInMemory(instruction.allocatedType);
        if (instruction.align > OLD_ALIGNMENT_LIMIT) {
          run.forbid(attributeRules.hugeAlignments, `an alignment of ${instruction.align}`);
        }
        return false;
      case "getelementptr":
        types.check(instruction.sourceType);
        return false;
      case "cmpxchg":
        downgradeCompareExchange(run, instruction);
        return false;
      case "atomicrmw":
        return expandAtomicUpdate(emitter, instruction);
      case "select":
        return this.selects.guard(instruction);
      case "fneg":
      case "freeze":
        return expandUnary(emitter, instruction);
      case "ptrtoaddr":
        writable(rawInstruction(instruction)).info = opcodes.ptrtoint;
        run.applied(constantRules.pointerAddress);
        return false;
      default:
        return false;
    }
  }

  /** Its type, flags, attachments and attributes. */
  private downgradeMarks(instruction: Instruction): void {
    const raw = rawInstruction(instruction);
    const { type, flagBits, extras } = raw;
    this.types.check(type);
    if ((flagBits & FLAG_MASK) !== 0) {
      raw.flagBits = (flagBits & ~FLAG_MASK) | keptFlagBits(this.run, raw.info.opcode, type, flagBits & FLAG_MASK);
    }
    if (extras === null) return;
    if (extras.attachments.length > 0) this.attachments.downgrade(instruction);
    if (extras.attributes === AttributeList.empty || !isCall(instruction)) return;
    const { callee, functionType, operands } = instruction;
    const isIntrinsic = callee.kind === "function" && callee.isIntrinsic;
    extras.attributes = this.attributes.downgrade(extras.attributes, functionType, operands, isIntrinsic);
  }
}
