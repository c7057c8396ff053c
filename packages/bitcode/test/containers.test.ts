import { IrError } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { testWithTools, toolBytes } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { fileKindOf, findBitcode, readBitcode, writeBitcode } from "../src/index.ts";
import { scratch } from "./llvm.ts";

type Bytes = Uint8Array | string;

const withClang = testWithTools("clang-22", "llvm-ar-22", "llvm-cat-22", "ld.lld-22");
const joined = (...parts: Bytes[]) =>
  new Uint8Array(Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part, "latin1") : part))));
const bitcodeOf = (symbol: string, triple = "") =>
  writeBitcode(parseModule(`target triple = "${triple}"\n@${symbol} = global i32 1`));

/** Each module as its member's name and its first symbol. */
function found(bytes: Uint8Array) {
  return findBitcode(bytes, "in").modules.map(
    (module) => `${module.memberName}:${readBitcode(module.bytes).globals[0]!.name}`,
  );
}

function object(symbol: string, target: string, ...options: string[]) {
  return toolBytes("clang-22", [`--target=${target}`, ...options, "-c", "-xc", "-", "-o", "-"], `int ${symbol} = 1;`);
}

/** Fields of the given sizes in bytes, each with its value. */
function packed(endianness: "big" | "little", ...fields: [size: number, value: number][]) {
  return joined(
    ...fields.map(([size, value]) => {
      const bytes = Buffer.from(value.toString(16).padStart(size * 2, "0"), "hex");
      return endianness === "big" ? bytes : bytes.reverse();
    }),
  );
}

function member(name: string, contents: Bytes) {
  const header = `${name.padEnd(48)}${String(contents.length).padEnd(10)}\`\n`;
  return joined(header, contents, contents.length % 2 === 0 ? "" : "\n");
}

const archive = (...members: Bytes[]) => joined("!<arch>\n", ...members);

function fat(word: number, slices: [cpu: number, contents: Bytes][]) {
  let offset = 8 + slices.length * (8 + 3 * word);
  const entries = slices.map(([cpu, contents]) => {
    offset += contents.length;
    return packed("big", [4, cpu], [4, 0], [word, offset - contents.length], [word, contents.length], [word, 0]);
  });
  const header = packed("big", [4, word === 4 ? 0xcafebabe : 0xcafebabf], [4, slices.length]);
  return joined(header, ...entries, ...slices.map(([, contents]) => contents));
}

/** A 64-bit ELF file whose counts are in section 0, as they are when they pass 16 bits. */
function extendedElf(contents: Bytes, copies = 1) {
  const names = "\0.llvmbc\0";
  const section = (name: number, offset: number, size: number, link: number) =>
    packed("little", [4, name], [4, 1], [16, 0], [8, offset], [8, size], [4, link], [20, 0]);
  const tableOffset = 64 + names.length + contents.length;
  return joined(
    "\x7fELF\x02\x01",
    packed("little", [34, 0], [8, tableOffset], [10, 0], [2, 64], [2, 0], [2, 0xffff]),
    names,
    contents,
    section(0, 0, 2 + copies, 1),
    section(0, 64, names.length, 0),
    ...Array(copies).fill(section(1, 64 + names.length, contents.length, 0)),
  );
}

function bigObject(contents: Bytes) {
  const id = Buffer.from("c7a1bad1eebaa94baf20faf66aa4dcb8", "hex");
  return joined(
    packed("little", [2, 0], [2, 0xffff], [2, 2], [2, 0x8664], [4, 0]),
    id,
    packed("little", [16, 0], [4, 1], [8, 0]),
    ".llvmbc\0",
    packed("little", [8, 0], [4, contents.length], [4, 96], [16, 0]),
    contents,
  );
}

describe("bitcode", () => {
  test("plain or wrapped, it is its own one module", () => {
    for (const bytes of [bitcodeOf("a"), bitcodeOf("a", "arm64-apple-ios")]) {
      expect(findBitcode(bytes, "a.bc")).toMatchObject({ kind: "bitcode", modules: [{ displayName: "a.bc" }] });
      expect(found(bytes)).toEqual([":a"]);
    }
  });

  test("files laid end to end may have any padding", () => {
    const bytes = joined(bitcodeOf("a"), "\0", bitcodeOf("b", "arm64-apple-ios"), bitcodeOf("c"), "\n\n\n\n");
    expect(found(bytes)).toEqual([":a", ":b", ":c"]);
  });

  withClang("modules in one file each get their string table, shared or not", () => {
    const files = scratch();
    const inputs = ["a", "bb", "ccc"].map((name) => files.write(name, bitcodeOf(name)));
    for (const options of [[], ["-b"]]) {
      expect(found(toolBytes("llvm-cat-22", [...options, ...inputs, "-o", "-"]))).toEqual([":a", ":bb", ":ccc"]);
    }
  });
});

