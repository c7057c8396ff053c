import type { Value } from "@wyrm/ir-core";

/** Finds where chains of values end, such as that from a copy of a copy to its root, and walks each link only once. */
export class Chains {
  private readonly previousOf: (value: Value) => Value | null;
  private readonly ends = new Map<Value, Value>();

  constructor(previousOf: (value: Value) => Value | null) {
    this.previousOf = previousOf;
  }

  endOf(value: Value): Value {
    let end = this.ends.get(value);
    if (end !== undefined) return end;
    const passed = new Set([value]);
    for (const link of passed) {
      end = this.ends.get(link);
      if (end !== undefined) break;
      end = link;
      passed.add(this.previousOf(link) ?? link);
    }
    for (const link of passed) this.ends.set(link, end!);
    return end!;
  }

  forget(): void {
    this.ends.clear();
  }
}
