import type { Release, Type } from "@wyrm/ir-core";
import { CURRENT_RELEASE, invalid, partsOf } from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { TypeCode } from "../format/codes.ts";
import { plainTypes } from "../format/encodings.ts";
import { singleBlocks } from "./block-layouts.ts";
import { legacyError } from "./refusals.ts";
import { SerialList } from "./serial-list.ts";

/**
 * Numbers types on first need, each after its parts. With typed pointers a type may lead back to itself, but only
 * through an identified struct, and that may be numbered after its use.
 */
export class TypeTable {
  private readonly types = new SerialList<Type>();
  /** The types whose parts are being numbered. */
  private readonly open = new Set<Type>();
  private readonly isCurrent: boolean;
  private readonly defersStructs: boolean;

  constructor(release: Release, hasTypedPointers: boolean) {
    this.isCurrent = release === CURRENT_RELEASE;
    this.defersStructs = hasTypedPointers;
  }

  /** For a type that needs no id, as that of a global's address. */
  admit(type: Type): void {
    if (type.isLegacy && this.isCurrent) throw legacyError(`the type ${type}`);
  }

  idOf(type: Type): number {
    const id = this.types.indexOf(type);
    return id >= 0 ? id : this.add(type);
  }

  /** Walks with its own stack, since named structs may nest without limit. */
  private add(root: Type): number {
    const { types, open } = this;
    const stack = [root];
    const deferred: Type[] = [];
    for (let type = stack.pop(); type !== undefined; type = stack.pop() ?? deferred.pop()) {
      if (open.delete(type)) {
        types.add(type);
      } else if (types.indexOf(type) < 0) {
        this.admit(type);
        open.add(type);
        // It comes back to the top when its parts are done.
        stack.push(type);
        for (const part of partsOf(type)) {
          if (types.indexOf(part) >= 0) continue;
          if (this.defersStructs && part.kind === "struct" && !part.isLiteral) deferred.push(part);
          else if (open.has(part)) throw invalid(`the type ${part} contains itself`);
          else stack.push(part);
        }
      }
    }
    return types.indexOf(root);
  }

  write(out: BitstreamWriter): void {
    out.enterBlock(singleBlocks.types);
    out.push(this.types.items.length);
    out.emit(TypeCode.NUMENTRY);
    for (const type of this.types.items) out.emit(this.pushOperands(out, type));
    out.leaveBlock();
  }

  /** Gives the record's code. */
  private pushOperands(out: BitstreamWriter, type: Type): number {
    switch (type.kind) {
      case "integer":
        out.push(type.bits);
        return TypeCode.INTEGER;
      case "pointer":
        this.pushParts(out, type);
        out.push(type.addressSpace);
        return type.pointee === null ? TypeCode.OPAQUE_POINTER : TypeCode.POINTER;
      case "array":
        out.push64(type.exactLength);
        this.pushParts(out, type);
        return TypeCode.ARRAY;
      case "vector":
        out.push(type.length);
        this.pushParts(out, type);
        if (type.isScalable) out.push(1);
        return TypeCode.VECTOR;
      case "function":
        out.push(+type.isVariadic);
        this.pushParts(out, type);
        return TypeCode.FUNCTION;
      case "struct":
        if (type.name !== "") out.emitText(TypeCode.STRUCT_NAME, type.name);
        out.push(+type.isPacked);
        this.pushParts(out, type);
        return type.isLiteral ? TypeCode.STRUCT_ANON : type.isOpaque ? TypeCode.OPAQUE : TypeCode.STRUCT_NAMED;
      case "target":
        out.emitText(TypeCode.STRUCT_NAME, type.name);
        out.push(type.typeParameters.length);
        this.pushParts(out, type);
        out.pushAll(type.integerParameters);
        return TypeCode.TARGET_TYPE;
      default:
        return plainTypes.encode(type.kind === "float" ? type.format : type.kind);
    }
  }

  private pushParts(out: BitstreamWriter, type: Type): void {
    for (const part of partsOf(type)) out.push(this.idOf(part));
  }
}