describe("objects", () => {
  withClang.for<[string, string]>([
    ["x86_64-linux-gnu", "elf"],
    ["i686-linux-gnu", "elf"],
    ["powerpc-linux-gnu", "elf"],
    ["s390x-linux-gnu", "elf"],
    ["arm64-apple-macos", "mach-o"],
    ["armv7-apple-ios", "mach-o"],
    ["x86_64-windows-msvc", "coff"],
    ["i686-windows-gnu", "coff"],
    ["aarch64-windows-msvc", "coff"],
    ["wasm32", "wasm"],
  ])("%s has a module if it embeds more than a marker", ([target, kind]) => {
    const embedding = object("a", target, "-Xclang", "-fembed-bitcode=all");
    expect(fileKindOf(embedding.subarray(0, 64))).toBe(kind);
    expect(found(embedding)).toEqual([":a"]);
    expect(findBitcode(object("a", target, "-Xclang", "-fembed-bitcode=marker"))).toEqual({ kind, modules: [] });
  });

  withClang("a fat LTO object has one", () => {
    expect(found(object("a", "x86_64-linux-gnu", "-flto", "-ffat-lto-objects"))).toEqual([":a"]);
  });

  withClang("a linked file has those of all its inputs", () => {
    const files = scratch();
    const inputs = Object.entries({ a: "all", b: "marker", c: "all" }).map(([name, mode]) =>
      files.write(name, object(name, "x86_64-linux-gnu", `-fembed-bitcode=${mode}`)),
    );
    toolBytes("ld.lld-22", ["-shared", ...inputs, "-o", files.path("out")]);
    expect(found(files.read("out"))).toEqual([":a", ":c"]);
  });

  test("large section counts are understood", () => {
    expect(found(extendedElf(bitcodeOf("a")))).toEqual([":a"]);
    expect(found(bigObject(bitcodeOf("a")))).toEqual([":a"]);
  });

  test.each([4, 8])("a fat file with offsets of %i bytes names its architectures", (word) => {
    const bytes = fat(word, [
      [0x1000007, bitcodeOf("a")],
      [0x100000c, archive(member("b.o", bitcodeOf("b")))],
    ]);
    expect(found(bytes)).toEqual(["x86_64:a", "arm64/b.o:b"]);
    expect(findBitcode(bytes, "lib.a").modules[1]!.displayName).toBe("lib.a(arm64)(b.o)");
  });
});

describe("archives", () => {
  withClang.for(["gnu", "bsd", "darwin", "coff"])("the %s format gives members their names", (format) => {
    const files = scratch();
    const members = [
      files.write("a.o", object("a", "x86_64-linux-gnu", "-flto")),
      files.write("notes.txt", "odd"),
      files.write("native.o", object("n", "x86_64-linux-gnu")),
      files.write("a rather long name.o", object("b", "x86_64-linux-gnu", "-fembed-bitcode")),
    ];
    toolBytes("llvm-ar-22", ["rcs", `--format=${format}`, files.path("lib.a"), ...members]);
    expect(found(files.read("lib.a"))).toEqual(["a.o:a", "a rather long name.o:b"]);
  });

  test("names are reported as they are, repeated or unsafe", () => {
    const names = member("//", "../../up.o/\n");
    const bytes = archive(names, member("/0", bitcodeOf("a")), member("/0", bitcodeOf("b")));
    expect(found(bytes)).toEqual(["../../up.o:a", "../../up.o:b"]);
  });
});

test.each([
  "",
  "BC",
  "define void @f()",
  "MZ = 1",
  "L\x01 and other text that is long enough",
  "\xca\xfe\xba\xbe\0\0\0\x34",
])("%j is no container", (text) => expect(findBitcode(joined(text))).toEqual({ kind: null, modules: [] }));

describe("corrupt input", () => {
  const nested = (depth: number): Uint8Array =>
    depth === 0 ? bitcodeOf("a") : archive(member("a", nested(depth - 1)));
  test.each([
    ["in: bit 0: error: this is a thin archive", () => joined("!<thin>\n")],
    ["in: bit 544: error: a member needs 4 bytes", () => archive(member("a", "1234")).subarray(0, 70)],
    ["in: bit 64: error: a member has a long name", () => archive(member("/0", ""))],
    [
      "in(a.o): bit 32: error: block IDENTIFICATION needs",
      () => archive(member("a.o", bitcodeOf("a").subarray(0, 20))),
    ],
    ["in: bit 32: error: expected a module", () => bitcodeOf("a").subarray(0, 4)],
    ["in: bit 160: error: the wrapped bitcode needs", () => bitcodeOf("a", "arm-apple-ios").subarray(0, 99)],
    ["in: bit 584: error: expected bitcode's magic 4243c0de, found 6a756e6b", () => extendedElf("junk")],
    ["the parts of the file overlap", () => extendedElf(bitcodeOf("a"), 4)],
    ["nested more than 8 deep", () => nested(9)],
  ])("%s", (message, make) => expect(() => findBitcode(make(), "in")).toThrow(message));

  withClang("no cut and no changed byte gives anything but modules or an error with a position", () => {
    const seeds = [
      ...["i686-linux-gnu", "arm64-apple-macos", "x86_64-windows-msvc", "wasm32"].map((target) =>
        object("a", target, "-Xclang", "-fembed-bitcode=bitcode"),
      ),
      fat(4, [[7, archive(member("//", "long.o/\n"), member("/0", bigObject(bitcodeOf("a"))), member("#1/2", "ab"))]]),
    ];
    const failures = [];
    let errorCount = 0;
    for (const seed of seeds) {
      for (let at = 0; at < seed.length; at++) {
        for (const bytes of [seed.subarray(0, at), seed.with(at, 0xff)]) {
          try {
            findBitcode(bytes);
          } catch (error) {
            errorCount++;
            if (!(error instanceof IrError && error.at !== null && "bit" in error.at)) failures.push(error);
          }
        }
      }
    }
    expect(failures).toEqual([]);
    expect(errorCount).toBeGreaterThan(1000);
  });
});
