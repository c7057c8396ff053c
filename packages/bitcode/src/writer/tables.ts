import type { Constant, Module } from "@wyrm/ir-core";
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
