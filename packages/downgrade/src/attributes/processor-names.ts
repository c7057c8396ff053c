/** By release, the names that its `llc -mcpu=help` was the first to list. LLVM 7 has the others that 22 lists. */

export const newProcessors = {
  x86: {
    8: "cascadelake",
    9: "cooperlake znver2",
    10: "tigerlake",
    12: "alderlake sapphirerapids x86-64-v2 x86-64-v3 x86-64-v4 znver3",
    13: "rocketlake",
    16: "emeraldrapids grandridge graniterapids meteorlake raptorlake sierraforest znver4",
    17: `atom_sse4_2 atom_sse4_2_movbe core_2_duo_sse4_1 core_2_duo_ssse3 core_2nd_gen_avx core_3rd_gen_avx
      core_4th_gen_avx core_4th_gen_avx_tsx core_5th_gen_avx core_5th_gen_avx_tsx core_aes_pclmulqdq
      core_i7_sse4_2 goldmont_plus graniterapids-d graniterapids_d icelake_client icelake_server mic_avx512
      pentium_4 pentium_4_sse3 pentium_ii pentium_iii pentium_iii_no_xmm_regs pentium_m pentium_mmx pentium_pro
      skylake_avx512`,
    18: "arrowlake arrowlake-s arrowlake_s clearwaterforest gracemont lunarlake pantherlake",
    19: "znver5",
    20: "diamondrapids",
    22: "novalake wildcatlake",
  },
  AArch64: {
    8: "tsv110",
    9: "cortex-a76 cortex-a76ae exynos-m5",
    10: "apple-a10 apple-a11 apple-a12 apple-a13 apple-a7 cortex-a65 cortex-a65ae neoverse-e1 neoverse-n1",
    11: "a64fx carmel cortex-a34 cortex-a77 cortex-a78 cortex-x1 thunderx3t110",
    12: "apple-a14 cortex-a78c cortex-r82 neoverse-n2 neoverse-v1",
    14: "ampere1 cortex-a510 cortex-a710 cortex-x1c cortex-x2 neoverse-512tvb",
    16: "ampere1a apple-a15 apple-a16 cortex-a715 cortex-x3 neoverse-v2",
    18: "ampere1b apple-a17 cortex-a520 cortex-a720 cortex-x4",
    19: `apple-m4 cortex-a520ae cortex-a720ae cortex-a725 cortex-a78ae cortex-r82ae cortex-x925 neoverse-n3
      neoverse-v3 neoverse-v3ae oryon-1`,
    20: "apple-a8 apple-a9 apple-s4 apple-s5 apple-m1 apple-m2 apple-m3 cobalt-100 fujitsu-monaka grace",
    21: "apple-a18 apple-s10 apple-s6 apple-s7 apple-s8 apple-s9 cortex-a320 gb10 olympus",
    22: "ampere1c apple-a19 apple-m5 c1-nano c1-premium c1-pro c1-ultra",
  },
  WebAssembly: {
    20: "lime1",
  },
};

