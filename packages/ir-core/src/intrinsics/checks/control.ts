/** Assumptions, deoptimization, exceptions and coroutines. */
import { type AttributeName, attributeTable } from "../../attributes/attribute-table.ts";
import { callingConventions } from "../../calling-conventions.ts";
import type { AnyCallInstruction, OperandBundle } from "../../instructions/instruction-types.ts";
import { stripPointerCasts } from "../pointer-casts.ts";
import { type CheckTable, integerAt, need, stringAt } from "./check.ts";

/** What the values of an assumption's bundle must be, as a pattern over their kinds and in words. */
function bundleForm(tag: string): [kinds: RegExp, expected: string] | null {
  if (tag === "separate_storage") return [/^pp$/, "two pointers"];
  if (tag === "align") return [/^p[ic]{1,2}$/, "a pointer, an alignment and at most an offset"];
  if (tag === "dereferenceable") return [/^p[ic]$/, "a pointer and a size"];
  if (tag === "ignore") return [/^.{0,2}$/, "at most two values"];
  if (!Object.hasOwn(attributeTable, tag)) return null;
  const [kind, places] = attributeTable[tag as AttributeName];
  if (kind === "integer") return [/^.c$/, "a value and a constant integer"];
  return places === "" ? null : places.includes("p") ? [/^.$/, "one value"] : [/^$/, "no values"];
}

function assumedBundleProblem({ tag, values }: OperandBundle): string | null {
  const form = bundleForm(tag);
  if (form === null) return need(false, "bundles that are named after attributes", JSON.stringify(tag));
  const kinds = values.map(({ kind, type }) =>
    kind === "int" ? "c" : type.kind === "integer" ? "i" : type.kind === "pointer" ? "p" : "?",
  );
  return need(form[0].test(kinds.join("")), `${form[1]} in a bundle "${tag}"`);
}

function assumptionProblem(call: AnyCallInstruction): string | null {
  const { bundles } = call;
  if (bundles.length === 0) return null;
  if (integerAt(call, 0) !== -1) return "needs the condition 'true' when it has operand bundles";
  return bundles.map(assumedBundleProblem).find((problem) => problem !== null) ?? null;
}

function deoptimizationProblem(call: AnyCallInstruction): string | null {
  const { next, type } = call;
  const result = call.function?.valueType.result ?? type;
  return (
    need(type === result, `the result type of its function, ${result}`, type) ??
    need(next?.opcode === "ret" && (type.kind === "void" || next.returnValue === call), "to be returned at once")
  );
}

function coroutineIdProblem({ operands }: AnyCallInstruction): string | null {
  const info = stripPointerCasts(operands[3]!);
  if (info.kind === "zero") return null;
  const contents = info.kind === "variable" && info.isConstant ? info.initializer : null;
  return need(contents?.kind === "aggregate", "null or a constant global struct or array as its last argument");
}

function indirectLandingProblem(call: AnyCallInstruction): string | null {
  const source = call.operands[0]!;
  if (source.kind !== "instruction" || source.opcode !== "callbr") return "needs the result of a callbr";
  const block = call.parent!;
  const isOnlyWayIn = block.predecessors.every((predecessor) => predecessor === source.parent);
  return (
    need(isOnlyWayIn && source.indirectDestinations.includes(block), "a block that only its callbr jumps to") ??
    need(block.first === call, "to be first in its block")
  );
}

export function controlChecks(): CheckTable {
  return [
    [/^assume$/, assumptionProblem],
    [
      /^experimental\.(guard|deoptimize)$/,
      ({ bundles }) => need(bundles.filter(({ tag }) => tag === "deopt").length === 1, 'exactly one "deopt" bundle'),
    ],
    [/^experimental\.deoptimize$/, deoptimizationProblem],
    [
      /^experimental\.patchpoint$/,
      ({ callingConvention, type }) => {
        const isAggregate = type.kind === "struct" || type.kind === "array";
        return need(
          callingConvention !== callingConventions.anyregcc || !isAggregate,
          "a result that fits a register",
          type,
        );
      },
    ],
    [
      /^eh\.exception(code|pointer)$/,
      ({ operands: [pad] }) => need(pad?.kind === "instruction" && pad.opcode === "catchpad", "a catchpad"),
    ],
    [/^coro\.id$/, coroutineIdProblem],
    [/^callbr\.landingpad$/, indirectLandingProblem],
    [/^reloc\.none$/, (call) => need(stringAt(call, 0) !== null, "a symbol's name as a metadata string")],
  ];
}
