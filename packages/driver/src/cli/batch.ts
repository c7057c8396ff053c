/**
 * Takes a request through all its inputs. The main thread reads files and hands their modules to lanes. Whatever order
 * the jobs end in, files are named and diagnostics told in the order of the inputs, so every run gives the same result.
 */
import { fileKindOf } from "@wyrm/bitcode";
import { IrError } from "@wyrm/ir-core";
import type { Request } from "./arguments.ts";
import { engineFlagsFor } from "./engine.ts";
import type { Input } from "./inputs.ts";
import type { Job } from "./job.ts";
import { Lane, laneCount } from "./lane.ts";
import { exitStatus, failure, type Outcome, UsageError } from "./outcome.ts";
import type { Outputs } from "./outputs.ts";
import { type Part, partsOf } from "./parts.ts";
import { within } from "./paths.ts";
import type { Reporter } from "./reporter.ts";
import type { Target } from "./target.ts";
import { runsPasses } from "./tasks.ts";

const endings = {
  ll: ".ll",
  bc: ".bc",
  o: ".o",
  s: ".s",
  wasm: ".wasm",
  dump: ".txt",
  dot: ".dot",
  mermaid: ".mmd",
  nothing: "",
} as const;

/** A module's place in the order, or that of an input which failed before it had any. */
interface Turn {
  readonly name: string;
  readonly target: Target | null;
  outcome: Outcome | null;
}

export class Batch {
  private readonly request: Request;
  private readonly inputs: readonly Input[];
  private readonly inputBytes: number;
  private readonly outputs: Outputs;
  /** Where everything goes, when there is no `--out-dir`. */
  private readonly soleTarget: Target | null;
  private readonly reporter: Reporter;
  private readonly lanes: Lane[];
  private readonly turns: Turn[] = [];
  private nextTurn = 0;
  private isAbandoned = false;

  constructor(
    request: Request,
    inputs: readonly Input[],
    outputs: Outputs,
    soleTarget: Target | null,
    reporter: Reporter,
  ) {
    this.request = request;
    this.inputs = inputs;
    this.inputBytes = inputs.reduce((sum, { size }) => sum + size, 0);
    this.outputs = outputs;
    this.soleTarget = soleTarget;
    this.reporter = reporter;
    const count = soleTarget === null ? laneCount(inputs, request) : 1;
    this.lanes = Array.from({ length: count }, () => new Lane(count === 1));
  }

  async run(): Promise<void> {
    const jobs = this.request.task?.kind === "link" ? this.linkJob() : this.jobs();
    const work = async (lane: Lane): Promise<void> => {
      for (const [job, turn] of jobs) {
        turn.outcome = await lane.run(job);
        if (this.isAbandoned) return new Promise(() => {});
        this.settleTurns();
      }
    };
    await Promise.all(this.lanes.map(work));
    this.settleTurns();
  }

  /** Ends the jobs under way and removes what they have written. `run` then never settles. */
  async abandon(): Promise<void> {
    this.isAbandoned = true;
    await Promise.all(this.lanes.map((lane) => lane.stop()));
    this.outputs.discardAll();
  }

  /** Reads each file only when a lane is free for it. */
  private *jobs(): Generator<[Job, Turn]> {
    for (const input of this.inputs) {
      const parts = this.orFail(input.path, () => this.usablePartsOf(input)) ?? [];
      for (const { name, stem, module } of parts) {
        const target = this.orFail(name, () => this.targetFor(input, name, stem));
        if (target === undefined) continue;
        yield this.start({ name, bytes: module.bytes, others: [], hasSiblings: parts.length > 1, target });
      }
      this.reporter.advanceProgress();
    }
  }

  /** One job for all modules, unless an input cannot be read. */
  private *linkJob(): Generator<[Job, Turn]> {
    const [first, ...others] = this.inputs
      .flatMap((input) => this.orFail(input.path, () => partsOf(input)) ?? [])
      .map(({ name, module }) => ({ name, bytes: module.bytes }));
    if (this.turns.length > 0) return;
    if (first === undefined) throw new IrError("invalid", null, "there is no module to link among the inputs");
    yield this.start({ ...first, others, hasSiblings: others.length > 0, target: this.soleTarget });
  }

  private start(job: Pick<Job, "name" | "bytes" | "others" | "hasSiblings" | "target">): [Job, Turn] {
    const { product, task, plugin, likeLlvm = false, extensions = false, report: wantsReport = false } = this.request;
    const turn = { name: job.name, target: job.target, outcome: null };
    this.turns.push(turn);
    const keepsAll = this.inputs.length === 1 && !job.hasSiblings && !runsPasses(task);
    const engineFlags = engineFlagsFor(this.inputBytes, keepsAll);
    const release = this.request.llvm;
    return [{ ...job, product, task, plugin, likeLlvm, release, extensions, wantsReport, engineFlags }, turn];
  }

  private usablePartsOf(input: Input): Part[] {
    const parts = partsOf(input);
    if (this.request.product === "dump" && parts.length === 1 && fileKindOf(parts[0]!.module.bytes) === null) {
      throw new IrError("invalid", null, "expected bitcode or a container of it; `wyrm as` makes bitcode from text");
    }
    // Listings can follow one another in a stream, while modules cannot.
    const takesMany = this.soleTarget === null || (this.request.product === "dump" && "descriptor" in this.soleTarget);
    if (parts.length > 1 && !takesMany) {
      throw new UsageError(`this file holds ${parts.length} modules; --out-dir DIR writes one file for each`);
    }
    return parts;
  }

  private targetFor(input: Input, name: string, stem: string): Target | null {
    const { outDir, product } = this.request;
    if (outDir === undefined || product === "nothing") return this.soleTarget;
    return this.outputs.mirrored(within(outDir, stem + endings[product]), input, name);
  }

  private orFail<T>(name: string, action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.turns.push({ name, target: null, outcome: failure(error, name) });
      return undefined;
    }
  }

  private settleTurns(): void {
    for (let turn = this.turns[this.nextTurn]; turn?.outcome; turn = this.turns[++this.nextTurn]) {
      const { name, target } = turn;
      const outcome = target === null ? turn.outcome : this.commit(name, target, turn.outcome);
      this.reporter.add(name, outcome, outcome.status === exitStatus.success ? target?.name : null);
      turn.outcome = null;
    }
  }

  private commit(name: string, target: Target, outcome: Outcome): Outcome {
    try {
      if (outcome.status === exitStatus.success) this.outputs.commit(target, name);
      return outcome;
    } catch (error) {
      return failure(error, name);
    } finally {
      this.outputs.discard(target);
    }
  }
}
