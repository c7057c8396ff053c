/** Register allocation and the order of the code, for any target. */
import type { MachineFunction } from "../machine/machine-function.ts";
import type { RegisterFile } from "../machine/registers.ts";
import type { Allocation } from "./allocation.ts";
import { listLabels } from "./labels.ts";
import { MoveWriter } from "./move-writer.ts";
import { Facts } from "./optimizing/facts.ts";
import { Layout } from "./optimizing/layout.ts";
import { SpillPlanner } from "./optimizing/spill-planner.ts";
import { SplittingSweep } from "./optimizing/splitting-sweep.ts";
import { QuickSweep } from "./quick-sweep.ts";
import { SpillSlots } from "./spill-slots.ts";
import { Workspace } from "./workspace.ts";

/** The stages of one allocator, which keep their tables for as long as they are given the same `MachineFunction`. */
interface Pipeline {
  readonly workspace: Workspace;
  run(): void;
}

export class RegisterAllocator {
  private readonly createPipeline: (workspace: Workspace) => Pipeline;
  private pipeline: Pipeline | null = null;

  constructor(optimize: boolean) {
    this.createPipeline = optimize ? optimizingPipeline : quickPipeline;
  }

  allocate(fn: MachineFunction, registers: RegisterFile): Allocation {
    if (this.pipeline?.workspace.fn !== fn) this.pipeline = this.createPipeline(new Workspace(fn));
    this.pipeline.workspace.reset(registers);
    this.pipeline.run();
    return this.pipeline.workspace.allocation;
  }
}

function quickPipeline(workspace: Workspace): Pipeline {
  const sweep = new QuickSweep(workspace);
  const slots = new SpillSlots(workspace);
  const moves = new MoveWriter(workspace, slots);
  return {
    workspace,
    run(): void {
      sweep.run();
      slots.reset();
      slots.assign();
      moves.write();
      listLabels(workspace);
    },
  };
}

function optimizingPipeline(workspace: Workspace): Pipeline {
  const facts = new Facts(workspace);
  const sweep = new SplittingSweep(workspace, facts);
  const slots = new SpillSlots(workspace);
  const planner = new SpillPlanner(workspace, facts, slots);
  const moves = new MoveWriter(workspace, slots);
  const layout = new Layout(workspace, facts);
  return {
    workspace,
    run(): void {
      facts.compute();
      sweep.run();
      slots.reset();
      planner.placeStores();
      planner.coalesceSlots();
      slots.assign();
      moves.write();
      listLabels(workspace);
      layout.arrange();
    },
  };
}
