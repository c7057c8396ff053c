/** The controls that several views share. */
import type { Level } from "@wyrm/driver";
import type { Release } from "@wyrm/ir-core";
import type { Passes } from "../protocol.ts";
import { byId, setOptions } from "./dom.ts";

const OLDEST_RELEASE = 7;
const NEWEST_RELEASE = 22;

export class Settings {
  private readonly pipeline = byId<HTMLSelectElement>("pipeline");
  private readonly typed = byId<HTMLInputElement>("typed-pipeline");
  private readonly releases = byId<HTMLSelectElement>("release");

  constructor(onChange: () => void, onTyping: () => void) {
    const releases = Array.from({ length: NEWEST_RELEASE - OLDEST_RELEASE + 1 }, (_, age) => NEWEST_RELEASE - age);
    setOptions(
      this.releases,
      releases.map((release) => [`LLVM ${release}`, `${release}`]),
    );
    this.pipeline.addEventListener("change", () => this.setPipeline(this.pipeline.value));
    for (const select of [this.pipeline, this.releases]) select.addEventListener("change", onChange);
    this.typed.addEventListener("input", onTyping);
  }

  get passes(): Passes {
    const { value } = this.pipeline;
    if (value !== "typed") return value === "" ? null : { level: Number(value) as Level };
    const passes = this.typed.value.trim();
    return passes === "" ? null : { passes };
  }

  get release(): Release {
    return Number(this.releases.value) as Release;
  }

  set release(release: Release) {
    this.releases.value = `${release}`;
  }

  /** Takes the value of an option. */
  setPipeline(choice: string): void {
    this.pipeline.value = choice;
    this.typed.hidden = choice !== "typed";
  }
}
