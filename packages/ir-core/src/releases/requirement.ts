import { IrError } from "../errors.ts";
import type { Release } from "../origin.ts";
import type { Eras } from "./eras.ts";

/** Holds things against one release. Its errors have no position yet. Each `what` is a noun phrase. */
export class Requirement {
  readonly release: Release;
  /** Names the global that is being looked at, as in ` in @f`, or gives the empty string. */
  private readonly where: () => string;

  constructor(release: Release, where: () => string) {
    this.release = release;
    this.where = where;
  }

  since(first: Release, what: string): void {
    if (this.release < first) this.refuse(what, `the first release that can is LLVM ${first}`);
  }

  until(last: Release, what: string): void {
    if (this.release > last) this.refuse(what, `the last release that can is LLVM ${last}`);
  }

  /** `noun` says what sort of name it is. */
  known(group: Eras, name: string, noun: string): void {
    if (group.has(name, this.release)) return;
    this.since(group.first(name), `${noun} '${name}'`);
    this.until(group.last(name), `${noun} '${name}'`);
  }

  refuse(what: string, advice: string): never {
    throw new IrError("unsupported", null, `LLVM ${this.release} cannot take ${what}${this.where()}; ${advice}`);
  }
}
