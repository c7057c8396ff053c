import { CURRENT_RELEASE } from "@wyrm/ir-core/internal";
import { InvalidArgumentError, Option } from "commander";

/** `--llvm N`, for a command that supports the releases from `oldest` on. */
export function releaseOption(meaning: string, oldest: number): Option {
  const range = `${oldest} to ${CURRENT_RELEASE}`;
  return new Option("--llvm <release>", `${meaning}: ${range} (default: ${CURRENT_RELEASE})`).argParser((text) => {
    const release = Number(text);
    if (/^\d+$/.test(text) && release >= oldest && release <= CURRENT_RELEASE) return release;
    throw new InvalidArgumentError(`Expected a major release from ${range}.`);
  });
}
