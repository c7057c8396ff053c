/** How attributes are numbered in attribute groups, which came with LLVM 3.3. */
import type { AttributeName, Release } from "@wyrm/ir-core";
import { eras, memoryLocations } from "@wyrm/ir-core/internal";
import { Encoding } from "./encodings.ts";

/** The operand that opens each attribute of a group, and says what follows. */
export const AttributeForm = {
  /** The kind. */
  FLAG: 0,
  /** The kind and a value. */
  INTEGER: 1,
  /** Characters up to a zero. */
  STRING: 3,
  /** Two runs of characters, each up to a zero. */
  STRING_WITH_VALUE: 4,
  /** The kind. */
  TYPE_ABSENT: 5,
  /** The kind and a type. */
  TYPE: 6,
  /** The kind, a width and a range. */
  RANGE: 7,
  /** The kind, a count, a width and the ranges. */
  RANGES: 8,
} as const;

/** The place of a group that belongs to the function. The result is 0, and parameters count from 1. */
export const FUNCTION_PLACE = 0xffffffff;

/** The top byte of a `memory` value says which locations it has bits for: 0 before 21, 1 with `errnomem`. */
export const MEMORY_VERSION = 1n;
export const MEMORY_VERSION_SHIFT = 56n;

/** The value of `memory` as a release writes it. `bits` has two for each of `memoryLocations`. */
export function memoryValueFor(bits: bigint, release: Release): bigint {
  let value = release >= eras.memoryLocations.first("errnomem") ? MEMORY_VERSION << MEMORY_VERSION_SHIFT : 0n;
  let shift = 0n;
  for (const [index, location] of memoryLocations.entries()) {
    if (!eras.memoryLocations.has(location, release)) continue;
    value |= ((bits >> BigInt(2 * index)) & 3n) << shift;
    shift += 2n;
  }
  return value;
}

export const attributeKinds = new Encoding<AttributeName>({
  1: "align",
  2: "alwaysinline",
  3: "byval",
  4: "inlinehint",
  5: "inreg",
  6: "minsize",
  7: "naked",
  8: "nest",
  9: "noalias",
  10: "nobuiltin",
  11: "nocapture",
  12: "noduplicate",
  13: "noimplicitfloat",
  14: "noinline",
  15: "nonlazybind",
  16: "noredzone",
  17: "noreturn",
  18: "nounwind",
  19: "optsize",
  20: "readnone",
  21: "readonly",
  22: "returned",
  23: "returns_twice",
  24: "signext",
  25: "alignstack",
  26: "ssp",
  27: "sspreq",
  28: "sspstrong",
  29: "sret",
  30: "sanitize_address",
  31: "sanitize_thread",
  32: "sanitize_memory",
  33: "uwtable",
  34: "zeroext",
  35: "builtin",
  36: "cold",
  37: "optnone",
  38: "inalloca",
  39: "nonnull",
  40: "jumptable",
  41: "dereferenceable",
  42: "dereferenceable_or_null",
  43: "convergent",
  44: "safestack",
  45: "argmemonly",
  46: "swiftself",
  47: "swifterror",
  48: "norecurse",
  49: "inaccessiblememonly",
  50: "inaccessiblemem_or_argmemonly",
  51: "allocsize",
  52: "writeonly",
  53: "speculatable",
  54: "strictfp",
  55: "sanitize_hwaddress",
  56: "nocf_check",
  57: "optforfuzzing",
  58: "shadowcallstack",
  59: "speculative_load_hardening",
  60: "immarg",
  61: "willreturn",
  62: "nofree",
  63: "nosync",
  64: "sanitize_memtag",
  65: "preallocated",
  66: "nomerge",
  67: "null_pointer_is_valid",
  68: "noundef",
  69: "byref",
  70: "mustprogress",
  71: "nocallback",
  72: "hot",
  73: "noprofile",
  74: "vscale_range",
  75: "swiftasync",
  76: "nosanitize_coverage",
  77: "elementtype",
  78: "disable_sanitizer_instrumentation",
  79: "nosanitize_bounds",
  80: "allocalign",
  81: "allocptr",
  82: "allockind",
  83: "presplitcoroutine",
  84: "fn_ret_thunk_extern",
  85: "skipprofile",
  86: "memory",
  87: "nofpclass",
  88: "optdebug",
  89: "writable",
  90: "coro_only_destroy_when_complete",
  91: "dead_on_unwind",
  92: "range",
  93: "sanitize_numerical_stability",
  94: "initializes",
  95: "hybrid_patchable",
  96: "sanitize_realtime",
  97: "sanitize_realtime_blocking",
  98: "coro_elide_safe",
  99: "noext",
  100: "nodivergencesource",
  101: "sanitize_type",
  102: "captures",
  103: "dead_on_return",
  104: "sanitize_alloc_token",
  105: "nocreateundeforpoison",
});
