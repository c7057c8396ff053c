import { attributeTable, eras } from "@wyrm/ir-core/internal";
import { dated, dropped, expanded, RuleFamily, refused, words } from "../rule-family.ts";

/** Code that needs one of these would be called wrongly, or be open to attack, without it. */
const BINDING = "byref fn_ret_thunk_extern hybrid_patchable preallocated speculative_load_hardening swiftasync";
/** These have rules of their own, here or with typed pointers. */
const RESPELLED = "captures elementtype memory null_pointer_is_valid presplitcoroutine";

export const attributeRules = {
  hints: new RuleFamily({
    id: "attributes",
    outcome: "dropped",
    noun: "The attributes",
    action: "",
    names: () => {
      const others = words(`${BINDING} ${RESPELLED}`);
      const names = Object.keys(attributeTable).filter((name) => !others.includes(name));
      return dated(names, eras.attributes);
    },
  }),
  binding: new RuleFamily({
    id: "binding-attributes",
    outcome: "refused",
    noun: "The attributes",
    action: "",
    names: () => dated(words(BINDING), eras.attributes),
  }),
  framePointer: expanded("frame-pointer", 10, '`"frame-pointer"`', 'It becomes `"no-frame-pointer-elim"` and its kin.'),
  freedParameters: dropped("nofree-parameters", 10, "`nofree` on a parameter"),
  nullPointer: expanded("null-pointer", 11, "`null_pointer_is_valid`", 'It becomes `"null-pointer-is-valid"`.'),
  stackProbes: dropped("inline-stack-probes", 11, '`"probe-stack"="inline-asm"`', "There is a warning."),
  poisonPromises: dropped(
    "poison-attributes",
    12,
    "`nonnull` and `align` that give poison when broken",
    "They stay only where the value is `noundef`, since breaking them was undefined behaviour.",
  ),
  stackedParameters: refused("alignstack-parameters", 13, "`alignstack` on a parameter"),
  alignedVectors: dropped("aligned-vectors", 14, "`align` on a vector of pointers"),
  hugeAlignments: expanded(
    "huge-alignments",
    14,
    "Alignments above 512 MiB",
    "A promise of one is weakened. A global, an `alloca` or an argument in memory that needs one is refused.",
  ),
  unwindTables: expanded("unwind-table-kinds", 15, "`uwtable(sync)`", "It becomes `uwtable`."),
  coroutines: expanded("presplit-coroutines", 15, "`presplitcoroutine`", 'It becomes `"coroutine.presplit"`.'),
  memory: expanded(
    "memory-attribute",
    16,
    "`memory(...)`",
    "It becomes as much as `readnone`, `readonly`, `writeonly`, `argmemonly` and their kin can say.",
  ),
  reservedFrame: expanded("reserved-frame-pointer", 19, '`"frame-pointer"="reserved"`', 'It becomes `"all"`.'),
  branchProtection: expanded(
    "branch-protection",
    19,
    '`"branch-target-enforcement"` and its kin without a value',
    'They get the value `"true"`.',
  ),
  classedStructs: dropped("nofpclass-structs", 20, "`nofpclass` on a struct"),
  captures: expanded(
    "captures",
    21,
    "`captures(...)`",
    "`captures(none)` becomes `nocapture`. The others are dropped.",
  ),
  errno: expanded("errno-memory", 21, "`errnomem` in `memory(...)`", "It counts as other memory."),
  stackedResults: refused("alignstack-results", 21, "`alignstack` on a result"),
  targetMemory: expanded("target-memory", 22, "`target_mem0` and `target_mem1`", "They count as `inaccessiblemem`."),
  unreservedFrame: expanded(
    "unreserved-frame-pointer",
    22,
    '`"frame-pointer"="non-leaf-no-reserve"`',
    'It becomes `"non-leaf"`.',
  ),
};

/** The greatest alignment before LLVM 14. */
export const OLD_ALIGNMENT_LIMIT = 2 ** 29;
