/** Tests `wyrm compile`: every module of a program, at every level, must print what clang's build prints. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Failure, Subject } from "./difftest.ts";
import { csmith, endedWell, execute, LIMIT_AFTER } from "./programs.ts";
import type { Target } from "./targets.ts";
import { type Result, wyrm } from "./wyrm.ts";

/** A kind of random program. */
export interface ProgramMaker {
  /** Names its part of the cache, so it must change when the programs do. */
  nameFor(target: Target): string;
  /**
   * Fills `folder` with modules, `SEED-*.bc`, and with any objects that each is to be linked with, `*.o`.
   * Gives what the program prints, or null if it is to be skipped.
   */
  make(seed: number, target: Target, folder: string, work: string): Promise<string | null>;
}

interface Program {
  readonly seed: number;
  readonly modules: readonly string[];
  readonly objects: readonly string[];
  readonly expected: string;
}

const LEVELS = ["-O0", "-O2"];
const cacheFolder = join(import.meta.dirname, "../.cache");

export const csmithPrograms: ProgramMaker = {
  nameFor: () => "csmith",
  async make(seed, target, folder, work) {
    const source = [...target.clangFlags, ...(await csmith(seed, work))];
    const reference = join(work, `${seed}.clang`);
    await execute("clang-22", [...source, "-c", "-o", `${reference}.o`]);
    await target.link([`${reference}.o`], reference);
    const expected = await target.run(reference, target.patience);
    if (!endedWell(expected)) return null;
    for (const [name, clang, ...flags] of target.frontEnds(seed))
      await execute(clang, [...source, ...flags, "-c", "-emit-llvm", "-o", join(folder, `${seed}-${name}.bc`)]);
    return expected;
  },
};

async function behaviourAfter({ output, diagnostics }: Result, { objects }: Program, target: Target): Promise<string> {
  if (output === null) return diagnostics[0]!.problem;
  const program = `${output}.program`;
  const found = await target.link([output, ...objects], program).then(
    () => target.run(program, LIMIT_AFTER),
    (error: Error) => error.message,
  );
  rmSync(program, { force: true });
  return found;
}

export const backEnd = (target: Target, maker: ProgramMaker): Subject<Program> => ({
  async generate(seed, work) {
    const folder = join(cacheFolder, `${maker.nameFor(target)}-${target.name}`, String(seed));
    // It is written last, so a folder that has it is whole.
    const record = join(folder, "expected.json");
    if (!existsSync(record)) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(record, JSON.stringify(await maker.make(seed, target, folder, work)));
    }
    const expected: string | null = JSON.parse(readFileSync(record, "utf8"));
    const files = readdirSync(folder).map((name) => join(folder, name));
    const ending = (text: string): string[] => files.filter((file) => file.endsWith(text)).sort();
    return expected === null ? null : { seed, expected, modules: ending(".bc"), objects: ending(".o") };
  },

  async failuresAmong(programs, { jobs, work, limit }) {
    const builds = programs.flatMap((program) => program.modules.map((file) => ({ program, file })));
    const failures = new Map<number, Failure>();
    for (const level of LEVELS) {
      const flags = [level, `--jobs=${jobs}`, `--out-dir=${join(work, level)}`];
      const results = await wyrm("compile", [...flags, ...builds.map(({ file }) => file)]);
      const behaviours = await Promise.all(
        builds.map(({ program }, i) => limit(behaviourAfter, results[i]!, program, target)),
      );
      for (const [i, { program, file }] of builds.entries()) {
        const [{ seed, expected }, found] = [program, behaviours[i]!];
        if (found === expected) continue;
        const build = `${level} of ${basename(file)}`;
        const earlier = failures.get(seed);
        failures.set(
          seed,
          earlier
            ? { ...earlier, cause: `${earlier.cause}, ${build}` }
            : { seed, file, expected, found, cause: `wrong at ${build}` },
        );
      }
    }
    return [...failures.values()];
  },
});
