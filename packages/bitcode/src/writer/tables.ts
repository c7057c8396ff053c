import type { Module } from "@wyrm/ir-core";
import { fixedSyncScopes } from "../format/encodings.ts";
import { AttributeTable } from "./attribute-table.ts";
import { MetadataTable } from "./metadata-table.ts";
import { Numbering } from "./numbering.ts";
import { TypeTable } from "./type-table.ts";
import { ValueTable } from "./value-table.ts";

/** The ids of everything that records refer to. */
export class Tables {
  readonly module: Module;
  readonly types = new TypeTable();
  readonly attributes = new AttributeTable(this.types);
  readonly bundleTags = new Numbering<string>();
  readonly syncScopes = new Numbering(fixedSyncScopes);
  readonly values: ValueTable;
  readonly metadata: MetadataTable;

  /** Numbers the module's own values and metadata. The rest is numbered as records ask for it. */
  constructor(module: Module) {
    this.module = module;
    this.values = new ValueTable(module.globals);
    this.metadata = new MetadataTable(module);
    const constants = [
      module.variables.map(({ initializer }) => initializer),
      module.functions.flatMap(({ personality, prefix, prologue }) => [personality, prefix, prologue]),
      module.aliases.map(({ aliasee }) => aliasee),
      module.ifuncs.map(({ resolver }) => resolver),
      this.metadata.ofModule.values,
    ];
    for (const constant of constants.flat()) if (constant !== null) this.values.idOf(constant);
  }
}
