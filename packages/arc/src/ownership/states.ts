/**
 * The state of each value at one place in a function, as a persistent trie by value id. Neighbouring places share
 * nearly all of it, so joining two costs only their differences, however many values are held.
 */

/** Not defined yet, or consumed or closed. */
export const ABSENT = 0;
/** Known to be null, so that it may be consumed or not. */
export const NULL = 1;
export const HELD = 2;

/** Held only if a condition has this outcome: a `select` has consumed it otherwise. */
export function heldIf(conditionId: number, outcome: boolean): number {
  return HELD + 1 + 2 * conditionId + Number(outcome);
}

const BITS = 3;
const WIDTH = 1 << BITS;

interface Branch {
  readonly children: readonly States[];
  readonly heldCount: number;
}

/** A leaf is one value's state. `ABSENT` also stands for any subtree that has nothing else. */
export type States = Branch | number;

function childOf(states: States, index: number): States {
  return typeof states === "number" ? ABSENT : states.children[index]!;
}

function heldCountOf(states: States): number {
  return typeof states === "number" ? Number(states >= HELD) : states.heldCount;
}

function branch(children: readonly States[]): States {
  if (children.every((child) => child === ABSENT)) return ABSENT;
  return { children, heldCount: children.reduce((sum: number, child) => sum + heldCountOf(child), 0) };
}

/** The operations on the states of a function with so many ids. Recursion goes only as deep as the trie. */
export class StateSpace {
  private readonly topShift: number;

  constructor(idLimit: number) {
    this.topShift = BITS * Math.floor(Math.log2(Math.max(idLimit, 1)) / BITS);
  }

  get(states: States, id: number): number {
    let at = states;
    for (let shift = this.topShift; shift >= 0; shift -= BITS) at = childOf(at, (id >> shift) % WIDTH);
    return at as number;
  }

  set(states: States, id: number, state: number, shift = this.topShift): States {
    if (shift < 0) return state;
    const index = (id >> shift) % WIDTH;
    const children = typeof states === "number" ? new Array<States>(WIDTH).fill(ABSENT) : [...states.children];
    children[index] = this.set(children[index]!, id, state, shift - BITS);
    return branch(children);
  }

  /** The id of a value that is held, or -1. */
  anyHeld(states: States): number {
    if (heldCountOf(states) === 0) return -1;
    let id = 0;
    for (let at = states; typeof at !== "number"; ) {
      const index = at.children.findIndex((child) => heldCountOf(child) > 0);
      id = id * WIDTH + index;
      at = at.children[index]!;
    }
    return id;
  }

  /** What is true after either. A value on which they disagree is absent. */
  join(a: States, b: States, onConflict: (id: number) => void, shift = this.topShift, prefix = 0): States {
    if (a === b) return a;
    if ((a === ABSENT || b === ABSENT) && heldCountOf(a) + heldCountOf(b) === 0) return ABSENT;
    if (shift < 0) {
      if (a === NULL || b === NULL) return a === NULL ? b : a;
      onConflict(prefix);
      return ABSENT;
    }
    const children: States[] = [];
    for (let i = 0; i < WIDTH; i++)
      children.push(this.join(childOf(a, i), childOf(b, i), onConflict, shift - BITS, prefix * WIDTH + i));
    const same = [a, b].find((each) => children.every((child, i) => child === childOf(each, i)));
    return same ?? branch(children);
  }
}
