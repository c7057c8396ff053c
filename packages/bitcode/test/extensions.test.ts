import { usesExtensions } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { readBitcode, writeBitcode } from "../src/index.ts";
import { assembled, disassembled, dumped } from "./llvm.ts";

const extensions = true;

function textWith(mark) {
  return `source_filename = "a.ll"

declare !heap.effects !0 void @poll()

define void @plain() !heap.effects !0 {
  call void @poll(), !heap.effects !0
  ret void
}

define void @f(ptr %p, i64 %n) {
  store i8 0, ptr %p, align 1, !heap !3
  %a = load ${mark("noalias noundef nonnull align 8 dereferenceable(32) ")}ptr, ptr %p, align 8, !heap !3
  %b = load atomic volatile ${mark("range(i32 -1, 10) ")}i32, ptr %p acquire, align 4
  %c = load ${mark("nofpclass(nan inf) ")}<2 x float>, ptr %p, align 8
  %d = inttoptr ${mark("dereferenceable_or_null(4) ")}i64 %n to ptr
  ret void
}

!0 = !{!1, !2}
!1 = !{}
!2 = !{!3}
!3 = !{!"cards", !4}
!4 = !{!"gc"}
`;
}

const [extended, stock] = [textWith((attributes) => attributes), textWith(() => "")];
const bodyOf = (text) => text.slice(text.indexOf("declare"));

test("heaps and value attributes survive text and bitcode", () => {
  const module = parseModule(extended);
  expect(bodyOf(printModule(module, { extensions }))).toBe(bodyOf(extended));
  const bytes = writeBitcode(module, { extensions });
  expect(bodyOf(printModule(readBitcode(bytes), { extensions }))).toBe(bodyOf(extended));
  expect(usesExtensions(readBitcode(bytes, { lazy: true }))).toBe(true);
});

test("a writer that was not asked for extensions refuses them, until the last has gone", () => {
  const module = parseModule(extended, { fileName: "a.ll" });
  const message = /^a\.ll:12:3: error: LLVM 22 has no attributes on load, as in @f; run the pass export-stock/;
  expect(() => printModule(module)).toThrow(message);
  expect(() => writeBitcode(module)).toThrow(message);
  module.getFunction("f").remove();
  expect(usesExtensions(module)).toBe(false);
  expect(usesExtensions(readBitcode(writeBitcode(module)))).toBe(false);
});

test("the option changes nothing in a module without extensions", () => {
  const module = parseModule(stock);
  expect(writeBitcode(module, { extensions })).toEqual(writeBitcode(module));
  expect(dumped(writeBitcode(module))).not.toContain("UnknownBlock99");
});

testWithTools(
  "llvm-as-22",
  "llvm-dis-22",
  "opt-22",
)("LLVM reads extended bitcode, and loses only the attributes", () => {
  const bytes = writeBitcode(parseModule(extended), { extensions });
  expect(dumped(bytes)).toContain("UnknownBlock99");
  expect(disassembled(bytes)).toBe(disassembled(assembled(stock)));
  expect(toolText("opt-22", ["-passes=verify", "-S"], bytes)).toContain("!heap.effects");
});
