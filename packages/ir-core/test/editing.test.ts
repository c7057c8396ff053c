import { describe, expect, test } from "vitest";
import {
  constantInt,
  DebugRecord,
  type Instruction,
  MetadataValue,
  poisonOf,
  type Value,
  verifyModule,
} from "../src/index.ts";
import { namesIn, sameItems, sampleFunction } from "./sample.ts";

const usesOf = (value: Pick<Instruction, "uses">) =>
  value.uses.map(({ user, index }) => `${user.name || user.opcode}.${index}`);

function recordOf(value: Value, before: Instruction) {
  const record = new DebugRecord("value", [value], null);
  before.debugRecords = [...before.debugRecords, record];
  return record;
}

describe("use lists", () => {
  test("they are built on first need and follow every later edit", () => {
    const { builder, x, y } = sampleFunction();
    const sum = builder.add(x, x, "sum");
    expect(usesOf(x)).toEqual(["sum.0", "sum.1"]);
    const product = builder.mul(sum, x, "product");
    sum.setOperand(0, y);
    expect(usesOf(x)).toEqual(["sum.1", "product.1"]);
    expect(usesOf(y)).toEqual(["sum.0"]);
    product.erase();
    expect([x.useCount, sum.useCount]).toEqual([1, 0]);
  });

  test("they follow the inputs of a phi, the cases of a switch and the bundles of a call", () => {
    const { builder, context, fn, entry, x, y, p } = sampleFunction();
    const next = fn.addBlock();
    const call = builder.call(fn, [x, x, p], "call");
    const choice = builder.switch(x, next, [[1, next]]);
    const phi = builder.moveTo(next).phi(context.i32, [[x, entry]]);
    expect(next.useCount).toBe(2);
    choice.addCase(constantInt(context.i32, 2), next);
    expect(next.predecessors).toHaveLength(3);
    choice.cases = [];
    phi.incoming = [{ value: y, block: entry }];
    call.bundles = [{ tag: "deopt", values: [y] }];
    expect(usesOf(next)).toEqual(["switch.1"]);
    expect(usesOf(y)).toEqual(["phi.0", "call.3"]);
    expect(sameItems([...call.arguments, call.callee], [x, x, p, fn])).toBe(true);
  });

  test("a removed instruction uses nothing, but keeps its users", () => {
    const { builder, x } = sampleFunction();
    const sum = builder.add(x, 1, "sum");
    const ret = builder.ret(sum);
    sum.remove();
    expect([usesOf(x), usesOf(sum)]).toEqual([[], ["ret.0"]]);
    sum.insertBefore(ret);
    expect(usesOf(x)).toEqual(["sum.0"]);
  });

  test("100,000 users are erased one by one without a scan", () => {
    const { builder, x } = sampleFunction();
    const users = Array.from({ length: 100_000 }, () => builder.freeze(x));
    expect(x.useCount).toBe(100_000);
    for (const user of users.reverse()) user.erase();
    expect(x.useCount).toBe(0);
  });
});

describe("replaceAllUsesWith", () => {
  test("it reaches operands, debug records, argument lists and metadata arguments", () => {
    const { builder, context, module, x, y } = sampleFunction();
    const callee = module.addFunction("g", context.functionType(context.void, [context.metadata]));
    const argument = new MetadataValue(context, { kind: "DIArgList", values: [y, x] });
    builder.call(callee, [argument]);
    const ret = builder.ret(x);
    const record = recordOf(x, ret);
    expect(x.useCount).toBe(1);
    x.replaceAllUsesWith(y);
    expect(ret.returnValue).toBe(y);
    expect(record.operands[0]).toBe(y);
    expect(sameItems((argument.content as { values: readonly Value[] }).values, [y, y])).toBe(true);
  });

  test("it refuses another type", () => {
    const { x, p } = sampleFunction();
    expect(() => x.replaceAllUsesWith(p)).toThrow("a value of type i32 cannot be replaced by one of type ptr");
  });
});

