import { Context, type Module, type Place } from "@wyrm/ir-core";
import { CURRENT_RELEASE, moduleWithOrigin, RawOrigin } from "@wyrm/ir-core/internal";
import { Envelope } from "./envelope.ts";
import { Loader } from "./loader.ts";
import { ModuleReader } from "./module-reader.ts";
import { Source } from "./source.ts";
import { TextTable } from "./text-table.ts";

/** How `readBitcode` reads. */
export interface ReadBitcodeOptions {
  /** Names the module, and the file in errors. */
  readonly fileName?: string;
  readonly context?: Context;
  /**
   * Read only the types and symbols now. Initializers, metadata and each function's body are read when they are first
   * looked at, which may throw an `IrError`. The bytes must not change until then.
   */
  readonly lazy?: boolean;
}

/**
 * Reads one module from the bitcode of any release from LLVM 3.0 to 22, plain or in the Darwin wrapper. The module is
 * as its producer wrote it, typed pointers and all: it is neither upgraded nor verified. Bad input is an `IrError`.
 */
export function readBitcode(bytes: Uint8Array, options: ReadBitcodeOptions = {}): Module {
  const { context = new Context(), lazy = false } = options;
  const envelope = new Envelope(bytes, options.fileName);
  const origin = originIn(envelope.fileName);
  const module = moduleWithOrigin(envelope.fileName, context, origin);
  let loader: Loader;
  try {
    const block = envelope.findModule();
    const { stream, producer, release } = envelope;
    origin.producer = producer;
    if (release !== null && release <= CURRENT_RELEASE) {
      origin.noteClue(`the producer ${producer}`, release, release, -1);
    }
    const reader = new ModuleReader(
      new Source(stream, module, origin, release, bytes.length),
      new TextTable(envelope.stringTable),
    );
    reader.readSymbols(block);
    loader = new Loader(reader, envelope);
  } catch (error) {
    throw envelope.explain(error);
  }
  if (lazy) loader.defer();
  else loader.loadAll();
  return module;
}

/** A function of its own, so that the closure in a module's origin does not keep the file alive. */
function originIn(file: string): RawOrigin {
  return new RawOrigin("bitcode", (bit): Place => (bit < 0 ? { file } : { file, bit }));
}
