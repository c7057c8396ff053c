/**
 * Where an attribute may stand in current IR: on a `f`unction, a `p`arameter, a `r`esult, or the `v`alue of a `load` or
 * an `inttoptr`. Legacy ones have none.
 */
type Places = "" | "f" | "p" | "fp" | "pr" | "fpr" | "prv";
/** A program is still right without a `hint`. A `binding` one says what code means, or how it must be compiled. */
type Force = "hint" | "binding";
type Row = readonly [kind: "flag" | "integer" | "type" | "range" | "ranges", places: Places, force: Force];

/** Every keyword attribute, in the order in which LLVM lists them. */
export const attributeTable = {
  argmemonly: ["flag", "", "hint"],
  inaccessiblememonly: ["flag", "", "hint"],
  inaccessiblemem_or_argmemonly: ["flag", "", "hint"],
  nocapture: ["flag", "", "hint"],
  allocalign: ["flag", "p", "hint"],
  allocptr: ["flag", "p", "hint"],
  alwaysinline: ["flag", "f", "binding"],
  builtin: ["flag", "f", "binding"],
  cold: ["flag", "f", "hint"],
  convergent: ["flag", "f", "binding"],
  coro_only_destroy_when_complete: ["flag", "f", "binding"],
  coro_elide_safe: ["flag", "f", "binding"],
  dead_on_return: ["flag", "p", "hint"],
  dead_on_unwind: ["flag", "p", "hint"],
  disable_sanitizer_instrumentation: ["flag", "f", "binding"],
  fn_ret_thunk_extern: ["flag", "f", "binding"],
  hot: ["flag", "f", "hint"],
  hybrid_patchable: ["flag", "f", "binding"],
  immarg: ["flag", "p", "binding"],
  inreg: ["flag", "pr", "binding"],
  inlinehint: ["flag", "f", "hint"],
  jumptable: ["flag", "f", "binding"],
  minsize: ["flag", "f", "binding"],
  mustprogress: ["flag", "f", "hint"],
  naked: ["flag", "f", "binding"],
  nest: ["flag", "p", "binding"],
  noalias: ["flag", "prv", "hint"],
  nobuiltin: ["flag", "f", "binding"],
  nocallback: ["flag", "f", "hint"],
  nocf_check: ["flag", "f", "binding"],
  nocreateundeforpoison: ["flag", "f", "hint"],
  nodivergencesource: ["flag", "f", "hint"],
  noduplicate: ["flag", "f", "binding"],
  noext: ["flag", "pr", "binding"],
  nofree: ["flag", "fp", "hint"],
  noimplicitfloat: ["flag", "f", "binding"],
  noinline: ["flag", "f", "binding"],
  nomerge: ["flag", "f", "binding"],
  noprofile: ["flag", "f", "binding"],
  norecurse: ["flag", "f", "hint"],
  noredzone: ["flag", "f", "binding"],
  noreturn: ["flag", "f", "hint"],
  nosanitize_bounds: ["flag", "f", "binding"],
  nosanitize_coverage: ["flag", "f", "binding"],
  nosync: ["flag", "f", "hint"],
  noundef: ["flag", "prv", "hint"],
  nounwind: ["flag", "f", "hint"],
  nonlazybind: ["flag", "f", "binding"],
  nonnull: ["flag", "prv", "hint"],
  null_pointer_is_valid: ["flag", "f", "binding"],
  optforfuzzing: ["flag", "f", "binding"],
  optdebug: ["flag", "f", "binding"],
  optsize: ["flag", "f", "binding"],
  optnone: ["flag", "f", "binding"],
  presplitcoroutine: ["flag", "f", "binding"],
  readnone: ["flag", "p", "hint"],
  readonly: ["flag", "p", "hint"],
  returned: ["flag", "p", "hint"],
  returns_twice: ["flag", "f", "binding"],
  signext: ["flag", "pr", "binding"],
  safestack: ["flag", "f", "binding"],
  sanitize_address: ["flag", "f", "binding"],
  sanitize_alloc_token: ["flag", "f", "binding"],
  sanitize_hwaddress: ["flag", "f", "binding"],
  sanitize_memtag: ["flag", "f", "binding"],
  sanitize_memory: ["flag", "f", "binding"],
  sanitize_numerical_stability: ["flag", "f", "binding"],
  sanitize_realtime: ["flag", "f", "binding"],
  sanitize_realtime_blocking: ["flag", "f", "binding"],
  sanitize_thread: ["flag", "f", "binding"],
  sanitize_type: ["flag", "f", "binding"],
  shadowcallstack: ["flag", "f", "binding"],
  skipprofile: ["flag", "f", "binding"],
  speculatable: ["flag", "f", "hint"],
  speculative_load_hardening: ["flag", "f", "binding"],
  ssp: ["flag", "f", "binding"],
  sspreq: ["flag", "f", "binding"],
  sspstrong: ["flag", "f", "binding"],
  strictfp: ["flag", "f", "binding"],
  swiftasync: ["flag", "p", "binding"],
  swifterror: ["flag", "p", "binding"],
  swiftself: ["flag", "p", "binding"],
  willreturn: ["flag", "f", "hint"],
  writable: ["flag", "p", "hint"],
  writeonly: ["flag", "p", "hint"],
  zeroext: ["flag", "pr", "binding"],
  byref: ["type", "p", "binding"],
  byval: ["type", "p", "binding"],
  elementtype: ["type", "p", "binding"],
  inalloca: ["type", "p", "binding"],
  preallocated: ["type", "fp", "binding"],
  sret: ["type", "p", "binding"],
  align: ["integer", "prv", "hint"],
  allockind: ["integer", "f", "hint"],
  allocsize: ["integer", "f", "hint"],
  captures: ["integer", "p", "hint"],
  dereferenceable: ["integer", "prv", "hint"],
  dereferenceable_or_null: ["integer", "prv", "hint"],
  memory: ["integer", "f", "hint"],
  nofpclass: ["integer", "prv", "hint"],
  alignstack: ["integer", "fpr", "binding"],
  uwtable: ["integer", "f", "binding"],
  vscale_range: ["integer", "f", "binding"],
  range: ["range", "prv", "hint"],
  initializes: ["ranges", "p", "hint"],
} as const satisfies Record<string, Row>;

/** The keyword of an attribute. */
export type AttributeName = keyof typeof attributeTable;

/** The keywords of the attributes of one kind. */
export type AttributeNameOf<Kind> = {
  [Name in AttributeName]: (typeof attributeTable)[Name][0] extends Kind ? Name : never;
}[AttributeName];

export const attributeRank: ReadonlyMap<string, number> = new Map(Object.keys(attributeTable).map((n, i) => [n, i]));

/** The attributes that only a pointer can have. */
export const pointerAttributes: readonly AttributeName[] = [
  ...(["noalias", "nonnull", "readnone", "readonly", "dereferenceable", "dereferenceable_or_null"] as const),
  ...(["writable", "dead_on_unwind", "dead_on_return", "initializes", "captures", "nest", "swifterror"] as const),
  ...(["preallocated", "inalloca", "byval", "sret", "byref", "elementtype", "allocptr"] as const),
];