describe("moving and erasing", () => {
  test("instructions move within a block and between blocks, and keep their ids", () => {
    const { builder, fn, entry, x } = sampleFunction();
    const [a, b, c] = ["a", "b", "c"].map((name) => builder.freeze(x, name));
    const { id } = c!;
    c!.insertBefore(a!);
    a!.insertAfter(b!);
    expect(namesIn(entry)).toEqual(["c", "b", "a"]);
    fn.addBlock().append(c!);
    expect(fn.blocks.map(namesIn)).toEqual([["b", "a"], ["c"]]);
    expect(c!.id).toBe(id);
  });

  test("a walk goes on when the current instruction is erased", () => {
    const { builder, fn, entry, x } = sampleFunction();
    for (const name of ["a", "b", "c"]) builder.freeze(x, name);
    for (const instruction of fn.instructions()) if (instruction.name !== "b") instruction.erase();
    expect(namesIn(entry)).toEqual(["b"]);
  });

  test("erasing needs the uses gone, and leaves poison in debug records", () => {
    const { builder, context, x } = sampleFunction();
    const sum = builder.add(x, 1);
    const ret = builder.ret(sum);
    const record = recordOf(sum, ret);
    expect(() => sum.erase()).toThrow("cannot be erased while it has uses");
    ret.setOperand(0, x);
    sum.erase();
    expect(record.operands[0]).toBe(poisonOf(context.i32));
  });

  test("debug records stay where they are when their instruction goes", () => {
    const { builder, x } = sampleFunction();
    const [first, last] = [builder.freeze(x), builder.freeze(x)];
    const records = [recordOf(x, first), recordOf(x, last)];
    first.erase();
    expect(sameItems(last.debugRecords, records)).toBe(true);
    last.erase();
    const ret = builder.ret(x);
    expect(sameItems(ret.debugRecords, records)).toBe(true);
    expect(records[0]!.owner).toBe(ret);
  });

  test("a block that moves to another function gets ids and uses there", () => {
    const { builder, module, fn, x } = sampleFunction();
    const other = sampleFunction(module, "g");
    other.builder.freeze(other.x);
    const block = fn.addBlock();
    const moved = builder.moveTo(block).freeze(x, "moved");
    other.fn.insertBlock(block, null);
    moved.setOperand(0, other.y);
    expect([fn.blocks.length, moved.id, block.id]).toEqual([1, 4, 1]);
    expect([usesOf(x), usesOf(other.y)]).toEqual([[], ["moved.0"]]);
  });

  test("renumber closes the gaps between ids", () => {
    const { builder, fn, x } = sampleFunction();
    builder.freeze(x).erase();
    const ret = builder.ret(x);
    fn.renumber();
    expect([ret.id, fn.valueIdLimit]).toEqual([3, 4]);
  });

  test("a clone has the same operands and properties, and is in no block", () => {
    const { builder, context, module, p } = sampleFunction();
    const load = builder.load(p, { type: context.i8, ordering: "acquire", syncScope: "agent", align: 2 ** 32 });
    load.setMetadata("note", module.tuple([]));
    const clone = load.clone();
    load.setMetadata("note", null);
    const { parent, ordering, syncScope, align } = clone;
    expect([parent, ordering, syncScope, align]).toEqual([null, "acquire", "agent", 2 ** 32]);
    expect(clone.pointer).toBe(p);
    expect(clone.getMetadata("note")).toBe(module.tuple([]));
  });
});

describe("splitting a block", () => {
  test("the phis of its successors follow, its own included", () => {
    const { builder, context, module, fn, entry, x } = sampleFunction();
    const [loop, exit] = [fn.addBlock("loop"), fn.addBlock("exit")];
    builder.br(loop);
    const counter = builder.moveTo(loop).phi(context.i32, [[x, entry]], "counter");
    const next = builder.add(counter, 1, "next");
    counter.addIncoming(next, loop);
    builder.brIf(builder.icmp("eq", next, 0), exit, loop);
    builder.moveTo(exit).ret(builder.phi(context.i32, [[next, loop]]));
    const tail = loop.splitBefore(next, "tail");
    expect(fn.blocks.map(({ name }) => name)).toEqual(["entry", "loop", "tail", "exit"]);
    expect([namesIn(loop), namesIn(tail)]).toEqual([
      ["counter", "br"],
      ["next", "icmp", "br"],
    ]);
    expect(counter.incoming[1]!.block).toBe(tail);
    expect(verifyModule(module)).toEqual([]);
    expect(() => loop.splitBefore(counter)).toThrow("cannot be split before its phi");
  });

  test("debug records go along with their instructions", () => {
    const { builder, entry, x } = sampleFunction();
    const [first, ret] = [builder.freeze(x), builder.ret(x)];
    const records = [recordOf(x, first), recordOf(x, ret)];
    entry.splitBefore(first);
    expect([entry.last!, first, ret].map(({ debugRecords }) => debugRecords.length)).toEqual([0, 1, 1]);
    expect(
      sameItems(
        records.map(({ owner }) => owner),
        [first, ret],
      ),
    ).toBe(true);
  });
});

test("properties that an instruction cannot have are refused", () => {
  const { builder, context, x } = sampleFunction();
  const sum = builder.add(x, x, { flags: ["nsw", "nuw"] });
  expect(sum.flags).toEqual(["nuw", "nsw"]);
  expect(() => Object.assign(sum, { flags: ["exact"] })).toThrow("add cannot have the flag 'exact'");
  expect(() => sum.setOperand(2, x)).toThrow("add has no operand 2");
  expect(() => Object.assign(builder.alloca(context.i8), { align: 3 })).toThrow("must be a power of two");
});
