import { describe, expect, test } from "vitest";
import {
  attribute,
  Builder,
  callingConventions,
  constantFloat,
  constantInt,
  constantSplat,
  DataLayout,
  IrError,
  Module,
  undefOf,
  verifyModule,
  zeroOf,
} from "../src/index.ts";
import { namesIn, sameItems, sampleFunction } from "./sample.ts";

describe("literals", () => {
  test("they take the type of their place", () => {
    const { builder, context, fn, x, p } = sampleFunction();
    const { i32, double } = context;
    const vector = context.vectorType(double, 2);
    expect(builder.sub(0xffffffff, x).left).toBe(constantInt(i32, -1));
    expect(builder.fmul(undefOf(vector), 0.5).right).toBe(constantSplat(vector, constantFloat(double, 0.5)));
    expect(builder.xor(builder.icmp("eq", x, 0), true).right).toBe(constantInt(context.i1, 1));
    expect(builder.store(2, builder.alloca(double)).value).toBe(constantFloat(double, 2));
    expect(builder.call(fn, [1, 2n, p]).arguments[1]).toBe(constantInt(i32, 2));
    expect(builder.ret(7).returnValue).toBe(constantInt(i32, 7));
  });

  test("an index is i32 for a field, and otherwise as wide as the layout says", () => {
    const { builder, context, module, p } = sampleFunction();
    module.dataLayout = DataLayout.parse("p:16:16");
    const type = context.arrayType(context.structType([context.i8, context.arrayType(context.i8, 2)]), 4);
    expect(builder.gep(p, [0, 3, 1, 1], { type }).indices.map((index) => `${index.type}`)).toEqual([
      "i16",
      "i16",
      "i32",
      "i16",
    ]);
  });
});

describe("pointee hints", () => {
  test("they come from allocas, globals, addresses of members and byval arguments", () => {
    const { builder, context, module, fn, p } = sampleFunction();
    const pair = module.createStruct("pair", [context.i8, context.arrayType(context.double, 2)]);
    fn.attributes = fn.attributes.with(2, attribute("byval", pair));
    for (const pointer of [builder.alloca(pair), module.addVariable("g", pair), p]) {
      expect(builder.load(pointer).type).toBe(pair);
      expect(builder.load(builder.gep(builder.field(pointer, 1), [0, 1])).type).toBe(context.double);
    }
  });

  test("the caller can give one, override one and call through one", () => {
    const { builder, context, fn, p } = sampleFunction();
    expect(builder.pointeeOf(p)).toBe(null);
    expect(builder.load(builder.withPointee(p, context.i16)).type).toBe(context.i16);
    expect(builder.load(p, { type: context.i8 }).type).toBe(context.i8);
    expect(builder.call(builder.withPointee(p, fn.valueType), [1, 2, p]).functionType).toBe(fn.valueType);
  });

  test("ptradd steps in bytes, and does not pass that off as a hint", () => {
    const { builder, context, p } = sampleFunction();
    const address = builder.ptradd(p, 4);
    expect(address.sourceType).toBe(context.i8);
    expect(builder.pointeeOf(address)).toBe(null);
    expect(builder.pointeeOf(builder.ptradd(p, 4, { type: context.float }))).toBe(context.float);
  });
});

test("alignments and address spaces come from the data layout", () => {
  const { builder, context, module } = sampleFunction();
  module.dataLayout = DataLayout.parse("i64:32:128-A5");
  const slot = builder.alloca(context.i64);
  const accesses = [slot, builder.load(slot), builder.atomicrmw("add", slot, 1), builder.store(0, slot, { align: 2 })];
  expect(accesses.map(({ align }) => align)).toEqual([16, 4, 8, 2]);
  expect(slot.type.addressSpace).toBe(5);
  expect(builder.cmpxchg(slot, 0, 1, { ordering: "acq_rel" }).failureOrdering).toBe("acquire");
});

