/** Decides when the parts of a module beyond its symbols are read: all at once, or each on first need. */
import type { IrFunction } from "@wyrm/ir-core";
import { deferBody, deferDetails, uniqueMetadata } from "@wyrm/ir-core/internal";
import type { Envelope } from "./envelope.ts";
import { readBody } from "./function-reader.ts";
import type { ModuleReader } from "./module-reader.ts";

export class Loader {
  private readonly reader: ModuleReader;
  private readonly envelope: Envelope;
  private hasDetails = false;
  private isLoading = false;
  /** A failure leaves the tables half-filled, so every later request fails alike. */
  private failure: unknown = null;

  constructor(reader: ModuleReader, envelope: Envelope) {
    this.reader = reader;
    this.envelope = envelope;
  }

  loadAll(): void {
    this.load([...this.reader.bodies.keys()]);
  }

  defer(): void {
    const { module } = this.reader.source;
    this.reader.globals.markDefinitions();
    this.arm([...this.reader.bodies.keys()]);
    deferDetails(module, () => this.load([]));
  }

  private arm(functions: readonly IrFunction[]): void {
    for (const fn of functions) deferBody(fn, () => this.load([fn]));
  }

  private load(functions: readonly IrFunction[]): void {
    if (this.isLoading) {
      // Reading touches the accessors of other functions, which call back here. Their bodies must go on waiting.
      this.arm(functions.filter((fn) => this.reader.bodies.has(fn)));
      return;
    }
    this.isLoading = true;
    try {
      if (this.failure === null) this.read(functions);
    } catch (error) {
      this.failure = this.envelope.explain(error);
    }
    this.isLoading = false;
    if (this.failure === null) return;
    this.arm(functions);
    deferDetails(this.reader.source.module, () => this.load([]));
    throw this.failure;
  }

  private read(functions: readonly IrFunction[]): void {
    const { reader } = this;
    if (!this.hasDetails) reader.readDetails();
    this.hasDetails = true;
    for (const fn of functions) this.readBody(fn);
    // The address of a block is of no use while the block is in no function.
    for (const fn of reader.blockAddresses.awaitedFunctions()) this.readBody(fn);
    reader.blockAddresses.expectAllPlaced();
    if (!reader.metadata.needsUniquing) return;
    // Merging nodes changes whatever holds them, and makes the ids that the unread bodies use stale.
    for (const fn of reader.bodies.keys()) this.readBody(fn);
    reader.blockAddresses.expectAllPlaced();
    reader.metadata.needsUniquing = false;
    uniqueMetadata(reader.source.module);
  }

  private readBody(fn: IrFunction): void {
    const { bodies } = this.reader;
    const block = bodies.get(fn);
    if (block === undefined) return;
    bodies.delete(fn);
    readBody(this.reader, fn, block);
  }
}
