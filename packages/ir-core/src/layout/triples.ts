/** What upgrades and downgrades need to know of a target triple. */

/** Each family of processors, and how the first part of a triple spells it. */
const families = {
  x86: /^(i[3-9]86|amd64|x86_64h?)$/,
  aarch64: /^(aarch64|arm64)/,
  arm: /^(arm|thumb|xscale)/,
  amdgcn: /^amdgcn$/,
  r600: /^r600$/,
  // Logical SPIR-V, which is spelled without a width, has no address space for globals.
  spir: /^(spir|spir64|spirv(32|64)(v[\d.]+)?)$/,
  riscv64: /^riscv64$/,
  loongarch64: /^loongarch64$/,
  sparc: /^sparc(el|v9|64)?$/,
  mips64: /^mips(64(eb|el|r6|r6el)?|n32(el|r6|r6el)?|isa64r6(el)?)$/,
  ppc64: /^((powerpc|ppc)64(le)?|ppu)$/,
  ppc32: /^(powerpc(spe|le)?|ppc(32)?(le)?)$/,
  wasm: /^wasm(32|64)$/,
  nvptx: /^nvptx(64)?$/,
  systemz: /^(s390x|systemz)$/,
  bpf: /^bpf(_?(eb|el|be|le))?$/,
  avr: /^avr$/,
} as const;

export type Family = keyof typeof families;

export interface Target {
  /** Null for one that no rule cares about. */
  readonly family: Family | null;
  readonly architecture: string;
  readonly system: string;
  /** Windows with Microsoft's ABI, which is the default there. */
  readonly isMsvc: boolean;
  /** Whether its object files have comdats. */
  readonly hasComdats: boolean;
}

export function targetOf(triple: string): Target {
  const [architecture = "", , system = "", environment = ""] = triple.split("-");
  return {
    family: (Object.keys(families) as Family[]).find((family) => families[family].test(architecture)) ?? null,
    architecture,
    system,
    isMsvc: /^(win32|windows)/.test(system) && /^(msvc|elf|coff|macho|$)/.test(environment),
    hasComdats:
      triple.endsWith("elf") ||
      !(
        /^(darwin|macos|ios|tvos|watchos|xros|bridgeos|driverkit|aix)/.test(system) ||
        /(macho|xcoff)$/.test(triple) ||
        architecture === "dxil"
      ),
  };
}
