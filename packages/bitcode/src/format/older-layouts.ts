/** The records of debug-info nodes that are not simply a shorter form of the current one. */
import type { DIKind, Release } from "@wyrm/ir-core";
import { type FieldLayout, nodeLayouts } from "./metadata-layouts.ts";

type Fields = readonly FieldLayout[];

/** An operand that is skipped, and written as 0. */
const other: FieldLayout = [null, "uint"];

/** The current fields with these names, in this order. A dash is `other`, and `name:codec` a field that has gone or changed. */
function pick(kind: DIKind, names: string): Fields {
  const current: Fields = nodeLayouts[kind].fields;
  return names.split(" ").map((word) => {
    const [name, codec] = word.split(":");
    if (codec !== undefined) return [name, codec] as FieldLayout;
    return current.find((field) => field[0] === name) ?? other;
  });
}

const SUBPROGRAM_START =
  "scope name linkageName file line type spFlags:DISPFlagLocalToUnit spFlags:DISPFlagDefinition scopeLine " +
  "containingType spFlags:virtuality virtualIndex flags spFlags:DISPFlagOptimized";
const SUBPROGRAM_END = "templateParams declaration retainedNodes thisAdjustment thrownTypes";
const GLOBAL_START = "scope name linkageName file line type isLocal isDefinition";
const UNIT_WITHOUT_DWO_ID =
  "language file producer isOptimized flags runtimeVersion splitDebugFilename emissionKind enums retainedTypes " +
  "subprograms globals imports";
const LOCAL_FIELDS = "scope name file line type arg flags";

/** `count` includes the header. */
function olderNames(kind: DIKind, header: number, count: number): string | null {
  switch (kind) {
    case "DISubprogram": {
      if ((header & 4) !== 0) return null;
      const link = (header & 2) !== 0 ? " unit" : count >= 19 ? " function:ref" : "";
      return `${SUBPROGRAM_START}${link} ${SUBPROGRAM_END}`;
    }
    case "DIGlobalVariable":
      return header >>> 1 >= 2
        ? null
        : `${GLOBAL_START} ${header >>> 1 === 0 ? "variable:ref" : "-"} declaration align`;
    case "DILocalVariable":
      // A tag came first, and for a while `inlinedAt` last.
      return (header & 2) !== 0 || count <= 8 ? null : `- ${LOCAL_FIELDS}${count > 9 ? " -" : ""}`;
    case "DISubrange":
      return header >>> 1 >= 2 ? null : `${header >>> 1 === 0 ? "count:int" : "count"} lowerBound:rotated`;
    case "DICompileUnit":
      return count === 14 ? UNIT_WITHOUT_DWO_ID : null;
    case "DINamespace":
      return count === 5 ? "scope file:ref name line:uint" : null;
    case "DIModule":
      return count >= 8 ? null : `scope name configMacros includePath${count > 5 ? " isysroot:string" : ""} apinotes`;
    case "DITemplateValueParameter":
      return count === 5 ? "tag name type value" : null;
    case "DIStringType":
      return count === 8 ? "tag name stringLength stringLengthExpression size align encoding" : null;
    case "DIImportedEntity":
      // The line is of no use without the file.
      return count === 6 ? "tag scope entity - name" : null;
    default:
      return null;
  }
}

const picked = new Map<string, Fields>();

/** The fields of a record in an older layout, or null if it has the current one. */
export function olderFields(kind: DIKind, header: number, count: number): Fields | null {
  const names = olderNames(kind, header, count);
  if (names === null) return null;
  const fields = picked.get(names) ?? pick(kind, names);
  picked.set(names, fields);
  return fields;
}

/** The fields that a release from 7 on writes after this header. */
export function fieldsOfRelease(kind: DIKind, header: number, release: Release): Fields {
  const isKnown = ([, , since]: FieldLayout): boolean => since === undefined || since <= release;
  const known = (nodeLayouts[kind].fields as Fields).filter(isKnown);
  // `isysroot` has gone, so the current fields do not count it.
  const count = 1 + known.length + (kind === "DIModule" && release < 11 ? 1 : 0);
  return olderFields(kind, header, count)?.filter(isKnown) ?? known;
}
