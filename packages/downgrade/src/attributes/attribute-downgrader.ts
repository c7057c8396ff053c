/** Attribute lists. Functions and calls share few distinct ones, so each answer is kept, with what it reported. */
import {
  type Attribute,
  type AttributeLike,
  AttributeList,
  AttributeSet,
  attribute,
  type FunctionType,
  stringAttribute,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { unwindTableKinds } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import { endlessLoops, promisesProgress } from "../instructions/progress.ts";
import type { Rule } from "../rule.ts";
import type { TypeChecker } from "../types.ts";
import { oldMemory } from "./memory.ts";
import { oldFeatures, oldProcessor, processorRules } from "./processors.ts";
import { OLD_ALIGNMENT_LIMIT, attributeRules as rules } from "./rules.ts";

/** A change to report. `lost` is null if nothing was. */
interface Change {
  readonly rule: Rule;
  readonly lost: string | null;
  readonly matters: boolean;
}

interface Answer<T> {
  readonly value: T;
  readonly changes: readonly Change[];
}

/** Where a set stands. `holds` is the kind of the value's type. */
interface Site {
  readonly place: "fn" | "result" | "parameter";
  readonly holds: Type["kind"];
  readonly isIntrinsic: boolean;
}

type Replacement = readonly AttributeLike[];

export class AttributeDowngrader {
  private readonly run: DowngradeRun;
  private readonly types: TypeChecker;
  /** For ordinary functions and for intrinsics. */
  private readonly lists = [0, 1].map(() => new Map<AttributeList, Map<FunctionType, Answer<AttributeList>>>());
  private readonly sets = new Map<string, Map<string, Answer<AttributeSet>>>();
  private changes: Change[] = [];

  constructor(run: DowngradeRun, types: TypeChecker) {
    this.run = run;
    this.types = types;
  }

  /** The list of a function or a call. `values` start with its arguments. */
  downgrade(
    list: AttributeList,
    signature: FunctionType,
    values: readonly Value[],
    isIntrinsic: boolean,
  ): AttributeList {
    const { value, changes } = this.answer(list, signature, values, isIntrinsic);
    for (const { rule, lost, matters } of changes) {
      if (lost === null) this.run.applied(rule);
      else this.run.dropped(rule, lost, matters);
    }
    return value;
  }

  /** Every release gives its intrinsics its own attributes as it reads them, so nothing is lost here. */
  downgradeIntrinsic(list: AttributeList, signature: FunctionType, values: readonly Value[]): AttributeList {
    return this.answer(list, signature, values, true).value;
  }

  private answer(
    list: AttributeList,
    signature: FunctionType,
    values: readonly Value[],
    isIntrinsic: boolean,
  ): Answer<AttributeList> {
    const known = entryOf(this.lists[+isIntrinsic]!, list);
    let answer = known.get(signature);
    if (answer !== undefined) return answer;
    const parts = [
      this.set(list.fn, { place: "fn", holds: "void", isIntrinsic }),
      this.set(list.result, { place: "result", holds: signature.result.kind, isIntrinsic }),
      ...list.parameters.map((set, i) =>
        this.set(set, { place: "parameter", holds: values[i]!.type.kind, isIntrinsic }),
      ),
    ];
    const changes = parts.flatMap((part) => part.changes);
    const [fn, result, ...parameters] = parts.map((part) => part.value);
    answer = { value: changes.length === 0 ? list : new AttributeList(fn!, result!, parameters), changes };
    // The signature does not give the types of variadic arguments.
    if (list.parameters.length <= signature.parameters.length) known.set(signature, answer);
    return answer;
  }

  private set(set: AttributeSet, site: Site): Answer<AttributeSet> {
    if (set.isEmpty) return { value: set, changes: [] };
    const known = entryOf(this.sets, set.key);
    const key = `${site.place} ${site.holds} ${site.isIntrinsic}`;
    let answer = known.get(key);
    if (answer === undefined) {
      this.changes = [];
      const items = set.items.flatMap((item) =>
        item.kind === "string" ? this.quoted(item) : this.keyword(item, set, site),
      );
      answer = { value: this.changes.length === 0 ? set : AttributeSet.of(items), changes: this.changes };
      known.set(key, answer);
    }
    return answer;
  }

  /** The replacement if the target needs the rule, and otherwise the attribute itself. */
  private respell(rule: Rule, item: Attribute, ...replacement: AttributeLike[]): Replacement {
    if (!this.run.needs(rule)) return [item];
    this.changes.push({ rule, lost: null, matters: false });
    return replacement;
  }

  private drop(rule: Rule | null, item: Attribute, matters = false): Replacement {
    if (rule === null || !this.run.needs(rule)) return [item];
    const name = item.kind === "string" ? `"${item.name}"` : item.name;
    this.changes.push({ rule, lost: `the attribute ${name}`, matters });
    return [];
  }

  private keyword(item: Exclude<Attribute, { kind: "string" }>, set: AttributeSet, site: Site): Replacement {
    const { run } = this;
    const { name } = item;
    run.forbid(rules.binding.neededFor(name, run), `the attribute ${name}`);
    const lacked = rules.hints.neededFor(name, run);
    if (lacked !== null) return this.drop(lacked, item, name.startsWith("sanitize_"));
    if (item.kind === "type" && item.type !== null) this.types.check(item.type);
    const value = item.kind === "integer" ? item.value : 0n;
    switch (name) {
      case "memory": {
        // An old optimiser deletes an unused call that writes nothing, whether or not it returns.
        const mayHang = !site.isIntrinsic && !promisesProgress(set);
        if (mayHang && run.needs(endlessLoops)) return this.drop(endlessLoops, item);
        const old = oldMemory(run, value);
        return old === null ? [item] : this.respell(old[0], item, ...old[1]);
      }
      case "captures":
        return value === 0n ? this.respell(rules.captures, item, "nocapture") : this.drop(rules.captures, item);
      case "nonnull":
        return this.drop(isDefined(set) ? null : rules.poisonPromises, item);
      case "align":
        return this.alignment(item, value, set, site);
      case "alignstack":
        if (site.place === "fn") return [item];
        run.forbid(
          site.place === "result" ? rules.stackedResults : rules.stackedParameters,
          `alignstack on a ${site.place}`,
        );
        return [item];
      case "nofree":
        return this.drop(site.place === "fn" ? null : rules.freedParameters, item);
      case "nofpclass":
        return this.drop(site.holds === "struct" ? rules.classedStructs : null, item);
      case "uwtable":
        if (value === unwindTableKinds.async) return [item];
        return this.respell(rules.unwindTables, item, attribute("uwtable", unwindTableKinds.async));
      case "null_pointer_is_valid":
        return this.respell(rules.nullPointer, item, stringAttribute("null-pointer-is-valid", "true"));
      case "presplitcoroutine":
        return this.respell(rules.coroutines, item, stringAttribute("coroutine.presplit", "0"));
      default:
        return [item];
    }
  }

  private alignment(item: Attribute, bytes: bigint, set: AttributeSet, site: Site): Replacement {
    const { run } = this;
    if (site.holds === "vector" && run.needs(rules.alignedVectors)) return this.drop(rules.alignedVectors, item);
    // On an intrinsic it is the alignment of an access.
    const mayBePoison = set.isHint(item) && !site.isIntrinsic && !isDefined(set);
    if (mayBePoison && run.needs(rules.poisonPromises)) return this.drop(rules.poisonPromises, item);
    if (bytes <= OLD_ALIGNMENT_LIMIT) return [item];
    if (!set.isHint(item)) run.forbid(rules.hugeAlignments, `an alignment of ${bytes}`);
    return this.respell(rules.hugeAlignments, item, attribute("align", OLD_ALIGNMENT_LIMIT));
  }

  private quoted(item: Attribute & { kind: "string" }): Replacement {
    const { name, value } = item;
    switch (name) {
      case "frame-pointer":
        return this.framePointer(item, value);
      case "probe-stack":
        // An old release would call a function of that name.
        return this.drop(value === "inline-asm" ? rules.stackProbes : null, item, true);
      case "branch-target-enforcement":
      case "branch-protection-pauth-lr":
      case "guarded-control-stack":
        return value === "" ? this.respell(rules.branchProtection, item, stringAttribute(name, "true")) : [item];
      case "target-cpu":
      case "tune-cpu": {
        const old = oldProcessor(this.run, value);
        return old === null ? [item] : this.respell(old.rule, item, stringAttribute(name, old.name));
      }
      case "target-features": {
        const features = oldFeatures(this.run, value, (rule, lost, matters) =>
          this.changes.push({ rule, lost, matters }),
        );
        const isImplied = this.run.release >= 18 && /\+avx512/.test(value) && !features.includes("evex512");
        if (!isImplied) return [stringAttribute(name, features)];
        return this.respell(processorRules.wideVectors, item, stringAttribute(name, `${features},+evex512`));
      }
      default:
        return [item];
    }
  }

  private framePointer(item: Attribute, value: string): Replacement {
    const isReserved = value === "reserved";
    const kept = isReserved ? "all" : value.replace("-no-reserve", "");
    if (this.run.needs(rules.framePointer)) {
      const always = stringAttribute("no-frame-pointer-elim", `${kept === "all"}`);
      const inCallers = kept === "none" ? [] : [stringAttribute("no-frame-pointer-elim-non-leaf")];
      return this.respell(rules.framePointer, item, always, ...inCallers);
    }
    if (kept === value) return [item];
    return this.respell(
      isReserved ? rules.reservedFrame : rules.unreservedFrame,
      item,
      stringAttribute(item.name, kept),
    );
  }
}

/** Whether poison here is undefined behaviour anyway. */
function isDefined(set: AttributeSet): boolean {
  return set.has("noundef") || set.has("dereferenceable") || set.has("dereferenceable_or_null");
}

function entryOf<Key, Inner, Result>(maps: Map<Key, Map<Inner, Result>>, key: Key): Map<Inner, Result> {
  let entry = maps.get(key);
  if (entry === undefined) {
    entry = new Map();
    maps.set(key, entry);
  }
  return entry;
}
