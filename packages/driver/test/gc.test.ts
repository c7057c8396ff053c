import { join } from "node:path";
import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { Folder } from "./command.ts";

const PLUGIN = `export const gcStrategies = [{ name: "mine", useStatepoints: true, useRS4GC: true, managedAddressSpaces: [1],
  nullRelocatesToNull: true, undefRelocatesToUndef: true }];`;
const KEEP = `declare void @g()
define ptr addrspace(1) @f(ptr addrspace(1) %p) gc "mine" {
  call void @g()
  ret ptr addrspace(1) %p
}`;

test("a plugin's strategy is lowered, exported and read back", () => {
  const folder = new Folder({ "a.ll": KEEP, "p.mjs": PLUGIN });
  expect(folder.wyrm("compile -S a.ll").stderr).toContain('the unregistered GC strategy "mine"');
  expect(folder.wyrm("compile -S --plugin p.mjs a.ll").stdout).toContain(".llvm_stackmaps");
  expect(folder.wyrm("opt --plugin p.mjs -passes=rewrite-statepoints-for-gc a.ll -o b.bc").status).toBe(0);
  expect(folder.wyrm("dis b.bc").stdout).toContain('gc "statepoint-example"');
  expect(folder.wyrm("dis --plugin p.mjs --extensions b.bc").stdout).toContain('gc "mine"');
});

test("a missing relocation is a warning on reading, and an error for code", () => {
  const statepoint = `call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0)`;
  const folder = new Folder({ "a.ll": KEEP.replace("mine", "coreclr").replace("call void @g()", statepoint) });
  expect(folder.wyrm("verify a.ll")).toMatchObject({ status: 0, stderr: expect.stringContaining("a.ll:4:3: warning") });
  expect(folder.wyrm("compile -S a.ll")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("a.ll:4:3: error"),
  });
});

testWithTools("cc").each(["shadow-stack", "statepoints"])("the example runs with %s", { timeout: 60_000 }, (kind) => {
  const root = join(import.meta.dirname, "../../..");
  const { stdout, stderr } = new Folder().shell(`
    (cd '${root}' && node_modules/.bin/tsx --conditions=@wyrm/source examples/gc/trees.ts ${kind} 5 3) | $WYRM compile -o a.o &&
    cc -I'${root}/packages/gc/include' a.o '${root}/examples/gc/collector.c' -o a && GC_STRESS=1 ./a`);
  expect({ stdout, stderr }).toEqual({ stdout: "57 171\n", stderr: "" });
});
