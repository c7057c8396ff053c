/**
 * Brings `target datalayout` up to date. LLVM 22 upgrades any layout that it reads from bitcode, so the order of
 * the parts follows it exactly: a module must not change again on its way through LLVM.
 */
import { DataLayout, type Module } from "@wyrm/ir-core";
import { type Family, type Target, targetOf } from "@wyrm/ir-core/internal";
import { mayPredate, seemsToPredate } from "../era.ts";
import type { Rule, Upgrade } from "../rule.ts";

interface LayoutChange {
  readonly rule: Rule;
  /** Null for every target. */
  readonly families: readonly Family[] | null;
  /** Changes the parts of the string in place. */
  readonly edit: (specs: string[], target: Target, module: Module) => void;
}

function appendMissing(specs: string[], prefix: string, spec: string): void {
  if (!specs.some((other) => other.startsWith(prefix))) specs.push(spec);
}

function replace(specs: string[], old: string, spec: string): void {
  if (specs.includes(old)) specs[specs.indexOf(old)] = spec;
}

function removeWhere(specs: string[], pattern: RegExp): void {
  let length = 0;
  for (const spec of specs) if (!pattern.test(spec)) specs[length++] = spec;
  specs.length = length;
}

const I128 = "i128:128";

const changes: readonly LayoutChange[] = [
  {
    rule: {
      id: "layout-refused-parts",
      release: 20,
      change: "A data layout can no longer have `S0`, a preferred alignment of 0 or, since 17, an over-aligned `i8`.",
      action: "They are removed or corrected. Types whose layout depended on the alignment of `i8` get padding.",
    },
    families: null,
    edit(specs, _, module) {
      if (!mayPredate(module, this.rule.release)) return;
      removeWhere(specs, seemsToPredate(module, 3.5) ? /^(S0|a[1-9].*|)$/ : /^S0$/);
      specs.forEach((spec, i) => {
        specs[i] = spec.replace(/^i8:[1-9]\d*/, "i8:8").replace(/^(a0?:0):0$/, "$1");
      });
    },
  },
  {
    rule: {
      id: "layout-globals-address-space",
      release: 12,
      change: "The data layouts of AMDGPU and, since 19, of SPIR and SPIR-V put globals in address space 1.",
      action: "`G1` is added.",
    },
    families: ["amdgcn", "r600", "spir"],
    edit: (specs) => appendMissing(specs, "G", "G1"),
  },
  {
    rule: {
      id: "layout-amdgpu-buffers",
      release: 17,
      change: "The data layout of AMDGCN describes the buffer pointers of address spaces 7, 8 and 9.",
      action: "Their sizes are added, and they are marked as non-integral.",
    },
    families: ["amdgcn"],
    edit(specs) {
      appendMissing(specs, "ni", "ni:7:8:9");
      // Like LLVM, this widens the list only where old releases wrote it, which is last but for a new `G1`.
      const last = specs.length - (specs.at(-1) === "G1" ? 2 : 1);
      if (/^ni:7(:8)?$/.test(specs[last] ?? "")) specs[last] = "ni:7:8:9";
      appendMissing(specs, "p7", "p7:160:256:256:32");
      appendMissing(specs, "p8", "p8:128:128:128:48");
      replace(specs, "p8:128:128", "p8:128:128:128:48");
      appendMissing(specs, "p9", "p9:192:256:256:32");
    },
  },
  {
    rule: {
      id: "layout-amdgpu-mangling",
      release: 22,
      change: "The data layout of AMDGPU states that symbols are mangled as in ELF.",
      action: "`m:e` is added.",
    },
    families: ["amdgcn", "r600"],
    edit: (specs) => void (specs.includes("m:e") || specs.unshift("m:e")),
  },
  {
    rule: {
      id: "layout-native-i32",
      release: 16,
      change: "`i32` is a native width on 64-bit RISC-V and, since 19, on 64-bit LoongArch.",
      action: "`n64` becomes `n32:64`.",
    },
    families: ["riscv64", "loongarch64"],
    edit: (specs) => void (specs.at(-1) === "n64" || replace(specs, "n64", "n32:64")),
  },
  {
    rule: {
      id: "layout-function-alignment",
      release: 19,
      change: "The data layout of AArch64 states that functions are aligned to 4 bytes.",
      action: "`Fn32` is added.",
    },
    families: ["aarch64"],
    edit: (specs) => void (specs.length > 0 && appendMissing(specs, "Fn32", "Fn32")),
  },
  {
    rule: {
      id: "layout-mixed-pointers",
      release: 10,
      change: "The data layouts of x86 and, since 20, of AArch64 have address spaces for `__ptr32` and `__ptr64`.",
      action: "Address spaces 270 to 272 are added.",
    },
    families: ["x86", "aarch64"],
    edit(specs) {
      if (specs.includes("p270:32:32") || !/^[eE]-m:[a-z]-/.test(specs.join("-"))) return;
      const position = specs[2] === "p:32:32" && specs.length > 3 ? 3 : 2;
      specs.splice(position, 0, "p270:32:32", "p271:32:32", "p272:64:64");
    },
  },
  {
    rule: {
      id: "layout-i128-alignment",
      release: 18,
      change: "`i128` is aligned to 16 bytes on x86 and, since 20, on SPARC, MIPS64, PowerPC64 and WebAssembly.",
      action: "`i128:128` is added.",
    },
    families: ["x86", "sparc", "mips64", "ppc64", "wasm"],
    edit(specs, target) {
      const position = specs.some((spec) => spec.startsWith(I128)) ? 0 : positionOfI128(specs, target);
      if (position > 0) specs.splice(position, 0, I128);
    },
  },
  {
    rule: {
      id: "layout-f80-alignment",
      release: 15,
      change: "`x86_fp80` is aligned to 16 bytes on 32-bit Windows with Microsoft's ABI.",
      action: "`f80:32` becomes `f80:128`.",
    },
    families: ["x86"],
    edit(specs, { isMsvc, architecture }) {
      if (isMsvc && architecture.startsWith("i") && specs.at(-1) !== "f80:32") replace(specs, "f80:32", "f80:128");
    },
  },
  {
    rule: {
      id: "layout-aix-double",
      release: 22,
      change: "`double` needs only 4-byte alignment on AIX.",
      action: "`f64:32:64` is added.",
    },
    families: ["ppc32", "ppc64"],
    edit(specs, { system }) {
      if (!system.startsWith("aix") || specs.length === 0 || specs.includes("f64:32:64")) return;
      specs.splice(specs.includes("S128") ? specs.indexOf("S128") : specs.length, 0, "f64:32:64");
    },
  },
];

