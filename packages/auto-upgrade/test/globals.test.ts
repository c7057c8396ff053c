import { expect, test } from "vitest";
import { testChange, testProgram, upgrade } from "./upgrading.ts";

/** Dates a module to before 3.6. */
const old = "\n!old = !{!0}\n!0 = metadata !{}";

testChange("replaces the removed linkages", {
  rule: "linker-private",
  before: `
    @a = linker_private global i8 0
    @b = linker_private_weak hidden global i8 0
    @c = linkonce_odr_auto_hide constant i8 0`,
  after: `
    @a = private global i8 0
    @b = private global i8 0
    @c = linkonce_odr unnamed_addr constant i8 0, comdat`,
});

testChange("an old local symbol loses its visibility", {
  rule: "local-visibility",
  before: `@a = internal hidden global i8 0${old}`,
  after: "@a = internal global i8 0",
});

test("a newer one is left to the verifier", () => {
  expect(upgrade("@a = internal hidden global ptr null").faults).toHaveLength(1);
});

testChange("settles DLL storage against linkage and visibility", {
  rule: "dll-storage",
  before: "@a = internal dllexport global i8* null\n@b = hidden dllexport global i8 0",
  after: "@a = internal global ptr null\n@b = dllexport global i8 0",
});

testChange("an alias is not imported", {
  rule: "dllimport-alias",
  before: "@a = global i8 0\n@b = dllimport alias i8, i8* @a",
  after: "@b = alias i8, ptr @a",
});

const weak = "@a = weak global i8 0\n@b = extern_weak global i8\n@c = linker_private global i8 0";

testChange("weak definitions from before comdats get one", {
  rule: "implicit-comdats",
  before: weak,
  after: "$a = comdat any\n@a = weak global i8 0, comdat\n@b = extern_weak global i8",
});

test("but not on Darwin, nor under likeLlvm", () => {
  expect(upgrade(`target triple = "x86_64-apple-darwin10"\n${weak}`).text).not.toContain("comdat");
  expect(upgrade(weak, true).text).not.toContain("comdat");
});

testChange("a declaration leaves its comdat", {
  rule: "declaration-comdat",
  before: `$a = comdat any\n@a = available_externally global i8 0, comdat $a${old}`,
  after: "@a = available_externally global i8 0",
});

testChange("old prefix data is a prologue", {
  rule: "prefix-to-prologue",
  before: `define void @f() prefix i8 -112 {\nret void\n}${old}`,
  after: "define void @f() prologue i8 -112 {",
});

testChange("category lists lose the spaces in their section", {
  rule: "objc-category-section",
  before: '@a = global i8 0, section "__DATA, __objc_catlist, regular"\n@b = global i8 0, section "__DATA, __data"',
  after: '@a = global i8 0, section "__DATA,__objc_catlist,regular"\n@b = global i8 0, section "__DATA, __data"',
});

testChange("an alias of a declaration gives way to it", {
  rule: "alias-of-declaration",
  before: `
    declare void @real()
    @inner = alias internal void ()* @real
    @outer = alias internal void ()* @inner
    @user = global void ()* @outer`,
  after: "@user = global ptr @real",
});

test("with a warning if other modules could see it", () => {
  expect(upgrade("@real = external global i8\n@a = alias i8* @real").warnings).toEqual(["aliases of declarations"]);
});

testChange("an alias of a weak alias names the definition", {
  rule: "alias-of-weak-alias",
  before: "@real = global i8 0\n@a = alias weak i8* @real\n@b = alias i8* @a",
  after: "@a = weak alias i8, ptr @real\n@b = alias i8, ptr @real",
});

test("a cycle of aliases is left to the verifier", () => {
  expect(upgrade("@a = alias i8* @b\n@b = alias i8* @a").faults).not.toEqual([]);
});

const constructors = `
  %Entry = type { i32, void ()* }
  @llvm.global_ctors = appending global [1 x %Entry] [%Entry { i32 7, void ()* @start }]
  @llvm.global_dtors = appending global [0 x %Entry] zeroinitializer
  @result = global i32 0
  define void @start() {
    store i32 42, i32* @result
    ret void
  }
  define i32 @main() {
    %n = load i32, i32* @result
    ret i32 %n
  }`;

testChange("constructors get a third field", {
  rule: "three-field-constructors",
  before: constructors,
  after: `
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]
    @llvm.global_dtors = appending global [0 x { i32, ptr, ptr }] zeroinitializer`,
});

testProgram("and still run", constructors);
