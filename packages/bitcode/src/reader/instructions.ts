/** Turns the record of an instruction into one that is in no block yet. */
import type { RawInstruction } from "@wyrm/ir-core/internal";
import { FunctionCode } from "../format/codes.ts";
import type { Body } from "./body.ts";
import * as calls from "./call-instructions.ts";
import * as control from "./control-instructions.ts";
import * as memory from "./memory-instructions.ts";
import * as computing from "./value-instructions.ts";

type Reader = (body: Body) => RawInstruction;

const readersByName = {
  BINOP: computing.readBinary,
  UNOP: computing.readUnary,
  FREEZE: computing.readFreeze,
  CAST: computing.readCast,
  CMP: computing.readCompare,
  CMP2: computing.readCompare,
  SELECT: computing.readSelect,
  VSELECT: computing.readSelect,
  PHI: computing.readPhi,
  EXTRACTELT: computing.readExtractElement,
  INSERTELT: computing.readInsertElement,
  SHUFFLEVEC: computing.readShuffle,
  EXTRACTVAL: computing.readExtractValue,
  INSERTVAL: computing.readInsertValue,
  VAARG: computing.readVariadicArgument,
  ALLOCA: memory.readAlloca,
  GEP: memory.readAddress,
  GEP_OLD: memory.readAddress,
  INBOUNDS_GEP_OLD: memory.readAddress,
  LOAD: memory.readLoad,
  LOADATOMIC: memory.readLoad,
  STORE: memory.readStore,
  STORE_OLD: memory.readStore,
  STOREATOMIC: memory.readStore,
  STOREATOMIC_OLD: memory.readStore,
  FENCE: memory.readFence,
  CMPXCHG: memory.readCompareExchange,
  CMPXCHG_OLD: memory.readCompareExchange,
  ATOMICRMW: memory.readAtomicUpdate,
  ATOMICRMW_OLD: memory.readAtomicUpdate,
  CALL: calls.readCall,
  INVOKE: calls.readInvoke,
  CALLBR: calls.readCallBranch,
  RET: control.readReturn,
  BR: control.readBranch,
  SWITCH: control.readSwitch,
  INDIRECTBR: control.readIndirectBranch,
  UNREACHABLE: control.readDeadEnd,
  UNWIND: control.readDeadEnd,
  RESUME: control.readResume,
  LANDINGPAD: control.readLandingPad,
  LANDINGPAD_OLD: control.readLandingPad,
  CATCHSWITCH: control.readCatchSwitch,
  CATCHPAD: control.readFuncletPad,
  CLEANUPPAD: control.readFuncletPad,
  CATCHRET: control.readFuncletReturn,
  CLEANUPRET: control.readFuncletReturn,
} satisfies { readonly [name in keyof typeof FunctionCode]?: Reader };

const readersByCode: (Reader | undefined)[] = [];
for (const [name, reader] of Object.entries(readersByName)) {
  readersByCode[FunctionCode[name as keyof typeof readersByName]] = reader;
}

/** Null if the current record is not that of an instruction. */
export function readInstruction(body: Body, code: number): RawInstruction | null {
  const reader = readersByCode[code];
  return reader === undefined ? null : reader(body);
}
