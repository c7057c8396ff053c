/**
 * Writes programs for each release as text and as bitcode, and upgrades one of the two again. Each of the three must
 * compile with the `llc` of its release, with no warning, and print what the program should.
 */
import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { behaviourOf, execute, LIMIT_AFTER } from "@wyrm/difftest/programs";
import { type Result, wyrm } from "@wyrm/difftest/wyrm";
import type { LimitFunction } from "p-limit";
import type { Program } from "./programs.ts";

export interface Plan {
  readonly releases: readonly number[];
  /** The level of `llc`. */
  readonly level: number;
  readonly jobs: number;
  readonly limit: LimitFunction;
  /** A folder for what is made on the way. */
  readonly work: string;
}

/** A build that did not print what it should. */
export interface Fault {
  readonly program: Program;
  readonly file: string;
  /** Such as "bitcode for LLVM 14, upgraded again". */
  readonly build: string;
  readonly found: string;
}

const CURRENT_RELEASE = 22;
const FORMS = { ll: "text", bc: "bitcode" };
/** One run of the command takes this many files, which keeps what lies on the disk small. */
const BATCH_SIZE = 200;

export async function faultsAmong(programs: readonly Program[], plan: Plan): Promise<Fault[]> {
  const all = programs.flatMap((program) => program.modules.map((file) => ({ program, file })));
  const faults: Fault[] = [];
  for (let start = 0; start < all.length; start += BATCH_SIZE) {
    const inputs = all.slice(start, start + BATCH_SIZE);
    const builder = new Builder(plan.level);
    const judge = async (build: string, release: number, index: number, result: Result): Promise<void> => {
      const { program, file } = inputs[index]!;
      const problem = result.diagnostics.map(({ problem: text }) => text).join("; ");
      const found = result.output === null ? problem : await builder.behaviourOf(result.output, release, program);
      if (found !== program.expected) faults.push({ program, file, build, found });
    };
    const upgrade = async (folder: string, files: readonly string[], ...flags: string[]): Promise<Result[]> =>
      files.length === 0 ? [] : wyrm("upgrade", [`--jobs=${plan.jobs}`, `--out-dir=${folder}`, ...flags, ...files]);

    for (const [turn, release] of plan.releases.entries()) {
      for (const [parity, [ending, form]] of Object.entries(FORMS).entries()) {
        const [build, folder] = [`${form} for LLVM ${release}`, join(plan.work, `${release}-${ending}`)];
        const files = inputs.map(({ file }) => file);
        const older = await upgrade(folder, files, `--llvm=${release}`, `--emit=${ending}`);
        await Promise.all(older.map((result, index) => plan.limit(judge, build, release, index, result)));

        // The forms take turns, from module to module and from release to release.
        const written = older.flatMap(({ output }, index) =>
          output !== null && (index + turn) % 2 === parity ? [{ output, index }] : [],
        );
        const outputs = written.map(({ output }) => output);
        const again = await upgrade(join(folder, "again"), outputs, "--emit=bc");
        await Promise.all(
          again.map((result, i) =>
            plan.limit(judge, `${build}, upgraded again`, CURRENT_RELEASE, written[i]!.index, result),
          ),
        );
        rmSync(folder, { recursive: true, force: true });
      }
    }
  }
  return faults;
}

export function faultText({ program, file, build, found }: Fault): string {
  return `FAIL  ${basename(file)} as ${build} (${file})\n- ${program.expected}\n+ ${found}`;
}

/** Compiles, links and runs. Many builds come to the same module or the same object, and those are done once. */
class Builder {
  private readonly level: number;
  private readonly behaviours = new Map<string, Promise<string>>();

  constructor(level: number) {
    this.level = level;
  }

  /** What the module prints, or how it fails. */
  behaviourOf(module: string, release: number, { libraries }: Program): Promise<string> {
    const [object, executable] = [`${module}.o`, `${module}.program`];
    return this.once(`llc-${release}`, module, async () => {
      const flags = [`-O${this.level}`, "-filetype=obj", "-relocation-model=pic"];
      const { stderr } = await execute(`llc-${release}`, [...flags, module, "-o", object]);
      if (stderr !== "") return stderr.trim();
      return this.once("cc", object, async () => {
        await execute("cc", [object, ...libraries, "-o", executable]);
        return behaviourOf([executable], LIMIT_AFTER);
      });
    });
  }

  private once(tool: string, file: string, run: () => Promise<string>): Promise<string> {
    const key = `${tool} ${createHash("sha256").update(readFileSync(file)).digest("hex")}`;
    const behaviour = this.behaviours.get(key) ?? run().catch((error: Error) => error.message.trim());
    this.behaviours.set(key, behaviour);
    return behaviour;
  }
}
