/** The header that Apple's tools expect before bitcode. LLVM adds it for every Darwin or Mach-O target. */
import { WRAPPER_HEADER_SIZE, WRAPPER_MAGIC } from "../format/codes.ts";

const DARWIN_SYSTEM = /^(darwin|macos|ios|tvos|watchos|xros|visionos|bridgeos|driverkit)/;
const IS_64_BIT = 0x01000000;
const UNKNOWN_CPU = 0xffffffff;
const cpuTypes: readonly (readonly [architecture: RegExp, cpuType: number])[] = [
  [/^(x86_64h?|amd64)$/, 7 | IS_64_BIT],
  [/^i[3-9]86$/, 7],
  [/^(powerpc|powerpcspe|ppc|ppc32)$/, 18],
  [/^(powerpc64|ppu|ppc64)$/, 18 | IS_64_BIT],
  [/^(xscale|(arm|thumb)(v.*(?<!eb))?)$/, 12],
];

/** A copy of the bitcode, in a wrapper if the target calls for one. */
export function wrappedFor(triple: string, bitcode: Uint8Array): Uint8Array {
  const [architecture = "", , system = "", ...environment] = triple.split("-");
  if (!DARWIN_SYSTEM.test(system) && !environment.at(-1)?.endsWith("macho")) return bitcode.slice();
  const cpuType = cpuTypes.find(([pattern]) => pattern.test(architecture))?.[1] ?? UNKNOWN_CPU;
  const wrapped = new Uint8Array(Math.ceil((WRAPPER_HEADER_SIZE + bitcode.length) / 16) * 16);
  const header = new DataView(wrapped.buffer);
  for (const [index, word] of [WRAPPER_MAGIC, 0, WRAPPER_HEADER_SIZE, bitcode.length, cpuType].entries()) {
    header.setUint32(index * 4, word, true);
  }
  wrapped.set(bitcode, WRAPPER_HEADER_SIZE);
  return wrapped;
}
