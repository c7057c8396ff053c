/** The large module without the functions that `wyrm compile` refuses. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, runTool, toolBytes, wyrmCommand } from "@wyrm/testing/commands";
import { cacheFolder, moduleText } from "./inputs.ts";

/** Turns the named functions of a module's text into declarations. */
export function withoutBodies(ir: string, names: ReadonlySet<string>): string {
  return ir.replace(/^define (?:internal )?([^@\n]*@([\w.]+)\(.*\)).* \{\n[\s\S]*?^\}$/gm, (whole, head, name) =>
    names.has(name) ? `declare ${head}` : whole,
  );
}

function refusedIn(module: string): string[] {
  const [program, ...start] = wyrmCommand();
  const args = ["compile", "-O0", "--diagnostics=json", module, "-o", `${module}.o`];
  const { status, stderr } = runTool(program, [...start, ...args]);
  if (status === 0) return [];
  if (status !== 1) throw new Error(`wyrm compile failed:\n${stderr}`);
  const diagnostics: { problem: string }[] = JSON.parse(stderr).diagnostics;
  return diagnostics.map(({ problem }) => /.*@([\w.]*\w)/.exec(problem)?.[1] ?? problem);
}

export function compilableModule(): string {
  const folder = cached(join(cacheFolder, "compilable"), (made) => {
    mkdirSync(made);
    const [ir, module] = [readFileSync(moduleText("large"), "utf8"), join(made, "large.bc")];
    const removed = new Set<string>();
    for (let refused: string[] | null = null; refused?.length !== 0; ) {
      toolBytes("llvm-as-14", ["-o", module], withoutBodies(ir, removed));
      refused = refusedIn(module);
      const stubborn = refused.find((name) => removed.has(name));
      if (stubborn !== undefined) throw new Error(`wyrm compile goes on refusing ${stubborn}`);
      for (const name of refused) removed.add(name);
    }
    const total = ir.match(/^define /gm)!.length;
    writeFileSync(join(made, "removed.json"), JSON.stringify({ total, removed: [...removed] }));
  });
  const { total, removed } = JSON.parse(readFileSync(join(folder, "removed.json"), "utf8"));
  console.log(`${removed.length} of the large module's ${total} functions are refused, and removed for both sides.`);
  return join(folder, "large.bc");
}
