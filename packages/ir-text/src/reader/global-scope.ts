import type {
  AnyCallInstruction,
  Comdat,
  Constant,
  FunctionType,
  GlobalUser,
  GlobalValue,
  IrFunction,
  PointerType,
  Type,
} from "@wyrm/ir-core";
import {
  allNodes,
  constantMapper,
  createGlobal,
  findIntrinsic,
  forEachUserInBody,
  insertGlobal,
  isTargetIntrinsic,
  mapConstantsOf,
  rebuildConstant,
} from "@wyrm/ir-core/internal";
import { BlockAddresses } from "./block-addresses.ts";
import { type Key, keyAt } from "./lookahead.ts";
import { type Reader, spell } from "./reader.ts";

/**
 * Globals and comdats by name.
 *
 * A global that is used before its definition is made at once, on a guess at its kind and type. If the definition
 * agrees, it takes that object over. Otherwise the guess is replaced at the end, in the definitions that used it.
 */
export class GlobalScope {
  readonly blockAddresses: BlockAddresses;
  private readonly reader: Reader;
  private readonly numbered = new Map<number, GlobalValue>();
  private nextNumber = 0;
  private readonly guesses = new Map<Key, GlobalValue>();
  private readonly replacements = new Map<Constant, Constant>();
  /** The calls of each intrinsic that so far has no declaration and no other use. */
  private readonly earlyCalls = new Map<GlobalValue, AnyCallInstruction[]>();
  /** Each use of a guess, and beside it the offset of the definition that has the use. */
  private readonly usedGuesses: GlobalValue[] = [];
  private readonly guessUserOffsets: number[] = [];
  private readonly definedComdats = new Set<string>();
  private readonly comdatUses = new Map<string, number>();

  constructor(reader: Reader) {
    this.reader = reader;
    this.blockAddresses = new BlockAddresses(reader);
  }

  /** The global, or the guess at it, if it has been met. */
  find(key: Key): GlobalValue | null {
    return typeof key === "number" ? (this.numbered.get(key) ?? null) : key.global;
  }

  /** Reads `@name` where the text gives it `type`. */
  readReference(type: Type): GlobalValue {
    const { lexer } = this.reader;
    const global = this.use(keyAt(lexer), type, lexer.start);
    lexer.next();
    return global;
  }

  /** `signature` is that of the call, if it is used as a callee. */
  use(key: Key, type: Type, offset: number, signature: FunctionType | null = null): GlobalValue {
    const global = this.find(key) ?? this.guess(key, type, offset, signature);
    if (global.type !== type) this.reader.agreement.require(global.type, type, spell("@", key), offset);
    if (!global.isInModule) this.noteEarlyUse(global);
    if (!global.isInModule && signature === null && global.name !== "") this.earlyCalls.delete(global);
    return global;
  }

  /** An intrinsic needs no declaration if it is only ever called. */
  noteCall(callee: GlobalValue, call: AnyCallInstruction): void {
    if (!callee.isInModule && callee.name !== "") this.earlyCalls.get(callee)?.push(call);
  }

  /** The key of a global that is defined under `written`, or under no name at all. */
  keyOfDefinition(written: Key | null, offset: number): Key {
    if (typeof written === "object" && written !== null && written.text !== "") return written;
    const number = typeof written === "number" ? written : this.nextNumber;
    if (number < this.nextNumber) {
      this.reader.lexer.fail(`expected @${this.nextNumber} or a higher number, found @${number}`, offset);
    }
    this.nextNumber = number + 1;
    return number;
  }

  define<Kind extends GlobalValue["kind"]>(
    key: Key,
    kind: Kind,
    valueType: Type,
    addressSpace: number,
    offset: number,
  ): Extract<GlobalValue, { kind: Kind }> {
    const { reader } = this;
    const guess = this.find(key);
    if (guess?.isInModule) reader.lexer.fail(`${spell("@", key)} is already defined`, offset);
    const type = reader.pointerTo(valueType, addressSpace);
    const isRight = guess?.kind === kind && guess.type === type && guess.valueType === valueType;
    const global = isRight ? guess : createGlobal(reader.module, kind, type, valueType);
    if (guess !== null) {
      if (guess.type !== type) reader.agreement.require(type, guess.type, spell("@", key), guess.sourceOffset);
      if (!isRight) this.replacements.set(guess, global);
      this.guesses.delete(key);
    }
    global.sourceOffset = reader.statementStart;
    this.bind(key, global);
    return insertGlobal(global, typeof key === "number" ? "" : key.text) as Extract<GlobalValue, { kind: Kind }>;
  }

