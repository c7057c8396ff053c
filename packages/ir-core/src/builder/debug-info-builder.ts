import { constantInt } from "../constants/create.ts";
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import type { GlobalVariable } from "../globals.ts";
import { dwarf } from "../metadata/dwarf.ts";
import { type DINode, isNode, type Metadata, type MetadataNode, RawNode, rawNode } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";
import type { StructType } from "../types/types.ts";

/** What a compile unit is made from. */
export interface CompileUnitOptions {
  /** As DWARF names it, such as `DW_LANG_C11`. */
  readonly language: string;
  readonly fileName: string;
  readonly directory?: string;
  readonly producer?: string;
  readonly isOptimized?: boolean;
}

/** Something that has a name and a type in the source. */
export interface SourceEntity {
  readonly name: string;
  readonly type: MetadataNode;
  readonly line?: number;
  /** The default is the file of the enclosing scope, or the unit's. */
  readonly file?: DINode<"DIFile">;
}

/** A scope inside a function. */
export type LocalScope = DINode<"DISubprogram"> | DINode<"DILexicalBlock">;

const DEBUG_INFO_VERSION = 3;
/** What a linker does when two modules disagree on a flag: it warns. */
const WARN_ON_CONFLICT = 2;

/**
 * Describes one compile unit to a debugger. The module is complete after every call, so there is nothing to finish.
 * For a node or a field that has no method here, use `Module.diNode` and `DINode.set`.
 */
export class DebugInfoBuilder {
  readonly module: Module;
  readonly unit: DINode<"DICompileUnit">;
  /** The unit's own file. */
  readonly file: DINode<"DIFile">;

  /** Adds the unit to the module, and the module flag without which LLVM drops debug info. */
  constructor(module: Module, options: CompileUnitOptions) {
    const { language, fileName, directory = "", producer = "", isOptimized = false } = options;
    this.module = module;
    this.file = module.diNode("DIFile", { filename: fileName, directory });
    const fields = { language: dwarf(language), file: this.file, producer, isOptimized };
    this.unit = module.diNode("DICompileUnit", { ...fields, emissionKind: dwarf("FullDebug") }, true);
    this.namedList("llvm.dbg.cu").push(this.unit);
    const flags = this.namedList("llvm.module.flags");
    const key = "Debug Info Version";
    if (!flags.some((flag) => flag.kind === "tuple" && flag.elements[1] === key)) {
      const { i32 } = module.context;
      flags.push(module.tuple([constantInt(i32, WARN_ON_CONFLICT), key, constantInt(i32, DEBUG_INFO_VERSION)]));
    }
  }

  /** Another source file, such as a header. */
  otherFile(fileName: string, directory = this.file.get("directory")): DINode<"DIFile"> {
    return this.module.diNode("DIFile", { filename: fileName, directory });
  }

  /** `encoding` is as DWARF names it, such as `DW_ATE_signed`. */
  basicType(name: string, bits: number, encoding: string): DINode<"DIBasicType"> {
    return this.module.diNode("DIBasicType", { name, size: bits, encoding: dwarf(encoding) });
  }

  /** A pointer to null is `void *`. */
  pointerType(pointee: MetadataNode | null): DINode<"DIDerivedType"> {
    const size = this.module.dataLayout.pointerBits();
    return this.module.diNode("DIDerivedType", { tag: dwarf("DW_TAG_pointer_type"), baseType: pointee, size });
  }

  qualifiedType(qualifier: "const" | "volatile" | "restrict" | "atomic", type: MetadataNode): DINode<"DIDerivedType"> {
    return this.module.diNode("DIDerivedType", { tag: dwarf(`DW_TAG_${qualifier}_type`), baseType: type });
  }

  typedef({ name, type, line = 0, file = this.file }: SourceEntity): DINode<"DIDerivedType"> {
    return this.module.diNode("DIDerivedType", { tag: dwarf("DW_TAG_typedef"), name, file, line, baseType: type });
  }

  arrayType(element: MetadataNode, count: number): DINode<"DICompositeType"> {
    const { module } = this;
    const elements = module.tuple([module.diNode("DISubrange", { count })]);
    const size = bitsOf(element) * count;
    return module.diNode("DICompositeType", { tag: dwarf("DW_TAG_array_type"), baseType: element, size, elements });
  }

  /**
   * A struct with one member for each field of `layout`, which gives the sizes and offsets. For a type that mentions
   * itself, `members` may be a function of the new node.
   */
  structType(
    source: Omit<SourceEntity, "type">,
    layout: StructType,
    members: readonly SourceEntity[] | ((struct: DINode<"DICompositeType">) => readonly SourceEntity[]),
  ): DINode<"DICompositeType"> {
    const { module } = this;
    const { name, line = 0, file = this.file } = source;
    const { size, offsets } = module.dataLayout.structLayout(layout);
    const tag = dwarf("DW_TAG_structure_type");
    const struct = module.diNode("DICompositeType", { tag, name, file, line, size: size * 8 }, true);
    const list = typeof members === "function" ? members(struct) : members;
    if (list.length !== offsets.length) {
      throw invalid(`${layout} has ${offsets.length} fields, but ${list.length} members are given`);
    }
    const elements = list.map((member, index) =>
      module.diNode("DIDerivedType", {
        tag: dwarf("DW_TAG_member"),
        name: member.name,
        scope: struct,
        file: member.file ?? file,
        line: member.line ?? 0,
        baseType: member.type,
        size: module.dataLayout.allocSize(layout.fields[index]!) * 8,
        offset: offsets[index]! * 8,
      }),
    );
    struct.set("elements", module.tuple(elements));
    return struct;
  }

