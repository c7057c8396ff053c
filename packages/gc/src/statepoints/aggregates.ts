/**
 * Takes apart the structs and arrays that hold managed pointers, since only pointers and vectors can be relocated.
 * One that comes from a call or a load is split at once, and one that a store, call or `ret` needs is built just there.
 */
import { BlockOrder } from "@wyrm/analyses";
import { isMustTail } from "@wyrm/analyses/internal";
import {
  type Builder,
  type Constant,
  type GcStrategy,
  type Instruction,
  type IrFunction,
  isConstant,
  memberOf,
  type PhiInstruction,
  poisonOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { holdsManagedPointer } from "@wyrm/ir-core/internal";
import { builderAt } from "../editing.ts";
import { startOfNormalEdge } from "./edges.ts";

interface Leaf {
  readonly path: readonly number[];
  readonly type: Type;
}

const startsWith = (path: readonly number[], prefix: readonly number[]): boolean =>
  prefix.every((index, depth) => path[depth] === index);

export function splitAggregates(fn: IrFunction, strategy: GcStrategy): void {
  const splitter = new Splitter(strategy);
  const isInvolved = (at: Instruction): boolean => [at, ...at.operands].some(({ type }) => splitter.isSplit(type));
  const involved = new BlockOrder(fn).reversePostOrder.flatMap((block) => [...block].filter(isInvolved));
  for (const argument of fn.arguments)
    if (splitter.isSplit(argument.type)) splitter.takeApart(argument, fn.entry!.first!);
  for (const at of involved) splitter.visit(at);
  splitter.finish();
}

class Splitter {
  private readonly strategy: GcStrategy;
  private readonly parts = new Map<Value, Value[]>();
  private readonly replaced: Instruction[] = [];

  constructor(strategy: GcStrategy) {
    this.strategy = strategy;
  }

  isSplit(type: Type): boolean {
    return (type.kind === "struct" || type.kind === "array") && holdsManagedPointer(type, this.strategy);
  }

  takeApart(value: Value, position: Instruction): void {
    const builder = builderAt(position);
    this.parts.set(
      value,
      this.leavesOf(value.type).map(({ path }) => builder.extractValue(value, path)),
    );
  }

  visit(at: Instruction): void {
    const parts = this.partwise(at, builderAt(at));
    if (parts !== null) {
      this.parts.set(at, parts);
      this.replaced.push(at);
      if (!this.isSplit(at.type)) at.replaceAllUsesWith(parts[0]!);
      return;
    }
    if (at.opcode === "ret" && isMustTail(at.previous)) return;
    for (const [index, operand] of at.operands.entries()) {
      if (!this.parts.has(operand)) continue;
      const [builder, leaves] = [builderAt(at), this.leavesOf(operand.type)];
      const add = (whole: Value, part: Value, i: number): Value => builder.insertValue(whole, part, leaves[i]!.path);
      at.setOperand(index, this.partsOf(operand).reduce(add, poisonOf(operand.type)));
    }
    if (this.isSplit(at.type) && !isMustTail(at))
      this.takeApart(at, at.opcode === "invoke" ? startOfNormalEdge(at) : at.next!);
  }

  finish(): void {
    for (const at of this.replaced) {
      for (const { value, block } of at.opcode === "phi" ? at.incoming : []) {
        for (const [i, part] of this.partsOf(value).entries())
          (this.partsOf(at)[i] as PhiInstruction).addIncoming(part, block);
      }
    }
    for (const at of this.replaced) at.replaceAllUsesWith(poisonOf(at.type));
    for (const at of this.replaced) at.erase();
  }

  /** Null for an instruction that needs or makes the whole. */
  private partwise(at: Instruction, builder: Builder): Value[] | null {
    switch (at.opcode) {
      case "phi":
        return this.leavesOf(at.type).map(({ type }) => builder.phi(type));
      case "freeze":
        return this.partsOf(at.value).map((part) => builder.freeze(part));
      case "select":
        return this.partsOf(at.ifTrue).map((part, i) =>
          builder.select(at.condition, part, this.partsOf(at.ifFalse)[i]!),
        );
      case "extractvalue": {
        const parts = this.partsOf(at.aggregate);
        return this.leavesOf(at.aggregate.type).flatMap(({ path }, i) => {
          if (startsWith(path, at.path)) return [parts[i]!];
          return startsWith(at.path, path) ? [builder.extractValue(parts[i]!, at.path.slice(path.length))] : [];
        });
      }
      case "insertvalue": {
        const [parts, inserted] = [this.partsOf(at.aggregate), this.partsOf(at.value).values()];
        return this.leavesOf(at.type).map(({ path }, i) => {
          if (startsWith(path, at.path)) return inserted.next().value!;
          return startsWith(at.path, path)
            ? builder.insertValue(parts[i]!, at.value, at.path.slice(path.length))
            : parts[i]!;
        });
      }
      default:
        return null;
    }
  }

  private partsOf(value: Value): Value[] {
    if (!this.isSplit(value.type)) return [value];
    if (!isConstant(value)) return this.parts.get(value)!;
    return this.leavesOf(value.type).map(({ path }) => path.reduce<Constant>((at, i) => memberOf(at, i)!, value));
  }

  /** The largest members that need no splitting. */
  private leavesOf(type: Type, path: readonly number[] = []): Leaf[] {
    if (!this.isSplit(type)) return [{ path, type }];
    const members =
      type.kind === "struct"
        ? type.fields
        : type.kind === "array"
          ? new Array<Type>(type.length).fill(type.element)
          : [];
    return members.flatMap((member, index) => this.leavesOf(member, [...path, index]));
  }
}
