/** Makes the globals that a `Resolution` has decided on. */
import {
  type ArrayType,
  constantAggregate,
  declareIntrinsic,
  type GlobalValue,
  type GlobalVariable,
  type IrFunction,
  type Module,
  type Type,
} from "@wyrm/ir-core";
import { createGlobal, findIntrinsic, insertGlobal, matchIntrinsic } from "@wyrm/ir-core/internal";
import { Mapper, type Placement } from "./mapper.ts";
import type { Resolution } from "./resolve.ts";
import { type LinkedSymbol, linkageOf, linkError } from "./symbols.ts";
import { isNamedAfterStruct, TypeMapper } from "./types.ts";

/** The properties that mention nothing of a module. */
const plainProperties: readonly (keyof IrFunction | keyof GlobalVariable)[] = [
  "visibility",
  "dllStorage",
  "threadLocal",
  "unnamedAddress",
  "isDsoLocal",
  "partition",
  "section",
  "align",
  "callingConvention",
  "gc",
  "isConstant",
  "isExternallyInitialized",
  "codeModel",
  "sanitizerMarkers",
];

export class GlobalBuilder implements Placement {
  readonly mapper: Mapper;
  readonly definitions = new Map<GlobalValue, GlobalValue>();
  private readonly result: Module;
  private readonly inputs: readonly Module[];
  private readonly resolution: Resolution;
  private readonly types: TypeMapper;
  private readonly targets = new Map<LinkedSymbol | undefined, GlobalValue>();

  constructor(result: Module, inputs: readonly Module[], resolution: Resolution) {
    this.result = result;
    this.inputs = inputs;
    this.resolution = resolution;
    this.types = new TypeMapper(result, inputs);
    this.mapper = new Mapper(result, this.types, this);
  }

  targetOf(global: GlobalValue): GlobalValue | null {
    return this.targets.get(this.resolution.symbols.get(global)) ?? null;
  }

  /** All globals exist before any is filled in, so no mention ever has to be changed. */
  build(): void {
    const { symbols, localCopies } = this.resolution;
    for (const source of this.inputs.flatMap((input) => input.globals)) {
      const symbol = symbols.get(source);
      if (symbol?.source === source) this.targets.set(symbol, this.createSymbol(symbol));
      if (localCopies.has(source)) this.createLocalCopy(source);
    }
    for (const [symbol, target] of this.targets) {
      const { source } = symbol!;
      if (source.isDeclaration) target.attachments = this.mapper.mapAttachments(source.attachments);
    }
    for (const [source, target] of this.definitions) this.fill(source, target);
  }

  private createSymbol(symbol: LinkedSymbol): GlobalValue {
    const { source, isDefined, elements } = symbol;
    let valueType = this.types.map(source.valueType);
    if (valueType.kind === "function" && isNamedAfterStruct(source)) {
      const intrinsic = findIntrinsic(source.name)!;
      return declareIntrinsic(this.result, intrinsic.name, matchIntrinsic(intrinsic, valueType) ?? []);
    }
    const linkage = linkageOf(symbol);
    if (linkage === "appending")
      valueType = valueType.context.arrayType((valueType as ArrayType).element, elements.length);
    const name = source.hasLocalLinkage ? this.localName(source.name) : source.name;
    return Object.assign(this.create(source, valueType, name, isDefined), { linkage });
  }

  private createLocalCopy(source: GlobalValue): void {
    const isForComdat = source.kind === "variable" && source.comdat?.selection === "nodeduplicate";
    const copy = this.create(
      source,
      this.types.map(source.valueType),
      isForComdat ? "" : this.localName(source.name),
      true,
    );
    copy.linkage = isForComdat ? "private" : "internal";
    copy.visibility = "default";
    copy.dllStorage = null;
  }

  /** A local symbol gives way to all others, even to those that are yet to be made. */
  private localName(wanted: string): string {
    const { result, resolution } = this;
    let name = result.freeName(wanted);
    while (resolution.byName.has(name)) name = result.freeName(result.getGlobal(wanted) ? wanted : `${name}.1`);
    return name;
  }

  private create(source: GlobalValue, valueType: Type, name: string, isDefined: boolean): GlobalValue {
    const declaredKind = valueType.kind === "function" ? "function" : "variable";
    const target = insertGlobal(
      createGlobal(this.result, isDefined ? source.kind : declaredKind, source.type, valueType),
      name,
    );
    for (const key of plainProperties) if (key in source) Reflect.set(target, key, Reflect.get(source, key));
    if (source.kind === "function") (target as IrFunction).attributes = this.types.mapAttributes(source.attributes);
    else if (source.kind === "variable") (target as GlobalVariable).attributes = source.attributes;
    if (!isDefined) return target;
    this.definitions.set(source, target);
    if ("comdat" in source && "comdat" in target && source.comdat !== null) {
      target.comdat = this.result.comdat(source.comdat.name);
      target.comdat.selection = (this.resolution.comdats.get(source.comdat.name) ?? source).comdat!.selection;
    }
    return target;
  }

  private fill(source: GlobalValue, target: GlobalValue): void {
    const { mapper } = this;
    target.attachments = mapper.mapAttachments(source.attachments);
    if (source.kind === "function" && target.kind === "function") {
      target.personality = source.personality && mapper.mapConstant(source.personality);
      target.prefix = source.prefix && mapper.mapConstant(source.prefix);
      target.prologue = source.prologue && mapper.mapConstant(source.prologue);
      mapper.moveBody(source, target);
    } else if (source.kind === "variable" && target.kind === "variable") {
      if (target.linkage === "appending") this.fillAppending(source, target);
      else target.initializer = mapper.mapConstant(source.initializer!);
    } else if (source.kind === "alias" && target.kind === "alias") {
      target.aliasee = mapper.mapAliasee(source.aliasee);
    } else if (source.kind === "ifunc" && target.kind === "ifunc") {
      target.resolver = mapper.mapAliasee(source.resolver);
    }
  }

  private fillAppending(source: GlobalVariable, target: GlobalVariable): void {
    const type = target.valueType as ArrayType;
    const elements = this.resolution.symbols.get(source)!.elements.map((element) => this.mapper.mapConstant(element));
    const odd = elements.find((element) => element.type !== type.element);
    if (odd !== undefined) {
      const problem = `elements of type ${type.element} cannot be appended to those of type ${odd.type}`;
      throw linkError(source.module, source.sourceOffset, problem);
    }
    target.initializer = constantAggregate(type, elements);
  }
}
