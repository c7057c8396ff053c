import { IrError } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { BitstreamWriter, BlockLayout } from "../src/bitstream/writer.ts";
import { BITCODE_MAGIC } from "../src/format/codes.ts";
import { writeBitcode } from "../src/index.ts";
import { assembled, dumped, sample, samples } from "./llvm.ts";

const withLlvm = testWithTools("llvm-as-22", "llvm-bcanalyzer-22", "opt-22");

function expectLlvmsDump(bitcode: Uint8Array) {
  expect(dumped(bitcode)).toBe(toolText("llvm-bcanalyzer-22", ["-dump"], bitcode).replace(/\n\nSummary of .*/s, ""));
}

function stream(write: (writer: BitstreamWriter) => void) {
  const writer = new BitstreamWriter();
  writer.writeMagic(BITCODE_MAGIC);
  write(writer);
  return writer.finish();
}

withLlvm.for(samples)("%s.ll dumps as in llvm-bcanalyzer, whoever wrote the bitcode", (name) => {
  expectLlvmsDump(assembled(sample(name)));
  expectLlvmsDump(writeBitcode(parseModule(sample(name))));
});

withLlvm("so do a wrapper, a summary and strings that need escapes", () => {
  const text = `
    target triple = "x86_64-apple-macosx"
    target datalayout = "e-m:o"
    @g = global i32 0
    !names = !{!0}
    !0 = !{!"\\09\\0A\\22\\\\\\FF'"}`;
  expectLlvmsDump(toolBytes("opt-22", ["-module-summary", "-module-hash", "-o", "-"], text));
});

withLlvm("every code of every block has LLVM's label", () => {
  const bitcode = stream((writer) => {
    for (let id = 8; id < 29; id++) {
      writer.enterBlock(new BlockLayout(id));
      for (let code = 0; code < 70; code++) {
        writer.pushAll([code, 0]);
        writer.emit(code);
      }
      writer.leaveBlock();
    }
  });
  expectLlvmsDump(bitcode);
});

test("what comes before a fault is still printed", () => {
  const bitcode = writeBitcode(parseModule("@g = global i32 0"));
  const chunks: string[] = [];
  expect(() => dumped(bitcode.subarray(0, 100), chunks)).toThrow(/^in\.bc: bit \d+: error: block MODULE needs/);
  expect(chunks.join("")).toMatch(/<\/IDENTIFICATION_BLOCK_ID>\n$/);
});

test("blocks that nest without end are refused", () => {
  const bitcode = stream((writer) => {
    for (let i = 0; i < 20_000; i++) writer.enterBlock(new BlockLayout(30));
    for (let i = 0; i < 20_000; i++) writer.leaveBlock();
  });
  expect(() => dumped(bitcode)).toThrow(IrError);
});
