import { AttributeSet } from "./attributes/attributes.ts";
import { type Constant, ConstantBase } from "./constants/constants.ts";
import type { IrFunction } from "./function.ts";
import { type GlobalUser, globalUsesOf, replaceGlobals } from "./global-uses.ts";
import {
  type Attachment,
  findAttachment,
  mentionsHeaps,
  NO_ATTACHMENTS,
  withAttachment,
} from "./metadata/attachments.ts";
import type { MetadataNode } from "./metadata/nodes.ts";
import type { Module } from "./module.ts";
import type { PointerType, Type } from "./types/types.ts";

/** A symbol of a module. As a value it is its own address. */
export type GlobalValue = GlobalVariable | IrFunction | GlobalAlias | GlobalIFunc;

/** How a symbol behaves when modules are linked. */
export type Linkage =
  | ("external" | "private" | "internal" | "available_externally" | "appending" | "common" | "extern_weak")
  | ("linkonce" | "linkonce_odr" | "weak" | "weak_odr")
  | LegacyLinkage;

/** Linkages that LLVM 3.5 no longer had. `dllimport` and `dllexport` are read as storage classes. */
export type LegacyLinkage =
  "linker_private" | "linker_private_weak" | "linker_private_weak_def_auto" | "linkonce_odr_auto_hide";

/** A group of symbols that the linker keeps or drops together. */
export interface Comdat {
  readonly name: string;
  selection: "any" | "exactmatch" | "largest" | "nodeduplicate" | "samesize";
}

/** What every global has. */
export abstract class GlobalBase<T extends Type = Type> extends ConstantBase<PointerType> {
  readonly module: Module;
  /** The type of what is at the address. */
  readonly valueType: T;
  /** False once it has been removed. */
  readonly isInModule: boolean = false;
  linkage: Linkage = "external";
  visibility: "default" | "hidden" | "protected" = "default";
  dllStorage: "dllimport" | "dllexport" | null = null;
  /** `generaldynamic` is what a bare `thread_local` means. */
  threadLocal: "generaldynamic" | "localdynamic" | "initialexec" | "localexec" | null = null;
  /** Says that its address means nothing, anywhere or within this module, so that equal globals may be merged. */
  unnamedAddress: "unnamed_addr" | "local_unnamed_addr" | null = null;
  /** Whether it is marked `dso_local`. Local linkage and a visibility other than the default imply it as well. */
  isDsoLocal = false;
  /** The loadable part of the program that the linker puts it in. Empty for the main one. */
  partition = "";
  /** Where a reader found it, or -1. */
  sourceOffset = -1;
  /** @internal */
  symbolName = "";
  private readonly storedContents: (Constant | null)[] = [null, null, null];
  private storedAttachments: readonly Attachment[] = NO_ATTACHMENTS;

  /** @internal */
  constructor(module: Module, type: PointerType, valueType: T) {
    super(type, module.pool);
    this.module = module;
    this.valueType = valueType;
  }

  /** Empty for a global that is printed by number. Setting a name that another global has is an error. */
  get name(): string {
    return this.symbolName;
  }

  set name(name: string) {
    this.module.renameGlobal(this.self, name);
  }

  /** Whether its linkage is `private` or `internal`. */
  get hasLocalLinkage(): boolean {
    return this.linkage === "private" || this.linkage === "internal";
  }

  /** Whether its definition is in another module. */
  get isDeclaration(): boolean {
    return this.storedContents[0] === null;
  }

  /** A kind may occur more than once. */
  get attachments(): readonly Attachment[] {
    this.loadDetails();
    return this.storedAttachments;
  }

  set attachments(attachments: readonly Attachment[]) {
    this.loadDetails();
    this.storedAttachments = attachments;
    if (mentionsHeaps(attachments)) this.module.hasHadHeaps = true;
  }

  /** @internal The initializer, aliasee or resolver; or a function's personality, prefix and prologue. */
  get contents(): (Constant | null)[] {
    this.loadDetails();
    return this.storedContents;
  }

  /** @internal */
  loadDetails(): void {
    this.module.loadDetails();
  }

  /** The first attachment of a kind, such as `dbg`. */
  getMetadata(kind: string): MetadataNode | null {
    return findAttachment(this.attachments, kind);
  }

  /** Makes `node` the only attachment of its kind, or with null removes them. */
  setMetadata(kind: string, node: MetadataNode | null): void {
    this.attachments = withAttachment(this.attachments, kind, node);
  }

  /** Whatever mentions it, directly or inside a constant. The first call indexes the module. */
  get users(): GlobalUser[] {
    return globalUsesOf(this.module).usersOf(this.self);
  }

  /** Makes everything that mentions it, constants and metadata included, mention `replacement` instead. */
  replaceAllUsesWith(replacement: Constant): void {
    replaceGlobals(new Map([[this.self, replacement]]), this.users);
  }

  /** Takes it out of its module. Whatever still mentions it must be changed. */
  remove(): void {
    this.module.removeGlobal(this.self);
  }

  /** @internal */
  setContent(index: number, constant: Constant | null): void {
    this.contents[index] = constant;
    this.module.globalUses?.note(this.self, constant);
  }

  private get self(): GlobalValue {
    return this as GlobalBase as GlobalValue;
  }
}

/** What variables and functions have, which take up space in an object file. */
export abstract class GlobalObject<T extends Type = Type> extends GlobalBase<T> {
  /** Empty leaves it to the target. */
  section = "";
  /** One from `Module.comdat`. */
  comdat: Comdat | null = null;
  /** In bytes; 0 leaves it to the target. */
  align = 0;
}

/** The sanitizer markers of a variable. */
export type SanitizerMarker =
  "no_sanitize_address" | "no_sanitize_hwaddress" | "sanitize_memtag" | "sanitize_address_dyninit";

/** In the order of IR text, and of their bits in bitcode. */
export const sanitizerMarkers: readonly SanitizerMarker[] = [
  "no_sanitize_address",
  "no_sanitize_hwaddress",
  "sanitize_memtag",
  "sanitize_address_dyninit",
];

/** `@name = global ...` or `constant ...`. */
export class GlobalVariable extends GlobalObject {
  readonly kind = "variable";
  /** Whether the program never writes it. */
  isConstant = false;
  /** Whether something outside the module may change it before the program starts. */
  isExternallyInitialized = false;
  codeModel: "tiny" | "small" | "kernel" | "medium" | "large" | null = null;
  sanitizerMarkers: readonly SanitizerMarker[] = [];
  attributes: AttributeSet = AttributeSet.empty;

  /** Null for a declaration. */
  get initializer(): Constant | null {
    return this.contents[0] ?? null;
  }

  set initializer(initializer: Constant | null) {
    this.setContent(0, initializer);
  }
}

/** `@name = alias ...`: another name for an address. */
export class GlobalAlias extends GlobalBase {
  readonly kind = "alias";

  /** The address that it names. */
  get aliasee(): Constant {
    return this.contents[0]!;
  }

  set aliasee(aliasee: Constant) {
    this.setContent(0, aliasee);
  }
}

/** `@name = ifunc ...`: a function whose address a resolver picks at load time. */
export class GlobalIFunc extends GlobalBase {
  readonly kind = "ifunc";

  /** The function that returns its address. */
  get resolver(): Constant {
    return this.contents[0]!;
  }

  set resolver(resolver: Constant) {
    this.setContent(0, resolver);
  }
}

/** Whether something is a variable, a function, an alias or an ifunc. */
export function isGlobal(value: unknown): value is GlobalValue {
  return value instanceof GlobalBase;
}