describe("calls", () => {
  test("they take the callee's convention and the attributes of its result and parameters", () => {
    const { builder, fn, p } = sampleFunction();
    fn.callingConvention = callingConventions.fastcc;
    fn.attributes = fn.attributes.with("fn", "cold").with("result", "zeroext").with(1, "signext");
    const { callingConvention, attributes } = builder.call(fn, [1, 2, p]);
    expect(callingConvention).toBe(callingConventions.fastcc);
    expect([attributes.fn.isEmpty, attributes.result.has("zeroext"), attributes.parameter(1).has("signext")]).toEqual([
      true,
      true,
      true,
    ]);
  });

  test("an intrinsic is declared once, for the types of its arguments", () => {
    const { builder, context, module, x, p } = sampleFunction();
    builder.intrinsic("llvm.smax", [0, x]);
    builder.intrinsic("llvm.smax", [x, 1]);
    builder.intrinsic("llvm.memcpy", [p, builder.string("hi"), x, false]);
    builder.intrinsic("llvm.vscale", [], { overloads: [context.i64] });
    builder.ret(0);
    expect(module.functions.map(({ name }) => name)).toEqual([
      "f",
      "llvm.smax.i32",
      "llvm.memcpy.p0.p0.i32",
      "llvm.vscale.i64",
    ]);
    expect(verifyModule(module)).toEqual([]);
  });
});

test("it inserts before an instruction, and puts phis at the top", () => {
  const { builder, context, entry, x } = sampleFunction();
  const ret = builder.ret(x);
  builder.moveTo(ret).freeze(x, "a");
  builder.phi(context.i32, [], "first");
  builder.freeze(x, "b");
  builder.moveTo(entry).phi(context.i32, [], "second");
  expect(namesIn(entry)).toEqual(["first", "second", "a", "b", "ret"]);
});

test("each method named after an opcode makes that opcode", () => {
  const { builder, context, x, p } = sampleFunction();
  const { i8, i64, half, float, double, ptr } = context;
  const real = zeroOf(float);
  for (const opcode of [
    "add",
    "sub",
    "mul",
    "udiv",
    "sdiv",
    "urem",
    "srem",
    "shl",
    "lshr",
    "ashr",
    "and",
    "or",
    "xor",
  ] as const) {
    expect(builder[opcode](x, 1).opcode).toBe(opcode);
  }
  for (const opcode of ["fadd", "fsub", "fmul", "fdiv", "frem"] as const)
    expect(builder[opcode](real, 1).opcode).toBe(opcode);
  for (const [opcode, value, type] of [
    ["trunc", x, i8],
    ["zext", x, i64],
    ["sext", x, i64],
    ["fptrunc", real, half],
    ["fpext", real, double],
    ["fptoui", real, i8],
    ["fptosi", real, i8],
    ["uitofp", x, half],
    ["sitofp", x, half],
    ["ptrtoint", p, i8],
    ["ptrtoaddr", p, i64],
    ["inttoptr", x, ptr],
    ["bitcast", x, float],
    ["addrspacecast", p, context.pointerType(1)],
  ] as const) {
    const cast = builder[opcode](value, type);
    expect(sameItems([cast.opcode, cast.value, cast.type], [opcode, value, type])).toBe(true);
  }
});

