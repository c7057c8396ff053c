/** Reads the records of constants that are made of other constants: aggregates, expressions and their kin. */
import {
  type Constant,
  constantAggregate,
  constantExpression,
  constantWrapper,
  type ExpressionDetails,
  type Flag,
  isGlobal,
  type Opcode,
  scalarTypeOf,
  type Type,
  zeroOf,
} from "@wyrm/ir-core";
import { blockAddressIn, flagsOf, invalid, memberTypeOf } from "@wyrm/ir-core/internal";
import { ConstantCode } from "../format/codes.ts";
import { castOpcodes, decodeFlags } from "../format/encodings.ts";
import type { BlockAddresses } from "./block-addresses.ts";
import { binaryOpcodeOf, checkOperation, compareOpcodeOf, predicateOf, unaryOpcodeOf } from "./operations.ts";
import { takeRange, takeWidth } from "./ranges.ts";
import { decode, type Source } from "./source.ts";
import { pointeeOf, type ValueTable } from "./values.ts";

/** How to make a constant once its operands exist. */
export interface Recipe {
  readonly operandIds: readonly number[];
  readonly make: (operands: readonly Constant[]) => Constant;
}

export function readRecipe(source: Source, type: Type, values: ValueTable, blocks: BlockAddresses): Recipe {
  const { code } = source.record;
  switch (code) {
    case ConstantCode.AGGREGATE:
      return { operandIds: source.takeRest(), make: (members) => makeAggregate(type, members, values) };
    case ConstantCode.BLOCKADDRESS: {
      const fn = values.get(takeTypedId(source));
      if (fn.kind !== "function") throw invalid("expected a function in a block address");
      if (type.kind !== "pointer") throw invalid(`a block address cannot have type ${type}`);
      const block = blocks.blockOf(fn, source.take());
      return { operandIds: [], make: () => blockAddressIn(type, fn, block) };
    }
    case ConstantCode.DSO_LOCAL_EQUIVALENT:
    case ConstantCode.NO_CFI_VALUE: {
      const kind = code === ConstantCode.NO_CFI_VALUE ? "no_cfi" : "dso_local_equivalent";
      const global = values.get(takeTypedId(source));
      if (!isGlobal(global)) throw invalid(`expected a global in ${kind}`);
      return { operandIds: [], make: () => constantWrapper(kind, [global]) };
    }
    case ConstantCode.PTRAUTH:
    case ConstantCode.PTRAUTH2: {
      const noSymbol = code === ConstantCode.PTRAUTH ? [zeroOf(source.context.ptr)] : [];
      return {
        operandIds: source.takeRest(),
        make: (operands) => constantWrapper("ptrauth", operands.concat(noSymbol)),
      };
    }
    case ConstantCode.CE_GEP_OLD:
    case ConstantCode.CE_INBOUNDS_GEP:
    case ConstantCode.CE_GEP_WITH_INRANGE_INDEX_OLD:
    case ConstantCode.CE_GEP_WITH_INRANGE:
    case ConstantCode.CE_GEP:
      return readAddress(source, type);
    default:
      return readOperation(source, type);
  }
}

function makeAggregate(type: Type, members: readonly Constant[], values: ValueTable): Constant {
  if ((type.kind !== "struct" || type.isOpaque) && type.kind !== "array" && type.kind !== "vector") {
    throw invalid(`a list of constants cannot have type ${type}`);
  }
  members.forEach((member, index) => {
    values.expectType(member, memberTypeOf(type, index) ?? member.type);
  });
  return constantAggregate(type, members);
}

/** The id of a value after that of its type. The value itself knows its type, so that one is only checked. */
function takeTypedId(source: Source): number {
  source.takeType();
  return source.take();
}

function expression(opcode: Opcode, type: Type, operandIds: readonly number[], details?: ExpressionDetails): Recipe {
  const make = (operands: readonly Constant[]): Constant => {
    checkOperation(opcode, type, operands, details?.sourceType);
    return constantExpression(opcode, type, operands, details);
  };
  return { operandIds, make };
}

function flagsIn(opcode: Opcode, operand: number): readonly Flag[] {
  return flagsOf(decodeFlags(opcode, operand));
}

function readAddress(source: Source, type: Type): Recipe {
  const { code, count, low } = source.record;
  const hasFlags = code !== ConstantCode.CE_GEP_OLD && code !== ConstantCode.CE_INBOUNDS_GEP;
  // Before 3.7 there were only pairs of a type and a value, the pointer's first.
  const sourceType =
    hasFlags || count % 2 === 1 || count === 0 ? source.takeType() : pointeeOf(scalarTypeOf(source.type(low[0]!)));
  let flags = hasFlags ? source.take() : code === ConstantCode.CE_INBOUNDS_GEP ? 1 : 0;
  let inRangeIndex = null;
  let inRange = null;
  if (code === ConstantCode.CE_GEP_WITH_INRANGE_INDEX_OLD) {
    inRangeIndex = flags >>> 1;
    flags &= 1;
  } else if (code === ConstantCode.CE_GEP_WITH_INRANGE) {
    const { lower, upper } = takeRange(source, takeWidth(source));
    inRange = { start: lower, end: upper };
  }
  const operandIds = [takeTypedId(source)];
  while (source.remaining > 0) operandIds.push(takeTypedId(source));
  if (inRangeIndex !== null && inRangeIndex >= operandIds.length - 1) {
    throw invalid(`expected inrange on one of ${operandIds.length - 1} indices, found it on number ${inRangeIndex}`);
  }
  if (scalarTypeOf(type).kind !== "pointer") throw invalid(`getelementptr cannot have type ${type}`);
  const details = { sourceType, flags: flagsIn("getelementptr", flags), inRange, inRangeIndex };
  return expression("getelementptr", type, operandIds, details);
}

/** An index had no type of its own while it was always an `i32`. */
function takeLaneId(source: Source): number {
  return source.remaining > 1 ? takeTypedId(source) : source.take();
}

function readOperation(source: Source, type: Type): Recipe {
  switch (source.record.code) {
    case ConstantCode.CE_CAST:
      return expression(decode(castOpcodes, source.take(), "a cast"), type, [takeTypedId(source)]);
    case ConstantCode.CE_BINOP: {
      const opcode = binaryOpcodeOf(source.take(), type);
      const operandIds = [source.take(), source.take()];
      // Constants never had fast-math flags.
      const flags = scalarTypeOf(type).kind === "integer" ? flagsIn(opcode, source.takeOr(0)) : [];
      return expression(opcode, type, operandIds, { flags });
    }
    case ConstantCode.CE_UNOP:
      return expression(unaryOpcodeOf(source.take()), type, [source.take()]);
    case ConstantCode.CE_SELECT:
      return expression("select", type, source.takeRest());
    case ConstantCode.CE_EXTRACTELT:
      return expression("extractelement", type, [takeTypedId(source), takeLaneId(source)]);
    case ConstantCode.CE_INSERTELT:
      return expression("insertelement", type, [source.take(), source.take(), takeLaneId(source)]);
    case ConstantCode.CE_SHUFFLEVEC:
      return expression("shufflevector", type, source.takeRest());
    case ConstantCode.CE_SHUFVEC_EX:
      return expression("shufflevector", type, [takeTypedId(source), source.take(), source.take()]);
    case ConstantCode.CE_CMP: {
      const operandIds = [takeTypedId(source), source.take()];
      const code = source.take();
      return expression(compareOpcodeOf(code), type, operandIds, { predicate: predicateOf(code) });
    }
    default:
      throw source.unknownRecord();
  }
}