/** Where `i128:128` goes, or 0 if this layout does not get it. */
function positionOfI128(specs: readonly string[], { family, system }: Target): number {
  if (family !== "x86") {
    const isO32 = family === "mips64" && specs.includes("m:m");
    return isO32 ? 0 : specs.findIndex((spec, i) => i > 0 && spec.startsWith("i64:64")) + 1;
  }
  // It follows the mangling, the pointers and the integers, provided that those all come first.
  const leads = (spec: string): boolean => /^[mpi]/.test(spec);
  const position = 1 + specs.filter(leads).length;
  return specs[0] === "e" && specs.slice(1, position).every(leads) && !system.startsWith("elfiamcu") ? position : 0;
}

export const layoutStringRules: readonly Rule[] = changes.map(({ rule }) => rule);

export function upgradeDataLayout(upgrade: Upgrade): void {
  const { module } = upgrade;
  const target = targetOf(module.targetTriple);
  let { text } = module.dataLayout;
  const specs = text === "" ? [] : text.split("-");
  for (const change of changes) {
    if (change.families !== null && !change.families.some((family) => family === target.family)) continue;
    if (!upgrade.applies(change.rule)) continue;
    change.edit(specs, target, module);
    const edited = specs.join("-");
    if (edited !== text) upgrade.applied(change.rule, -1);
    text = edited;
  }
  if (text !== module.dataLayout.text) module.dataLayout = DataLayout.parse(text);
}
