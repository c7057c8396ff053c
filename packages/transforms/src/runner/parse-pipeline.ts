/** Reads a pipeline as LLVM's `-passes=` spells it. */
import { IrError, limits, type ModulePass, type Pass, verifyModule } from "@wyrm/ir-core";
import { invalid, nestingError, quoteString } from "@wyrm/ir-core/internal";
import { closest } from "fastest-levenshtein";
import { passes } from "../pass-table.ts";
import { pipelines } from "./pipelines.ts";
import type { BottomUp, Pipeline } from "./run-pipeline.ts";

type Stage = Pipeline[number];

/** The groups, each with the units of what it may hold. Our loop passes are function passes. */
const groups = new Map<string, readonly Stage["unit"][]>([
  ["module", ["module", "bottom-up", "cycle", "function"]],
  ["cgscc", ["bottom-up", "cycle", "function"]],
  ["function", ["function"]],
  ["loop", ["function"]],
  ["loop-mssa", ["function"]],
]);

const verify: ModulePass = {
  name: "verify",
  unit: "module",
  run(module) {
    const [fault] = verifyModule(module);
    if (fault !== undefined) throw new IrError("internal", fault.at, fault.problem);
    return "none";
  },
};

/**
 * The pipeline for a text such as `function(sroa,gvn),default<O2>`. One of `extraPasses` takes the place of a built-in
 * pass of the same name, though not within `default<...>`. Throws an `IrError` if the text is wrong.
 */
export function parsePipeline(text: string, extraPasses: readonly Pass[] = []): Pipeline {
  if (text.trim() === "") return [];
  const stages = new Parser(text, [...Object.values(passes), verify, ...extraPasses]).readAll();
  // As in LLVM, a list that starts with a cycle pass is one walk of the call graph.
  const isOneWalk = stages[0]?.unit === "cycle" && stages.every((stage) => fits(stage, "cgscc"));
  return isOneWalk ? bottomUp(stages) : stages;
}

function fits(stage: Stage, group: string): boolean {
  return stage === verify || groups.get(group)!.includes(stage.unit);
}

/** `verify` looks at the whole module, so it waits for the end of the walk. */
function bottomUp(stages: readonly Stage[]): Stage[] {
  const walk = stages.flatMap((stage): BottomUp["passes"] => {
    if (stage.unit === "module") return [];
    return stage.unit === "bottom-up" ? stage.passes : [stage];
  });
  return [{ unit: "bottom-up", passes: walk }, ...(stages.includes(verify) ? [verify] : [])];
}

class Parser {
  private readonly tokens: readonly string[];
  private readonly known: ReadonlyMap<string, Pass>;
  private at = 0;

  constructor(text: string, known: readonly Pass[]) {
    this.tokens = text.match(/<[^>]*>|[^\s,()<>]+|\S/g) ?? [];
    this.known = new Map(known.map((pass) => [pass.name, pass]));
  }

  readAll(): Stage[] {
    const stages = this.readList("module", 0);
    if (this.at < this.tokens.length) throw this.expected("a comma");
    return stages;
  }

  private readList(group: string, depth: number): Stage[] {
    if (depth > limits.nesting) throw nestingError();
    const items: (readonly Stage[])[] = [];
    do {
      const name = this.tokens[this.at];
      const stages = this.readItem(depth);
      if (!stages.every((stage) => fits(stage, group))) {
        throw invalid(`${name} cannot run inside ${group}(...), since it works on more at once`);
      }
      items.push(stages);
    } while (this.accept(","));
    return items.flat();
  }

  private readItem(depth: number): readonly Stage[] {
    const name = this.tokens[this.at];
    if (name === undefined || /^[,()<>]/.test(name)) throw this.expected("the name of a pass");
    this.at++;
    const parameters = /^<.*>$/s.test(this.tokens[this.at] ?? "") ? this.tokens[this.at++]! : "";
    if (name === "default") return standardPipeline(parameters);
    const pass = this.known.get(name);
    if (pass === undefined && !groups.has(name)) {
      const nearest = closest(name, [...this.known.keys(), ...groups.keys(), "default"]);
      throw invalid(`there is no pass ${quoteString(name)}; the nearest is "${nearest}"`);
    }
    if (parameters !== "") throw invalid(`${name} takes no parameters, found ${parameters}`);
    if (pass !== undefined) return [pass];
    if (!this.accept("(")) throw this.expected(`"(" after ${name}`);
    const stages = this.readList(name, depth + 1);
    if (!this.accept(")")) throw this.expected('a comma or ")"');
    return name === "cgscc" ? bottomUp(stages) : stages;
  }

  private accept(token: string): boolean {
    const isThere = this.tokens[this.at] === token;
    if (isThere) this.at++;
    return isThere;
  }

  private expected(what: string): IrError {
    const token = this.tokens[this.at];
    return invalid(`expected ${what} in the pipeline, found ${token === undefined ? "its end" : quoteString(token)}`);
  }
}

function standardPipeline(parameters: string): Pipeline {
  const found = Object.entries(pipelines).find(([level]) => parameters === `<${level}>`);
  if (found !== undefined) return found[1];
  throw invalid(`expected default<O0>, default<O1> or default<O2>, found default${parameters}`);
}
