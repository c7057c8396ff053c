import type { UpgradeListener } from "@wyrm/auto-upgrade";
import type { Diagnostic, Omission, Origin, Place, Release } from "@wyrm/ir-core";

/** Where a module came from and what its upgrade and downgrade did. It is plain data, and each `at` is the first occurrence. */
export interface Report {
  readonly format: Origin["format"];
  /** The tool that wrote the input, or "" if the input does not say. */
  readonly producer: string;
  /** The releases that have every spelling in the input. `earliest` exceeds `latest` when it mixes eras. */
  readonly earliest: Release;
  readonly latest: Release;
  /** The spellings that date the input, each with the first and the last release that have it. */
  readonly clues: readonly {
    readonly spelling: string;
    readonly since: Release;
    readonly until: Release;
    readonly at: Place | null;
  }[];
  /** The rules that changed something, oldest release first. */
  readonly rules: readonly {
    readonly id: string;
    readonly release: Release;
    readonly count: number;
    readonly at: Place | null;
  }[];
  /** What the module no longer holds. Each entry that `matters` is a warning too. */
  readonly dropped: readonly { readonly what: string; readonly matters: boolean; readonly at: Place | null }[];
}

/** A rule of an upgrade or of a downgrade. */
type Rule = Pick<Report["rules"][number], "id" | "release">;

/** Listens to an upgrade and a downgrade, and makes their warnings and their report. */
export class Recorder implements UpgradeListener {
  readonly warnings: Diagnostic[];
  private readonly origin: Origin;
  private readonly firings = new Map<Rule, { count: number; sourceOffset: number }>();
  private readonly losses = new Map<string, Omission>();

  constructor(origin: Origin, warnings: Diagnostic[] = []) {
    this.origin = origin;
    this.warnings = warnings;
  }

  applied(rule: Rule, sourceOffset: number): void {
    const firing = this.firings.get(rule);
    if (firing === undefined) {
      this.firings.set(rule, { count: 1, sourceOffset });
      return;
    }
    firing.count++;
    if (sourceOffset >= 0 && (firing.sourceOffset < 0 || sourceOffset < firing.sourceOffset)) {
      firing.sourceOffset = sourceOffset;
    }
  }

  dropped(_rule: Rule, what: string, matters: boolean, sourceOffset: number): void {
    this.lost(what, matters, sourceOffset);
  }

  /** Each kind of loss is told once, however often it happens. */
  lost(what: string, matters: boolean, sourceOffset: number): void {
    const known = this.losses.get(what);
    if (known !== undefined && (known.matters || !matters)) return;
    this.losses.set(what, { what, matters, sourceOffset });
    if (!matters) return;
    this.warnings.push({ severity: "warning", problem: `dropped ${what}`, at: this.origin.locate(sourceOffset) });
  }

  report(): Report {
    const { format, producer, earliest, latest, clues, locate } = this.origin;
    const rules = Array.from(this.firings, ([{ id, release }, { count, sourceOffset }]) => ({
      id,
      release,
      count,
      at: locate(sourceOffset),
    }));
    return {
      format,
      producer,
      earliest,
      latest,
      clues: clues.map(({ sourceOffset, ...clue }) => ({ ...clue, at: locate(sourceOffset) })),
      rules: rules.sort((a, b) => a.release - b.release),
      dropped: Array.from(this.losses.values(), ({ sourceOffset, ...loss }) => ({ ...loss, at: locate(sourceOffset) })),
    };
  }
}
