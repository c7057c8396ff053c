/** One pass over all metadata nodes: the constants in them, and the fields of debug info. */
import { type Constant, type DIKind, isConstant, isGlobal, isNode, type MetadataNode } from "@wyrm/ir-core";
import {
  allNodes,
  type DIField,
  diLayout,
  diTable,
  eras,
  firstWithField,
  type NodeValue,
  type RawNode,
} from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import { RuleFamily } from "../rule-family.ts";
import { ruleAgainst } from "./expressions.ts";
import { Reshaper, shapeRules } from "./shapes.ts";
import { valueDowngrader } from "./values.ts";

export const fieldRules = new RuleFamily({
  id: "debug-fields",
  outcome: "dropped",
  noun: "The debug-info fields",
  action: "",
  names: () =>
    (Object.keys(diTable) as DIKind[]).flatMap((kind) =>
      Object.keys(diTable[kind])
        .filter((name) => firstWithField(kind, name) > eras.debugNodes.first(kind))
        .map((name) => [`${kind}.${name}`, firstWithField(kind, name)] as const),
    ),
  list: (names) => [...new Set(names.map((name) => `\`${name.split(".")[1]}\``))].join(", "),
});

/** The fields that may hold an expression or a constant, and need not hold anything. */
const COMPUTED = /^(dataLocation|associated|allocated|rank|bitStride|string\w+Expression|extraData|value)$/;

/** Restates a field that does not have its default. */
type FieldStep = readonly [field: DIField, restate: (value: NodeValue) => NodeValue];

export function downgradeNodes(run: DowngradeRun, oldConstant: (constant: Constant) => Constant): void {
  // An intrinsic that the target lacks has left the module.
  const oldValue = (value: NodeValue): NodeValue =>
    isConstant(value) ? (isGlobal(value) && !value.isInModule ? null : oldConstant(value)) : value;
  const reshaper = new Reshaper(run);
  const stepsByKind = new Map<DIKind, readonly FieldStep[]>();
  const lostLocations = new Set<MetadataNode>();
  // The list grows as nodes are made, and so those are visited too.
  for (const node of allNodes(run.module)) {
    if (node.kind === "DIExpression") continue;
    run.offset = node.sourceOffset;
    if (node.kind === "tuple") {
      for (let index = 0; index < node.values.length; index++) update(node, index, oldValue);
      continue;
    }
    if (node.kind === "DIGlobalVariableExpression" && losesLocation(run, node)) lostLocations.add(node.node);
    if (node.kind !== "DILocation") reshaper.reshape(node.node);
    let steps = stepsByKind.get(node.kind);
    if (steps === undefined) {
      steps = stepsFor(run, node.kind, oldValue);
      stepsByKind.set(node.kind, steps);
    }
    for (const [{ index, fallback }, restate] of steps)
      if (node.values[index] !== fallback) update(node, index, restate);
    if (node.kind === "DIFile" && node.get("checksumkind") === 0) node.set("checksum", "");
  }
  reshaper.finish();
  for (const variable of lostLocations.size === 0 ? [] : run.module.variables) {
    variable.attachments = variable.attachments.filter(({ node }) => !lostLocations.has(node));
  }
}

function update(node: RawNode, index: number, restate: (value: NodeValue) => NodeValue): void {
  const value = restate(node.values[index]!);
  if (value !== node.values[index]) node.setElement(index, value);
}

function losesLocation(run: DowngradeRun, node: RawNode): boolean {
  const expression = node.get("expr");
  const rule = isNode(expression, "DIExpression") ? ruleAgainst(run, expression) : null;
  if (rule === null) return false;
  node.set("expr", run.module.diExpression());
  run.dropped(rule, "the location of a variable");
  return true;
}

function stepsFor(run: DowngradeRun, kind: DIKind, oldValue: (value: NodeValue) => NodeValue): FieldStep[] {
  return diLayout(kind).fields.flatMap((field): FieldStep[] => {
    const { name, type, fallback } = field;
    const what = `the debug-info field ${name}`;
    const step = (ruleFor: (value: NodeValue) => ReturnType<typeof ruleAgainst>): FieldStep[] => {
      const restate = (value: NodeValue): NodeValue => {
        const rule = ruleFor(value);
        if (rule === null) return oldValue(value);
        run.dropped(rule, what);
        return fallback;
      };
      return [[field, restate]];
    };
    const lacked = fieldRules.neededFor(`${kind}.${name}`, run);
    if (lacked !== null) return step(() => lacked);
    if (type === "size" && run.needs(shapeRules.computedSizes)) {
      return step((value) => (typeof value === "object" ? shapeRules.computedSizes : null));
    }
    if (COMPUTED.test(name)) return step((value) => (isNode(value, "DIExpression") ? ruleAgainst(run, value) : null));
    const restate = valueDowngrader(run, type);
    return restate === null ? [] : [[field, (value) => restate(value as number)]];
  });
}
