/**
 * The one class behind every instruction. A single shape keeps walks over a function monomorphic, which is more
 * than twice as fast as a class for each opcode. Users see it through the interfaces of `instruction-types.ts`.
 */
import { AttributeList } from "../attributes/attributes.ts";
import type { BasicBlock } from "../block.ts";
import { MAX_CALLING_CONVENTION } from "../calling-conventions.ts";
import type { ConstantInt } from "../constants/constants.ts";
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import { limits } from "../limits.ts";
import { MetadataValue } from "../metadata/value-holders.ts";
import type { FunctionType, Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { type BundleSpan, InstructionCore, NO_RECORDS } from "./instruction-core.ts";
import type { Incoming, Instruction, OperandBundle, SwitchCase } from "./instruction-types.ts";
import {
  type AtomicOperation,
  type AtomicOrdering,
  atomicOperations,
  atomicOrderings,
  bitsOfFlags,
  type Flag,
  flagBit,
  flagsOf,
  floatPredicates,
  intPredicates,
  type Opcode,
  opcodes,
  type Predicate,
  type TailKind,
  tailKinds,
} from "./opcodes.ts";

/** The part of `flagBits` that holds `Flag`s. */
export const FLAG_MASK = 0xffff;
const VOLATILE = 1 << 16;
const WEAK = 1 << 17;
const IN_ALLOCA = 1 << 18;
const SWIFT_ERROR = 1 << 19;
const CLEANUP = 1 << 20;

/** A field of `packed`: its shift and its mask. No opcode uses two that overlap. */
type Field = readonly [shift: number, mask: number];
const ALIGN: Field = [0, 0x3f];
const ORDERING: Field = [6, 0x7];
const FAILURE_ORDERING: Field = [9, 0x7];
const OPERATION: Field = [12, 0x1f];
const PREDICATE: Field = [0, 0xf];
const CONVENTION: Field = [0, MAX_CALLING_CONVENTION];
const TAIL: Field = [10, 0x3];
const EXTRA_DESTINATIONS: Field = [12, 0x3ffff];

const NO_SPANS: readonly BundleSpan[] = [];
const NO_BUNDLES: readonly OperandBundle[] = [];

export class RawInstruction extends InstructionCore {
  get opcode(): Opcode {
    return this.info.opcode;
  }
  get isTerminator(): boolean {
    return this.info.isTerminator;
  }
  get isPad(): boolean {
    return this.info.isPad;
  }

  private read(field: Field): number {
    return (this.packed >> field[0]) & field[1];
  }
  private write(field: Field, value: number, what: string): void {
    if ((value & field[1]) !== value) throw invalid(`${this.opcode} cannot have this ${what}`);
    this.packed = (this.packed & ~(field[1] << field[0])) | (value << field[0]);
  }
  private readOptional<T>(field: Field, list: readonly T[]): T | null {
    const code = this.read(field);
    return code === 0 ? null : list[code - 1]!;
  }
  private writeOptional<T>(field: Field, list: readonly T[], value: T | null, what: string): void {
    this.write(field, value === null ? 0 : list.indexOf(value) + 1 || -1, what);
  }
  private has(bit: number): boolean {
    return (this.flagBits & bit) !== 0;
  }
  private toggle(bit: number, isOn: boolean): void {
    this.flagBits = isOn ? this.flagBits | bit : this.flagBits & ~bit;
  }

  get flags(): readonly Flag[] {
    return flagsOf(this.flagBits & FLAG_MASK);
  }
  set flags(flags: readonly Flag[]) {
    const refused = flags.find((flag) => (flagBit[flag] & this.info.permittedFlagBits) === 0);
    if (refused !== undefined) throw invalid(`${this.opcode} cannot have the flag '${refused}'`);
    this.flagBits = (this.flagBits & ~FLAG_MASK) | bitsOfFlags(flags);
  }
  hasFlag(flag: Flag): boolean {
    return this.has(flagBit[flag]);
  }

  // Operands by role.
  get left(): Value {
    return this.operands[0]!;
  }
  get right(): Value {
    return this.operands[1]!;
  }
  get value(): Value {
    const { opcode } = this;
    if (opcode === "cmpxchg") return this.operands[2]!;
    return this.operands[opcode === "atomicrmw" || opcode === "insertelement" || opcode === "insertvalue" ? 1 : 0]!;
  }
  get pointer(): Value {
    return this.operands[this.opcode === "store" ? 1 : 0]!;
  }
  get returnValue(): Value | null {
    return this.operands.length === 0 ? null : this.left;
  }
  get condition(): Value | null {
    return this.operands.length === 1 ? null : this.left;
  }
  get ifTrue(): Value {
    return this.right;
  }
  get ifFalse(): Value {
    return this.operands[2]!;
  }
  get count(): Value {
    return this.left;
  }
  get expected(): Value {
    return this.right;
  }
  get vector(): Value {
    return this.left;
  }
  get index(): Value {
    return this.operands[this.operands.length - 1]!;
  }
  get mask(): Value {
    return this.operands[2]!;
  }
  get aggregate(): Value {
    return this.left;
  }
  get pad(): Value {
    return this.left;
  }
  get indices(): Value[] {
    return this.operands.slice(1);
  }
  get path(): readonly number[] {
    return this.detail as readonly number[];
  }
  get allocatedType(): Type {
    return this.detail as Type;
  }
  get sourceType(): Type {
    return this.detail as Type;
  }

  get predicate(): Predicate {
    return (this.opcode === "icmp" ? intPredicates : floatPredicates)[this.read(PREDICATE)]!;
  }
  set predicate(predicate: Predicate) {
    const list: readonly Predicate[] = this.opcode === "icmp" ? intPredicates : floatPredicates;
    this.write(PREDICATE, list.indexOf(predicate), "predicate");
  }

  // Memory.
  get align(): number {
    const code = this.read(ALIGN);
    return code <= 30 ? (1 << code) >> 1 : 2 ** (code - 1);
  }
  set align(bytes: number) {
    this.write(ALIGN, alignmentCode(bytes), "alignment");
  }
  get isVolatile(): boolean {
    return this.has(VOLATILE);
  }
  set isVolatile(isOn: boolean) {
    this.toggle(VOLATILE, isOn);
  }
  get isWeak(): boolean {
    return this.has(WEAK);
  }
  set isWeak(isOn: boolean) {
    this.toggle(WEAK, isOn);
  }
  get isInAlloca(): boolean {
    return this.has(IN_ALLOCA);
  }
  set isInAlloca(isOn: boolean) {
    this.toggle(IN_ALLOCA, isOn);
  }
  get isSwiftError(): boolean {
    return this.has(SWIFT_ERROR);
  }
  set isSwiftError(isOn: boolean) {
    this.toggle(SWIFT_ERROR, isOn);
  }
  get ordering(): AtomicOrdering | null {
    return this.readOptional(ORDERING, atomicOrderings);
  }
  set ordering(ordering: AtomicOrdering | null) {
    this.writeOptional(ORDERING, atomicOrderings, ordering, "ordering");
  }
  get failureOrdering(): AtomicOrdering | null {
    return this.readOptional(FAILURE_ORDERING, atomicOrderings);
  }
  set failureOrdering(ordering: AtomicOrdering | null) {
    this.writeOptional(FAILURE_ORDERING, atomicOrderings, ordering, "ordering");
  }
  get operation(): AtomicOperation {
    return atomicOperations[this.read(OPERATION)]!;
  }
  set operation(operation: AtomicOperation) {
    this.write(OPERATION, atomicOperations.indexOf(operation), "operation");
  }
  get syncScope(): string {
    const rare = this.extras?.rare;
    return typeof rare === "string" ? rare : "";
  }
  set syncScope(scope: string) {
    if (scope !== this.syncScope) this.ownExtras.rare = scope;
  }

  // Control flow.
  /** How many indirect destinations a `callbr` has; for a `catchswitch`, 1 if it has an unwind destination. */
  get extraDestinationCount(): number {
    return this.read(EXTRA_DESTINATIONS);
  }
  set extraDestinationCount(count: number) {
    this.write(EXTRA_DESTINATIONS, count, "many destinations");
  }
  private get callDestinationCount(): number {
    return this.opcode === "call" ? 0 : this.opcode === "invoke" ? 2 : 1 + this.extraDestinationCount;
  }
  get successors(): BasicBlock[] {
    if (!this.info.isTerminator || this.opcode === "ret" || this.opcode === "resume") return [];
    if (this.opcode === "br")
      return (this.operands.length === 1 ? [this.left] : [this.right, this.ifFalse]) as BasicBlock[];
    if (this.info.form === "call") return this.operands.slice(-1 - this.callDestinationCount, -1) as BasicBlock[];
    return this.operands.filter((operand) => operand.kind === "block");
  }
  get defaultDestination(): BasicBlock {
    return this.right as BasicBlock;
  }
  get normalDestination(): BasicBlock {
    return this.operands.at(-1 - this.callDestinationCount) as BasicBlock;
  }
  get indirectDestinations(): BasicBlock[] {
    return this.successors.slice(1);
  }
  get unwindDestination(): BasicBlock | null {
    if (this.opcode === "invoke") return this.operands.at(-2) as BasicBlock;
    const hasOne = this.opcode === "catchswitch" ? this.extraDestinationCount === 1 : this.operands.length === 2;
    return hasOne ? (this.operands.at(-1) as BasicBlock) : null;
  }
  get handlers(): BasicBlock[] {
    return this.operands.slice(1, this.operands.length - this.extraDestinationCount) as BasicBlock[];
  }
  get isCleanup(): boolean {
    return this.has(CLEANUP);
  }
  set isCleanup(isOn: boolean) {
    this.toggle(CLEANUP, isOn);
  }

  private pairs<T>(start: number, make: (value: Value, block: BasicBlock) => T): T[] {
    const { operands } = this;
    const pairs: T[] = [];
    for (let i = start; i < operands.length; i += 2) pairs.push(make(operands[i]!, operands[i + 1] as BasicBlock));
    return pairs;
  }
  get cases(): readonly SwitchCase[] {
    return this.pairs(2, (value, destination) => ({ value: value as ConstantInt, destination }));
  }
  set cases(cases: readonly SwitchCase[]) {
    this.setOperands([this.left, this.right, ...cases.flatMap(({ value, destination }) => [value, destination])]);
  }
  addCase(value: ConstantInt, destination: BasicBlock): void {
    this.addIncoming(value, destination);
  }
  get incoming(): readonly Incoming[] {
    return this.pairs(0, (value, block) => ({ value, block }));
  }
  set incoming(incoming: readonly Incoming[]) {
    const operands: Value[] = [];
    for (const { value, block } of incoming) operands.push(value, block);
    this.setOperands(operands);
  }
  addIncoming(value: Value, block: BasicBlock): void {
    this.appendOperand(value);
    this.appendOperand(block);
  }

  // Calls.
  get callee(): Value {
    return this.operands[this.operands.length - 1]!;
  }
  set callee(callee: Value) {
    this.setOperand(this.operands.length - 1, callee);
  }
  get calledFunction(): IrFunction | null {
    const { callee } = this;
    return callee.kind === "function" && callee.valueType === this.detail ? callee : null;
  }
  get functionType(): FunctionType {
    return this.detail as FunctionType;
  }
  private get bundleSpans(): readonly BundleSpan[] {
    return (this.extras?.rare as readonly BundleSpan[] | null | undefined) ?? NO_SPANS;
  }
  get argumentCount(): number {
    let count = this.operands.length - 1 - this.callDestinationCount;
    for (const span of this.bundleSpans) count -= span.count;
    return count;
  }
  get arguments(): Value[] {
    return this.info.isPad ? this.operands.slice(1) : this.operands.slice(0, this.argumentCount);
  }
  get bundles(): readonly OperandBundle[] {
    if (this.bundleSpans.length === 0) return NO_BUNDLES;
    let end = this.argumentCount;
    return this.bundleSpans.map(({ tag, count }) => {
      end += count;
      return { tag, values: this.operands.slice(end - count, end) };
    });
  }
  set bundles(bundles: readonly OperandBundle[]) {
    const tail = this.operands.slice(-1 - this.callDestinationCount);
    const operands = [...this.arguments, ...bundles.flatMap((bundle) => bundle.values), ...tail];
    this.ownExtras.rare = bundles.map(({ tag, values }) => ({ tag, count: values.length }));
    this.setOperands(operands);
  }
  get attributes(): AttributeList {
    return this.extras === null ? AttributeList.empty : this.extras.attributes;
  }
  set attributes(attributes: AttributeList) {
    if (attributes === this.attributes) return;
    this.ownExtras.attributes = attributes;
    if (this.parent !== null) this.noteExtensions(this.ownExtras);
  }
  get callingConvention(): number {
    return this.read(CONVENTION);
  }
  set callingConvention(convention: number) {
    this.write(CONVENTION, convention, "calling convention");
  }
  get tailKind(): TailKind | null {
    return this.readOptional(TAIL, tailKinds);
  }
  set tailKind(kind: TailKind | null) {
    this.writeOptional(TAIL, tailKinds, kind, "tail marker");
  }

  clone(): RawInstruction {
    // Not by `map`, whose optimised form makes another kind of array, which then deoptimises all that reads operands.
    const operands = this.operands.slice();
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index]!;
      if (operand.kind === "metadata") operands[index] = new MetadataValue(this.type.context, operand.content);
    }
    const copy = new RawInstruction(this.info, this.type, operands, this.detail);
    copy.name = this.name;
    copy.flagBits = this.flagBits;
    copy.packed = this.packed;
    copy.sourceOffset = this.sourceOffset;
    if (this.extras !== null) Object.assign(copy.ownExtras, this.extras, { debugRecords: NO_RECORDS });
    return copy;
  }
}

/** One more than the alignment's logarithm, or 0 for none, as bitcode stores it. */
export function alignmentCode(bytes: number): number {
  if (bytes === 0) return 0;
  const code = bytes < 2 ** 32 ? 32 - Math.clz32(bytes) : 33;
  if (code <= 30 ? bytes === 1 << (code - 1) : bytes === 2 ** (code - 1)) return code;
  throw invalid(`an alignment must be a power of two up to ${limits.alignment}, not ${bytes}`);
}

/** The same object, with the members that only Wyrm's own packages may use. */
export function rawInstruction(instruction: Instruction): RawInstruction {
  return instruction as unknown as RawInstruction;
}

/** A new instruction in no block, unchecked. It takes `operands` as its own. */
export function createInstruction<Op extends Opcode>(
  opcode: Op,
  type: Type,
  operands: Value[],
  detail: Type | readonly number[] | null = null,
): Instruction & { readonly opcode: Op } {
  return new RawInstruction(opcodes[opcode], type, operands, detail).instruction as Instruction & { opcode: Op };
}
