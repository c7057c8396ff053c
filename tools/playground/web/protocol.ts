/** What the page and its workers say to each other. A worker keeps nothing between requests, so it can be ended at any time. */
import type { Graph, GraphKind, Level, OutputFormat } from "@wyrm/driver";
import type { Diagnostic, Release } from "@wyrm/ir-core";

/** The characters of IR that an editor shows. */
export const MAX_SHOWN_TEXT = 4 * 2 ** 20;
/** The bytes of a program's output that are kept. */
export const MAX_OUTPUT = 2 ** 20;

/** One module: the bytes from its file until it is edited, and text after that. */
export interface Source {
  readonly name: string;
  readonly content: Blob | string;
}

/** A standard pipeline, the text of another, or null for none. */
export type Passes = { readonly level: Level } | { readonly passes: string } | null;

export interface Work {
  readonly source: Source;
  readonly passes: Passes;
}

export interface Opened {
  /** The names of all modules in the file. */
  readonly names: readonly string[];
  readonly source: Source;
  /** Null if there is none to show. */
  readonly text: string | null;
  /** What the user should know about that text. */
  readonly note: string;
}

export type Change = readonly [fromA: number, toA: number, fromB: number, toB: number];

/** A text, and how it differs from an earlier one. */
export interface Comparison {
  readonly text: string;
  readonly diff: { readonly original: string; readonly changes: readonly Change[] } | null;
  /** Why the text is clipped or has no diff. */
  readonly note: string;
}

export interface StepSummary {
  readonly number: number;
  readonly title: string;
  readonly isChange: boolean;
  readonly remarks: readonly { readonly message: string; readonly at: Diagnostic["at"] }[];
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A graph with its layout. A node's point is its top left corner, and a label's is its centre. */
export interface Drawing extends Size {
  readonly nodes: readonly (Point & Size & { readonly lines: Graph["nodes"][number] })[];
  readonly edges: readonly { readonly points: readonly Point[]; readonly label: Point & { readonly text: string } }[];
}

/** In pixels. Common monospace fonts are at most this wide. */
export const drawingFont = { size: 12, characterWidth: 7.25, lineHeight: 17, padding: 9 } as const;

export interface Warned {
  readonly warnings: readonly Diagnostic[];
}

export interface Jobs {
  open(request: { name: string; file: Blob; index: number }): Promise<Opened>;
  convert(
    request: Work & { release: Release; original: string | null },
  ): Promise<Warned & { comparison: Comparison; report: string }>;
  save(request: Work & { release: Release; emit: OutputFormat }): Promise<Blob>;
  /** `steps` has those that changed or remarked on something. Step 0 is the whole pipeline. */
  step(
    request: Work & { number: number },
  ): Promise<Warned & { steps: readonly StepSummary[]; count: number; comparison: Comparison }>;
  /** It draws the first graph if none has the title. */
  draw(
    request: Work & { kind: GraphKind; title: string },
  ): Promise<Warned & { titles: readonly string[]; title: string; drawing: Drawing | string }>;
  run(
    request: { source: Source; level: Level; args: readonly string[] },
    print: (bytes: Uint8Array) => void,
  ): Promise<Warned & { status: number; trap: string | null }>;
}

export type Request<Job extends keyof Jobs> = Parameters<Jobs[Job]>[0];
export type Result<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

/** Any number of outputs, then a result or the problems. */
export type Reply<Job extends keyof Jobs = keyof Jobs> =
  { readonly output: Uint8Array } | { readonly result: Result<Job> } | { readonly problems: readonly Diagnostic[] };
