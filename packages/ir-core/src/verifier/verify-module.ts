import type { IrFunction } from "../function.ts";
import type { Module } from "../module.ts";
import { loadBodies } from "../reader-support.ts";
import { checkAliases, checkIFuncs } from "./aliases.ts";
import { BodyChecker } from "./body.ts";
import { dataLayoutProblem } from "./data-layout.ts";
import type { Fault } from "./faults.ts";
import { checkDeoptimizeDeclarations, checkFunction } from "./functions.ts";
import { checkVariable } from "./globals.ts";
import { checkNamedMetadata } from "./named-metadata.ts";
import { Verification } from "./verification.ts";

/**
 * Every rule of LLVM 22 that the module breaks, in the order of the input; none if it is valid. Legacy IR is a
 * fault too, so upgrade first. If every fault `concernsDebugInfo`, LLVM would call `stripDebugInfo` and verify again.
 */
export function verifyModule(module: Module): Fault[] {
  // Lazy bodies bring nodes and constants of their own, which the tables below must have room for.
  loadBodies(module);
  const verification = new Verification(module);
  const { log, types } = verification;

  log.report(dataLayoutProblem(module.dataLayout.text), module.origin.declarationOffsets.get("datalayout"));
  const bodies = new BodyChecker(verification);
  for (const fn of module.functions) {
    checkFunction(fn, verification);
    bodies.check(fn);
  }
  checkDeoptimizeDeclarations(verification);
  for (const variable of module.variables) checkVariable(variable, verification);
  checkAliases(verification);
  checkIFuncs(verification);
  checkNamedMetadata(verification);
  for (const struct of module.structs) log.report(types.structProblem(struct), struct.sourceOffset);
  return log.takeFaults(module.origin);
}

/**
 * A function that verifies one function of the module, again and again while bodies change, at a cost that depends on
 * that function alone. It examines each type, constant and node only once, so it does not notice that one has been
 * edited or that a global has been removed: make a new one then.
 */
export function functionVerifier(module: Module): (fn: IrFunction) => Fault[] {
  const verification = new Verification(module);
  const bodies = new BodyChecker(verification);
  return (fn) => {
    void fn.entry;
    verification.metadata.grow();
    checkFunction(fn, verification);
    bodies.check(fn);
    return verification.log.takeFaults(module.origin);
  };
}
