/**
 * Migrates the text of one module.
 *
 * Respelling does most of the work. For the rest, the module is upgraded and listed, and the respelled text is edited
 * where its own listing differs. So no rule is written twice, and a result counts only if it reads as that module.
 */
import { type Rule, type UpgradeListener, upgradeModule } from "@wyrm/auto-upgrade";
import { upgradeSource } from "@wyrm/auto-upgrade/internal";
import { type Instruction, IrError, type Release, verifyModule } from "@wyrm/ir-core";
import { CURRENT_RELEASE } from "@wyrm/ir-core/internal";
import { parseModule } from "@wyrm/ir-text";
import { type Finding, Refusal } from "../finding.ts";
import { isTolerated } from "../rules.ts";
import { type Dialect, renameIntrinsics, respell } from "../spelling/respell.ts";
import { bytesOf, lineAt, linesOf } from "../text.ts";
import { codeTokens, render } from "../tokens.ts";
import { type CodeFacts, FactFinder, NO_FACTS } from "./facts.ts";
import { type Listing, listingOf } from "./listing.ts";
import { reconcile } from "./reconcile.ts";
import { nameDefinedBy, Source } from "./source.ts";

interface CodeOptions {
  readonly release: Release;
  readonly removesCast: (cast: Instruction) => boolean;
  /** True in a test that expects a tool to fail. A fault in its IR is then the point of it, and is not repaired. */
  readonly mayBeInvalid: boolean;
  /** True in a manual, where a few lines that are no module are nothing to remark on. */
  readonly mayBeFragment: boolean;
  /** True if the name of the file does not say that this is IR. Respelling could then ruin a script. */
  readonly mayBeOtherLanguage: boolean;
  /** Text beyond the module that may mention its metadata by number. */
  readonly outside: string;
}

interface MigratedCode {
  readonly text: string;
  /** False if the release reads the code as it was, and it has no typed pointers. */
  readonly isOutdated: boolean;
  readonly facts: CodeFacts;
  readonly findings: readonly Finding[];
}

/** Throws a `Refusal` if the code is valid and cannot be migrated. */
export function migrateCode(text: string, options: CodeOptions): MigratedCode {
  const { release, removesCast } = options;
  const findings: Finding[] = [];
  let source: Source;
  let finder: FactFinder;
  const applied = new Set<Rule>();
  try {
    source = new Source(text, release);
    finder = new FactFinder(source);
    const listener: UpgradeListener = {
      applied: (rule) => void applied.add(rule),
      dropped(_, what, matters, offset) {
        if (matters) findings.push({ line: lineAt(text, Math.max(0, offset)), reason: `the upgrade drops ${what}` });
      },
    };
    upgradeSource(source.module, { release, removesCast, listener });
    if (options.mayBeInvalid) requireValid(text);
  } catch (error) {
    if (!(error instanceof IrError) || error.kind === "internal") throw error;
    const line = lineOf(error.at);
    if (error.kind === "unsupported") throw new Refusal(line, error.problem);
    const respelled = respellUnreadable(text, options, { line, reason: error.problem });
    if (!options.mayBeOtherLanguage || respelled.text === text) return respelled;
    throw new Refusal(line, `this is not named .ll, and cannot be read as IR: ${error.problem}`);
  }
  const isOutdated = source.outdated.size > 0 || ![...applied].every(isTolerated);
  if (isOutdated && release === CURRENT_RELEASE) findings.push(...faultsOf(source));
  const found = finder.finish();
  const wanted = listingOf(source, release);
  const facts = { ...found, unusedTypes: unusedTypesOf(source, wanted) };
  const result = edited(source, wanted, options, facts.hasImplicitTypes);
  if (typeof result === "string") return { text: result, isOutdated, facts, findings };
  if (isOutdated) throw result;
  return { text, isOutdated, facts, findings: [result] };
}

/** The verifier has grown stricter, and no rule repairs all that it once let pass. */
function faultsOf({ module }: Source): Finding[] {
  return verifyModule(module)
    .slice(0, 1)
    .map(({ at, problem }) => ({
      line: lineOf(at),
      reason: `LLVM ${CURRENT_RELEASE} finds fault with this: ${problem}`,
    }));
}

function lineOf(at: IrError["at"]): number {
  return at !== null && "line" in at ? (at.line ?? 1) : 1;
}

