/** Splitting the predecessors of a block into many groups in one go, in time linear in its edges and phi inputs. */
import { BasicBlock, type Incoming, type Instruction, type PhiInstruction, type Value } from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { canRedirect } from "../../edits/cfg.ts";
import { createPhi } from "../../edits/emit.ts";
import { replaceAndErase } from "../../edits/erase.ts";
import { groupBy } from "../../lists.ts";

/**
 * Gives each group of predecessors a new block in which its edges meet before they go on to `block`, and returns
 * those blocks. A group whose edges cannot be moved is left out. For a landing pad the groups must cover every edge.
 */
export function routeEdges(block: BasicBlock, groups: readonly BasicBlock[][], suffix: string): BasicBlock[] {
  const { context } = block.type;
  const start = block.firstNonPhi!;
  const middleOf = new Map<BasicBlock, BasicBlock>();
  const middles = groups
    .filter((sources) => sources.every(canRedirect))
    .map((sources) => {
      const middle = new BasicBlock(context, block.name && `${block.name}.${suffix}`);
      block.parent!.insertBlock(middle, block);
      for (const source of sources) middleOf.set(source, middle);
      return middle;
    });
  if (middles.length === 0) return middles;
  for (const { user, index } of block.uses) {
    const middle = user.isTerminator ? middleOf.get(user.parent!) : undefined;
    if (middle !== undefined) user.setOperand(index, middle);
  }
  for (const phi of block.phis) {
    const inputsByMiddle = groupBy(phi.incoming, (input) => middleOf.get(input.block));
    phi.incoming = [...inputsByMiddle].flatMap(([middle, inputs]) =>
      middle === undefined ? inputs : { value: mergeInputs(phi, inputs, middle), block: middle },
    );
  }
  if (start.isPad) movePad(start, middles);
  for (const middle of middles) {
    const branch = createInstruction("br", context.void, [block]);
    branch.debugLocation = start.debugLocation;
    middle.append(branch);
  }
  return middles;
}

function mergeInputs(phi: PhiInstruction, inputs: readonly Incoming[], middle: BasicBlock): Value {
  const { value } = inputs[0]!;
  if (inputs.every((input) => input.value === value)) return value;
  const merged = createPhi(phi, phi.name && `${phi.name}.merged`, inputs);
  middle.append(merged);
  return merged;
}

function movePad(pad: Instruction, middles: readonly BasicBlock[]): void {
  const inputs = middles.map((block) => {
    const value = pad.clone();
    block.append(value);
    return { value, block };
  });
  const phi = createPhi(pad, pad.name, inputs);
  phi.insertBefore(pad);
  replaceAndErase(pad, phi);
}
