/** `captures`, `readnone`, `readonly` and `writeonly` on pointer arguments. */
import { intrinsicOf } from "@wyrm/analyses";
import {
  ANY_READ,
  ANY_WRITE,
  componentsOf,
  effectsOfCall,
  effectsOn,
  hasArgumentAttribute,
  isVolatile,
} from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type Argument,
  type AttributeSet,
  attribute,
  type Instruction,
  isCall,
  type Use,
} from "@wyrm/ir-core";
import { captureBits } from "@wyrm/ir-core/internal";
import { type Cycle, memberCalledBy } from "./cycle.ts";
import { kindsThroughArgument } from "./memory.ts";

/** An argument with more uses, those of derived pointers included, is taken to escape. */
const MAX_USES = 1000;
/** Each change copies the list of attributes, so later arguments are left as they are. */
const MAX_ARGUMENTS = 64;

/** What a function does with a pointer. The low eight bits are laid out as in `captures`. */
type Treatment = number;

const RETURNED = captureBits.address | captureBits.provenance;
const CAPTURED = RETURNED | (RETURNED << 4);
const COMPARED = captureBits.address | (captureBits.address << 4);
const PROVENANCE_KEPT = captureBits.provenance << 4;
const READ = 1 << 8;
const WRITTEN = 1 << 9;
/** Accesses through a copy that is out of sight cannot be ruled out. */
const ESCAPED = CAPTURED | READ | WRITTEN;

function capturesIn(attributes: AttributeSet | undefined): Treatment {
  return Number(attributes?.get("captures")?.value ?? CAPTURED);
}

/** Follows one argument through its function. */
class Trail {
  treatment: Treatment = 0;
  /** The arguments of the cycle's members that it is passed as. */
  readonly receivers: Argument[] = [];
  private readonly cycle: Cycle;
  private readonly derived: Set<Argument | Instruction>;

  constructor(argument: Argument, cycle: Cycle) {
    this.cycle = cycle;
    this.derived = new Set([argument]);
    let budget = MAX_USES;
    for (const value of this.derived) {
      budget -= value.useCount;
      if (budget < 0) this.treatment = ESCAPED;
      if (this.treatment === ESCAPED) break;
      for (const use of value.uses) this.treatment |= this.treatmentBy(use);
    }
  }

  private follow(instruction: Instruction): Treatment {
    if (instruction.type.kind === "pointer") this.derived.add(instruction);
    return instruction.type.kind === "pointer" ? 0 : ESCAPED;
  }

  private treatmentBy({ user, index }: Use): Treatment {
    if (isVolatile(user)) return ESCAPED;
    switch (user.opcode) {
      case "load":
        return READ;
      case "store":
        return index === 1 ? WRITTEN : ESCAPED;
      case "cmpxchg":
      case "atomicrmw":
        return index === 0 ? READ | WRITTEN : ESCAPED;
      case "getelementptr":
      case "bitcast":
      case "addrspacecast":
      case "phi":
      case "select":
        return this.follow(user);
      case "icmp":
        return COMPARED;
      case "ret":
        return RETURNED;
      default:
        return isCall(user) ? this.treatmentByCall(user, index) : ESCAPED;
    }
  }

  private treatmentByCall(call: AnyCallInstruction, index: number): Treatment {
    if (index >= call.argumentCount) return intrinsicOf(call) === "llvm.assume" ? 0 : ESCAPED;
    if (hasArgumentAttribute(call, index, "byval")) return READ;
    const receiver = memberCalledBy(call, this.cycle)?.arguments[index];
    if (receiver !== undefined) {
      this.receivers.push(receiver);
      return call.type.kind === "pointer" ? this.follow(call) : 0;
    }
    const callee = call.calledFunction;
    const captures = capturesIn(call.attributes.parameter(index)) & capturesIn(callee?.attributes.parameter(index));
    if ((captures & PROVENANCE_KEPT) !== 0) return ESCAPED;
    const kinds = kindsThroughArgument(call, index, effectsOfCall(call) & effectsOn("argmem"));
    let treatment = captures >> 4 === 0 ? 0 : COMPARED;
    if ((kinds & ANY_READ) !== 0) treatment |= READ;
    if ((kinds & ANY_WRITE) !== 0) treatment |= WRITTEN;
    // Some intrinsics derive their result from an argument that they claim not to capture.
    const mayBeResult =
      call.type.kind === "pointer"
        ? captures !== 0 || callee?.isIntrinsic || hasArgumentAttribute(call, index, "returned")
        : (captures & RETURNED & ~(captures >> 4)) !== 0;
    return mayBeResult ? treatment | this.follow(call) : treatment;
  }
}

function record({ parent, index, attributes }: Argument, treatment: Treatment, cycle: Cycle): void {
  const captures = treatment & capturesIn(attributes);
  if (captures !== capturesIn(attributes) && !attributes.has("returned")) {
    cycle.add(parent, index, attribute("captures", captures));
  }
  if (attributes.has("readnone") || attributes.has("inalloca") || attributes.has("preallocated")) return;
  // The copy for `byval` is read from the pointer that the caller passes.
  const reads = attributes.has("byval") || ((treatment & READ) !== 0 && !attributes.has("writeonly"));
  const writes = (treatment & WRITTEN) !== 0 && !attributes.has("readonly");
  const name = writes ? "writeonly" : reads ? "readonly" : "readnone";
  if ((reads && writes) || attributes.has(name)) return;
  const rest = parent.attributes.parameter(index).without("readonly", "writeonly");
  parent.attributes = parent.attributes.withSet(index, writes ? rest : rest.without("writable"));
  cycle.add(parent, index, name);
}

export function inferArguments(cycle: Cycle): void {
  const trails = new Map<Argument, Trail>();
  for (const fn of cycle.bodies.keys()) {
    for (const argument of fn.arguments.slice(0, MAX_ARGUMENTS)) {
      if (argument.type.kind === "pointer") trails.set(argument, new Trail(argument, cycle));
    }
  }
  // What a receiver returns has been followed from the call. All else that it does, its sender does too.
  const passedOn = new Map<Argument, Treatment>();
  for (const group of componentsOf([...trails.keys()], (argument) => trails.get(argument)?.receivers ?? [])) {
    let shared = 0;
    for (const argument of group) {
      const trail = trails.get(argument);
      shared |= (trail?.treatment ?? ESCAPED) & ~RETURNED;
      for (const receiver of trail?.receivers ?? []) shared |= passedOn.get(receiver) ?? 0;
    }
    shared |= (shared & CAPTURED) >> 4;
    for (const argument of group) {
      passedOn.set(argument, shared);
      const trail = trails.get(argument);
      if (trail !== undefined) record(argument, trail.treatment | shared, cycle);
    }
  }
}
