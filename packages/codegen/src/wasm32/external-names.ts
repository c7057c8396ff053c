/** The attributes by which a function asks for the name of its import or export. */
import type { GlobalValue } from "@wyrm/ir-core";

function attributeOf(global: GlobalValue | null, name: string): string | null {
  return global?.kind === "function" ? (global.attributes.fn.getString(name) ?? null) : null;
}

export const exportNameOf = (global: GlobalValue | null): string | null => attributeOf(global, "wasm-export-name");
export const importNameOf = (global: GlobalValue | null): string | null => attributeOf(global, "wasm-import-name");
export const importModuleOf = (global: GlobalValue | null): string | null => attributeOf(global, "wasm-import-module");

export const asksForImport = (global: GlobalValue): boolean =>
  (importModuleOf(global) ?? importNameOf(global)) !== null;
