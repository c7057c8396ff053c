/** What `wyrm upgrade` or `wyrm opt` would write. */
import { formatReport, type OutputFormat, optimize, type Upgraded, upgrade } from "@wyrm/driver";
import type { Release } from "@wyrm/ir-core";
import type { Jobs, Work } from "../protocol.ts";
import { compare } from "./compare.ts";
import { contentOf } from "./source.ts";

async function write<Format extends OutputFormat>(
  { source, passes }: Work,
  release: Release,
  emit: Format,
): Promise<Upgraded<Format>> {
  const options = { fileName: source.name, release, emit };
  const input = await contentOf(source);
  return passes === null ? upgrade(input, options) : optimize(input, { ...options, ...passes });
}

export const convert: Jobs["convert"] = async (request) => {
  const { output, warnings, report } = await write(request, request.release, "ll");
  return { comparison: compare(request.original, output), warnings, report: formatReport(report, request.source.name) };
};

export const save: Jobs["save"] = async (request) => {
  const { output } = await write(request, request.release, request.emit);
  return new Blob([output.slice()], { type: "application/octet-stream" });
};