  /** The `type` of `source` is the integer type beneath. */
  enumType(source: SourceEntity, values: Readonly<Record<string, number | bigint>>): DINode<"DICompositeType"> {
    const { module } = this;
    const { name, type, line = 0, file = this.file } = source;
    const base = withoutAliases(type);
    const unsigned = [dwarf("DW_ATE_unsigned"), dwarf("DW_ATE_unsigned_char")];
    const isUnsigned = isNode(base, "DIBasicType") && unsigned.includes(base.get("encoding"));
    const elements = module.tuple(
      Object.entries(values).map(([key, value]) => module.diNode("DIEnumerator", { name: key, value, isUnsigned })),
    );
    const fields = { name, file, line, baseType: type, size: bitsOf(type), elements };
    const node = module.diNode("DICompositeType", { tag: dwarf("DW_TAG_enumeration_type"), ...fields });
    this.append("enums", node);
    return node;
  }

  /** A result of null is `void`. */
  functionType(result: MetadataNode | null, parameters: readonly MetadataNode[]): DINode<"DISubroutineType"> {
    return this.module.diNode("DISubroutineType", { types: this.module.tuple([result, ...parameters]) });
  }

  /** Describes a function's definition, and attaches the description to it. */
  subprogram(fn: IrFunction, { name, type, line = 0, file = this.file }: SourceEntity): DINode<"DISubprogram"> {
    const spFlags =
      dwarf("DISPFlagDefinition") |
      (fn.hasLocalLinkage ? dwarf("DISPFlagLocalToUnit") : 0) |
      (this.unit.get("isOptimized") ? dwarf("DISPFlagOptimized") : 0);
    const linkageName = fn.name === name ? "" : fn.name;
    const fields = { name, linkageName, scope: file, file, line, type, scopeLine: line, spFlags, unit: this.unit };
    const node = this.module.diNode("DISubprogram", { ...fields, flags: dwarf("DIFlagPrototyped") }, true);
    fn.setMetadata("dbg", node);
    return node;
  }

  lexicalBlock(scope: LocalScope, line: number, column = 0): DINode<"DILexicalBlock"> {
    return this.module.diNode("DILexicalBlock", { scope, file: fileOf(scope), line, column }, true);
  }

  /** A local variable, or with `argumentNumber`, which counts from 1, a parameter. */
  localVariable(scope: LocalScope, source: SourceEntity, argumentNumber = 0): DINode<"DILocalVariable"> {
    const { name, type, line = 0, file = fileOf(scope) } = source;
    return this.module.diNode("DILocalVariable", { name, arg: argumentNumber, scope, file, line, type });
  }

  /** Describes a global variable, and attaches the description to it. */
  globalVariable(variable: GlobalVariable, source: SourceEntity): DINode<"DIGlobalVariableExpression"> {
    const { module } = this;
    const { name, type, line = 0, file = this.file } = source;
    const linkageName = variable.name === name ? "" : variable.name;
    const fields = { name, linkageName, scope: this.unit, file, line, type, isLocal: variable.hasLocalLinkage };
    const described = module.diNode("DIGlobalVariable", fields, true);
    const node = module.diNode("DIGlobalVariableExpression", { var: described, expr: module.diExpression() });
    variable.setMetadata("dbg", node);
    this.append("globals", node);
    return node;
  }

  /** A place in the source, for `Builder.debugLocation`. */
  location(scope: LocalScope, line: number, column = 0, inlinedAt: MetadataNode | null = null): DINode<"DILocation"> {
    // LLVM holds a column in 16 bits, and takes a larger one as unknown.
    return this.module.diNode("DILocation", { line, column: column > 0xffff ? 0 : column, scope, inlinedAt });
  }

  private namedList(name: string): MetadataNode[] {
    const list = this.module.namedMetadata.get(name) ?? [];
    this.module.namedMetadata.set(name, list);
    return list;
  }

  /** The list grows in place, so it must not be a tuple that others could share. */
  private append(field: "enums" | "globals", node: MetadataNode): void {
    const { unit } = this;
    const list = unit.get(field);
    if (isNode(list, "tuple")) list.setElement(list.elements.length, node);
    else unit.set(field, new RawNode(this.module, "tuple", [node], false).node);
  }
}

function fileOf(scope: LocalScope): Metadata | null {
  return rawNode(scope).get("file") as Metadata | null;
}

/** The type beneath any typedefs and qualifiers, which have no size of their own. */
function withoutAliases(type: Metadata | null): Metadata | null {
  let base = type;
  while (isNode(base, "DIDerivedType") && base.get("size") === 0) base = base.get("baseType");
  return base;
}

function bitsOf(type: MetadataNode): number {
  const base = withoutAliases(type);
  const size = isNode(base) ? rawNode(base).get("size") : null;
  if (typeof size !== "number") throw invalid("this debug type has no fixed size");
  return size;
}
