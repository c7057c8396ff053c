/** Migrates the checks of one run of FileCheck, in order. */
import type { Casts } from "./casts.ts";
import { type Directive, isLiteral } from "./directives.ts";
import type { CheckedCast, Pattern } from "./patterns.ts";
import { asUses, definitionsIn, Redirects, variableIn } from "./redirects.ts";

export interface Check {
  readonly directive: Directive;
  readonly respelled: Pattern;
  /** The function that the check is about, if the checks before it name one. */
  readonly functionName: string | null;
  readonly startsFunction: boolean;
  /** The cast that it checks for, if the output no longer has that. */
  readonly vanished: CheckedCast | null;
}

interface StreamResult {
  /** Null for a check that is removed. */
  readonly directive: Directive | null;
  readonly problem: string | null;
}

/** `castsOf` gives the code's casts in a function. */
export function migrateStream(checks: readonly Check[], castsOf: (fn: string | null) => Casts): StreamResult[] {
  const texts = checks.map(({ respelled }) => respelled.text);
  for (const index of checks.keys()) redirectEarlyUses(checks, texts, index);
  const redirects = new Redirects();
  const enter = (name: string | null): void => redirects.enterFunction(castsOf(name).replacements);
  enter(null);
  /** Whether a line that could match anywhere has just been removed, so that no `-NEXT` can lean on it. */
  let isAdrift = false;
  let followsRemoval = false;
  let removedColon = "";
  /** Whether a removed line kept the `-DAG` checks before it apart from any that follow. */
  let wasBarrier = false;
  let lastKind = "";
  return checks.map(({ directive, respelled, functionName, startsFunction, vanished }, index) => {
    if (startsFunction) enter(functionName);
    redirects.drop(directive.pattern, respelled.text);
    let { kind } = directive;
    if (vanished !== null || (followsRemoval && kind === "-SAME")) {
      if (vanished === null) redirects.drop(texts[index]!, "");
      else redirects.remove(texts[index]!, vanished);
      if (kind === "") removedColon = directive.colon;
      isAdrift ||= kind !== "-NEXT" && kind !== "-SAME";
      wasBarrier ||= lastKind === "-DAG" && kind !== "-DAG";
      followsRemoval = true;
      return { directive: null, problem: null };
    }
    redirects.problem = isAdrift && kind === "-EMPTY" ? "the check before this one was for a cast that is gone" : null;
    if (wasBarrier && kind === "-DAG") {
      redirects.problem = "only the check for a cast that is gone kept this CHECK-DAG after the ones before it";
    }
    [wasBarrier, lastKind] = [false, kind];
    let { colon } = directive;
    if (isAdrift && kind === "-NEXT") {
      // The pattern keeps its column if the lines were aligned.
      if (removedColon.length === colon.length + kind.length) colon += " ".repeat(kind.length);
      kind = "";
    }
    if (kind !== "-NOT") isAdrift = false;
    followsRemoval = false;
    const pattern = redirects.rewrite(texts[index]!, kind === "-NOT");
    if (isLiteral(directive) && /\[\[/.test(pattern) && pattern !== texts[index]) {
      redirects.problem = "this literal check names a cast that is gone";
    }
    return { directive: { ...directive, kind, colon, pattern }, problem: redirects.problem };
  });
}

/** A phi may name a cast before the cast's own line does. From there on the operand takes its place. */
function redirectEarlyUses(checks: readonly Check[], texts: string[], index: number): void {
  const cast = checks[index]!.vanished;
  if (cast === null || cast.result === "" || cast.result !== asUses(cast.result) || cast.operand.includes("{{")) return;
  const [name, operandName] = [variableIn(cast.result), variableIn(cast.operand)];
  if (name === undefined) return;
  let first = index - 1;
  while (first >= 0 && !definitionsIn(texts[first]!).has(name)) first--;
  if (first < 0) return;
  const sigil = cast.result.startsWith("%") ? "%" : "";
  const operand = asUses(cast.operand);
  let defined = operand;
  for (let at = index; at >= first; at--) {
    const definition = operandName === undefined ? undefined : definitionsIn(texts[at]!).get(operandName);
    if (definition !== undefined && at > first) {
      defined = operand.replace(asUses(definition), () => definition);
      texts[at] = texts[at]!.replace(definition, asUses);
    }
    if (at === first) texts[at] = texts[at]!.replace(sigil + definitionsIn(texts[at]!).get(name)!, () => defined);
    if (at < index) texts[at] = texts[at]!.replaceAll(cast.result, () => operand);
  }
}
