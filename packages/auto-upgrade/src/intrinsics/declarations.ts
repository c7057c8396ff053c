/** Declarations that are right but for their name, their attributes or the struct that they return. */
import type { AttributeList, FunctionType, IrFunction } from "@wyrm/ir-core";
import {
  allNodes,
  findIntrinsic,
  intrinsicAttributes,
  intrinsicDeclarationProblem,
  matchIntrinsic,
  placed,
  uniqueMetadata,
} from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";
import { declarationFor, forEachCall, loseOnRenaming } from "./editing.ts";
import { manglingRule, manglingRuleFor, withOpaqueSuffixes } from "./mangling.ts";
import { convertResult, namedResultRule, withLiteralResult } from "./named-results.ts";

export const attributesRule: Rule = {
  id: "intrinsic-attributes",
  release: 22,
  change: "What LLVM knows about its intrinsics has grown with almost every release.",
  action: "Declarations of target-independent intrinsics get the attributes of LLVM 22 in place of their own.",
};

/** The signature with which a declaration is a current intrinsic; null if there is none. */
export function currentSignature({ name, valueType }: IrFunction): FunctionType | null {
  const intrinsic = findIntrinsic(name);
  if (intrinsic === null) return null;
  const signature = intrinsic.results.length > 1 ? withLiteralResult(valueType) : valueType;
  return matchIntrinsic(intrinsic, signature) === null ? null : signature;
}

export function needsRedeclaring(fn: IrFunction): boolean {
  return currentSignature(fn) !== null && intrinsicDeclarationProblem(fn) !== null;
}

/** Moves the calls of a declaration that has left the module to a current one, and returns that. */
export function redeclare(upgrade: Upgrade, old: IrFunction): IrFunction {
  const { module } = upgrade;
  const { name } = findIntrinsic(old.name)!;
  let fn: IrFunction;
  try {
    fn = declarationFor(module, name, currentSignature(old)!)!;
  } catch (error) {
    throw placed(error, () => module.origin.locate(old.sourceOffset));
  }
  fn.callingConvention = old.callingConvention;
  fn.sourceOffset = old.sourceOffset;
  const keepsType = fn.valueType === old.valueType;
  forEachCall(upgrade, old, (call) => {
    if (keepsType) call.callee = fn;
    else convertResult(call, upgrade, fn);
    loseOnRenaming(upgrade, call, name);
  });
  upgrade.applied(keepsType ? manglingRuleFor(name, old.name) : namedResultRule, old.sourceOffset);
  return fn;
}

export function refreshAttributes(upgrade: Upgrade, fn: IrFunction): void {
  if (currentSignature(fn) === null) return;
  const attributes = intrinsicAttributes(findIntrinsic(fn.name)!, fn.valueType);
  const keyOf = (list: AttributeList): string =>
    [list.fn, list.result, ...list.parameters].map(({ key }) => key).join();
  if (keyOf(attributes) === keyOf(fn.attributes)) return;
  fn.attributes = attributes;
  upgrade.applied(attributesRule, fn.sourceOffset);
}

/** Returns the declaration that has the name now, which is another if the two were merged. */
export function renameBySpelling(upgrade: Upgrade, fn: IrFunction): IrFunction {
  const name = withOpaqueSuffixes(fn.name);
  const holder = upgrade.module.getGlobal(name);
  if (holder === null) {
    fn.name = name;
  } else if (holder !== fn && holder.kind === "function" && holder.valueType === fn.valueType) {
    for (const call of upgrade.callsTo(fn)) call.callee = holder;
    fn.remove();
  } else {
    return fn;
  }
  upgrade.applied(manglingRule, fn.sourceOffset);
  return holder ?? fn;
}

/** Apart from calls, only metadata may mention an intrinsic. Where it has no successor, a null is left. */
export function updateMetadata({ module }: Upgrade, successors: ReadonlyMap<unknown, IrFunction | null>): void {
  let isChanged = false;
  for (const node of allNodes(module)) {
    if (node.kind !== "tuple") continue;
    for (let index = 0; index < node.values.length; index++) {
      const successor = successors.get(node.values[index]);
      if (successor === undefined) continue;
      node.setElement(index, successor);
      isChanged = true;
    }
  }
  if (isChanged) uniqueMetadata(module);
}
