/**
 * Reads the type table. Only a named struct may be used before its record, and it needs its name from the start, so
 * a first pass makes the named structs and a second everything else.
 */
import type { StructType, Type } from "@wyrm/ir-core";
import { CURRENT_RELEASE, invalid } from "@wyrm/ir-core/internal";
import type { BlockExtent } from "../bitstream/reader.ts";
import { TypeCode } from "../format/codes.ts";
import { plainTypes } from "../format/encodings.ts";
import type { Source } from "./source.ts";

export function readTypes(source: Source, block: BlockExtent): void {
  if (source.types.length > 0) throw invalid("expected one type table, found a second");
  new TypeReader(source, createNamedStructs(source, block)).read(block);
}

function createNamedStructs(source: Source, block: BlockExtent): Map<number, StructType> {
  const structs = new Map<number, StructType>();
  let name = "";
  let id = 0;
  for (source.stream.enter(block); source.nextRecord(); ) {
    const { code } = source.record;
    if (code === TypeCode.STRUCT_NAME) name = source.takeText();
    if (code === TypeCode.STRUCT_NAME || code === TypeCode.NUMENTRY) continue;
    if (code === TypeCode.STRUCT_NAMED || code === TypeCode.OPAQUE) {
      const struct = source.module.createStruct(name);
      struct.sourceOffset = source.stream.offset;
      structs.set(id, struct);
    }
    name = "";
    id++;
  }
  return structs;
}

class TypeReader {
  private readonly source: Source;
  private readonly structs: ReadonlyMap<number, StructType>;
  private name = "";

  constructor(source: Source, structs: ReadonlyMap<number, StructType>) {
    this.source = source;
    this.structs = structs;
  }

  read(block: BlockExtent): void {
    const { source } = this;
    for (source.stream.enter(block); source.nextRecord(); ) {
      const { code } = source.record;
      if (code === TypeCode.STRUCT_NAME) this.name = source.takeText();
      else if (code !== TypeCode.NUMENTRY) source.types.push(this.readType(code));
    }
  }

  private takePart(): Type {
    const id = this.source.take();
    return (id >= this.source.types.length && this.structs.get(id)) || this.source.type(id);
  }

  private takeParts(count = this.source.remaining): Type[] {
    const parts: Type[] = [];
    while (parts.length < count) parts.push(this.takePart());
    return parts;
  }

  private readType(code: number): Type {
    const { source } = this;
    const { context, record } = source;
    switch (code) {
      case TypeCode.INTEGER:
        return context.integerType(source.take());
      case TypeCode.POINTER:
        if (!source.hasTypedPointers) source.noteClue("typed pointers", 2.9, 16);
        source.hasTypedPointers = true;
        return context.typedPointerType(this.takePart(), source.takeOr(0));
      case TypeCode.OPAQUE_POINTER:
        source.noteClue("opaque pointers", 13, CURRENT_RELEASE);
        return context.pointerType(source.take());
      case TypeCode.FUNCTION:
      case TypeCode.FUNCTION_OLD: {
        const isVariadic = source.take() !== 0;
        // The old record has an attribute id that was never used.
        if (code === TypeCode.FUNCTION_OLD) source.step();
        return context.functionType(this.takePart(), this.takeParts(), isVariadic);
      }
      case TypeCode.ARRAY: {
        const length = record.exact(source.step());
        return context.arrayType(this.takePart(), length);
      }
      case TypeCode.VECTOR: {
        const length = record.number(source.step());
        return context.vectorType(this.takePart(), length, source.takeOr(0) !== 0);
      }
      case TypeCode.STRUCT_ANON: {
        const isPacked = source.take() !== 0;
        return context.structType(this.takeParts(), isPacked);
      }
      case TypeCode.STRUCT_NAMED: {
        const struct = this.structs.get(source.types.length)!;
        const isPacked = source.take() !== 0;
        struct.setBody(this.takeParts(), isPacked);
        return struct;
      }
      case TypeCode.OPAQUE:
        return this.structs.get(source.types.length)!;
      case TypeCode.TARGET_TYPE:
        return context.targetType(this.name, this.takeParts(source.takeCount()), source.takeRest());
      default: {
        const name = plainTypes.decode(code);
        if (name === undefined) throw source.unknownRecord();
        return context[name];
      }
    }
  }
}
