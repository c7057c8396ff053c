import { type Attribute, AttributeList, AttributeSet, type GlobalVariable } from "@wyrm/ir-core";
import { writable } from "@wyrm/ir-core/internal";
import { Trie } from "./trie.ts";

/** Attributes in the order written. A number is a reference to a group. */
export type WrittenSet = Trie<Attribute | number, AttributeSet>;
/** The result's attributes, each parameter's, and last the function's. */
export type WrittenList = Trie<WrittenSet, AttributeList>;

/**
 * Makes attributes that are written alike one object, which saves memory and lets later stages cache by identity.
 * Groups are defined at the end of a text, so the lists that name one are completed by `finish`.
 */
export class AttributeCache {
  readonly emptySet: WrittenSet = new Trie();
  readonly emptyList: WrittenList = new Trie();
  /** Attributes by their keyword and argument. */
  readonly items = new Trie<unknown, Attribute>();
  /** Where each group is first named. */
  readonly groupUses = new Map<number, number>();
  readonly groups = new Map<number, readonly Attribute[]>();
  private readonly awaitingGroups: WrittenList[] = [];
  private readonly variables: [GlobalVariable, WrittenSet][] = [];

  /** The groups that it names must have been read. */
  setOf(written: WrittenSet): AttributeSet {
    if (written.value === null) {
      const { steps } = written;
      const grouped = steps.flatMap((step) => (typeof step === "number" ? (this.groups.get(step) ?? []) : []));
      written.value = AttributeSet.of([...steps.filter((step) => typeof step !== "number"), ...grouped]);
    }
    return written.value;
  }

  listOf(written: WrittenList): AttributeList {
    written.value ??= this.createList(written);
    return written.value;
  }

  assignLater(variable: GlobalVariable, written: WrittenSet): void {
    if (written !== this.emptySet) this.variables.push([variable, written]);
  }

  finish(): void {
    for (const [variable, written] of this.variables) variable.attributes = this.setOf(written);
    for (const written of this.awaitingGroups) writable(written.value!).fn = this.setOf(written.step!);
  }

  private createList(written: WrittenList): AttributeList {
    const [result, ...parameters] = written.parent!.steps.map((set) => this.setOf(set));
    const list = new AttributeList(AttributeSet.empty, result!, parameters);
    if (written.step === this.emptySet) return list.isEmpty ? AttributeList.empty : list;
    this.awaitingGroups.push(written);
    return list;
  }
}
