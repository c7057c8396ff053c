/**
 * Decides which globals the linked module has and where each comes from, one input at a time.
 *
 * A definition is taken if it prevails over the symbol of its name, or if there is none and other modules may need
 * it. Local, `linkonce` and `available_externally` definitions, and declarations, are taken only when something that
 * is taken mentions them. So the order of the inputs matters, as it does to `llvm-link`.
 */
import { isDiscardable } from "@wyrm/analyses";
import { type Comdat, type Constant, type GlobalValue, isGlobal, type Module, memberOf } from "@wyrm/ir-core";
import { stripPointerCasts } from "@wyrm/ir-core/internal";
import { ComdatGroups, objectFinder } from "../globals/groups.ts";
import { contentsOf, globalFinder } from "../globals/references.ts";
import { type ComdatChoice, chooseComdat, type LinkedComdat } from "./comdats.ts";
import { MentionScanner } from "./mentions.ts";
import {
  clash,
  isEmitted,
  isLinkOnce,
  type LinkedSymbol,
  linkError,
  newSymbol,
  prevails,
  reconcile,
} from "./symbols.ts";
import { isNamedAfterStruct } from "./types.ts";

/** Its elements are listed one by one, though the input may spell them all as `zeroinitializer`. */
const MAX_APPENDED_ELEMENTS = 2 ** 24;

/** What has been decided for the inputs so far. */
export class Resolution {
  /** The symbols that are not local. */
  readonly byName = new Map<string, LinkedSymbol>();
  /** What each global of an input stands for. One that is left behind has no entry. */
  readonly symbols = new Map<GlobalValue, LinkedSymbol>();
  /** Definitions that lost, yet stay as local ones: for an alias of them, or in a `nodeduplicate` comdat. */
  readonly localCopies = new Set<GlobalValue>();
  readonly comdats = new Map<string, LinkedComdat>();

  add(module: Module): void {
    new ModuleResolver(this, module).resolve();
  }
}

class ModuleResolver {
  private readonly resolution: Resolution;
  private readonly module: Module;
  private readonly groups: ComdatGroups;
  private readonly choices = new Map<Comdat, ComdatChoice>();
  /** The definitions to take. It grows while it is walked. */
  private readonly taken = new Set<GlobalValue>();
  private readonly openedComdats = new Set<Comdat>();
  private readonly scanner = new MentionScanner((global) => this.mention(global));
  private readonly scanAliasee = globalFinder((global) => this.mentionInAlias(global));
  /** Declarations that are new to the result. Their attachments may mention more. */
  private readonly declared: GlobalValue[] = [];

  constructor(resolution: Resolution, module: Module) {
    this.resolution = resolution;
    this.module = module;
    this.groups = new ComdatGroups(module);
  }

  resolve(): void {
    const { globals } = this.module;
    const { symbols } = this.resolution;
    this.chooseComdats();
    for (const global of globals) this.consider(global);
    for (const global of this.taken) {
      this.define(global);
      while (this.declared.length > 0) this.scanner.scanAttachments(this.declared.pop()!);
    }
    // Named metadata takes nothing along, but may mention what is there anyway.
    for (const global of globals) {
      const held = this.heldFor(global);
      if (held !== undefined && !symbols.has(global)) symbols.set(global, held);
    }
  }

  private heldFor(global: GlobalValue): LinkedSymbol | undefined {
    return linksByName(global) ? this.resolution.byName.get(global.name) : undefined;
  }

  private chooseComdats(): void {
    const aliased = new Set(this.module.aliases.map(objectFinder()));
    for (const [comdat, members] of this.groups.members) {
      const held = this.resolution.comdats.get(comdat.name);
      const choice = held === undefined ? "incoming" : chooseComdat(comdat, members[0]!, held);
      this.choices.set(comdat, choice);
      if (choice === "incoming" && held !== undefined) this.dropComdat(held);
      if (choice !== "held") continue;
      // Code from outside the group may mention a private member. The group that stays has its twin.
      for (const member of members) {
        if (member.linkage !== "private" || !("comdat" in member) || aliased.has(member)) continue;
        member.linkage = "available_externally";
        member.isDsoLocal = true;
        member.comdat = null;
      }
    }
  }

  private dropComdat({ comdat, members }: LinkedComdat): void {
    const { byName, symbols, comdats } = this.resolution;
    comdats.delete(comdat.name);
    for (const member of members) {
      const { source, isMentioned } = member;
      if (isMentioned && source.hasLocalLinkage) continue;
      member.isDefined = false;
      if (isMentioned) continue;
      symbols.delete(source);
      if (byName.get(source.name) === member) byName.delete(source.name);
    }
  }