describe("a mistake is an IrError that leaves the function alone", () => {
  const mistakes: Record<string, (sample: ReturnType<typeof sampleFunction>) => unknown> = {
    "add needs two values of one type, not i32 and ptr": ({ builder, x, p }) => builder.add(x, p),
    "fadd needs floating-point values": ({ builder, x }) => builder.fadd(x, x),
    "cannot tell a type from two literals": ({ builder }) => builder.add(1, 2),
    "4294967296 is not a value of type i32": ({ builder, x }) => builder.add(x, 2 ** 32),
    "0.5 is not a value of type i32": ({ builder, x }) => builder.add(x, 0.5),
    "true is not a value of type i32": ({ builder, x }) => builder.add(x, true),
    "add cannot have the flag 'exact'": ({ builder, x }) => builder.add(x, 1, { flags: ["exact"] }),
    "a phi of type i32 cannot have flags": ({ builder, x }) => builder.phi(x.type, [], { flags: ["nnan"] }),
    "the result must be wider": ({ builder, x, context }) => builder.zext(x, context.i8),
    "load needs the option 'type'": ({ builder, p }) => builder.load(p),
    "load needs a pointer, not i32": ({ builder, x }) => builder.load(x),
    "alloca needs a type with a size": ({ builder, module }) => builder.alloca(module.createStruct("s")),
    "store cannot have the ordering acquire": ({ builder, x, p }) => builder.store(x, p, { ordering: "acquire" }),
    "size is a power of two in bytes, not i1": ({ builder, p, context }) =>
      builder.atomicrmw("or", p, zeroOf(context.i1)),
    "atomicrmw fadd cannot work on i32": ({ builder, x, p }) => builder.atomicrmw("fadd", p, x),
    "cannot fail with the ordering release": ({ builder, x, p }) =>
      builder.cmpxchg(p, x, 1, { failureOrdering: "release" }),
    "naming a field of { i32 }": ({ builder, p, context }) =>
      builder.field(p, 1, { type: context.structType([context.i32]) }),
    "takes 3 arguments, not 1": ({ builder, fn }) => builder.call(fn, [1]),
    "argument 3 must have type ptr, not i32": ({ builder, fn, x }) => builder.call(fn, [1, 2, x]),
    "call needs the option 'signature'": ({ builder, p }) => builder.call(p),
    "llvm.ctpop needs the option 'overloads'": ({ builder }) => builder.intrinsic("llvm.ctpop", [1]),
    "not the name of a target-independent intrinsic": ({ builder }) => builder.intrinsic("llvm.nonsense"),
    "the function returns i32, so ret needs a value": ({ builder }) => builder.ret(),
    "the condition of br must have type i1": ({ builder, x, entry }) => builder.brIf(x, entry, entry),
    "switch has the case 1 twice": ({ builder, x, entry }) =>
      builder.switch(x, entry, [
        [1, entry],
        [1n, entry],
      ]),
    "expected a catchswitch, found a value of type i32": ({ builder, x }) => builder.catchPad(x),
    "a value of another function": ({ builder, module }) => builder.ret(sampleFunction(module, "g").x),
    "a global of another module": ({ builder, context }) =>
      builder.freeze(new Module("", context).addVariable("g", context.i8)),
    "a value of another context": ({ builder }) => builder.freeze(sampleFunction().x),
    "only a local value or a global can have a pointee hint": ({ builder, p }) =>
      builder.withPointee(zeroOf(p.type), p.type),
    "call moveTo first": ({ module }) => new Builder(module).unreachable(),
  };
  test.each(Object.keys(mistakes))("%s", (message) => {
    const sample = sampleFunction();
    expect(() => mistakes[message]!(sample)).toThrow(message);
    expect(() => mistakes[message]!(sampleFunction())).toThrow(IrError);
    expect(namesIn(sample.entry)).toEqual([]);
  });

  test("what cannot stand at the position", () => {
    const { builder, context, entry, x } = sampleFunction();
    const phi = builder.phi(context.i32);
    builder.freeze(x);
    expect(() => builder.cleanupPad(null)).toThrow("only phis can come before a cleanuppad");
    const ret = builder.ret(x);
    expect(() => builder.freeze(x)).toThrow("freeze cannot follow the ret that ends its block");
    expect(() => builder.moveTo(ret).unreachable()).toThrow("unreachable must end its block");
    expect(() => builder.moveTo(phi).freeze(x)).toThrow("freeze cannot come before a phi");
    expect(namesIn(entry)).toEqual(["phi", "freeze", "ret"]);
  });
});

test("a stack slot goes in the entry block, and the builder stays where it is", () => {
  const module = new Module();
  const { context } = module;
  const fn = module.addFunction("f", context.functionType(context.void, []));
  const [entry, later] = [fn.addBlock(), fn.addBlock()];
  const builder = new Builder(module).moveTo(entry);
  builder.store(1, builder.stackSlot(context.i32, "first"));
  builder.br(later);
  builder.moveTo(later).store(2, builder.stackSlot(context.i8, "second"));
  builder.ret();
  expect(Array.from(entry, ({ name, opcode }) => name || opcode)).toEqual(["second", "first", "store", "br"]);
  expect(Array.from(later, ({ opcode }) => opcode)).toEqual(["store", "ret"]);
});
