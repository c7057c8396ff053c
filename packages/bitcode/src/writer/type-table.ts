import type { Type } from "@wyrm/ir-core";
import { invalid, partsOf } from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { TypeCode } from "../format/codes.ts";
import { plainTypes } from "../format/encodings.ts";
import { singleBlocks } from "./block-layouts.ts";
import { legacyError } from "./refusals.ts";

const IN_PROGRESS = -1;

/** Numbers types on first need, each after its parts. */
export class TypeTable {
  private readonly types: Type[] = [];
  private readonly ids = new Map<Type, number>();

  idOf(type: Type): number {
    return this.ids.get(type) ?? this.add(type);
  }

  /** Walks with its own stack, since named structs may nest without limit. */
  private add(root: Type): number {
    const { ids, types } = this;
    const stack: { type: Type; parts: readonly Type[]; next: number }[] = [];
    const enter = (type: Type): void => {
      if (type.isLegacy) throw legacyError(`the type ${type}`);
      ids.set(type, IN_PROGRESS);
      stack.push({ type, parts: partsOf(type), next: 0 });
    };
    enter(root);
    for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
      if (top.next === top.parts.length) {
        ids.set(top.type, types.push(top.type) - 1);
        stack.pop();
        continue;
      }
      const part = top.parts[top.next++]!;
      const id = ids.get(part);
      if (id === IN_PROGRESS) throw invalid(`the type ${part} contains itself`);
      if (id === undefined) enter(part);
    }
    return types.length - 1;
  }

  write(out: BitstreamWriter): void {
    out.enterBlock(singleBlocks.types);
    out.push(this.types.length);
    out.emit(TypeCode.NUMENTRY);
    for (const type of this.types) out.emit(this.pushOperands(out, type));
    out.leaveBlock();
  }

  /** Gives the record's code. */
  private pushOperands(out: BitstreamWriter, type: Type): number {
    switch (type.kind) {
      case "integer":
        out.push(type.bits);
        return TypeCode.INTEGER;
      case "pointer":
        out.push(type.addressSpace);
        return TypeCode.OPAQUE_POINTER;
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
        for (const integer of type.integerParameters) out.push(integer);
        return TypeCode.TARGET_TYPE;
      default:
        return plainTypes.encode(type.kind === "float" ? type.format : type.kind);
    }
  }

  private pushParts(out: BitstreamWriter, type: Type): void {
    for (const part of partsOf(type)) out.push(this.idOf(part));
  }
}