  /** Takes a definition that is wanted whether or not its own module mentions it. */
  private consider(global: GlobalValue): void {
    const held = this.heldFor(global);
    if (held !== undefined && global.linkage !== "appending") reconcile(global, held);
    if (global.isDeclaration || (held === undefined && isDiscardable(global))) return;
    const comdat = this.groups.comdatOf(global);
    const choice = comdat && this.choices.get(comdat);
    if (choice === "held") return;
    const wins = held === undefined || prevails(global, held);
    if (wins) this.take(global);
    if (choice !== "both" || !held?.isDefined) return;
    // The other members of the loser's group may rely on its bytes being there.
    const loser = wins ? held.source : global;
    if (loser.kind !== "variable") throw clash(global, held.source, "is in a nodeduplicate comdat, and also defined");
    this.resolution.localCopies.add(loser);
    if (!wins) this.taken.add(global);
  }

  /** Takes a definition, and the `linkonce` ones of its comdat. */
  private take(global: GlobalValue): void {
    this.taken.add(global);
    const comdat = this.groups.comdatOf(global);
    if (comdat === null || this.openedComdats.has(comdat)) return;
    this.openedComdats.add(comdat);
    for (const member of this.groups.members.get(comdat)!) {
      const held = this.heldFor(member);
      if (isLinkOnce(member.linkage) && (held === undefined || prevails(member, held))) this.taken.add(member);
    }
  }

  /** Takes a definition that is mentioned, unless a better one is there. Tells whether it is taken. */
  private takeIfNeeded(global: GlobalValue): boolean {
    if (this.resolution.localCopies.has(global)) return false;
    if (this.taken.has(global)) return true;
    const held = this.heldFor(global);
    if (!isDiscardable(global) || global.isDeclaration || (held !== undefined && isEmitted(held))) return false;
    if (global.hasLocalLinkage) this.taken.add(global);
    else this.take(global);
    return true;
  }

  private mention(global: GlobalValue): void {
    const isNew = !this.takeIfNeeded(global) && this.heldFor(global) === undefined;
    if (isNew && global.isDeclaration) this.declared.push(global);
    this.symbolFor(global).isMentioned = true;
  }

  /** An alias names this module's definition, even if another prevails. */
  private mentionInAlias(global: GlobalValue): void {
    if (global.isDeclaration || this.takeIfNeeded(global)) {
      this.mention(global);
    } else {
      this.resolution.localCopies.add(global);
      this.taken.add(global);
    }
  }

  private symbolFor(global: GlobalValue): LinkedSymbol {
    const { symbols, byName } = this.resolution;
    const symbol = symbols.get(global) ?? this.heldFor(global) ?? newSymbol(global, false);
    symbols.set(global, symbol);
    if (linksByName(global)) byName.set(global.name, symbol);
    return symbol;
  }

  private define(global: GlobalValue): void {
    const { comdats, localCopies } = this.resolution;
    if (!localCopies.has(global)) {
      const symbol = this.symbolFor(global);
      const isAppending = global.linkage === "appending" || symbol.source.linkage === "appending";
      if (isAppending) this.append(global, symbol);
      symbol.source = global;
      symbol.isDefined = true;
      if (isAppending) return;
      const comdat = this.groups.comdatOf(global);
      if (comdat !== null && global.linkage !== "available_externally") {
        if (!comdats.has(comdat.name)) comdats.set(comdat.name, { comdat, module: this.module, members: [] });
        comdats.get(comdat.name)!.members.push(symbol);
      }
    }
    if (global.kind === "alias" || global.kind === "ifunc") contentsOf(global).forEach(this.scanAliasee);
    else this.scanner.scanDefinition(global);
  }

  private append(global: GlobalValue, symbol: LinkedSymbol): void {
    const { source } = symbol;
    if (symbol.isDefined) {
      const differing = appendingProperties.find(([key]) => Reflect.get(global, key) !== Reflect.get(source, key));
      if (differing !== undefined) throw clash(global, source, `cannot be appended to, since ${differing[1]} differs`);
    }
    const length = global.valueType.kind === "array" ? global.valueType.length : 0;
    const isStructorList = global.name === "llvm.global_ctors" || global.name === "llvm.global_dtors";
    for (let index = 0; index < length; index++) {
      const element = length > MAX_APPENDED_ELEMENTS ? null : memberOf(contentsOf(global)[0]!, index);
      if (element === null) throw linkError(this.module, global.sourceOffset, "this array is too long to append");
      if (isStructorList && !this.isStructorWanted(element)) continue;
      symbol.elements.push(element);
      this.scanner.scanConstant(element);
    }
    this.scanner.scanAttachments(global);
  }

  /** A constructor that is tied to a global runs only if this module's definition of that global is taken. */
  private isStructorWanted(entry: Constant): boolean {
    const data = memberOf(entry, 2);
    const key = data && stripPointerCasts(data);
    return !isGlobal(key) || this.takeIfNeeded(key);
  }
}

/** What the parts of an appending variable must agree on. */
const appendingProperties: readonly (readonly [key: string, description: string])[] = [
  ["linkage", "its linkage"],
  ["type", "its address space"],
  ["isConstant", "whether it is constant"],
  ["align", "its alignment"],
  ["visibility", "its visibility"],
  ["unnamedAddress", "its unnamed_addr"],
  ["section", "its section"],
];

function linksByName(global: GlobalValue): boolean {
  return global.name !== "" && !global.hasLocalLinkage && !isNamedAfterStruct(global);
}
