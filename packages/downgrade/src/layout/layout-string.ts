/** Gives `target datalayout` the form that an older release's back end has for the same triple. */
import type { Release } from "@wyrm/ir-core";
import type { Family, Target } from "@wyrm/ir-core/internal";
import type { Rule } from "../rule.ts";

interface LayoutStep {
  readonly rule: Rule;
  /** Whether it concerns a target. */
  readonly concerns: (target: Target) => boolean;
  /** Matches the whole of each part of the string that changes. */
  readonly part: RegExp;
  /** What stands in its place; empty for nothing. */
  readonly older: string;
}

function step(
  [release, id, construct]: readonly [Release, string, string],
  targets: readonly Family[] | LayoutStep["concerns"],
  part: RegExp,
  older = "",
): LayoutStep {
  const action = older === "" || older.includes("$") ? "It is left out." : `It becomes \`${older}\`.`;
  return {
    rule: { id: `layout-${id}`, release, outcome: "expanded", construct: `${construct} in the data layout`, action },
    concerns: typeof targets === "function" ? targets : ({ family }) => family !== null && targets.includes(family),
    part: new RegExp(`^(?:${part.source})$`),
    older,
  };
}

const everyTarget = (): boolean => true;
const isAix = ({ system }: Target): boolean => system.startsWith("aix");
const isZos = ({ system }: Target): boolean => system.startsWith("zos");
const isEmscripten = ({ system }: Target): boolean => system.startsWith("emscripten");
const isWindows32 = ({ isMsvc, architecture }: Target): boolean => isMsvc && /^i\d86$/.test(architecture);
const POWER: readonly Family[] = ["ppc32", "ppc64"];
const MIXED_POINTERS = /p27[01]:32:32|p272:64:64/;
const I128 = /i128:128(:128)?/;

/** Newest first, since a part may change more than once. */
export const layoutSteps: readonly LayoutStep[] = [
  step([22, "address-space-names", "The name of an address space"], everyTarget, /(p[eu]*\d*)\(\w+\)(.*)/, "$1$2"),
  step([22, "amdgpu-mangling", "AMDGPU's `m:e`"], ["amdgcn", "r600"], /m:e/),
  step([22, "aix-double", "AIX's `f64:32:64`"], isAix, /f64:32:64/),
  step([22, "nvptx-i256", "NVPTX's `i256:256`"], ["nvptx"], /i256:256/),
  step([22, "avr-native-i16", "AVR's `n8:16`"], ["avr"], /n8:16/, "n8"),
  step([21, "nvptx-tensor-memory", "NVPTX's `p6:32:32`"], ["nvptx"], /p6:32:32/),
  step([21, "amdgpu-resource-index", "AMDGPU's index width for `p8`"], ["amdgcn"], /p8:128:128:128:48/, "p8:128:128"),
  step([20, "aarch64-mixed-pointers", "AArch64's `p270` to `p272`"], ["aarch64"], MIXED_POINTERS),
  step([20, "zos-mixed-pointers", "z/OS's `p1:32:32`"], isZos, /p1:32:32/),
  step(
    [20, "i128-alignment", "`i128:128` for SPARC, MIPS64, PowerPC64 and WebAssembly"],
    ["sparc", "mips64", "ppc64", "wasm"],
    I128,
  ),
  step([19, "aarch64-function-alignment", "AArch64's `Fn32`"], ["aarch64"], /Fn32/),
  step([19, "loongarch-native-i32", "LoongArch's `n32:64`"], ["loongarch64"], /n32:64/, "n64"),
  step([19, "spir-globals", "SPIR's and SPIR-V's `G1`"], ["spir"], /G1/),
  step([18, "x86-i128-alignment", "`i128:128` for x86"], ["x86"], I128),
  step([18, "amdgpu-strided-buffers", "AMDGPU's `p9`"], ["amdgcn"], /p9:.*/),
  step([18, "amdgpu-non-integral-9", "AMDGPU's `ni:7:8:9`"], ["amdgcn"], /ni:7:8:9/, "ni:7:8"),
  step([17, "amdgpu-buffers", "AMDGPU's `p7` and `p8`"], ["amdgcn"], /p[78]:.*/),
  step([17, "amdgpu-non-integral-8", "AMDGPU's `ni:7:8`"], ["amdgcn"], /ni:7:8/, "ni:7"),
  step([17, "powerpc-function-alignment", "PowerPC's `Fn` or `Fi`"], POWER, /F[ni]\d+/),
  step([16, "riscv-native-i32", "RISC-V's `n32:64`"], ["riscv64"], /n32:64/, "n64"),
  step([16, "systemz-vectors", "SystemZ's `v128:64`"], (it) => it.family === "systemz" && !isZos(it), /v128:64/),
  step([14, "zos-vectors", "z/OS's `v128:64`"], isZos, /v128:64/),
  step([14, "zos-mangling", "`m:l`"], everyTarget, /m:l/, "m:e"),
  step([14, "f80-alignment", "`f80:128` for 32-bit Windows"], isWindows32, /f80:128/, "f80:32"),
  step([14, "wasm-references", "WebAssembly's `p10` and `p20`"], ["wasm"], /p[12]0:8:8/),
  step([13, "wasm-non-integral", "WebAssembly's `ni:1:10:20`"], ["wasm"], /ni:1:10:20/),
  step([13, "emscripten-f128", "Emscripten's `f128:64`"], isEmscripten, /f128:64/),
  step([13, "powerpc-stack", "PowerPC64's `S128`"], ["ppc64"], /S128/),
  step([12, "powerpc-vectors", "PowerPC64's `v256` and `v512`"], ["ppc64"], /v256:256:256|v512:512:512/),
  step([12, "globals-address-space", "`G`"], everyTarget, /G\d+/),
  step([11, "aix-mangling", "`m:a`"], everyTarget, /m:a/, "m:e"),
  step([11, "bpf-i128-alignment", "`i128:128` for BPF"], ["bpf"], I128),
  step([10, "x86-mixed-pointers", "x86's `p270` to `p272`"], ["x86"], MIXED_POINTERS),
  step([9, "amdgpu-non-integral", "AMDGPU's `ni:7`"], ["amdgcn"], /ni:7/),
  step([9, "function-alignment", "`Fn` or `Fi`"], everyTarget, /F[ni]\d+/),
];

export function textAfter({ part, older }: LayoutStep, text: string): string {
  return text
    .split("-")
    .map((spec) => spec.replace(part, older))
    .filter((spec) => spec !== "")
    .join("-");
}
