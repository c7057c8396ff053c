/** Which releases have each keyword, as far back as the oldest that we write for. What is not listed, that one has. */
import { IrError } from "../errors.ts";
import { CURRENT_RELEASE, type Release } from "../origin.ts";

export const OLDEST_TARGET: Release = 7;

/** Throws unless IR can be written for the release. */
export function checkTarget(release: Release): void {
  if (Number.isInteger(release) && release >= OLDEST_TARGET && release <= CURRENT_RELEASE) return;
  const problem = `cannot write IR for LLVM ${release}; the targets are ${OLDEST_TARGET} to ${CURRENT_RELEASE}`;
  throw new IrError("unsupported", null, problem);
}

/** Before this release every pointer is typed. */
export const FIRST_WITH_OPAQUE_POINTERS: Release = 15;

/** By release, names with white space between them. */
type Listing = { readonly [release: Release]: string };

/** The first and the last release that have each name of a group. The maps are built on first use. */
export class Eras {
  private readonly listings: readonly Listing[];
  private maps: ReadonlyMap<string, Release>[] | null = null;

  constructor(first: Listing, last: Listing = {}) {
    this.listings = [first, last];
  }

  first(name: string): Release {
    return this.find(0, name) ?? OLDEST_TARGET;
  }

  last(name: string): Release {
    return this.find(1, name) ?? CURRENT_RELEASE;
  }

  has(name: string, release: Release): boolean {
    return release >= this.first(name) && release <= this.last(name);
  }

  private find(end: number, name: string): Release | undefined {
    this.maps ??= this.listings.map((listing) => {
      const pairs = Object.entries(listing).flatMap(([release, names]) =>
        names.split(/\s+/).map((each) => [each, Number(release)] as const),
      );
      return new Map(pairs);
    });
    return this.maps[end]!.get(name);
  }
}