function unusedTypesOf({ statements }: Source, { entities }: Listing): Set<string> {
  const listed = new Set(entities.map(({ at }) => at));
  const unused = statements.filter(({ kind, text }, at) => kind === "entity" && text[0] === "%" && !listed.has(at));
  return new Set(unused.map(({ text }) => nameDefinedBy(text)));
}

function requireValid(text: string): void {
  const module = parseModule(bytesOf(text));
  upgradeModule(module, { likeLlvm: true });
  const [fault] = verifyModule(module);
  if (fault !== undefined) throw new IrError("invalid", fault.at, fault.problem);
}

/** Tries the gentlest way first. */
function edited(original: Source, wanted: Listing, options: CodeOptions, hasImplicitTypes: boolean): string | Refusal {
  const { release, outside } = options;
  const respelled = respellStatements(original, { release, hasImplicitTypes });
  const newest = Math.max(release, original.module.origin.earliest);
  let [line, problem] = [1, ""];
  const isRight = (source: Source, { digest }: Listing): boolean => {
    const [outdated] = source.outdated;
    const missing = wanted.digest.find((text, index) => text !== digest[index]);
    const extra = digest[wanted.digest.length];
    if (outdated !== undefined) problem = `'${source.statements[outdated]!.text}' would stay in an old grammar`;
    else if (source.module.origin.earliest > newest) problem = `the result would need a later release than ${release}`;
    else if ((missing ?? extra) !== undefined) problem = `the edited text would differ at '${missing ?? extra}'`;
    else return true;
    line = outdated === undefined ? 1 : lineAt(source.text, source.statements[outdated]!.start);
    return false;
  };
  for (const start of [respelled, original.text]) {
    const source = tryReading(start, release);
    if (source instanceof IrError || source.statements.length !== original.statements.length) continue;
    const own = listingOf(source, release);
    if (isRight(source, own)) return start;
    for (const merges of [true, false]) {
      const text = reconcile(source, own, wanted, merges, outside);
      const result = tryReading(text, release);
      if (result instanceof IrError) problem = `the edited text would be wrong: ${result.problem}`;
      else if (isRight(result, listingOf(result, release))) return text;
    }
  }
  return new Refusal(line, `${problem}; 'wyrm upgrade' can print the module anew`);
}

function respellStatements({ statements, tail }: Source, dialect: Dialect): string {
  const parts = statements.map(({ lead, text }) => lead + render(respell(codeTokens(text), dialect, false)));
  return parts.join("") + tail;
}

function tryReading(text: string, release: Release): Source | IrError {
  try {
    return new Source(text, release);
  } catch (error) {
    if (error instanceof IrError) return error;
    throw error;
  }
}

function respellUnreadable(text: string, { release, mayBeFragment }: CodeOptions, fault: Finding): MigratedCode {
  const tokens = codeTokens(text);
  const dialect: Dialect = { release, hasImplicitTypes: /\bload [^,\n]*\* [%@]/.test(text) };
  const respelled = renameIntrinsics(respell(tokens, dialect, false), new Map());
  const hasTypedPointers = respelled.some(({ pointee }) => pointee !== undefined);
  const result = withoutRepeatedDeclarations(render(respelled), text);
  const isOutdated = result !== text && (hasTypedPointers || mayBeFragment);
  const reason = `this IR is not valid, so only its spelling was changed; see that it still fails as meant: ${fault.reason}`;
  const hasOpaquePointers = tokens.some((token) => token.text === "ptr");
  const facts = { ...NO_FACTS, ...dialect, hasTypedPointers, hasOpaquePointers };
  return { text: result, isOutdated, facts, findings: mayBeFragment ? [] : [{ line: fault.line, reason }] };
}

/** Intrinsics that differed only in a pointee now have one name. */
function withoutRepeatedDeclarations(text: string, original: string): string {
  const declared = new Set<string>();
  const written = new Set(linesOf(original));
  const isWanted = (line: string): boolean => {
    const name = /^\s*declare [^;]*(@llvm\.[\w.]+)\([^;]*\)[^;]*$/.exec(line)?.[1];
    if (name === undefined) return true;
    const isRepeated = declared.has(name) && !written.has(line);
    declared.add(name);
    return !isRepeated;
  };
  return linesOf(text).filter(isWanted).join("");
}
