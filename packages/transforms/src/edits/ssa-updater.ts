/**
 * Finds which of several definitions of one variable reaches a place, and makes the phis that this takes.
 *
 * A query walks back to the nearest blocks whose value is known. In that region each block takes the value of the
 * predecessor from which a forward search first reached it, and becomes a join once another predecessor disagrees.
 * The two values then arrive by disjoint paths, so every phi is needed, in irreducible regions too.
 * Cost: the size of the region times the depth of its loops, which is capped. Later queries reuse the answers.
 */
import { type BasicBlock, type PhiInstruction, poisonOf, type Type, type Use, type Value } from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";

/** After this many rounds every block with several predecessors gets a phi, needed or not. */
const MAX_ROUNDS = 24;

/** The start of a block whose value is being worked out. */
class Place {
  readonly block: BasicBlock;
  readonly predecessors: BasicBlock[];
  readonly successors: Place[] = [];
  /** The predecessor that it takes its value from. Null if no definition reaches it. */
  source: BasicBlock | null = null;
  value: Value | undefined = undefined;
  phi: PhiInstruction | null = null;

  constructor(block: BasicBlock) {
    this.block = block;
    this.predecessors = block.predecessors;
  }
}

type Region = Map<BasicBlock, Place>;

/** Give every definition before the first query, and keep the edges as they are. With no definition comes `poison`. */
export class SsaUpdater {
  /** The phis that it has made. */
  readonly phis: PhiInstruction[] = [];
  private readonly type: Type;
  private readonly name: string;
  private readonly definitions = new Map<BasicBlock, Value>();
  /** Null for an unreachable block that no definition reaches: it has no say in what its successors get. */
  private readonly starts = new Map<BasicBlock, Value | null>();

  constructor(type: Type, name: string) {
    this.type = type;
    this.name = name;
  }

  /** Says what the variable holds at the end of a block. */
  define(block: BasicBlock, value: Value): void {
    this.definitions.set(block, value);
    if (this.starts.size > 0) this.starts.clear();
  }

  valueAtEnd(block: BasicBlock): Value {
    return this.definitions.get(block) ?? this.valueAtStart(block);
  }

  /** What the variable holds before the block's own definition, if it has one. */
  valueAtStart(block: BasicBlock): Value {
    if (block.previous === null) return poisonOf(this.type);
    if (!this.starts.has(block)) this.solve(this.regionAbove(block));
    return this.starts.get(block) ?? poisonOf(this.type);
  }

  /** A phi takes the value at the end of its predecessor; any other user that at the START of its own block. */
  rewriteUse({ user, index }: Use): void {
    const source = user.opcode === "phi" ? (user.operands[index + 1] as BasicBlock) : null;
    user.setOperand(index, source === null ? this.valueAtStart(user.parent!) : this.valueAtEnd(source));
  }

  private knownAtEnd(block: BasicBlock): Value | null | undefined {
    return this.definitions.get(block) ?? (block.previous === null ? poisonOf(this.type) : this.starts.get(block));
  }

  private regionAbove(block: BasicBlock): Region {
    const region: Region = new Map([[block, new Place(block)]]);
    for (const place of region.values()) {
      for (const predecessor of place.predecessors) {
        const known = this.knownAtEnd(predecessor);
        if (known !== undefined) {
          if (known !== null) place.source ??= predecessor;
          continue;
        }
        if (!region.has(predecessor)) region.set(predecessor, new Place(predecessor));
        region.get(predecessor)!.successors.push(place);
      }
    }
    return region;
  }

  private solve(region: Region): void {
    const order = forwardOrder(region);
    const atEnd = (block: BasicBlock): Value | undefined => this.knownAtEnd(block) ?? region.get(block)?.value;
    const joinIfNeeded = (place: Place, isForced: boolean): boolean => {
      if (place.phi !== null || place.predecessors.length === 1) return false;
      if (!isForced && place.predecessors.every((block) => (atEnd(block) ?? place.value) === place.value)) return false;
      place.phi = createInstruction("phi", this.type, []);
      return true;
    };
    for (let round = 1, isSettled = false; !isSettled; round++) {
      for (const place of order) place.value = undefined;
      for (const place of order) {
        place.value = atEnd(place.source!);
        joinIfNeeded(place, round === MAX_ROUNDS);
        place.value = place.phi ?? place.value;
      }
      // Only now do the edges that close cycles carry values.
      isSettled = order.filter((place) => joinIfNeeded(place, false)).length === 0;
    }

    const poison = poisonOf(this.type);
    for (const { block, predecessors, phi } of order) {
      if (phi === null) continue;
      for (const predecessor of predecessors) phi.addIncoming(atEnd(predecessor) ?? poison, predecessor);
      phi.name = this.name;
      if (block.first === null) block.append(phi);
      else phi.insertBefore(block.first);
      this.phis.push(phi);
    }
    for (const { block, value } of region.values()) this.starts.set(block, value ?? null);
  }
}

/** The places that a definition reaches, in reverse postorder. Each is given a `source` that comes before it. */
function forwardOrder(region: Region): Place[] {
  const order: Place[] = [];
  const seen = new Set<Place>();
  for (const root of [...region.values()].filter(({ source }) => source !== null)) {
    if (seen.has(root)) continue;
    seen.add(root);
    for (const path = [root]; path.length > 0; ) {
      const place = path.at(-1)!;
      const next = place.successors.pop();
      if (next === undefined) {
        order.push(path.pop()!);
      } else if (!seen.has(next)) {
        seen.add(next);
        next.source ??= place.block;
        path.push(next);
      }
    }
  }
  return order.reverse();
}
