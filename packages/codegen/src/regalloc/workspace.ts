import { grown } from "../machine/arrays.ts";
import { BlockOrder } from "../machine/block-order.ts";
import type { MachineFunction } from "../machine/machine-function.ts";
import type { RegisterFile } from "../machine/registers.ts";
import { Allocation } from "./allocation.ts";
import { Lifetimes } from "./lifetimes.ts";
import { MoveLog } from "./move-log.ts";
import { RegisterState } from "./register-state.ts";

/** What the stages of both allocators share. */
export class Workspace {
  readonly fn: MachineFunction;
  readonly order = new BlockOrder();
  readonly lifetimes = new Lifetimes();
  readonly state = new RegisterState();
  readonly log = new MoveLog();
  readonly allocation = new Allocation();
  /** By class. */
  readonly allocatable = new Int32Array(2);
  readonly calleeSaved = new Int32Array(2);
  scratch = 0;

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  reset(registers: RegisterFile): void {
    const { fn, allocation } = this;
    for (let kind = 0; kind < 2; kind++) {
      this.allocatable[kind] = registers.allocatable[kind]!;
      this.calleeSaved[kind] = registers.calleeSaved[kind]! & registers.allocatable[kind]!;
      allocation.usedRegisters[kind] = 0;
    }
    this.scratch = registers.scratch;
    fn.resolveCopies();
    this.order.compute(fn);
    this.state.reset(fn.valueCount);
    this.log.reset(fn);
    allocation.places = grown(allocation.places, fn.operandCount);
  }
}
