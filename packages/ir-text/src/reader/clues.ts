/** The spellings that date a text, each with the first and last release that has it. */
import type { Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE as NOW, OLDEST_RELEASE as OLDEST, type RawOrigin } from "@wyrm/ir-core/internal";
import type { Word } from "./words.ts";

export interface GrammarClue {
  readonly index: number;
  readonly spelling: string;
  readonly since: Release;
  readonly until: Release;
}

let clueCount = 0;
function clue(spelling: string, since: Release, until: Release): GrammarClue {
  return { index: clueCount++, spelling, since, until };
}

export const clues = {
  structuralTypes: clue("structural types", OLDEST, 2.9),
  volatilePrefix: clue("volatile before the opcode", OLDEST, 3.0),
  storageAsLinkage: clue("dllimport as a linkage", OLDEST, 3.4),
  oneOrdering: clue("cmpxchg with one ordering", 3.0, 3.4),
  twoOrderings: clue("cmpxchg with two orderings", 3.5, NOW),
  linkageAfterAlias: clue("a linkage after 'alias'", OLDEST, 3.5),
  typedMetadata: clue("metadata with types", OLDEST, 3.5),
  bareComdatName: clue("a comdat name without parentheses", 3.5, 3.5),
  localTuples: clue("a function's value in a metadata tuple", OLDEST, 3.5),
  untypedMetadata: clue("metadata without types", 3.6, NOW),
  mdLocation: clue("MDLocation", 3.6, 3.6),
  implicitTypes: clue("load or getelementptr without its own type", OLDEST, 3.6),
  pointerCallType: clue("a call with the callee's pointer type", OLDEST, 3.6),
  padPersonality: clue("a personality on landingpad", 3.0, 3.6),
  explicitTypes: clue("load or getelementptr with its own type", 3.7, NOW),
  functionPersonality: clue("a personality on the function", 3.7, NOW),
  debugNodes: clue("specialised debug-info nodes", 3.7, NOW),
  implicitAliasType: clue("an alias without its own type", OLDEST, 3.7),
  variableTag: clue("a tag on DILocalVariable", 3.7, 3.7),
  subprogramFunction: clue("'function:' in DISubprogram", 3.7, 3.7),
  explicitAliasType: clue("an alias with its own type", 3.8, NOW),
  unitSubprograms: clue("'subprograms:' in DICompileUnit", 3.7, 3.8),
  subprogramUnit: clue("'unit:' in DISubprogram", 3.9, NOW),
  variableField: clue("'variable:' in DIGlobalVariable", 3.7, 3.9),
  variableExpressions: clue("DIGlobalVariableExpression", 4, NOW),
  subprogramVariables: clue("'variables:' in DISubprogram", 3.7, 6),
  retainedNodes: clue("'retainedNodes:' in DISubprogram", 7, NOW),
  subprogramFlags: clue("'spFlags:' in DISubprogram", 8, NOW),
  numberedLabels: clue("numbered labels", 9, NOW),
  untypedAttribute: clue("byval, sret or inalloca without a type", OLDEST, 12),
  typedAttribute: clue("an attribute with a type", 9, NOW),
  typedPointers: clue("typed pointers", OLDEST, 16),
  inRangeIndex: clue("inrange on an index", 4, 18),
  inRangeBytes: clue("inrange with a byte range", 19, NOW),
  debugRecords: clue("debug records", 19, NOW),
  attributeGroups: clue("attribute groups", 3.3, NOW),
  operandBundles: clue("operand bundles", 3.8, NOW),
} as const;

/** The first release, the last, and the keywords that those have. */
const keywordEras: readonly (readonly [Release, Release, string])[] = [
  [OLDEST, 2.9, "getresult begin"],
  [OLDEST, 3.1, "linker_private_weak_def_auto"],
  [OLDEST, 3.4, "linker_private linker_private_weak"],
  [OLDEST, 19, "x86_mmx"],
  [OLDEST, 15, "argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly"],
  [3.0, 4, "singlethread"],
  [3.2, 3.3, "linkonce_odr_auto_hide"],
  [3.5, 12, "noduplicates"],
  [3.7, 9, "DIFlagBlockByrefStruct"],
  [4, 8, "DIFlagMainSubprogram"],
  [7, 7, "DIFlagFixedEnum"],
  [7, 8, "DIFlagTrivial"],
  [3.0, NOW, "landingpad resume atomic atomicrmw cmpxchg fence uwtable nonlazybind returns_twice"],
  [3.1, NOW, "half"],
  [3.2, NOW, "localdynamic initialexec localexec inteldialect minsize spir_func spir_kernel"],
  [3.3, NOW, "fast nnan ninf nsz arcp sspstrong returned nobuiltin sanitize_address externally_initialized"],
  [3.4, NOW, "addrspacecast optnone cold builtin prefix"],
  [3.5, NOW, "comdat musttail nonnull dereferenceable inalloca jumptable"],
  [3.6, NOW, "distinct prologue uselistorder"],
  [3.7, NOW, "convergent dereferenceable_or_null safestack"],
  [3.8, NOW, "token catchswitch cleanuppad norecurse notail"],
  [3.9, NOW, "source_filename local_unnamed_addr ifunc writeonly allocsize swiftself FullDebug LineTablesOnly"],
  [4, NOW, "DW_OP_LLVM_fragment"],
  [5, NOW, "syncscope speculatable contract DW_OP_plus_uconst"],
  [6, NOW, "dso_local reassoc afn strictfp"],
  [8, NOW, "fneg speculative_load_hardening"],
  [9, NOW, "callbr immarg willreturn nofree nosync vscale partition"],
  [10, NOW, "freeze tailcc"],
  [11, NOW, "noundef bfloat nomerge preallocated null_pointer_is_valid"],
  [12, NOW, "poison mustprogress byref dso_local_equivalent x86_amx nocallback hot"],
  [13, NOW, "ptr elementtype vscale_range nodeduplicate swifttailcc"],
  [14, NOW, "no_cfi disable_sanitizer_instrumentation"],
  [15, NOW, "allockind allocptr allocalign presplitcoroutine"],
  [16, NOW, "memory uinc_wrap udec_wrap"],
  [17, NOW, "nofpclass"],
  [18, NOW, "disjoint nneg writable dead_on_unwind splat code_model"],
  [19, NOW, "range initializes nusw ptrauth"],
  [20, NOW, "samesign usub_cond usub_sat"],
  [21, NOW, "captures dead_on_return fmaximum fminimum"],
  [22, NOW, "ptrtoaddr nocreateundeforpoison"],
];

let erasByKeyword: Map<string, (typeof keywordEras)[number]> | null = null;

/** Notes the keywords that date a text. Doing so after reading keeps it off the hot path. */
export function noteKeywords(origin: RawOrigin, keywords: readonly Word[]): void {
  erasByKeyword ??= new Map(keywordEras.flatMap((era) => era[2].split(" ").map((keyword) => [keyword, era] as const)));
  for (const { text, keywordOffset } of keywords) {
    const era = erasByKeyword.get(text);
    if (era !== undefined) origin.noteClue(`'${text}'`, era[0], era[1], keywordOffset);
  }
}
