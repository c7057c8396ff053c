/** Sends the exceptions of an inlined body to the landing pad of the `invoke` that it replaces. */
import type {
  BasicBlock,
  Instruction,
  InvokeInstruction,
  LandingPadInstruction,
  PhiInstruction,
  Value,
} from "@wyrm/ir-core";
import { createInstruction, rawInstruction } from "@wyrm/ir-core/internal";

/** What each phi of `block` takes from `source`. It goes by the uses of `source`, since a phi may be very wide. */
export function inputsFrom(source: BasicBlock, block: BasicBlock): Map<PhiInstruction, Value> {
  const inputs = new Map<PhiInstruction, Value>();
  for (const { user, index } of source.uses) {
    if (user.opcode === "phi" && user.parent === block) inputs.set(user, user.operands[index - 1]!);
  }
  return inputs;
}

/** Ends a block with a branch instead of its `ret` or `resume`. */
export function leaveFor(exit: Instruction, target: BasicBlock): void {
  const branch = createInstruction("br", exit.type, [target]);
  branch.debugLocation = exit.debugLocation;
  branch.insertBefore(exit);
  exit.erase();
}

/** The first of `blocks` starts with the caller's own code, so a pad there is not the callee's. */
export function forwardExceptions(invoke: InvokeInstruction, blocks: readonly BasicBlock[]): void {
  const handler = invoke.unwindDestination;
  const pad = handler.firstNonPhi as LandingPadInstruction;
  const inputs = inputsFrom(invoke.parent!, handler);
  const resumes: Instruction[] = [];
  for (const block of blocks) {
    const { last } = block;
    const first = block === blocks[0] ? null : block.firstNonPhi;
    if (first?.opcode === "landingpad") addClauses(first, pad);
    if (last?.opcode === "resume") resumes.push(last);
    if (last?.opcode !== "invoke" || last.unwindDestination !== handler) continue;
    for (const [phi, value] of inputs) phi.addIncoming(value, block);
  }
  if (resumes.length === 0) return;

  // Only an unwind edge may enter a pad, so a `resume` joins the handler just after it.
  const rest = handler.splitBefore(pad.next!, handler.name && `${handler.name}.body`);
  const join = (value: Instruction, valueAt: (resume: Instruction) => Value): Instruction => {
    const phi = createInstruction("phi", value.type, []);
    phi.name = value.name && `${value.name}.body`;
    phi.insertBefore(rest.first!);
    return Object.assign(phi, {
      incoming: resumes.map((resume) => ({ value: valueAt(resume), block: resume.parent! })),
    });
  };
  const joins = new Map<Instruction, Instruction>([[pad, join(pad, (resume) => resume.operands[0]!)]]);
  for (const [phi, value] of inputs)
    joins.set(
      phi,
      join(phi, () => value),
    );
  for (const [value, phi] of joins) {
    value.replaceAllUsesWith(phi);
    (phi as PhiInstruction).addIncoming(value, handler);
  }
  for (const resume of resumes) leaveFor(resume, rest);
}

/** The unwinder must stop at the inner pad for whatever the outer one wanted. */
function addClauses(inner: LandingPadInstruction, outer: LandingPadInstruction): void {
  inner.isCleanup ||= outer.isCleanup;
  const known = new Set(inner.operands);
  for (const clause of outer.operands) if (!known.has(clause)) rawInstruction(inner).appendOperand(clause);
}
