/** What LLVM's tools print, as far as a command line tells. */
import type { Run } from "./run-lines.ts";

/** How much of a no-op cast in the input is left in the output. */
type Simplification = "none" | "some" | "all";

export interface Output {
  /** False for assembly, a syntax tree or a program's own output, where a star is no IR type. */
  readonly mayHoldIr: boolean;
  /** Whether a tool is known to print IR. Others may print anything, such as the `f(float*)` of a demangler. */
  readonly isFromIrTool: boolean;
  /** Whether it is a module, and not a report that names values or quotes instructions. */
  readonly isModule: boolean;
  readonly simplification: Simplification;
  /** The words of the commands, among which are the names of the passes. */
  readonly words: ReadonlySet<string>;
}

/** They simplify every instruction. */
const THOROUGH = /^(?:instcombine|instsimplify|early-cse(?:-memssa)?|gvn|newgvn|O[123sz]|Ofast)$/;
/** They simplify what they copy, move or come across. */
const PARTIAL =
  /^(?:inline|always-inline|partial-inliner|loop-unroll(?:-full|-and-jam)?|loop-rotate|loop-instsimplify|indvars|jump-threading|codegenprepare|coro-split|sroa|attributor(?:-cgscc)?|openmp-opt(?:-cgscc)?)$/;

/** The other passes that tests run most. */
const COMMON =
  /^(?:simplifycfg|mem2reg|licm|[ab]?dce|dse|(?:ip)?sccp|global(?:opt|dce)|memcpyopt|reassociate|argpromotion|deadargelim|function-?attrs|tailcallelim|correlated-propagation|(?:slp|load-store)-vectorizer|loop-(?:vectorize|idiom|simplify|deletion|unswitch|distribute|versioning|interchange)|aa-eval|analyze|verify|[amt]san|hwasan)$/;

export function namesPassByFlag(command: string): boolean {
  if (!/^(?:not )?opt\s/.test(command) || /-passes\b|-(?:bugpoint-)?enable-(?:new|legacy)-pm/.test(command))
    return false;
  // The passes of the code generator kept their flags.
  const flags = command.match(/(?<=\s--?)(?!O|codegenprepare)\w[\w-]*(?=\s|$)/g) ?? [];
  return flags.some((flag) => [THOROUGH, PARTIAL, COMMON].some((names) => names.test(flag)));
}

export function runsAny({ words }: Pick<Output, "words">, names: RegExp): boolean {
  return [...words].some((word) => names.test(word));
}

export function outputOf({ commands }: Run): Output {
  const script = commands.join(" ");
  const words = new Set(script.split(/[\s,=()<>"']+/).map((word) => word.replace(/^-+/, "")));
  const has = (names: RegExp): boolean => runsAny({ words }, names);
  const isCompiled = has(/^%?(?:clang|flang|swift|rustc)/);
  const printsIr =
    (words.has("flto") && words.has("S")) ||
    has(/^(?:emit-llvm(?:-bc)?|emit-ir|llvm-dis|(?:print|stop)-(?:after|before).*|run-pass)$/);
  const isMachine = has(/^(?:llc|lli|%lli|llvm-(?:objdump|readobj|readelf|mc|dwarfdump|nm))(?:-\d+)?$/);
  const mayHoldIr = printsIr || !(isCompiled || isMachine) || (isMachine && /-debug|-pass-remarks|2>&1/.test(script));
  const isReport = words.has("disable-output") || words.has("analyze") || words.has("/dev/null");
  const isModule = commands.length === 0 || (mayHoldIr && !isReport && (!isMachine || printsIr));
  const isOptimized = has(THOROUGH) && !isMachine && !has(/^disable-llvm-(?:passes|optzns)$/);
  const simplification = isOptimized ? "all" : has(PARTIAL) ? "some" : "none";
  const isFromIrTool = printsIr || has(/^(?:opt|wyrm|llvm-(?:link|extract|reduce))(?:-\d+)?$/);
  return { mayHoldIr, isFromIrTool, isModule, simplification, words };
}
