import { IrError, type StructType, type Type } from "@wyrm/ir-core";
import { structBodyText, typeText } from "@wyrm/ir-core/internal";
import type { Output } from "./output.ts";
import { SerialTable } from "./serial-table.ts";

/** Bitcode shares the parts of a type and text repeats them, so a small file can hold a type that has no end as text. */
const MAX_TYPE_LENGTH = 2 ** 24;

export class TypeWriter {
  private readonly out: Output;
  private readonly texts = new Map<Type, string>();
  private readonly spellings = new SerialTable();

  constructor(out: Output) {
    this.out = out;
  }

  /** Writes `%name = type ...` for each. It must come first, since it numbers those that have no name. */
  define(structs: readonly StructType[]): void {
    const numbered = structs.filter(({ name }) => name === "");
    for (const [number, struct] of numbered.entries()) this.texts.set(struct, `%${number}`);
    if (structs.length > 0) this.out.text("\n");
    for (const struct of [...numbered, ...structs.filter(({ name }) => name !== "")]) {
      this.out.text(`${this.text(struct)} = type ${structBodyText(struct, this.partSpeller())}\n`);
    }
  }

  write(type: Type): void {
    const { serial } = type;
    this.out.put(this.spellings.get(serial) || this.spellings.set(serial, this.out.spell(this.text(type))));
  }

  text(type: Type): string {
    let text = this.texts.get(type);
    if (text === undefined) {
      text = typeText(type, this.partSpeller());
      this.texts.set(type, text);
    }
    return text;
  }

  private partSpeller(): (part: Type) => string {
    let length = 0;
    return (part) => {
      const text = this.text(part);
      length += text.length;
      if (length <= MAX_TYPE_LENGTH) return text;
      throw new IrError("unsupported", null, `a type would take more than ${MAX_TYPE_LENGTH} bytes as text`);
    };
  }
}
