/** How messages and remarks name values, places and paths. */
import {
  type BasicBlock,
  type Instruction,
  isCall,
  isNode,
  type MetadataNode,
  type Module,
  type Value,
} from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";

const MOST_BLOCKS_SHOWN = 12;

/** A line of the IR's text or, for bitcode and built IR, of the source that it was made from. */
function lineAt(module: Module, sourceOffset: number, location: MetadataNode | null): string | null {
  const place = module.origin.locate(sourceOffset);
  if (place && "line" in place) return `line ${place.line}`;
  const line = isNode(location, "DILocation") ? location.get("line") : 0;
  return line === 0 ? null : `source line ${line}`;
}

function lineOf(block: BasicBlock): string | null {
  for (let at = block.firstNonPhi; at !== null; at = at.next) {
    const line = lineAt(block.parent!.module, at.sourceOffset, at.debugLocation);
    if (line !== null) return line;
  }
  return null;
}

/** As `instructionText`, for an instruction that may be gone when the text is wanted. */
export function laterText(instruction: Instruction): () => string {
  const { opcode, sourceOffset, debugLocation, parent } = instruction;
  const { module } = instruction.function!;
  const callee = isCall(instruction) && instruction.callee.kind === "function" ? instruction.callee : null;
  return () => {
    const line = lineAt(module, sourceOffset, debugLocation);
    const where = line === null ? `in ${blockText(parent!)}` : `at ${line}`;
    return `the ${opcode}${callee === null ? "" : ` of ${valueText(callee)}`} ${where}`;
  };
}

/** Such as "the call of @f at line 7". */
export function instructionText(instruction: Instruction): string {
  return laterText(instruction)();
}

/** The numbers of unnamed values change as passes run, so those are named by what and where they are. */
export function valueText(value: Value): string {
  switch (value.kind) {
    case "instruction":
      return value.name === "" ? `the result of ${instructionText(value)}` : `%${quoteName(value.name)}`;
    case "argument":
      return value.name === "" ? `parameter ${value.index}` : `%${quoteName(value.name)}`;
    default:
      return "module" in value && "name" in value ? `@${quoteName(value.name)}` : "a constant";
  }
}

export function blockText(block: BasicBlock): string {
  if (block.name !== "") return `%${quoteName(block.name)}`;
  if (block.previous === null) return "the entry";
  const line = lineOf(block);
  return line === null ? `block ${block.parent!.blocks.indexOf(block)}` : `the block at ${line}`;
}

function stepText(block: BasicBlock): string {
  if (block.name !== "") return blockText(block);
  return block.previous === null ? "entry" : (lineOf(block) ?? blockText(block));
}

export function pathText(path: readonly BasicBlock[]): string {
  const text = (blocks: readonly BasicBlock[]): string => blocks.map(stepText).join(" -> ");
  if (path.length <= MOST_BLOCKS_SHOWN) return text(path);
  return `${text(path.slice(0, MOST_BLOCKS_SHOWN / 2))} -> ... -> ${text(path.slice(-MOST_BLOCKS_SHOWN / 2))}`;
}
