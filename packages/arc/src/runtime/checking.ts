/** The checking build: it counts operations, logs drops, reports leaks and traps on misuse. */
import type { IrFunction, Operand, Value } from "@wyrm/ir-core";
import { header, QUIET_FLAG } from "../model/layout.ts";
import { allOperations, type Operation, type OperationName } from "../model/operations.ts";
import type { Observer } from "./counting.ts";
import type { Emitter } from "./emitter.ts";
import { exclusively, fieldOf, recordOf, stages, thisThread } from "./records.ts";
import type { Storage } from "./storage.ts";
import type { Workshop } from "./workshop.ts";

/**
 * `null` counts the acquires, releases and locks that were given null, `atomic` the updates that were atomic, and
 * `last` the releases that took a strong count to 0.
 */
type Tally = OperationName | "null" | "atomic" | "last";
const tallies: readonly Tally[] = [...allOperations.map(({ name }) => name), "null", "atomic", "last"];

/** Storage waits for so many later frees, so that a stale reference does not at once meet a new object. */
const QUARANTINE = 1 << 14;
const POISON = 0xdd;

/** An operand must be alive, or else need only have its storage still. */
type Demand = "alive" | "present";

function demandsOf({ name, strong }: Operation): (Demand | null)[] {
  if (name === "store") return ["present", null, "alive"];
  if (name === "link") return ["present", "present"];
  if (name === "alloc" || name === "take" || name === "end_borrow" || name === "cast_untyped_to_nonshared") return [];
  return [strong === null ? "present" : "alive"];
}

export class Checks implements Observer, Storage {
  private readonly shop: Workshop;
  private readonly storage: Storage;
  private readonly logsDrops: boolean;

  constructor(shop: Workshop, storage: Storage, logsDrops: boolean) {
    this.shop = shop;
    this.storage = storage;
    this.logsDrops = logsDrops;
  }

  /** Counts an operation and checks its operands. */
  enter(e: Emitter, operation: Operation, operands: readonly Value[]): void {
    const { shop } = this;
    const object = operands[0]!;
    const symbol = (): Value => shop.text(e, operation.symbol);
    exclusively(shop, e, () => {
      e.increase(this.tally(e, operation.name), 1);
      if (operation.strong !== null || operation.weak !== null || operation.name === "weak_lock") {
        e.increase(this.tally(e, "null"), e.zext(e.isNull(object), e.context.i64));
      }
      for (const [index, demand] of demandsOf(operation).entries()) {
        if (demand !== null) e.call(this.inspect(demand), [symbol(), operands[index]!]);
      }
      if (operation.name === "cast_untyped_to_nonshared") e.when(e.isNotNull(object), () => this.begin(e, object));
    });
    if (operation.weak !== "acquire") return;
    e.when(e.isNotNull(object), () => {
      const isQuiet = e.icmp("ne", e.and(e.descriptorField(e.descriptorOf(object), "flags"), QUIET_FLAG), 0);
      this.trapIf(e, isQuiet, symbol(), "an object of a quiet type", object);
    });
  }

  obtain(e: Emitter, size: Value): Value {
    const block = this.storage.obtain(e, size);
    this.withRecord(e, block, (record) => {
      e.store(size, fieldOf(e, record, "size"));
      e.store(stages.untyped, fieldOf(e, record, "stage"));
      e.store(e.call(thisThread(this.shop)), fieldOf(e, record, "thread"));
      e.increase(this.counter("live"), 1);
    });
    return block;
  }

  giveBack(e: Emitter, block: Value): void {
    const { shop } = this;
    const outgoing = e.local(e.context.ptr, "outgoing", block);
    this.withRecord(e, block, (record) => {
      const size = e.load(fieldOf(e, record, "size"));
      this.writeOff(e, record);
      e.store(stages.freed, fieldOf(e, record, "stage"));
      // AddressSanitizer has a better quarantine.
      if (shop.sanitizers.includes("sanitize_address")) return;
      e.when(e.icmp("ne", size, 0), () =>
        e.fillBytes(e.at(block, header.size, e.context.i8), POISON, e.sub(size, header.size)),
      );
      const ring = shop.state("quarantine", e.context.arrayType(e.context.ptr, QUARANTINE), "process");
      const place = e.gep(ring, [0, e.and(e.increase(this.counter("frees"), 1), QUARANTINE - 1)]);
      e.store(e.load(place), outgoing);
      e.store(block, place);
    });
    this.storage.giveBack(e, e.load(outgoing));
  }

  updatedAtomically(e: Emitter): void {
    exclusively(this.shop, e, () => e.increase(this.tally(e, "atomic"), 1));
  }

  died(e: Emitter, object: Value): void {
    this.withRecord(e, object, (record) => {
      e.increase(this.tally(e, "last"), 1);
      e.store(stages.dead, fieldOf(e, record, "stage"));
      if (!this.logsDrops) return;
      const format = this.shop.text(e, "rc: drop #%u\n");
      this.shop.callLibrary(e, "printf", ["i32", "ptr", "..."], format, e.load(fieldOf(e, record, "serial")));
    });
  }

