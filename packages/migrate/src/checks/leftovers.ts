/** What stays old in a test that was migrated, outside its code and the checks that were followed. */
import type { Release } from "@wyrm/ir-core";
import type { Finding } from "../finding.ts";
import { linesOf } from "../text.ts";
import { SURE_POINTER } from "./patterns.ts";
import { commandsOf, scriptOf } from "./run-lines.ts";
import { namesPassByFlag } from "./tools.ts";

const LAST_WITH_PASS_FLAGS = 15;
const LIKE_A_CHECK = /^\s*(?:;+|\/\/+|#)\s*(?!(?:RUN|(?:RE)?DEFINE|COM|TODO|FIXME|NOTE|XXX):)[A-Z][A-Z\d_-]+:/;

/** `followed` has the numbers of the lines whose checks were migrated. */
export function leftoversIn(text: string, followed: ReadonlySet<number>, release: Release): Finding[] {
  const findings: Finding[] = [];
  for (const { line, script } of scriptOf(text)) {
    if (SURE_POINTER.test(script.replace(/-implicit-check-not[=\s]+(?:"[^"]*"|'[^']*'|\S+)/g, ""))) {
      findings.push({ line, reason: "this RUN line has a typed pointer in it" });
    }
    if (release > LAST_WITH_PASS_FLAGS && commandsOf(script).some(namesPassByFlag)) {
      findings.push({ line, reason: "since LLVM 16, opt takes its passes as '-passes=NAME' and not as '-NAME'" });
    }
  }
  const isLeft = (line: string, at: number): boolean =>
    !followed.has(at + 1) && LIKE_A_CHECK.test(line) && SURE_POINTER.test(line);
  const line = linesOf(text).findIndex(isLeft) + 1;
  const reason = "this check keeps its typed pointers, as no RUN line here is seen to give it IR";
  return line === 0 ? findings : [...findings, { line, reason }];
}
