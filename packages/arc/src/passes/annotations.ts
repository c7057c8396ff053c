/** Conventions that C spells as `__attribute__((annotate("rc.sig=ob>o")))`. */

import {
  type Constant,
  constantAggregate,
  type GlobalVariable,
  type IrError,
  type IrFunction,
  isCall,
  type Module,
  textOfBytes,
} from "@wyrm/ir-core";
import { setParameterConvention, setResultConvention } from "../model/conventions.ts";
import { refusal } from "../model/refusal.ts";

const PREFIX = "rc.sig=";
const SIGNATURE = /^([ob-]*)>(o|b\d+|-)$/;
const CONVENTIONS = { o: "owned", b: "borrowed", "-": null } as const;

function tableOf(module: Module): GlobalVariable | null {
  const table = module.getGlobal("llvm.global.annotations");
  return table?.kind === "variable" ? table : null;
}

/** What follows the prefix, if the entry is one of ours. */
function signatureIn(entry: Constant): string | null {
  const holder = entry.operands[1];
  const bytes = holder?.kind === "variable" ? holder.initializer : null;
  const text = bytes?.kind === "bytes" ? textOfBytes(bytes.bytes).replace(/\0$/, "") : "";
  return text.startsWith(PREFIX) ? text.slice(PREFIX.length) : null;
}

export function hasAnnotations(module: Module): boolean {
  return tableOf(module)?.initializer?.operands.some((entry) => signatureIn(entry) !== null) ?? false;
}

/** Turns the annotations into attributes on their functions and on each call of them, and removes them. */
export function importAnnotations(module: Module): number {
  const table = tableOf(module);
  const entries = table?.initializer?.operands ?? [];
  const ours = entries.filter((entry) => signatureIn(entry) !== null);
  if (table === null || ours.length === 0) return 0;
  const seen = new Map<IrFunction, string>();
  for (const entry of ours) {
    const [fn, signature] = [entry.operands[0]!, signatureIn(entry)!];
    const fail = (problem: string): IrError => {
      const at = ("sourceOffset" in fn ? fn : table).sourceOffset;
      const where = "name" in fn ? ` on @${fn.name}` : "";
      return refusal(module, at, `the annotation ${JSON.stringify(PREFIX + signature)}${where} ${problem}`);
    };
    if (fn.kind !== "function") throw fail("is not on a function");
    if ((seen.get(fn) ?? signature) !== signature) throw fail(`contradicts "${PREFIX}${seen.get(fn)}"`);
    seen.set(fn, signature);
    apply(fn, signature, fail);
  }

  table.remove();
  const rest = entries.filter((entry) => signatureIn(entry) === null);
  if (rest.length > 0) {
    const list = constantAggregate(module.context.arrayType(rest[0]!.type, rest.length), rest);
    Object.assign(module.addVariable(table.name, list.type, list), { linkage: table.linkage, section: table.section });
  }
  // The annotation's text, and the name of its source file.
  for (const text of new Set(ours.flatMap(({ operands }) => operands.slice(1)))) {
    if (text.kind === "variable" && text.hasLocalLinkage && text.users.length === 0) text.remove();
  }
  return seen.size;
}

function apply(fn: IrFunction, signature: string, fail: (problem: string) => IrError): void {
  const [, letters, result] = SIGNATURE.exec(signature) ?? [];
  if (letters === undefined || result === undefined) {
    throw fail("must be o, b or - for each parameter, then >, then o, bN or - for the result");
  }
  if (letters.length !== fn.arguments.length) {
    throw fail(`describes ${letters.length} parameters, but in IR the function has ${fn.arguments.length}`);
  }
  const calls = fn.users.flatMap((user) =>
    "kind" in user && user.kind === "instruction" && isCall(user) && user.calledFunction === fn ? [user] : [],
  );
  for (const holder of [fn, ...calls]) {
    for (const [index, letter] of [...letters].entries()) {
      setParameterConvention(holder, index, CONVENTIONS[letter as keyof typeof CONVENTIONS]);
    }
    setResultConvention(holder, result === "-" ? null : result === "o" ? "owned" : { lender: Number(result.slice(1)) });
  }
}