  defineComdat(name: string, offset: number): Comdat {
    if (this.definedComdats.has(name)) this.reader.lexer.fail("this comdat is already defined", offset);
    this.definedComdats.add(name);
    return this.reader.module.comdat(name);
  }

  useComdat(name: string, offset: number): Comdat {
    if (!this.definedComdats.has(name) && !this.comdatUses.has(name)) this.comdatUses.set(name, offset);
    return this.reader.module.comdat(name);
  }

  finish(): void {
    const { lexer } = this.reader;
    for (const [name, offset] of this.comdatUses) {
      if (!this.definedComdats.has(name))
        lexer.fail(`the comdat ${spell("$", lexer.words.ofText(name))} is never defined`, offset);
    }
    for (const [key, guess] of this.guesses) {
      const calls = this.earlyCalls.get(guess);
      const isKnown = findIntrinsic(guess.name) !== null || isTargetIntrinsic(guess.name);
      if (!isKnown || calls === undefined) {
        lexer.fail(`${spell("@", key)} is never defined or declared`, guess.sourceOffset);
      }
      this.declareFromCalls(guess.name, calls!);
    }
    this.blockAddresses.finish();
    if (this.replacements.size > 0) this.replaceWrongGuesses();
  }

  private replaceWrongGuesses(): void {
    const { module } = this.reader;
    const map = constantMapper(
      (constant, operands) => this.replacements.get(constant) ?? rebuildConstant(constant, operands),
    );
    const replace = (user: GlobalUser): void => mapConstantsOf(user, map);
    const affected = new Set(
      this.guessUserOffsets.filter((_, index) => this.replacements.has(this.usedGuesses[index]!)),
    );
    for (const global of module.globals) {
      if (!affected.has(global.sourceOffset)) continue;
      replace(global);
      if (global.kind === "function") forEachUserInBody(global, replace);
    }
    for (const { node } of allNodes(module)) replace(node);
  }

  private noteEarlyUse(guess: GlobalValue): void {
    const { locals, statementStart } = this.reader;
    this.usedGuesses.push(guess);
    this.guessUserOffsets.push(locals === null ? statementStart : locals.fn.sourceOffset);
  }

  private bind(key: Key, global: GlobalValue): void {
    if (typeof key === "number") this.numbered.set(key, global);
    else key.global = global;
  }

  private guess(key: Key, type: Type, offset: number, signature: FunctionType | null): GlobalValue {
    const { lexer, module, context } = this.reader;
    if (type.kind !== "pointer") lexer.fail(`${spell("@", key)} is an address, so it cannot have type ${type}`, offset);
    const valueType = (type as PointerType).pointee ?? signature ?? context.i8;
    const guess = createGlobal(
      module,
      valueType.kind === "function" ? "function" : "variable",
      type as PointerType,
      valueType,
    );
    guess.sourceOffset = offset;
    if (typeof key !== "number" && key.text.startsWith("llvm.")) {
      guess.name = key.text;
      this.earlyCalls.set(guess, []);
    }
    this.guesses.set(key, guess);
    this.bind(key, guess);
    return guess;
  }

  /** One declaration for each signature. The upgrade gives each its mangled name. */
  private declareFromCalls(name: string, calls: readonly AnyCallInstruction[]): void {
    const { module } = this.reader;
    const declarations = new Map<FunctionType, IrFunction>();
    for (const call of calls) {
      const { functionType } = call;
      if (!declarations.has(functionType)) {
        const type = this.reader.pointerTo(functionType, (call.callee.type as PointerType).addressSpace);
        const declaration = createGlobal(module, "function", type, functionType);
        declaration.sourceOffset = call.sourceOffset;
        declarations.set(functionType, insertGlobal(declaration, module.freeName(name)));
      }
      call.callee = declarations.get(functionType)!;
    }
  }
}
