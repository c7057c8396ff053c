/** Whole programs. Each defines `@test`, and prints the bits of any scalar or vector by `call void (...) @show(VALUE)`. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { toolBytes, toolText } from "@wyrm/testing/commands";
import { HEADER } from "./batch.ts";

const RUNTIME = `
@word = private constant [8 x i8] c"%016lx \\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)

define void @show.words(ptr %words, i64 %count) {
entry:
  br label %loop
loop:
  %left = phi i64 [%count, %entry], [%at, %loop]
  %at = sub i64 %left, 1
  %address = getelementptr i64, ptr %words, i64 %at
  %word = load i64, ptr %address
  call i32 (ptr, ...) @printf(ptr @word, i64 %word)
  %again = icmp ne i64 %at, 0
  br i1 %again, label %loop, label %end
end:
  call i32 @putchar(i32 10)
  ret void
}

define i32 @main() {
  call void @test()
  ret i32 0
}`;

const floatBits = { half: 16, bfloat: 16, float: 32, double: 64, x86_fp80: 80, fp128: 128 };

export function completed(program: string): string {
  let serial = 0;
  const show = (_: string, length = "1", lane = "", scalar = "", value = ""): string => {
    const name = lane || scalar;
    const bits = Number(length) * (floatBits[name] ?? Number(name.slice(1)));
    const count = Math.floor(bits / 64) + 1;
    const id = `%show${serial++}`;
    return `${id}.bits = bitcast ${scalar || `<${length} x ${lane}>`} ${value} to i${bits}
      ${id}.wide = zext i${bits} ${id}.bits to i${count * 64}
      ${id} = alloca i${count * 64}
      store i${count * 64} ${id}.wide, ptr ${id}
      call void @show.words(ptr ${id}, i64 ${count})`;
  };
  return HEADER + program.replace(/call void \(\.\.\.\) @show\((?:<(\d+) x (\w+)>|(\w+)) (\S+)\)/g, show) + RUNTIME;
}

/** Links an object and runs it. It gives each value that was shown. */
export function shownBy(object: Uint8Array): bigint[] {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-legalize-"));
  try {
    writeFileSync(join(folder, "program.o"), object);
    toolBytes("cc", [join(folder, "program.o"), "-o", join(folder, "program"), "-lm", "-lstdc++"]);
    return toolText(join(folder, "program"), [])
      .trim()
      .split("\n")
      .map((line) => BigInt(`0x${line.replaceAll(" ", "")}`));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