export const eras = {
  /** Kinds of type, and formats of floating-point number. */
  types: new Eras({ 11: "bfloat", 12: "x86_amx", 16: "target" }, { 19: "x86_mmx" }),
  constants: new Eras({ 12: "poison dso_local_equivalent", 14: "no_cfi", 19: "ptrauth" }),
  instructions: new Eras({ 8: "fneg", 9: "callbr", 10: "freeze", 22: "ptrtoaddr" }, { 3: "unwind" }),
  expressions: new Eras(
    { 8: "fneg", 22: "ptrtoaddr" },
    {
      14: "udiv sdiv urem srem fadd fsub fmul fdiv frem extractvalue insertvalue",
      15: "fneg",
      16: "select",
      17: "lshr ashr and or zext sext fptrunc fpext fptoui fptosi uitofp sitofp",
      18: "shl icmp fcmp",
      20: "mul",
    },
  ),
  /** The opcodes that were given flags. `getelementptr` always had `inbounds`. */
  flags: new Eras({
    9: "select",
    10: "phi",
    18: "or zext",
    19: "getelementptr trunc uitofp",
    20: "icmp fptrunc fpext",
  }),
  atomicOperations: new Eras({
    9: "fadd fsub",
    15: "fmax fmin",
    16: "uinc_wrap udec_wrap",
    20: "usub_cond usub_sat",
    21: "fmaximum fminimum",
  }),
  linkages: new Eras(
    {},
    { 3.1: "linker_private_weak_def_auto", 3.3: "linkonce_odr_auto_hide", 3.4: "linker_private linker_private_weak" },
  ),
  conventions: new Eras({
    8: "aarch64_vector_pcs",
    10: "tailcc cfguard_checkcc aarch64_sve_vector_pcs",
    12: "amdgpu_gfx",
    13: "swifttailcc",
    16: "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2",
    17: "amdgpu_cs_chain amdgpu_cs_chain_preserve",
    18: "m68k_rtdcc graalcc",
    19: "preserve_nonecc riscv_vector_cc aarch64_sme_preservemost_from_x1",
    21: "riscv_vls_cc",
    22: "amdgpu_gfx_whole_wave cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc",
  }),
  attributes: new Eras(
    {
      8: "speculative_load_hardening",
      9: "immarg nofree nosync sanitize_memtag willreturn",
      11: "nomerge noundef null_pointer_is_valid preallocated",
      12: "byref hot mustprogress nocallback noprofile",
      13: "elementtype nosanitize_coverage swiftasync vscale_range",
      14: "disable_sanitizer_instrumentation",
      15: "allocalign allockind allocptr fn_ret_thunk_extern nosanitize_bounds presplitcoroutine",
      16: "memory skipprofile",
      17: "nofpclass",
      18: "coro_only_destroy_when_complete dead_on_unwind optdebug writable",
      19: "hybrid_patchable initializes range sanitize_numerical_stability",
      20: "coro_elide_safe nodivergencesource noext sanitize_realtime sanitize_realtime_blocking sanitize_type",
      // 20 reads `captures`, but none of its passes looks at it.
      21: "captures dead_on_return",
      22: "nocreateundeforpoison sanitize_alloc_token",
    },
    { 15: "argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly", 20: "nocapture" },
  ),
  /** What further limits an attribute on a function, and on a parameter or a result. */
  functionAttributes: new Eras({}, { 15: "readnone readonly writeonly" }),
  valueAttributes: new Eras({ 10: "nofree", 13: "alignstack" }),
  /** The attributes that were given a type. */
  attributeTypes: new Eras({ 9: "byval", 12: "sret", 13: "inalloca" }),
  memoryLocations: new Eras({ 21: "errnomem", 22: "target_mem0 target_mem1" }),
  /** Kinds of debug-info node, and fields as `Kind.field`. A field that all kinds got at once stands alone. */
  debugNodes: new Eras({
    8: "DILocation.isImplicitCode DIBasicType.flags DIGlobalVariable.templateParams",
    9: "DICommonBlock",
    11: `DISubrange.upperBound DISubrange.stride dataLocation rangesBaseAddress sysroot sdk apinotes DIModule.file
      DIModule.line defaulted`,
    12: "DIGenericSubrange DIStringType associated allocated rank isDecl",
    14: "annotations stringLocationExpression DIImportedEntity.elements",
    15: "targetFuncName",
    16: "DIAssignID",
    19: `ptrAuthKey ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator ptrAuthIsaPointer
      ptrAuthAuthenticatesNullValues`,
    20: "num_extra_inhabitants specification",
    21: `DIFixedPointType DISubrangeType atomGroup atomRank enumKind bitStride keyInstructions DILabel.column
      isArtificial coroSuspendIdx`,
    22: "dataSize sourceLanguageName sourceLanguageVersion",
  }),
  /** The named numbers of debug info that a release must know, since it acts on them. */
  debugValues: new Eras({
    8: "DIFlagBigEndian DIFlagLittleEndian DIFlagAllCallsDescribed DebugDirectivesOnly None",
    // Before 9, the bit of `DIFlagNonTrivial` said the opposite.
    9: `DIFlagNonTrivial DISPFlagPure DISPFlagElemental DISPFlagRecursive DW_OP_deref_size DW_OP_LLVM_convert
      DW_OP_LLVM_tag_offset`,
    10: `DIFlagExportSymbols DISPFlagDeleted DISPFlagObjCDirect DW_OP_reg DW_OP_breg DW_OP_regx DW_OP_bregx
      DW_OP_LLVM_entry_value`,
    11: "CSK_SHA256 DW_OP_push_object_address",
    12: "DW_OP_consts DW_OP_over DW_OP_LLVM_implicit_pointer",
    13: "DW_OP_LLVM_arg",
    17: "Apple DW_OP_eq DW_OP_ge DW_OP_gt DW_OP_le DW_OP_lt DW_OP_ne",
    19: "DW_OP_LLVM_extract_bits_sext DW_OP_LLVM_extract_bits_zext",
    22: "DIFlagNameIsSimplified DW_OP_rot DW_OP_abs DW_OP_neg",
  }),
} as const;
