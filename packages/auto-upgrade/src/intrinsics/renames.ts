/** Intrinsics that have a new name and nothing else new. */
import type { Release } from "@wyrm/ir-core";
import { loseOnRenaming, type Rewrite, retarget } from "./editing.ts";

/** `$1` in the new name is what the pattern's group matched. Any type suffixes may follow the pattern. */
type Row = readonly [id: string, release: Release, change: string, pattern: string, name: string, leftByLlvm?: true];

const rows: readonly Row[] = [
  ["local-escape", 3.7, "`llvm.frameescape` became `llvm.localescape`.", "frameescape", "localescape", true],
  [
    "thread-pointer",
    3.9,
    "`llvm.arm.thread.pointer` and `llvm.aarch64.thread.pointer` became `llvm.thread.pointer`.",
    "(?:arm|aarch64).thread.pointer",
    "thread.pointer",
  ],
  [
    "launder-invariant-group",
    7,
    "`llvm.invariant.group.barrier` became `llvm.launder.invariant.group`.",
    "invariant.group.barrier",
    "launder.invariant.group",
  ],
  [
    "recover-frame-pointer",
    8,
    "`llvm.x86.seh.recoverfp` became `llvm.eh.recoverfp`.",
    "x86.seh.recoverfp",
    "eh.recoverfp",
  ],
  [
    "vector-reductions",
    12,
    "`llvm.experimental.vector.reduce.*` became `llvm.vector.reduce.*`.",
    "experimental.vector.reduce.(?:v2.|(?!fadd|fmul))(f?add|f?mul|and|x?or|[suf]m(?:ax|in))",
    "vector.reduce.$1",
  ],
  [
    "subvectors",
    15,
    "`llvm.experimental.vector.insert` and `extract` lost `experimental`.",
    "experimental.vector.(insert|extract)(?!.last)",
    "vector.$1",
  ],
  ["get-rounding", 16, "`llvm.flt.rounds` became `llvm.get.rounding`.", "flt.rounds", "get.rounding"],
  [
    "vector-shuffles",
    19,
    "`llvm.experimental.vector.reverse`, `interleave2` and `deinterleave2` lost `experimental`.",
    "experimental.vector.(reverse|(?:de)?interleave2)",
    "vector.$1",
  ],
  [
    "step-vector",
    20,
    "`llvm.experimental.stepvector` became `llvm.stepvector`.",
    "experimental.stepvector",
    "stepvector",
  ],
  [
    "partial-reductions",
    22,
    "`llvm.experimental.vector.partial.reduce.add` lost `experimental`.",
    "experimental.vector.partial.reduce.add",
    "vector.partial.reduce.add",
  ],
];

export const renames: readonly Rewrite[] = rows.map(
  ([id, release, change, pattern, name, isUnknownToLlvm = false]) => ({
    rule: { id, release, change, action: "Calls take the new name." },
    names: new RegExp(`^${pattern.replaceAll(".", "\\.")}(?:\\.|$)`),
    isUnknownToLlvm,
    rewrite: (call, upgrade, match) => {
      const current = `llvm.${name.replace("$1", match[1] ?? "")}`;
      loseOnRenaming(upgrade, call, current);
      retarget(call, current, call.arguments);
    },
  }),
);
