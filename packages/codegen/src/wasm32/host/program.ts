/** Compiles a module, gives it its imports and instantiates it. `instantiate` and `run` both start here. */
import { IrError, type Module, textOfBytes } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { compileStandalone, type WasmOptions } from "../compile.ts";
import { FINALIZE, INITIALIZE, MEMORY, STACK_POINTER } from "../module/entry-points.ts";
import { TARGET_SECTION } from "../module/format.ts";
import { isInLibrary } from "../runtime/library.ts";
import { cLibrary, type ImportedFunction } from "./c-library.ts";
import { type CTypes, cTypesOf } from "./c-types.ts";
import { engine, type WasmFunction, type WasmGlobal, type WasmMemory } from "./engine.ts";
import { mathsFunction } from "./maths.ts";
import { Memory } from "./memory.ts";
import type { Output, OutputListener } from "./output.ts";
import { softFloatFunctions } from "./soft-float.ts";

/** What a module is given. The options of `compileToWasm` apply if it is not compiled yet. */
export interface InstantiateOptions extends WasmOptions {
  /** Functions that the module declares, by name. They take the place of the built-in runtime's. */
  readonly imports?: Readonly<Record<string, ImportedFunction>>;
  /** Without it, the output is collected as text. */
  readonly onOutput?: OutputListener;
}

type Imports = NonNullable<InstantiateOptions["imports"]>;

export interface Program {
  readonly exports: Readonly<Record<string, unknown>>;
  readonly wasmMemory: WasmMemory;
  readonly memory: Memory;
  readonly stackPointer: WasmGlobal;
  readonly types: CTypes;
  runConstructors(): void;
  /** Only the first call does anything, so a destructor may call `exit`. */
  runDestructors(): void;
}

const listOf = (names: Iterable<string>): string => [...names].map((name) => `@${quoteName(name)}`).join(", ");

async function compileBytes(bytes: Uint8Array, imports: Imports): Promise<object> {
  const compiled = await engine()
    .compile(bytes)
    .catch((error: unknown) => {
      throw error instanceof engine().CompileError ? new IrError("invalid", null, error.message) : error;
    });
  const exported = engine().Module.exports(compiled);
  const inside = exported.map(({ name }) => name).filter((name) => isInLibrary(name) && Object.hasOwn(imports, name));
  if (inside.length === 0) return compiled;
  throw new IrError("invalid", null, `an import cannot replace what is compiled into the bytes: ${listOf(inside)}`);
}

function compileSource(source: Module | Uint8Array, options: WasmOptions, imports: Imports): Promise<object> {
  if (ArrayBuffer.isView(source)) return compileBytes(source, imports);
  return engine().compile(compileStandalone(source, options, new Set(Object.keys(imports))));
}

function typesOf(compiled: object): CTypes {
  const [section] = engine().Module.customSections(compiled, TARGET_SECTION);
  if (section === undefined) throw new IrError("invalid", null, "expected a stand-alone module that Wyrm compiled");
  const text = textOfBytes(new Uint8Array(section));
  const cut = text.lastIndexOf("\n");
  return cTypesOf(text.slice(0, cut), text.slice(cut + 1));
}

/** An import is found by its name alone, whichever module it is said to come from. */
function importObject(compiled: object, find: (name: string) => unknown): object {
  const modules: Record<string, Record<string, unknown>> = Object.create(null);
  const missing = new Set<string>();
  for (const { module, name } of engine().Module.imports(compiled)) {
    const found = find(name);
    if (typeof found !== "function") missing.add(name);
    modules[module] ??= Object.create(null);
    modules[module]![name] = found;
  }
  if (missing.size === 0) return modules;
  const [subject, pronoun] = missing.size === 1 ? ["import", "it"] : ["imports", "them"];
  throw new IrError(
    "unsupported",
    null,
    `missing ${subject} ${listOf(missing)}: the built-in runtime lacks ${pronoun}`,
  );
}

/** Runs none of the module's code. */
export async function loadProgram(
  source: Module | Uint8Array,
  options: InstantiateOptions,
  output: Output,
): Promise<Program> {
  const { imports = {} } = options;
  const compiled = await compileSource(source, options, imports);
  const types = typesOf(compiled);
  const memory = new Memory(() => wasmMemory);
  const callIfExported = (name: string): void => void (exports[name] as WasmFunction | undefined)?.();
  let hasEnded = false;
  const runDestructors = (): void => {
    if (hasEnded) return;
    hasEnded = true;
    callIfExported(FINALIZE);
  };
  const library = cLibrary(memory, types, output, runDestructors);
  let softFloat: Map<string, ImportedFunction> | undefined;
  const find = (name: string): unknown => {
    if (Object.hasOwn(imports, name)) return imports[name];
    if (Object.hasOwn(library, name)) return library[name];
    softFloat ??= softFloatFunctions(memory, types);
    return mathsFunction(name) ?? softFloat.get(name);
  };
  const { exports } = await engine().instantiate(compiled, importObject(compiled, find));
  const wasmMemory = exports[MEMORY] as WasmMemory;
  const stackPointer = exports[STACK_POINTER] as WasmGlobal;
  const runConstructors = (): void => callIfExported(INITIALIZE);
  return { exports, wasmMemory, memory, stackPointer, types, runConstructors, runDestructors };
}
