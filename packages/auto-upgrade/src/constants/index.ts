/** Folds constant expressions as LLVM 22 does, and gets rid of those that it no longer has. */
import { type Constant, type Instruction, type IrFunction, isConstant } from "@wyrm/ir-core";
import { allNodes, mapConstantsOf, placed, quoteName, rawInstruction, uniqueMetadata } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { expandRemoved } from "./expand.ts";
import { Folder } from "./folder.ts";

export { constantRules } from "./rules.ts";

type ConstantMap = (constant: Constant) => Constant;

export function upgradeConstants(upgrade: Upgrade): void {
  const { module } = upgrade;
  const folder = new Folder(upgrade);
  const describe: ConstantMap = (constant) => (constant.operands.length === 0 ? constant : folder.describe(constant));
  try {
    for (const global of module.globals) {
      const role = global.kind === "variable" ? "initializer" : "definition";
      folder.sourceOffset = global.sourceOffset;
      mapConstantsOf(global, (constant) => folder.require(constant, () => `the ${role} of @${quoteName(global.name)}`));
    }
    for (const fn of module.functions) {
      if (upgrade.constantUsers.has(fn) && foldBody(fn, folder, describe)) expandRemoved(fn, folder, upgrade);
    }
    if (foldNodes(upgrade, folder)) uniqueMetadata(module);
  } catch (error) {
    throw placed(error, () => module.origin.locate(folder.sourceOffset));
  }
}

/** Returns whether any removed expression is left. */
function foldBody(fn: IrFunction, folder: Folder, describe: ConstantMap): boolean {
  let hasRemoved = false;
  for (let block = fn.entry; block !== null; block = block.next) {
    for (let at: Instruction | null = block.first; at !== null; at = at.next) {
      const { operands, debugRecords } = rawInstruction(at);
      folder.sourceOffset = at.sourceOffset;
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index]!;
        if (!isConstant(operand)) {
          if (operand.kind === "metadata") mapConstantsOf(operand, describe);
        } else if (operand.operands.length > 0) {
          const folded = folder.fold(operand);
          if (folded !== operand) at.setOperand(index, folded);
          hasRemoved ||= folder.findRemoved(folded) !== null;
        }
      }
      for (const record of debugRecords) mapConstantsOf(record, describe);
    }
  }
  return hasRemoved;
}

/** Returns whether any node changed. */
function foldNodes({ module }: Upgrade, folder: Folder): boolean {
  let hasChanged = false;
  for (const node of allNodes(module)) {
    const { values } = node;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (!isConstant(value) || value.operands.length === 0) continue;
      folder.sourceOffset = node.sourceOffset;
      const described = folder.describe(value);
      if (described === value) continue;
      node.setElement(index, described);
      hasChanged = true;
    }
  }
  return hasChanged;
}
