import type { Module } from "../module.ts";
import { AliasResolver } from "./alias-resolver.ts";
import { AttachmentChecker } from "./attachments.ts";
import { AttributeChecker } from "./attributes.ts";
import { ConstantChecker } from "./constants.ts";
import { DebugChecker } from "./debug-info.ts";
import { FaultLog } from "./faults.ts";
import { MetadataChecker } from "./metadata-graph.ts";
import { TypeChecker } from "./types.ts";

/** One run over one module: the log, and the checkers that remember what they have seen. */
export class Verification {
  readonly module: Module;
  readonly log = new FaultLog();
  readonly aliases = new AliasResolver();
  readonly types: TypeChecker;
  readonly constants: ConstantChecker;
  readonly attributes: AttributeChecker;
  readonly metadata: MetadataChecker;
  readonly attachments: AttachmentChecker;
  readonly debugInfo: DebugChecker;

  constructor(module: Module) {
    const { log } = this;
    this.module = module;
    this.types = new TypeChecker(module);
    this.constants = new ConstantChecker(module, this.types, false);
    this.attributes = new AttributeChecker(module, this.types, log);
    this.metadata = new MetadataChecker(module, new ConstantChecker(module, this.types, true), log);
    this.attachments = new AttachmentChecker(module);
    this.debugInfo = new DebugChecker(this.metadata, log);
  }
}
