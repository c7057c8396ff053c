import { verifyModule } from "@wyrm/ir-core";
import { describe, expect, test } from "vitest";
import { runtimeLibrary } from "../../../src/wasm32/runtime/library.ts";
import { instantiate } from "../../../src/wasm32.ts";
import { Dice } from "../../x86-64/native.ts";
import { headers, moduleOf } from "./support.ts";

/** `z` is `size_t`. */
const signatures = {
  malloc: "pz",
  calloc: "pzz",
  realloc: "ppz",
  aligned_alloc: "pzz",
  free: "vp",
  memcpy: "pppz",
  memmove: "pppz",
  memset: "ppiz",
  memcmp: "ippz",
  bcmp: "ippz",
  memchr: "ppiz",
  strlen: "zp",
  strcmp: "ipp",
};
type Library = Record<keyof typeof signatures, (...args: number[]) => number>;

const MiB = 2 ** 20;

describe.each([
  ["wasm32", "i32", 2],
  ["linux", "i64", 0],
] as const)("for %s, with size_t as %s, at level %d", (target, size, level) => {
  const types: Record<string, string> = { p: "ptr", z: size, i: "i32", v: "void" };
  const entries = Object.entries(signatures);
  const declarations = entries.map(([name, [result, ...rest]]) => {
    return `declare ${types[result!]} @${name}(${rest.map((letter) => types[letter])})\n@use.${name} = global ptr @${name}\n`;
  });
  const module = moduleOf(headers[target] + declarations.join(""));

  async function load() {
    const { exports, memory } = await instantiate(module, { level });
    const adapt = (name: string, letters: string) => {
      const widen = (value: number, i: number) => (size === "i64" && letters[i + 1] !== "i" ? BigInt(value) : value);
      return (...args: number[]) => {
        const result = Number(exports[name]!(...args.map(widen)));
        return letters[0] === "p" && size === "i32" ? result >>> 0 : result;
      };
    };
    const c = Object.fromEntries(entries.map(([name, letters]) => [name, adapt(name, letters)])) as Library;
    return { c, memory, bytes: (address: number, length: number) => Buffer.from(memory.buffer, address, length) };
  }

  test("the library is valid IR", () => expect(verifyModule(runtimeLibrary(module))).toEqual([]));

  test("random blocks are aligned and keep their contents, while the host grows the memory too", async () => {
    const { c, memory, bytes } = await load();
    const dice = new Dice(7);
    const blocks = Array.from({ length: 250 }, () => ({ address: 0, length: 0 }));
    const foreign: number[] = [];
    const holds = (address: number, length: number, byte: number) =>
      bytes(address, length).equals(Buffer.alloc(length, byte)) || expect.fail(`${length} bytes at ${address} changed`);
    for (let step = 0; step < 12_000; step++) {
      if (step % 1000 === 1) foreign.push(memory.grow(1) * 65_536);
      const index = dice.below(blocks.length);
      const old = blocks[index]!;
      holds(old.address, old.length, index + 1);
      const length = dice.below(dice.pick([20, 300, 300, 5000, 5000, 4 * step]));
      const action = dice.pick(["malloc", "calloc", "realloc", "aligned_alloc"] as const);
      const alignment = action === "aligned_alloc" ? 2 ** dice.below(14) : 1;
      if (action !== "realloc") c.free(old.address);
      const first = { malloc: [], calloc: [1], realloc: [old.address], aligned_alloc: [alignment] }[action];
      const address = c[action](...first, length);
      if (address === 0 || address % Math.max(16, alignment) !== 0) expect.fail(`${action} gave ${address}`);
      if (action === "calloc") holds(address, length, 0);
      if (action === "realloc") holds(address, Math.min(length, old.length), index + 1);
      bytes(address, length).fill(index + 1);
      blocks[index] = { address, length };
    }
    for (const page of foreign) holds(page, 65_536, 0);
    expect(memory.buffer.byteLength).toBeLessThan(14 * MiB);
  });

  test("freed blocks are merged, small ones too, and realloc grows in place", async () => {
    const { c, memory } = await load();
    const blocks = Array.from({ length: 40_000 }, (_, i) => c.malloc(i % 2 ? 40 : 400));
    const before = memory.buffer.byteLength;
    for (const parity of [0, 1, 2]) for (let i = parity; i < blocks.length; i += 3) c.free(blocks[i]!);
    expect(c.malloc(8 * MiB)).toBe(blocks[0]);
    expect(c.realloc(blocks[0]!, 8.5 * MiB)).toBe(blocks[0]);
    expect(memory.buffer.byteLength).toBe(before);
  });

  test("a request that cannot be met gives null, and the heap goes on", async () => {
    const { c, bytes } = await load();
    const kept = c.calloc(1, 8);
    bytes(kept, 8).write("unharmed");
    const huge = size === "i64" ? [2 ** 32, 2 ** 32 + 8, 2 ** 62] : [];
    for (const request of [-1, -17, 2 ** 32 - MiB, ...huge]) {
      expect([c.malloc(request), c.realloc(kept, request), c.aligned_alloc(4096, request)]).toEqual([0, 0, 0]);
    }
    expect([c.calloc(2 ** 16, 2 ** 16), c.calloc(-1, -1), c.aligned_alloc(24, 8), c.aligned_alloc(0, 8)]).toEqual([
      0, 0, 0, 0,
    ]);
    const large = c.malloc(2500 * MiB);
    expect([large > 0, c.malloc(2000 * MiB)]).toEqual([true, 0]);
    c.free(large);
    expect(c.malloc(3600 * MiB)).toBe(large);
    const high = c.malloc(MiB);
    expect(c.memset(high, 1, MiB)).toBeGreaterThan(2 ** 31);
    expect([c.memcmp(high, high + 16, 100), bytes(kept, 8).toString()]).toEqual([0, "unharmed"]);
  });

  test("the functions on memory and strings", async () => {
    const { c, bytes } = await load();
    const [a, b] = [c.calloc(1, 32), c.calloc(1, 32)];
    bytes(a, 32).write("abcdefghijklmnopqrs");
    for (let at = 0; at < 19; at++) {
      expect(c.memcpy(b, a, 20)).toBe(b);
      c.memset(b + at, 0x1f0, 1);
      const orders = [c.memcmp(a, b, at), c.memcmp(a, b, 19), c.bcmp(b, a, at + 1), c.strcmp(a, b), c.strcmp(a, a)];
      expect(orders.map(Math.sign)).toEqual([0, -1, 1, -1, 0]);
      expect([c.memchr(b, -16, 19), c.memchr(b, 0xf0, at), c.strlen(a + at)]).toEqual([b + at, 0, 19 - at]);
    }
    expect(c.memmove(a + 2, a, 5)).toBe(a + 2);
    expect(bytes(a, 8).toString()).toBe("ababcdeh");
  });
});
