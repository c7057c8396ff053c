/** The tables of both back ends, as their readers and a running program see them. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compileToAssembly } from "@wyrm/codegen/x86-64";
import { readStackMaps, statepointIn } from "@wyrm/gc";
import type { Module } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { runTool, testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { afterAll, expect } from "vitest";
import { lowered } from "../src/difftest.ts";
import { backEnds, objectOf } from "../src/toolchain.ts";

const test = testWithTools("llc-22", "llvm-readobj-22", "llvm-mc-22", "cc");
const folder = mkdtempSync(join(tmpdir(), "wyrm-stack-maps-"));
afterAll(() => rmSync(folder, { recursive: true }));

const TRIPLE = 'target triple = "x86_64-unknown-linux-gnu"\n';
const assembled = (module: Module) =>
  toolBytes("llvm-mc-22", ["-triple=x86_64-linux-gnu", "-filetype=obj"], compileToAssembly(module, { level: 2 }));

function run(object: Uint8Array, source: string) {
  const [file, program] = [join(folder, "a.o"), join(folder, "a")];
  writeFileSync(file, object);
  toolBytes("cc", ["-no-pie", file, "-x", "c", "-", "-o", program], source);
  return runTool(program, []).status;
}

const SITES = `${TRIPLE}
declare void @g()
declare i64 @twice(i64)
declare void @llvm.experimental.stackmap(i64, i32, ...)
declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)
define i64 @patched(i64 %n) {
  %slot = alloca i64
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 7, i32 -1, i64 12345678901234, ptr %slot)
  %r = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 2, i32 16, ptr @twice, i32 1, i64 %n)
  call anyregcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 3, i32 15, ptr null, i32 1, i64 %r)
  ret i64 %r
}
define ptr addrspace(1) @kept(ptr addrspace(1) %p, i32 %n) gc "coreclr" {
  call void @g() "statepoint-id"="4" [ "deopt"(i32 7, i32 %n) ]
  ret ptr addrspace(1) %p
}`;

test.each([...backEnds, "assembly"] as const)("our reader and LLVM's agree on a map by %s", (backEnd) => {
  const object = backEnd === "assembly" ? assembled(lowered(SITES)) : objectOf(lowered(SITES), backEnd, 2);
  const functions = readStackMaps(object);
  const records = functions.flatMap((fn) => fn.records);
  const listing = toolText("llvm-readobj-22", ["--stackmap", "-"], object);
  const numbers = (pattern: RegExp) => [...listing.matchAll(pattern)].map(([, number]) => Number(number));
  expect(functions.map((fn) => fn.stackSize)).toEqual(numbers(/stack size: (\d+)/g));
  expect(records.map((record) => record.offset)).toEqual(numbers(/instruction offset: (\d+)/g));
  expect(records.map((record) => record.liveOuts.length)).toEqual(numbers(/(\d+) live-outs/g));
  expect(records).toMatchObject([
    { id: 1n, locations: [{ value: -1n }, { value: 12345678901234n }, { kind: "direct" }] },
    { id: 2n, locations: [] },
    { id: 3n, locations: [{ kind: "register" }, { kind: "register" }] },
    { id: 4n },
  ]);
  const slot = { kind: "indirect", register: 7, size: 8 };
  expect(statepointIn(records[3]!)).toMatchObject({
    deopt: [{ value: 7n }, { size: 4 }],
    pointers: [{ base: slot, derived: slot }],
  });
  expect(
    run(
      object,
      "long patched(long); void g(void) {} long twice(long n) { return 2 * n; } int main() { return patched(21); }",
    ),
  ).toBe(42);
});

test("a damaged map is an error", () => {
  expect(() => readStackMaps(Uint8Array.of(2, 0, 0, 0))).toThrow("found version 2");
  expect(() => readStackMaps(Uint8Array.of(3, 0, 0, 0, 1))).toThrow("cut short");
});

const rooted = (strategy: string) =>
  parseModule(
    `${TRIPLE}declare void @llvm.gcroot(ptr, ptr)
declare void @collect()
define ptr @keep(ptr %p) gc "${strategy}" {
  %root = alloca ptr
  %empty = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  call void @llvm.gcroot(ptr %empty, ptr null)
  store ptr %p, ptr %root
  call void @collect()
  %moved = load ptr, ptr %root
  ret ptr %moved
}`,
    { fileName: "list.ll" },
  );

test.each([0, 2, "assembly"] as const)("a collector updates a root through the ocaml table: %s", (level) => {
  const collector = `
extern struct { long count; void *address; unsigned short size, roots, offsets[2]; } camlList__frametable;
long keep(long);
void collect(void) {
  char *stack = (char *)__builtin_frame_address(0) + 16;
  __typeof__(camlList__frametable) t = camlList__frametable;
  if (t.count == 1 && t.address == __builtin_return_address(0) && t.roots == 2 && t.size % 16 == 8 && !*(long *)(stack + t.offsets[1]))
    *(long *)(stack + t.offsets[0]) += 2;
}
int main() { return keep(40); }`;
  expect(
    run(level === "assembly" ? assembled(rooted("ocaml")) : objectOf(rooted("ocaml"), "wyrm", level), collector),
  ).toBe(42);
});

test("the erlang note has LLVM's layout", () => {
  const [ours, theirs] = backEnds.map((backEnd) => {
    const dump = toolText("llvm-readobj-22", ["-x", ".note.gc", "-"], objectOf(rooted("erlang"), backEnd, 2));
    const [count, , , size, arity, roots, ...slots] = /0x0+ ([\da-f ]{35})/.exec(dump)![1]!.match(/\w{4}/g)!;
    return { count, size, arity, roots, slotsInFrame: new Set(slots.filter((slot) => slot < size!)).size };
  });
  expect(ours).toEqual(theirs);
});