export const newFeatures = {
  x86: {
    8: "fast-bextr fast-hops retpoline-indirect-branches retpoline-indirect-calls slow-pmaddwd",
    9: "avx512bf16 avx512vp2intersect branchfusion cx8 enqcmd fast-scalar-shift-masks fast-vector-shift-masks",
    10: "prefer-128-bit prefer-mask-registers use-glm-div-sqrt-costs vzeroupper",
    11: "amx-bf16 amx-int8 amx-tile fast-7bytenop lvi-cfi lvi-load-hardening serialize seses tsxldtrk",
    12: "avxvnni fsrm hreset kl uintr widekl",
    13: "fast-movbe fast-variable-crosslane-shuffle fast-variable-perlane-shuffle",
    14: "avx512fp16 crc32 tagged-globals use-slm-arith-costs",
    15: `false-deps-getmant false-deps-mulc false-deps-mullq false-deps-perm false-deps-range harden-sls-ijmp
      harden-sls-ret rdpru sbb-dep-breaking`,
    16: "allow-light-256-bit amx-fp16 avxifma avxneconvert avxvnniint8 cmpccxadd prefetchi raoint",
    17: `amx-complex avxvnniint16 faster-shift-than-shuffle no-bypass-delay no-bypass-delay-blend no-bypass-delay-mov
      no-bypass-delay-shuffle prefer-movmsk-over-vtest prefer-no-gather prefer-no-scatter sha512 sm3 sm4
      tuning-fast-imm-vector-shift`,
    18: "avx10.1-512 ccmp cf egpr evex512 ndd ppx push2pop2 usermsr",
    19: "branch-hint fast-dpwssd fast-imm16 inline-asm-use-gpr32 nf zu",
    20: "amx-avx512 amx-fp8 amx-movrs amx-tf32 avx10.2-512 movrs",
    22: "avx10.1 avx10.2 prefer-legacy-setcc slow-pmullq x32",
  },
  AArch64: {
    8: `altnzcv am bti call-saved-x10 call-saved-x11 call-saved-x12 call-saved-x13 call-saved-x14 call-saved-x15
      call-saved-x18 call-saved-x8 call-saved-x9 ccdp ccidx ccpp complxnum dit force-32bit-jump-tables fp16fml
      fptoint fuse-arith-logic fuse-crypto-eor jsconv lor mpam mte nv pan pan-rwv predres rand rcpc-immo
      reserve-x1 reserve-x2 reserve-x3 reserve-x4 reserve-x5 reserve-x6 reserve-x7 sb sel2 specrestrict ssbs
      tlb-rmi tracev8.4 tsv110 uaops v8.5a vh`,
    9: `a76 reserve-x10 reserve-x11 reserve-x12 reserve-x13 reserve-x14 reserve-x15 reserve-x21 reserve-x22
      reserve-x23 reserve-x24 reserve-x25 reserve-x26 reserve-x27 reserve-x28 reserve-x9 sve2 sve2-aes
      sve2-bitperm sve2-sha3 sve2-sm4 tpidr-el1 tpidr-el2 tpidr-el3`,
    10: "a65 apple-a10 apple-a11 apple-a12 apple-a13 apple-a7 ete neoversee1 neoversen1 tagged-globals trbe",
    11: `a64fx a77 amvs bf16 carmel cortex-x1 ecv f32mm f64mm fgt harden-sls-blr harden-sls-retbr i8mm thunderx3t110
      use-experimental-zeroing-pseudos v8.6a`,
    12: `CONTEXTIDREL2 apple-a14 brbe cmp-bcc-fusion cortex-r82 flagm hcx ls64 neoversen2 neoversev1 outline-atomics
      pauth spe-eef v8.7a v8r wfxt xs`,
    13: "harden-sls-nocomdat rme sme",
    14: `a510 a710 a78 a78c ampere1 cortex-x2 el2vmsa el3 fix-cortex-a53-835769 hbc lse2 mops neoverse512tvb
      no-bti-at-return-twice v8.8a v8a v9.1a v9.2a v9.3a v9a`,
    15: "exynosm4 all ascend-store-address fuse-adrp-add",
    16: `a715 ampere1a apple-a15 apple-a16 clrbhb cortex-x3 cssc d128 enable-select-opt fmv ite lse128 mec neoversev2
      nmi prfm-slc-target rasv2 rcpc3 sme-f16f16 sme-f64f64 sme-i16i64 sme2 sme2p1 specres2 sve2p1 the v8.9a v9.4a`,
    17: "chk fuse-addsub-2reg-const1 gcs no-sve-fp-ld1r tpidrro-el0",
    18: `a520 a720 alu-lsl-fast ampere1b apple-a17 cortex-x4 cpa disable-ldp disable-stp faminmax fp8 fp8dot2 fp8dot4
      fp8fma ldp-aligned-only lut pauth-lr sme-f8f16 sme-f8f32 sme-fa64 sme-lutv2 ssve-fp8dot2 ssve-fp8dot4
      ssve-fp8fma store-pair-suppress stp-aligned-only tlbiw v9.5a`,
    19: `a520ae a720ae a78ae addr-lsl-slow-14 apple-m4 cortex-a725 cortex-r82ae cortex-x925 fpac neoversen3
      neoversev3 neoversev3AE oryon-1 reserve-lr-for-ra sme-b16b16 sve-b16b16
      use-fixed-over-scalable-if-equal-cost`,
    20: `avoid-ldapur cmpbr f8f16mm f8f32mm fprcvt fujitsu-monaka lsfe lsui occmo pcdphint pops sme-mop4 sme-tmop
      sme2p2 ssve-aes ssve-bitperm sve-aes sve-aes2 sve-bfscale sve-bitperm sve-f16f32mm sve2p2 v9.6a`,
    21: `a320 disable-fast-inc-vl execute-only olympus ssve-fexpa sve-sha3 sve-sm4 zcm-fpr32 zcm-fpr64 zcm-gpr32
      zcm-gpr64`,
    22: `aggressive-interleaving ampere1c apple-m5 btie c1-nano c1-premium c1-pro c1-ultra cmh
      disable-maximize-scalable-bandwidth disable-unpredicated-ld-st-lower f16f32dot f16f32mm f16mm fuse-cset gcie
      lscp max-interleave-factor-4 mops-go mpamv2 mtetc no-zcz-fpr64 poe2 sme2p3 sve-b16mm sve2p3 tev tlbid
      use-wzr-to-vec-move v9.7a zcm-fpr128 zcz-fpr128 zcz-gpr32 zcz-gpr64`,
  },
  WebAssembly: {
    9: "bulk-memory multivalue mutable-globals tail-call",
    11: "reference-types",
    14: "relaxed-simd",
    15: "extended-const",
    18: "multimemory",
    20: "bulk-memory-opt call-indirect-overlong fp16 wide-arithmetic",
    22: "gc",
  },
};
