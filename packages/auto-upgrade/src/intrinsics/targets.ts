/** Old forms of target intrinsics that LLVM 22 refuses. It upgrades all others itself when it reads them. */
import {
  type AnyCallInstruction,
  constantInt,
  isConstant,
  isNode,
  type Module,
  undefOf,
  type Value,
} from "@wyrm/ir-core";
import { invalid, mangleType } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { moveAttributes, type Rewrite, redirect, takes } from "./editing.ts";

/** There is no table of target intrinsics, so the arguments give the signature. */
function retargetByName(module: Module, call: AnyCallInstruction, name: string, values: readonly Value[]): void {
  const signature = module.context.functionType(
    call.type,
    values.map(({ type }) => type),
  );
  const callee = module.getGlobal(name) ?? module.addFunction(name, signature);
  if (callee.kind !== "function" || callee.valueType !== signature) {
    throw invalid(`@${name} is already defined, and not as ${signature}`);
  }
  redirect(call, callee, values);
}

function upgradeCachedLoad(call: AnyCallInstruction, { module }: Upgrade, [, name]: RegExpExecArray): void {
  const pointer = call.operands[0]!;
  const attachment = call.getMetadata("align");
  const stated = isNode(attachment, "tuple") ? attachment.elements[0] : null;
  const bytes = isConstant(stated) && stated.kind === "int" ? stated.unsigned : module.dataLayout.abiAlign(call.type);
  call.setMetadata("align", null);
  const symbol = `llvm.${name}.${mangleType(call.type)}.${mangleType(pointer.type)}`;
  retargetByName(module, call, symbol, [pointer, constantInt(module.context.i32, bytes)]);
}

function upgradeSlide(call: AnyCallInstruction, { module }: Upgrade, [name]: RegExpExecArray): void {
  moveAttributes(call, [-1, 0, 1]);
  retargetByName(module, call, `llvm.${name}`, [undefOf(call.operands[0]!.type), ...call.arguments]);
}

export const targetChanges: readonly Rewrite[] = [
  {
    rule: {
      id: "mips-slides",
      release: 3.5,
      change: "`llvm.mips.sld` and `sldi` gained an argument for the register that they slide into.",
      action: "Old calls pass `undef`, as that register held nothing in particular.",
    },
    names: /^mips\.sldi?\.[bhwd]$/,
    isOld: takes(2),
    rewrite: upgradeSlide,
  },
  {
    rule: {
      id: "nvptx-load-alignment",
      release: 3.6,
      change: "`llvm.nvvm.ldu.global` and `ldg.global` gained an alignment argument.",
      action: "Old calls pass their `!align`, or else the ABI alignment of what they load.",
    },
    names: /^(nvvm\.ld[ug]\.global\.[fip])(\.|$)/,
    isOld: takes(1),
    rewrite: upgradeCachedLoad,
  },
];
