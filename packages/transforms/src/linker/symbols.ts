/** The globals of the linked module before they are made, and the rules for two of one name. */
import { type Constant, type GlobalValue, IrError, type Linkage, type Module } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";

/** One global of the result. When a later module has a better definition, only `source` changes. */
export interface LinkedSymbol {
  /** The global that it is made from. */
  source: GlobalValue;
  /** Whether the source's definition comes along, or only a declaration of it. */
  isDefined: boolean;
  /** Whether anything linked so far mentions it. */
  isMentioned: boolean;
  /** For an appending variable, the elements from every module. */
  readonly elements: Constant[];
}

export function newSymbol(source: GlobalValue, isDefined: boolean): LinkedSymbol {
  return { source, isDefined, isMentioned: false, elements: [] };
}

export function linkageOf({ source, isDefined }: LinkedSymbol): Linkage {
  return isDefined || source.linkage === "extern_weak" ? source.linkage : "external";
}

export function isLinkOnce(linkage: Linkage): boolean {
  return linkage === "linkonce" || linkage === "linkonce_odr";
}

function isWeak(linkage: Linkage): boolean {
  return linkage === "weak" || linkage === "weak_odr";
}

/** Whether an object file would hold its definition. */
export function isEmitted(symbol: LinkedSymbol): boolean {
  return symbol.isDefined && symbol.source.linkage !== "available_externally";
}

export function sizeOf(global: GlobalValue): number {
  return global.module.dataLayout.allocSize(global.valueType);
}

/** Whether a definition takes the place of the symbol of its name. Throws if both insist. */
export function prevails(incoming: GlobalValue, held: LinkedSymbol): boolean {
  const [mine, theirs] = [incoming.linkage, linkageOf(held)];
  if (mine === "appending" || theirs === "appending") return true;
  if (mine === "available_externally") return !held.isDefined;
  if (!isEmitted(held)) return true;
  const givesWay = isLinkOnce(theirs) || isWeak(theirs);
  if (mine === "common") return givesWay || (theirs === "common" && sizeOf(incoming) > sizeOf(held.source));
  if (isLinkOnce(mine) || isWeak(mine)) return isWeak(mine) && isLinkOnce(theirs);
  if (givesWay || theirs === "common") return true;
  throw clash(incoming, held.source, "is already defined");
}

/** Leaves both with only the promises that both make, whichever prevails. */
export function reconcile(incoming: GlobalValue, held: LinkedSymbol): void {
  const { source } = held;
  if (incoming.kind === "variable" && source.kind === "variable") {
    if (incoming.isDeclaration && !held.isDefined) source.isConstant &&= incoming.isConstant;
    if (incoming.linkage === "common" && linkageOf(held) === "common") {
      source.align = incoming.align = Math.max(source.align, incoming.align);
    }
  }
  if (source.visibility === "default" || incoming.visibility === "hidden") source.visibility = incoming.visibility;
  if (source.unnamedAddress === "unnamed_addr" || incoming.unnamedAddress === null) {
    source.unnamedAddress = incoming.unnamedAddress;
  }
  incoming.visibility = source.visibility;
  incoming.unnamedAddress = source.unnamedAddress;
}

/** An error at something in one of the inputs. */
export function linkError(module: Module, sourceOffset: number, problem: string): IrError {
  return new IrError("invalid", module.origin.locate(sourceOffset), problem);
}

/** How messages name an input. */
export function nameOf(module: Module): string {
  return module.origin.locate(-1)?.file || module.name || "another module";
}

/** An error at `incoming`, which ends by naming the module of `held`. */
export function clash(incoming: GlobalValue, held: GlobalValue, problem: string): IrError {
  const text = `@${quoteName(incoming.name)} ${problem} in ${nameOf(held.module)}`;
  return linkError(incoming.module, incoming.sourceOffset, text);
}
