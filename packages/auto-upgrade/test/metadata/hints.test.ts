import { testWithTools, toolText } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { upgraded } from "../constants/upgraded.ts";

const oldLoad = (attachment: string, nodes: string) =>
  upgraded(`define i8 @f(i8* %p) {\n%v = load i8* %p, ${attachment}\nret i8 %v\n}\n${nodes}`);
const nodesOf = (text: string) => text.match(/^!.*/gm);

describe("type-based aliasing", () => {
  test("a scalar type becomes an access tag, and a root loses its null parent", () => {
    const { text, warnings } = oldLoad(
      "!tbaa !0",
      '!0 = metadata !{metadata !"char", metadata !1}\n!1 = metadata !{metadata !"root", null}',
    );
    expect(nodesOf(text)).toEqual(["!0 = !{!1, !1, i64 0}", '!1 = !{!"char", !2}', '!2 = !{!"root"}']);
    expect(warnings).toEqual([]);
  });

  test("a root under an access tag loses its null parent too", () => {
    const { text } = oldLoad("!tbaa !0", '!0 = !{!1, !1, i64 0}\n!1 = !{!"char", !2}\n!2 = !{!"root", null}');
    expect(nodesOf(text)).toEqual(["!0 = !{!1, !1, i64 0}", '!1 = !{!"char", !2}', '!2 = !{!"root"}']);
  });

  test("the flag for constant memory moves to the tag", () => {
    const { text } = oldLoad(
      "!tbaa !0",
      '!0 = metadata !{metadata !"table", metadata !1, i64 1}\n!1 = metadata !{metadata !"root"}',
    );
    expect(nodesOf(text)).toEqual(["!0 = !{!1, !1, i64 0, i64 1}", '!1 = !{!"table", !2}', '!2 = !{!"root"}']);
  });

  test("a type that is its own parent is dropped", () => {
    const { text, warnings } = oldLoad("!tbaa !0", '!0 = metadata !{metadata !"loop", metadata !0}');
    expect(text).not.toContain("!tbaa");
    expect(warnings).toEqual(["a malformed !tbaa attachment"]);
  });
});

test("loop hints are renamed, and the loop keeps its identity", () => {
  const { text } = upgraded(`define void @f() {
    entry:
      br label %loop
    loop:
      br label %loop, !llvm.loop !0
    }
    !0 = metadata !{metadata !0, metadata !1, metadata !2}
    !1 = metadata !{metadata !"llvm.vectorizer.width", i32 4}
    !2 = metadata !{metadata !"llvm.vectorizer.unroll", i32 2}`);
  expect(nodesOf(text)).toEqual([
    "!0 = distinct !{!0, !1, !2}",
    '!1 = !{!"llvm.loop.vectorize.width", i32 4}',
    '!2 = !{!"llvm.loop.interleave.count", i32 2}',
  ]);
});

test("weights that do not match the successors are dropped from old input only", () => {
  const branch = (pointer: string) => `define void @f(i1 %c, ${pointer} %p) {
      br i1 %c, label %a, label %a, !prof !{!"branch_weights", i32 1}
    a:
      ret void
    }`;
  expect(upgraded(branch("i8*")).warnings).toEqual(["a malformed !prof attachment"]);
  expect(() => upgraded(branch("ptr"))).toThrow();
});

test("a scope without a domain is dropped", () => {
  expect(oldLoad("!alias.scope !0", "!0 = !{!1}\n!1 = !{!1}").warnings).toEqual([
    "a malformed !alias.scope attachment",
  ]);
});

test("linker options are copied to named metadata", () => {
  const { text } = upgraded('!llvm.module.flags = !{!0}\n!0 = !{i32 6, !"Linker Options", !{!{!"-lz"}}}');
  expect(text).toContain("!llvm.linker.options = !{!2}");
  expect(text).toContain('!2 = !{!"-lz"}');
});

const flags = [
  'i32 1, !"PIC Level", i32 2',
  'i32 1, !"PIE Level", i32 2',
  'i32 1, !"sign-return-address-all", i32 0',
  'i32 1, !"Objective-C Image Info Version", i32 0',
  'i32 1, !"Objective-C Image Info Section", !"__DATA, __objc_imageinfo, regular"',
  'i32 4, !"Objective-C Garbage Collection", i32 83953408',
  'i32 1, !"amdgpu_code_object_version", i32 500',
];
const annotations = [
  'ptr @k, !"kernel", i32 1, !"maxntidy", i32 8, !"other", i32 3',
  'ptr @k, !"reqntidz", i32 2, !"reqntidx", i32 4, !"cluster_dim_x", i32 2',
  'ptr @k, !"align", i32 65544, !"minctasm", i32 2, !"maxnreg", i32 20, !"cluster_max_blocks", i32 3',
  'ptr @k, !"grid_constant", !{i32 1}',
  'ptr @g, !"texture", i32 1',
  'null, !"kernel", i32 1',
];

testWithTools("opt-22").each([
  ["llvm.module.flags", flags],
  ["nvvm.annotations", annotations],
])("!%s is upgraded as LLVM upgrades it", (name, tuples) => {
  const source = `@g = global i64 0
    define void @k(ptr byval(i64) %p) { ret void }
    !${name} = !{${tuples.map((_, i) => `!${i}`).join(", ")}}
    ${tuples.map((tuple, i) => `!${i} = !{${tuple}}`).join("\n")}`;
  const body = (text: string) => text.slice(text.indexOf("@g"));
  expect(body(upgraded(source).text)).toBe(body(toolText("opt-22", ["-S"], source)));
});