  /** A type's own `free` may keep the storage in a pool, which is no leak, or hand it to `rc.dealloc`. */
  ended(e: Emitter, object: Value): void {
    e.when(e.isNotNull(e.descriptorField(e.descriptorOf(object), "free")), () =>
      this.withRecord(e, object, (record) => this.writeOff(e, record)),
    );
  }

  /** Defines `__rc_live_objects` and `__rc_report`, and has the report printed at exit. */
  exportReports(): void {
    const { shop } = this;
    shop.export("__rc_live_objects", ["i64"], (e) => {
      const live = e.local(e.context.i64, "live");
      exclusively(shop, e, () => e.store(e.load(this.counter("live")), live));
      e.ret(e.load(live));
    });
    const report = shop.export("__rc_report", ["void"], (e) =>
      exclusively(shop, e, () => {
        const counts = tallies.map((name) => e.load(this.tally(e, name)));
        const format = `rc: ${tallies.map((name) => `${name}=%llu`).join(" ")} leaked=%llu\n`;
        this.complain(e, format, ...counts, e.load(this.counter("live")));
        for (const name of tallies) e.store(0, this.tally(e, name));
      }),
    );
    // Each module that holds the runtime asks for this.
    const reportOnce = shop.helper("report_at_exit", ["void"], (e) =>
      e.when(e.icmp("eq", e.increase(this.counter("exits"), 1), 1), () => e.call(report)),
    );
    shop.runAtExit(reportOnce);
  }

  private counter(name: "live" | "frees" | "exits" | "births"): Value {
    return this.shop.state(name, this.shop.context.i64, "process");
  }

  private tally(e: Emitter, name: Tally): Value {
    const table = this.shop.state("tallies", e.context.arrayType(e.context.i64, tallies.length), "process");
    return e.gep(table, [0, tallies.indexOf(name)]);
  }

  private withRecord(e: Emitter, address: Value, code: (record: Value) => void): void {
    exclusively(this.shop, e, () => code(e.call(recordOf(this.shop), [address], "record")));
  }

  private begin(e: Emitter, object: Value): void {
    const record = e.call(recordOf(this.shop), [object], "record");
    e.store(stages.alive, fieldOf(e, record, "stage"));
    e.store(e.call(thisThread(this.shop)), fieldOf(e, record, "thread"));
    e.store(e.trunc(e.increase(this.counter("births"), 1), e.context.i32), fieldOf(e, record, "serial"));
  }

  private writeOff(e: Emitter, record: Value): void {
    e.when(e.icmp("ne", e.load(fieldOf(e, record, "size")), 0), () => e.increase(this.counter("live"), -1));
    e.store(0, fieldOf(e, record, "size"));
  }

  /** `inspect(operation, object)`. */
  private inspect(demand: Demand): IrFunction {
    return this.shop.helper(`inspect_${demand}`, ["void", "ptr", "ptr"], (e, operation, object) => {
      e.returnIf(e.isNull(object));
      const record = e.call(recordOf(this.shop), [object], "record");
      const stage = e.load(fieldOf(e, record, "stage"));
      const trapAt = (bad: number, what: string): void =>
        this.trapIf(e, e.icmp("eq", stage, bad), operation, what, object);
      trapAt(stages.freed, "a freed object");
      if (demand === "alive") {
        trapAt(stages.dead, "a dead object");
        // An optimised caller may have written the counts itself.
        const isUncounted = e.icmp("eq", e.loadCount(object, "strong", "monotonic"), 0);
        e.when(isUncounted, () => trapAt(stages.untyped, "storage that is not an object yet"));
      }
      e.returnIf(e.icmp("ne", stage, stages.alive));
      e.returnIf(e.isMarked(object));
      const isForeign = e.icmp("ne", e.load(fieldOf(e, record, "thread")), e.call(thisThread(this.shop)));
      this.trapIf(e, isForeign, operation, "an unmarked object of another thread", object);
    });
  }

  private trapIf(e: Emitter, condition: Value, operation: Value, what: string, object: Value): void {
    e.when(condition, () => {
      this.complain(e, `rc: error: %s on ${what}, at %p\n`, operation, object);
      this.shop.abort(e);
    });
  }

  /** Prints to standard error, after what the program has printed. A host that is not POSIX need only have `printf`. */
  private complain(e: Emitter, format: string, ...values: Operand[]): void {
    const { shop } = this;
    const text = shop.text(e, format);
    if (shop.targets(/^wasm|windows|mingw|-none/)) {
      shop.callLibrary(e, "printf", ["i32", "ptr", "..."], text, ...values);
    } else {
      shop.callLibrary(e, "fflush", ["i32", "ptr"], e.null);
      shop.callLibrary(e, "dprintf", ["i32", "i32", "ptr", "..."], 2, text, ...values);
    }
  }
}
