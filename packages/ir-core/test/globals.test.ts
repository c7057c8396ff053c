import { describe, expect, test } from "vitest";
import {
  type Constant,
  constantAggregate,
  constantExpression,
  constantInt,
  DebugRecord,
  Module,
} from "../src/index.ts";
import { sameItems, sampleFunction } from "./sample.ts";

test("an ifunc is among its resolver's users", () => {
  const { module, fn } = sampleFunction();
  const ifunc = module.addIFunc("chosen", fn.valueType, fn);
  expect(module.globals).toContain(ifunc);
  expect(fn.users).toContain(ifunc);
});

describe("names", () => {
  test("a name is taken until its global is renamed or removed", () => {
    const module = new Module();
    const { i8 } = module.context;
    const [a, b] = [module.addVariable("a", i8), module.addVariable("b", i8)];
    expect(() => module.addVariable("a", i8)).toThrow("@a is already defined");
    expect(() => Object.assign(b, { name: "a" })).toThrow("@a is already defined");
    expect(module.freeName("a")).toBe("a.1");
    a.remove();
    b.name = "a";
    expect(module.getGlobal("a")).toBe(b);
    expect(module.getGlobal("b")).toBe(null);
    expect(sameItems(module.variables, [b])).toBe(true);
  });

  test("any number of globals and structs may have no name, and a struct's name gets a suffix", () => {
    const module = new Module();
    for (const _ of [1, 2]) module.addVariable("", module.createStruct(""));
    for (const _ of [1, 2]) module.createStruct("s");
    expect(module.variables).toHaveLength(2);
    expect(module.structs.map(({ name }) => name)).toEqual(["", "", "s", "s.1"]);
  });
});

describe("uses of a global", () => {
  function mentionedEverywhere() {
    const { module, context, builder, fn } = sampleFunction();
    const [old, replacement] = [module.addVariable("old", context.i32), module.addVariable("new", context.i32)];
    const table = (address: Constant) =>
      constantAggregate(context.arrayType(context.i64, 2), [
        constantExpression("ptrtoint", context.i64, [address]),
        constantInt(context.i64, 1),
      ]);
    const variable = module.addVariable("table", table(old).type, table(old));
    const alias = module.addAlias("alias", context.i32, old);
    const node = module.tuple([old]);
    const load = builder.load(old);
    const record = new DebugRecord("value", [old], null);
    load.debugRecords = [record];
    fn.prefix = old;
    return { module, builder, fn, old, replacement, table, variable, alias, node, load, record };
  }

  test("they are found in instructions, constants, globals, metadata and records", () => {
    const { old, fn, variable, alias, node, load, record } = mentionedEverywhere();
    const users = new Set<unknown>(old.users);
    expect(users.size).toBe(6);
    expect([fn, variable, alias, node, load, record].every((user) => users.has(user))).toBe(true);
  });

  test("they are all replaced", () => {
    const { old, replacement, table, fn, variable, alias, node, load, record } = mentionedEverywhere();
    old.replaceAllUsesWith(replacement);
    expect(variable.initializer).toBe(table(replacement));
    for (const held of [fn.prefix, alias.aliasee, node.elements[0], load.pointer, record.operands[0]]) {
      expect(held).toBe(replacement);
    }
    expect([old.users.length, replacement.users.length]).toEqual([0, 6]);
  });

  test("the index follows later edits", () => {
    const { module, builder, fn, replacement } = mentionedEverywhere();
    expect(replacement.users).toHaveLength(0);
    const store = builder.store(1, replacement);
    const holder = module.addVariable("holder", replacement.type, replacement);
    expect(sameItems(replacement.users, [store, holder])).toBe(true);
    holder.initializer = null;
    expect(sameItems(replacement.users, [store])).toBe(true);
    fn.remove();
    expect(replacement.users).toHaveLength(0);
  });

  test("a replacement of another type is refused", () => {
    const { module, old } = mentionedEverywhere();
    expect(() => old.replaceAllUsesWith(module.addVariable("far", old.valueType, null, 1))).toThrow(
      "cannot be replaced",
    );
  });
});
