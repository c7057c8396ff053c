import type { Constant, Module, Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE, FIRST_WITH_OPAQUE_POINTERS } from "@wyrm/ir-core/internal";
import { fixedSyncScopes } from "../format/encodings.ts";
import { AttributeTable } from "./attribute-table.ts";
import { type RepeatedBlocks, repeatedBlocksOf } from "./block-layouts.ts";
import { MetadataTable } from "./metadata-table.ts";
import { Numbering } from "./numbering.ts";
import { TypeTable } from "./type-table.ts";
import { ValueTable } from "./value-table.ts";

/** The ids of everything that records refer to. */
export class Tables {
  readonly module: Module;
  readonly release: Release;
  readonly hasTypedPointers: boolean;
  /** Whether a body lists the functions that use the addresses of its blocks. */
  readonly listsBlockUsers: boolean;
  readonly blocks: RepeatedBlocks;
  readonly types: TypeTable;
  readonly attributes: AttributeTable;
  readonly bundleTags = new Numbering<string>();
  readonly syncScopes = new Numbering(fixedSyncScopes);
  readonly values: ValueTable;
  readonly metadata: MetadataTable;

  /** Numbers the module's own values and metadata. The rest is numbered as records ask for it. */
  constructor(module: Module, release: Release) {
    const [first] = module.globals;
    this.module = module;
    this.release = release;
    this.hasTypedPointers = release < FIRST_WITH_OPAQUE_POINTERS || first?.type.isLegacy === true;
    this.listsBlockUsers = release >= 15;
    this.blocks = repeatedBlocksOf(release);
    this.types = new TypeTable(release, this.hasTypedPointers);
    this.attributes = new AttributeTable(this.types, release);
    this.values = new ValueTable(module.globals, release);
    this.metadata = new MetadataTable(module, release);
    if (first !== undefined && this.hasTypedPointers && release < CURRENT_RELEASE) {
      // A reader that has both kinds of pointer goes by the type table, where none need otherwise appear.
      this.types.idOf(module.context.typedPointerType(first.valueType, first.type.addressSpace));
    }
    const number = (constant: Constant | null): void => {
      if (constant !== null) this.values.idOf(constant);
    };
    for (const variable of module.variables) number(variable.initializer);
    for (const fn of module.functions) [fn.personality, fn.prefix, fn.prologue].forEach(number);
    for (const alias of module.aliases) number(alias.aliasee);
    for (const ifunc of module.ifuncs) number(ifunc.resolver);
    this.metadata.ofModule.values.forEach(number);
  }
}
