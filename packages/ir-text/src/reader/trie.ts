/** Interns sequences step by step, which is quicker than making a key of the whole. */
export class Trie<Step, Value> {
  readonly parent: Trie<Step, Value> | null;
  readonly step: Step | null;
  /** What the sequence that ends here stands for, once someone has worked it out. */
  value: Value | null = null;
  private latest: Trie<Step, Value> | null = null;
  private children: Map<Step, Trie<Step, Value>> | null = null;

  constructor(parent: Trie<Step, Value> | null = null, step: Step | null = null) {
    this.parent = parent;
    this.step = step;
  }

  /** The sequence with one more step. */
  with(step: Step): Trie<Step, Value> {
    const { latest } = this;
    if (latest !== null && latest.step === step) return latest;
    let child = this.children?.get(step);
    if (child === undefined) {
      child = new Trie(this, step);
      if (latest !== null) this.children ??= new Map([[latest.step!, latest]]);
      this.children?.set(step, child);
    }
    this.latest = child;
    return child;
  }

  get steps(): Step[] {
    const steps: Step[] = [];
    for (let at: Trie<Step, Value> = this; at.parent !== null; at = at.parent) steps.push(at.step!);
    return steps.reverse();
  }
}
