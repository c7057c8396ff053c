/** What can be told of each operand and move by itself: constraints, classes, bounds and clashes. */
import { Rule, ruleShift, ValueKind } from "../../machine/machine-function.ts";
import { classOfRegister, isRegister, RegisterClass, slotOffset } from "../../machine/registers.ts";
import { MoveKind } from "../allocation.ts";
import { fault, isAmong, nameOfPlace, type Subject } from "./subject.ts";

export function checkPlaces(subject: Subject): void {
  const { fn, allocation, blocks } = subject;
  for (const block of blocks) {
    for (let instruction = fn.blockStarts[block]!; instruction < fn.blockEnds[block]!; instruction++) {
      checkMoves(subject, allocation.moveStarts[instruction]!, allocation.moveEnds[instruction]!);
      for (let operand = fn.operandStarts[instruction]!; operand < fn.operandStarts[instruction + 1]!; operand++) {
        const problem = problemOfOperand(subject, instruction, operand);
        if (problem === null) continue;
        const place = nameOfPlace(allocation.places[operand]!);
        throw fault(`v${fn.operandValues[operand]} in ${place} at instruction ${instruction} ${problem}`);
      }
    }
    for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) {
      checkMoves(subject, allocation.edgeMoveStarts[edge]!, allocation.edgeMoveEnds[edge]!);
    }
  }
}

function exists({ registers, allocation }: Subject, place: number, size: number): boolean {
  if (isRegister(place)) return place >= 0 && isAmong(registers.allocatable, place);
  const offset = slotOffset(place);
  return offset % size === 0 && size <= allocation.spillAlignment && offset + size <= allocation.spillBytes;
}

function problemOfOperand(subject: Subject, instruction: number, operand: number): string | null {
  const { fn, allocation } = subject;
  const value = fn.operandValues[operand]!;
  const rule = fn.operandRules[operand]!;
  const place = allocation.places[operand]!;
  if (!exists(subject, place, fn.valueSizes[value]!)) return "is in no place that may be used";
  if (isRegister(place) && classOfRegister(place) !== fn.valueClasses[value]) return "is in the wrong class";
  if (!meetsConstraint(subject, instruction, operand)) return "breaks its constraint";
  if ((rule & Rule.definition) === 0) return null;
  if (isRegister(place) && !isAmong(allocation.usedRegisters, place)) return "is in a register that counts as unused";
  const constraint = rule & Rule.constraintMask;
  if (constraint !== Rule.fixed && isAmong(fn.clobbers, place, 2 * instruction)) return "is in a clobbered register";
  const first = fn.operandStarts[instruction]!;
  const reused = constraint === Rule.reuse ? first + (rule >> ruleShift) : -1;
  const avoidsUses = (rule & Rule.throughout) !== 0 || !isRegister(place);
  for (let other = first; other < fn.operandStarts[instruction + 1]!; other++) {
    if (other === operand || other === reused || allocation.places[other] !== place) continue;
    const clashes = avoidsUses || (fn.operandRules[other]! & (Rule.definition | Rule.throughout)) !== 0;
    if (clashes) return `clashes with v${fn.operandValues[other]}`;
  }
  return null;
}

function meetsConstraint({ fn, allocation: { places } }: Subject, instruction: number, operand: number): boolean {
  const rule = fn.operandRules[operand]!;
  const place = places[operand]!;
  const first = fn.operandStarts[instruction]!;
  const reused = first + (rule >> ruleShift);
  switch (rule & Rule.constraintMask) {
    case Rule.fixed:
      return place === rule >> ruleShift;
    case Rule.any:
      return true;
    case Rule.stack:
      return !isRegister(place);
    case Rule.reuse:
      return place === places[reused];
    case Rule.reuseEither:
      return isRegister(place) && (place === places[reused] || place === places[reused + 1]);
  }
  if (isRegister(place)) return true;
  // The first input of an operation that commutes may have traded rules with the second.
  const either = Rule.definition | Rule.reuseEither | ((operand - first) << ruleShift);
  const isTraded = fn.operandRules.subarray(first, fn.operandStarts[instruction + 1]).includes(either);
  return isTraded && fn.operandRules[operand + 1] === Rule.any;
}

function checkMoves(subject: Subject, start: number, end: number): void {
  for (let move = start; move < end; move++) if (!isPossible(subject, move)) throw fault(`move ${move} cannot be made`);
}

function isPossible(subject: Subject, move: number): boolean {
  const { fn, registers, allocation } = subject;
  const from = allocation.moveSources[move]!;
  const to = allocation.moveTargets[move]!;
  const isUsable = (place: number): boolean =>
    place === registers.scratch || exists(subject, place, allocation.moveSizes[move]!);
  const isWritable = (place: number): boolean =>
    isUsable(place) && (!isAmong(registers.calleeSaved, place) || isAmong(allocation.usedRegisters, place));
  if (!isWritable(to)) return false;
  switch (allocation.moveKinds[move]) {
    case MoveKind.constant:
      if (!isRegister(to)) return fn.valueKinds[from] === ValueKind.storableConstant;
      return fn.valueKinds[from] !== ValueKind.variable && fn.valueClasses[from] === classOfRegister(to);
    case MoveKind.swap:
      return isWritable(from) && [from, to].every((place) => classOfRegister(place) === RegisterClass.integer);
    default:
      if (!isUsable(from)) return false;
      return isRegister(from) && isRegister(to)
        ? classOfRegister(from) === classOfRegister(to)
        : isRegister(from) || isRegister(to);
  }
}
