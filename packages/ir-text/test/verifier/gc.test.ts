/** Strategies and the strict rules, with nothing but ir-core and ir-text. */
import { Context, formatDiagnostic, usesExtensions, verifyGc, verifyModule } from "@wyrm/ir-core";
import { expect, test } from "vitest";
import { parseModule, printModule } from "../../src/index.ts";

const REF = "ptr addrspace(5)";
const statepoint = (live = "") =>
  `call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(${live}) ]`;

function moduleOf(body, facts = { useStatepoints: true, managedAddressSpaces: [5] }) {
  const context = new Context();
  if (facts !== null) context.registerGcStrategy({ name: "mine", ...facts });
  const text = `define void @f(${REF} %p, i1 %c) gc "mine" {\n${body}\n}
declare void @g()
declare void @llvm.gcroot(ptr, ptr)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ${REF} @llvm.experimental.gc.relocate.p5(token, i32, i32)`;
  return parseModule(text, { context, fileName: "a.ll" });
}

function faultsOf(body, facts) {
  const module = moduleOf(body, facts);
  expect(verifyModule(module)).toEqual([]);
  return verifyGc(module).map(formatDiagnostic);
}

const RELOCATED = `%t = ${statepoint(`${REF} %p`)}\n%q = call ${REF} @llvm.experimental.gc.relocate.p5(token %t, i32 0, i32 0)`;

test("a function finds its own context's facts", () => {
  const [one, other, unknown] = [undefined, {}, null].map((facts) => moduleOf("ret void", facts).functions[0]);
  expect(one.gcStrategy).toMatchObject({ name: "mine", useStatepoints: true, nullRelocatesToNull: false });
  const types = [one.arguments[0].type, one.type, one.arguments[1].type];
  expect(types.map((type) => one.gcStrategy.isGCManagedPointer(type))).toEqual([true, false, false]);
  expect([other.gcStrategy.useStatepoints, other.gcStrategy.isGCManagedPointer(other.type)]).toEqual([false, null]);
  expect(unknown.gcStrategy).toBeNull();
  expect(new Context().getGcStrategy("ocaml")).toMatchObject({ usesMetadata: true, needsSafePoints: true });
});

test.each([
  [{ name: "coreclr" }, "already registered"],
  [{ name: "x", usesStatepoints: true }, "unknown fact 'usesStatepoints'"],
  [{ name: "x", useRS4GC: true }, "needs useStatepoints"],
  [{ name: "x", useStatepoints: true, carrier: "coreclr" }, "rule out the carrier"],
])("%j is refused", (facts, problem) => {
  expect(() => new Context().registerGcStrategy(facts)).toThrow(problem);
});

test("a registered strategy is an extension, and an unknown name is not", () => {
  expect([undefined, null].map((facts) => usesExtensions(moduleOf("ret void", facts)))).toEqual([true, false]);
  expect(() => printModule(moduleOf("ret void"))).toThrow('does not know the GC strategy "mine"');
  expect(printModule(moduleOf("ret void"), { extensions: true })).toContain('gc "mine"');
});

test.each([
  [`${RELOCATED}\nload i8, ${REF} %p\nret void`, "a.ll:4:1: error: in @f: %p is a managed pointer"],
  [`${RELOCATED}\nicmp eq ${REF} %p, %q\nret void`, "a.ll:4:1: error: in @f: %p is a managed pointer"],
  [`br label %l\nl:\nload i8, ${REF} %p\n${statepoint()}\nbr label %l`, "a.ll:4:1: error: in @f: %p is"],
  [
    `e: br i1 %c, label %a, label %b\na: ${statepoint()}\nbr label %b\nb: %m = phi ${REF} [%p, %a], [null, %e]\nload i8, ${REF} %m\nret void`,
    "a.ll:6:1: error: in @f: %m comes from a managed pointer",
  ],
  [
    `%r = alloca ptr\ncall void @llvm.gcroot(ptr %r, ptr null)\n${statepoint()}\nret void`,
    "a.ll:3:1: error: in @f: llvm.gcroot",
  ],
])("strict fault %#", (body, start) => {
  expect(faultsOf(body)).toEqual([expect.stringContaining(start)]);
});

test.each([
  `${RELOCATED}\nload i8, ${REF} %q\nicmp eq ${REF} %p, null\nret void`,
  `%n = getelementptr i8, ${REF} null, i1 %c\n${statepoint()}\nload i8, ${REF} %n\nret void`,
  `%a = insertvalue { ${REF}, i1 } zeroinitializer, ${REF} %p, 0\n${statepoint()}\nextractvalue { ${REF}, i1 } %a, 1\nret void`,
])("no fault %#", (body) => {
  expect(faultsOf(body)).toEqual([]);
});

test("the facts decide what a statepoint may do", () => {
  const body = `${RELOCATED}\nret void`;
  expect(faultsOf(body, {})).toEqual(['a.ll:2:1: error: in @f: the GC strategy "mine" does not use statepoints']);
  expect(faultsOf(body, null)).toEqual([]);
  const [fault] = verifyModule(moduleOf(body, { useStatepoints: true, managedAddressSpaces: [2] }));
  expect(fault.problem).toContain("manages, in address space 2");
});
