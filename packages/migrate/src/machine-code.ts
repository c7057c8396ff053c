/** The machine functions of a MIR file, which quote constants of IR and name values of the module. */
import type { Release } from "@wyrm/ir-core";
import type { CodeFacts } from "./code/facts.ts";
import type { Finding } from "./finding.ts";
import { renameIntrinsics, respell } from "./spelling/respell.ts";
import { lineAt } from "./text.ts";
import { codeTokens, render } from "./tokens.ts";

/** A constant in a memory operand or in the constant pool, or an intrinsic. Comments come first, to be passed over. */
const QUOTED_IR = /^[ \t]*[#;].*|`[^`\r\n]*`|^[ \t-]*value: .*|(?<=\bintrinsic\()@[\w.]+/gm;

export function respellMachineCode(text: string, { hasImplicitTypes, renames }: CodeFacts, release: Release): string {
  return text.replace(QUOTED_IR, (quoted) => {
    if (/^\s*[#;]/.test(quoted)) return quoted;
    const tokens = renameIntrinsics(respell(codeTokens(quoted), { release, hasImplicitTypes }, false), renames);
    return unquoteGlobals(render(tokens));
  });
}

/** MIR quotes a constant expression, but not the global that may be left of one. */
export function unquoteGlobals(text: string): string {
  return text.replace(/`ptr(?: addrspace\(\d+\))? (@[-\w.$]+)`/g, "$1");
}

export function doubtsAboutMachineCode(text: string, { isRenumbered }: CodeFacts): Finding[] {
  const offset = isRenumbered ? text.search(/%ir(?:-block)?\.\d+\b/) : -1;
  const reason = "the module's unnamed values have new numbers, and the machine code still has the old ones";
  return offset < 0 ? [] : [{ line: lineAt(text, offset), reason }];
}
