/** Reads from debug metadata what a backtrace needs: files, functions, and which inlined call code belongs to. */
import { type DINode, isNode, type Metadata } from "@wyrm/ir-core";

export type Subprogram = DINode<"DISubprogram">;
export type Location = DINode<"DILocation">;

/** One inlined call in a function. */
export interface InlinedCall {
  readonly callee: Subprogram;
  readonly at: Location;
  readonly parent: InlinedCall | null;
  readonly depth: number;
  readonly children: InlinedCall[];
  /** Pairs of labels, between which its code lies. */
  readonly bounds: number[];
}

const isBlock = (scope: Metadata | null): scope is DINode<"DILexicalBlock"> =>
  isNode(scope, "DILexicalBlock") || isNode(scope, "DILexicalBlockFile");

export class SourceMap {
  /** Their numbers, from 1 and in order. A relative path starts at `directory`. */
  readonly files = new Map<string, number>();
  private readonly directory: string;
  private readonly scopes = new Map<Metadata | null, { file: number; subprogram: Subprogram }>();
  private readonly callsByLocation = new Map<Location, InlinedCall[]>();
  private current: InlinedCall | null = null;
  /** The calls that were inlined straight into the current function. */
  outermostCalls: InlinedCall[] = [];

  constructor(directory: string) {
    this.directory = directory;
  }

  /** Of a subprogram or a block. */
  fileOf(scope: Metadata | null): number {
    return this.describe(scope).file;
  }

  beginFunction(): void {
    this.callsByLocation.clear();
    this.outermostCalls = [];
  }

  /** The innermost inlined call of a location, if it differs from the one whose code is being written. */
  callToEnter(location: Location): InlinedCall | null | undefined {
    const call = this.callOf(location);
    return call === this.current ? undefined : call;
  }

  /** Notes that the code from `label` on belongs to `call`, or with null to the function itself. */
  enter(call: InlinedCall | null, label: number): void {
    for (let left = this.current, entered = call; left !== entered; ) {
      if ((left?.depth ?? 0) >= (entered?.depth ?? 0)) {
        left!.bounds.push(label);
        left = left!.parent;
      } else {
        entered!.bounds.push(label);
        entered = entered!.parent;
      }
    }
    this.current = call;
  }

  private callOf(location: Location): InlinedCall | null {
    const unknown: [callee: Subprogram, at: Location][] = [];
    let call: InlinedCall | null = null;
    for (let inner = location, at = inner.get("inlinedAt"); isNode(at, "DILocation"); at = inner.get("inlinedAt")) {
      const { subprogram } = this.describe(inner.get("scope"));
      call = this.callsByLocation.get(at)?.find(({ callee }) => callee === subprogram) ?? null;
      if (call !== null) break;
      unknown.push([subprogram, at]);
      inner = at;
    }
    for (const [callee, at] of unknown.reverse()) {
      const parent: InlinedCall | null = call;
      call = { callee, at, parent, depth: (parent?.depth ?? 0) + 1, children: [], bounds: [] };
      (parent?.children ?? this.outermostCalls).push(call);
      this.callsByLocation.set(at, [...(this.callsByLocation.get(at) ?? []), call]);
    }
    return call;
  }

  private describe(scope: Metadata | null): { file: number; subprogram: Subprogram } {
    let known = this.scopes.get(scope);
    if (known !== undefined) return known;
    let outer = scope;
    while (isBlock(outer) && !this.scopes.has(outer)) outer = outer.get("scope");
    const subprogram = this.scopes.get(outer)?.subprogram ?? (outer as Subprogram);
    const path = this.pathOf((scope as Subprogram).get("file") ?? subprogram.get("file"));
    if (!this.files.has(path)) this.files.set(path, this.files.size + 1);
    known = { file: this.files.get(path)!, subprogram };
    this.scopes.set(scope, known);
    return known;
  }

  private pathOf(file: Metadata | null): string {
    if (!isNode(file, "DIFile")) return "<unknown>";
    const [name, directory] = [file.get("filename") || "<unknown>", file.get("directory")];
    const isWhole = name.startsWith("/") || directory === "" || directory === this.directory;
    return withoutZeros(isWhole ? name : `${directory}/${name}`);
  }
}

/** DWARF ends a string at its first zero. */
export const withoutZeros = (text: string): string => text.replaceAll("\0", "");
