/** The state that all views share: the input, the settings, the work under way and how it ended. */
import { type Diagnostic, formatDiagnostic } from "@wyrm/ir-core";
import type { Jobs, Request, Result, Work } from "../protocol.ts";
import { byId } from "./dom.ts";
import { Input } from "./input.ts";
import { Lane } from "./lane.ts";
import { showProblems } from "./messages.ts";
import { Settings } from "./settings.ts";

const TYPING_PAUSE_MILLISECONDS = 300;

export interface View {
  /** Starts the work that brings the view up to date. */
  refresh(): void;
  /** Hears that the work was stopped, if it has something to show even then. */
  stopped?(): void;
}

export class Workbench {
  readonly input = new Input(() => this.edited());
  readonly settings = new Settings(
    () => this.refresh(),
    () => this.refreshSoon(),
  );
  /** Opening and saving have lanes of their own, so that a change of view does not end them. */
  readonly opening = new Lane(() => this.showActivity());
  readonly saving = new Lane(() => this.showActivity());
  private readonly viewing = new Lane(() => this.showActivity());
  private view: View | null = null;
  private timer: number | undefined;

  get work(): Work {
    return { source: this.input.source, passes: this.settings.passes };
  }

  show(view: View): void {
    this.view = view;
    // What the view holds may be of an earlier input.
    this.showNotice("Working…");
    this.refresh();
  }

  refresh(): void {
    this.cancelTimer();
    this.view?.refresh();
  }

  refreshSoon(): void {
    this.abandonView();
    this.timer = setTimeout(() => this.refresh(), TYPING_PAUSE_MILLISECONDS);
    this.showActivity();
  }

  /** Starts a view's job, in place of any other. */
  start<Job extends Exclude<keyof Jobs, "open" | "save">>(
    job: Job,
    request: Request<Job>,
    onResult: (result: Result<Job>) => void,
    onOutput?: (bytes: Uint8Array) => void,
  ): void {
    this.cancelTimer();
    this.viewing.start(job, request, {
      onOutput,
      onProblems: (problems) => this.fail(problems),
      onResult: (result) => {
        showProblems(result.warnings, this.input);
        this.showNotice("");
        onResult(result);
      },
    });
  }

  fail(problems: readonly Diagnostic[]): void {
    showProblems(problems, this.input);
    this.showNotice(formatDiagnostic(problems[0]!), "error");
  }

  stop(): void {
    const wasOpening = this.opening.isBusy;
    const wasViewing = this.viewing.isBusy || this.timer !== undefined;
    this.abandonView();
    this.opening.stop();
    this.saving.stop();
    if (wasViewing && this.view?.stopped) this.view.stopped();
    else if (wasViewing || wasOpening) this.showNotice("Stopped. Ctrl+Enter starts again.");
  }

  /** Ends the view's work, since its input is about to change. */
  abandonView(): void {
    this.viewing.stop();
    this.cancelTimer();
  }

  /** A notice takes the place of the view. An empty one brings the view back. */
  showNotice(text: string, kind: "error" | "" = ""): void {
    Object.assign(byId("notice"), { textContent: text, className: kind });
    byId("content").hidden = text !== "";
  }

  private edited(): void {
    // A file that arrived now would overwrite the edit.
    this.opening.stop();
    this.refreshSoon();
  }

  private cancelTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.showActivity();
  }

  private showActivity(): void {
    const isBusy = this.timer !== undefined || this.viewing.isBusy || this.opening.isBusy || this.saving.isBusy;
    document.querySelector("main")!.ariaBusy = `${isBusy}`;
    byId("stop").ariaDisabled = `${!isBusy}`;
  }
}
