import { parseModule } from "@wyrm/ir-text";
import { expect, test, vi } from "vitest";
import { parsePipeline, runPipeline } from "../src/index.ts";

const EDGES = 500;

/** The blocks that end in `ending` lose their edges to `%join`. The landing pads keep theirs. */
function moduleOf(ending, edgesEach) {
  const blocks = [];
  const inputs = [];
  for (let i = 0; i < EDGES; i++) {
    blocks.push(`b${i}: invoke void @may_throw() to label %c${i} unwind label %d${i}`);
    blocks.push(`d${i}: landingpad i32 cleanup\nbr label %join`);
    blocks.push(`c${i}: ${ending(`%b${i + 1}`)}`);
    inputs.push(`[ ${i}, %d${i} ]`, ...Array(edgesEach).fill(`[ -1, %c${i} ]`));
  }
  return parseModule(`declare void @may_throw()
    define i32 @f() personality ptr @may_throw {
      ${blocks.join("\n")}
      b${EDGES}: ret i32 0
      join: %v = phi i32 ${inputs.join(", ")}
      ret i32 %v
    }`);
}

const branch = (next) => `br i1 true, label ${next}, label %join`;
const choice = (next) => `switch i32 1, label %join [ i32 1, label ${next} i32 2, label %join ]`;

test.each([
  ["simplifycfg", "br", branch, 1],
  ["simplifycfg", "switch", choice, 2],
  ["sccp", "br", branch, 1],
  ["sccp", "switch", choice, 2],
])("%s rewrites a phi once when it loses the edges of many a %s", (pass, _, ending, edgesEach) => {
  const module = moduleOf(ending, edgesEach);
  const phi = module.getGlobal("f").blocks.at(-1).first;
  const rewrites = vi.spyOn(phi, "incoming", "set");
  runPipeline(module, parsePipeline(pass), { verifyEach: true });
  expect(phi.incoming.map(({ value }) => value.compact)).toEqual([...Array(EDGES).keys()]);
  expect(rewrites).toHaveBeenCalledTimes(1);
});
