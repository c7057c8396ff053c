/** Why other threads may see an object, and how that is put to the user. */
import type { GlobalValue, Instruction, Value } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";

const wording = {
  stored: "is stored where other code can reach it",
  storedInGlobal: "is stored in $",
  passed: "is passed to $",
  received: "comes from $",
  integer: "is turned into an integer",
  fromInteger: "is made from an integer",
  thrown: "is thrown or caught",
  coroutine: "is held by a coroutine, which another thread may resume",
  foreignStorage: "does not get its storage from rc.alloc",
  retyped: "has its type word written by the program",
  boundary: "passes between $ and a caller that is not known",
  global: "is part of $",
  untracked: "is among addresses that cannot be told apart",
} as const;

export interface Escape {
  readonly kind: keyof typeof wording;
  /** Where it happens. */
  readonly at: Instruction | GlobalValue | null;
  /** The global or the callee that the wording names. */
  readonly party: Value | null;
  /** Whether it happens to some memory that leads to the object, and not to the object itself. */
  readonly isIndirect: boolean;
}

export function escapeAt(kind: Escape["kind"], at: Escape["at"], party: Value | null = null): Escape {
  return { kind, at, party, isIndirect: false };
}

export function indirectly(cause: Escape): Escape {
  return cause.isIndirect ? cause : { ...cause, isIndirect: true };
}

function nameOf(party: Value | null): string {
  if (party?.kind === "asm") return "inline assembly";
  const isNamed = party?.kind === "function" || party?.kind === "variable" || party?.kind === "alias";
  return isNamed ? `@${quoteName(party.name)}` : "a function that is not known";
}

/** A clause such as "the object is passed to @send, in @main at list.ll:12:3". */
export function describeEscape({ kind, at, party, isIndirect }: Escape): string {
  if (kind === "global" && isIndirect) return `the object can be reached from ${nameOf(party)}`;
  const what = wording[kind].replace("$", () => nameOf(party));
  const clause = isIndirect ? `the object can be reached from something that ${what}` : `the object ${what}`;
  if (at?.kind !== "instruction") return clause;
  const fn = at.function!;
  const place = fn.module.origin.locate(at.sourceOffset);
  const position = place !== null && "line" in place ? ` at ${place.file}:${place.line}:${place.column}` : "";
  return `${clause}, in ${nameOf(fn)}${position}`;
}
