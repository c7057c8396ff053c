import type { WasmType } from "../signatures.ts";

export type FunctionShape = Pick<WasmType, "parameters" | "results">;

/** The type section. It merges the types of several modules. */
export class TypeTable {
  readonly all: FunctionShape[] = [];
  private readonly byObject = new Map<FunctionShape, number>();
  private readonly byText = new Map<string, number>();

  indexOf(type: FunctionShape): number {
    let index = this.byObject.get(type);
    if (index !== undefined) return index;
    const text = `${type.parameters} ${type.results}`;
    index = this.byText.get(text) ?? this.all.push(type) - 1;
    this.byText.set(text, index);
    this.byObject.set(type, index);
    return index;
  }
}
