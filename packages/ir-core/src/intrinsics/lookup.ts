import { decodeEntry, type Intrinsic, splitEntries } from "./notation.ts";
import { intrinsicTable } from "./table.ts";

/** Each name with its entry, which is text until first needed. What only begins a longer name has null. */
let entries: Map<string, Intrinsic | string | null> | null = null;

function indexTable(): Map<string, Intrinsic | string | null> {
  const index: Map<string, Intrinsic | string | null> = splitEntries(intrinsicTable);
  for (const name of index.keys()) {
    const prefix = name.slice(0, name.lastIndexOf("."));
    if (prefix !== "llvm" && !index.has(prefix)) index.set(prefix, null);
  }
  return index;
}

/**
 * The target-independent intrinsic that a function of this name declares: the one with the longest dotted prefix of
 * the name. Only an overloaded intrinsic may have suffixes.
 */
export function findIntrinsic(name: string): Intrinsic | null {
  if (!name.startsWith("llvm.")) return null;
  entries ??= indexTable();
  let prefix = "llvm";
  while (prefix.length < name.length) {
    const dot = name.indexOf(".", prefix.length + 1);
    const longer = dot < 0 ? name : name.slice(0, dot);
    if (!entries.has(longer)) break;
    prefix = longer;
  }
  let entry = entries.get(prefix) ?? null;
  if (typeof entry === "string") {
    entry = decodeEntry(prefix, entry);
    entries.set(prefix, entry);
  }
  return entry !== null && (prefix === name || entry.overloadCount > 0) ? entry : null;
}

export function intrinsicNames(): string[] {
  return [...splitEntries(intrinsicTable).keys()];
}

/** Whether a name is among those that LLVM 22 keeps for a target, such as `llvm.x86.*`. */
export function isTargetIntrinsic(name: string): boolean {
  return /^llvm\.(aarch64|amdgcn|arm|bpf|dx|hexagon|loongarch|mips|nvvm|ppc|r600|riscv|s390|spv|ve|wasm|x86|xcore)\./.test(
    name,
  );
}
