import { IrError } from "@wyrm/ir-core";
import type { Source } from "../protocol.ts";

/** A worker that fills its heap takes the whole tab down, so there is a limit, well below the command's. */
export const MAX_TEXT_MEBIBYTES = 64;

export function checkSize(size: number, mebibytes: number, what: string, file: string): void {
  if (size <= mebibytes * 2 ** 20) return;
  const problem = `${what} is larger than the playground's limit of ${mebibytes} MiB; use the wyrm command`;
  throw new IrError("unsupported", { file }, problem);
}

export async function contentOf({ name, content }: Source): Promise<Uint8Array | string> {
  if (typeof content !== "string") return new Uint8Array(await content.arrayBuffer());
  checkSize(content.length, MAX_TEXT_MEBIBYTES, "this text", name);
  return content;
}
