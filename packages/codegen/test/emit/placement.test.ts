import { parseModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { compileToAssembly, compileToObject } from "../../src/x86-64.ts";
import { objectBy, routes, scratch } from "./support.ts";

const MODULE = `
  @zeroed = global i32 0 #0
  @written = global i32 1 #0
  @fixed = constant i32 2 #0
  @relocated = constant ptr @fixed #0
  @companion = internal global i32 3, section "companions", !associated !{ptr @written}
  @payload = private constant i32 4, section "payloads", !exclude !{}
  @number = external hidden global i8, !absolute_symbol !{i64 0, i64 256}
  define ptr @f() "implicit-section-name"="code" { ret ptr @number }
  attributes #0 = { "bss-section"="zeros" "data-section"="values" "rodata-section"="constants" "relro-section"="tables" }
`;

for (const route of routes) {
  testWithTools(
    "llvm-mc-22",
    "llvm-readelf-22",
    "as",
  )(`attributes and metadata place globals, by ${route}`, () => {
    const make = (output) => (output === "object" ? compileToObject : compileToAssembly)(parseModule(MODULE));
    const listing = toolText("llvm-readelf-22", ["-SrW", objectBy(route, scratch(), make)]);
    const rows = listing.matchAll(/\] ([a-z]+) +(\w+) +(?:[0-9a-f]+ +){4}([A-Z]+) /g);
    expect(Object.fromEntries([...rows].map(([, name, type, flags]) => [name, `${type} ${flags}`]))).toEqual({
      zeros: "NOBITS WA",
      values: "PROGBITS WA",
      constants: "PROGBITS A",
      tables: "PROGBITS WA",
      companions: "PROGBITS WAR",
      payloads: "PROGBITS E",
      code: "PROGBITS AX",
    });
    expect(listing).toMatch(/GOTPCREL.* number/);
  });
}
