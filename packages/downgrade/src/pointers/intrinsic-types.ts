/** What the pointers of intrinsics pointed to up to LLVM 14. Those that are not listed point to `i8`. */
import { type FunctionType, scalarTypeOf, type Type } from "@wyrm/ir-core";

/** The pointee of a parameter, or at index -1 of the result; null for `i8`. The signature's own pointers are `i8*`. */
type PointeeAt = (index: number, signature: FunctionType) => Type | null;

/** What is loaded, or else what is stored. */
function dataOf({ result, parameters }: FunctionType): Type {
  return result.kind === "void" ? parameters[0]! : result.kind === "struct" ? result.fields[0]! : result;
}

/** The pointer that is accessed is the first parameter that is not data, which may be made of pointers too. */
function accessing(pointeeOf: (data: Type) => Type): PointeeAt {
  return (index, signature) => {
    const { result, parameters } = signature;
    const first = result.kind === "void" ? 1 : 0;
    const scalar = parameters.findIndex((type, i) => i >= first && type.kind === "pointer");
    return index === (scalar < 0 ? first : scalar) ? pointeeOf(dataOf(signature)) : null;
  };
}

const wholeData = accessing((data) => data);
const oneLane = accessing(scalarTypeOf);

function at(indices: readonly number[], pointee: (signature: FunctionType) => Type): PointeeAt {
  return (index, signature) => (indices.includes(index) ? pointee(signature) : null);
}

const bytePointer = ({ context }: FunctionType): Type => context.typedPointerType(context.i8);
const emptyStruct = ({ context }: FunctionType): Type => context.structType([]);

/** Each pattern matches whole parts at the start of a name, after `llvm.`. */
const table: readonly (readonly [string, PointeeAt])[] = [
  ["(masked|vp).(load|store)", wholeData],
  ["(masked|vp).(gather|scatter|expandload|compressstore)|matrix.column(.major|wise)", oneLane],
  ["invariant.start", at([-1], emptyStruct)],
  ["invariant.end", at([0], emptyStruct)],
  ["gcroot|objc.((init|store|load|destroy)Weak(Retained)?|storeStrong)", at([0], bytePointer)],
  ["gcread|stackprotector", at([1], bytePointer)],
  ["gcwrite", at([2], bytePointer)],
  ["objc.((copy|move)Weak|arc.annotation)", at([0, 1], bytePointer)],
  ["swift.async.context.addr", at([-1], bytePointer)],

  ["aarch64.neon.(ld[234]r?|st[234])", wholeData],
  ["aarch64.neon.(ld|st)1x[234]|arm.neon.vld1x[234]", oneLane],
  ["aarch64.sve.(ld|st)(ff|nf|nt)?[1-4](r[oq])?|riscv.v[ls](s|[ou]x)?seg\\d(ff)?", oneLane],
  ["riscv.v[ls](e|eff|se|m|[ou]xei)", wholeData],
  ["amdgcn.(ds.(fadd|fmin|fmax|ordered)|((flat|global).)?atomic)|nvvm.(atomic|ld[gu].global)", wholeData],
  ["hexagon.(L2.loadw|S2.storew).locked", at([0], ({ context }) => context.i32)],
  ["hexagon.(L4.loadd|S4.stored).locked|nvvm.(cp.async.)?mbarrier", at([0], ({ context }) => context.i64)],
  ["hexagon.V6.v[LS]32U?b(.nt)?.n?pred.\\w+.128B", at([-1, 1], ({ context }) => context.vectorType(context.i32, 32))],
  ["hexagon.V6.v[LS]32U?b(.nt)?.n?pred", at([-1, 1], ({ context }) => context.vectorType(context.i32, 16))],
  ["wasm.(memory.)?atomic|x86.mmx.movnt.dq", at([0], ({ parameters }) => parameters[1]!)],
  ["s390.ntstg|nvvm.texsurf.handle(?!.internal)", at([1], ({ context }) => context.i64)],
  ["nvvm.texsurf.handle.internal", at([0], ({ context }) => context.i64)],
];

let patterns: RegExp[] | null = null;

export function pointeesOfIntrinsic(name: string): PointeeAt {
  patterns ??= table.map(([names]) => new RegExp(`^llvm\\.(${names.replaceAll(".", "\\.")})(\\.|$)`));
  return table[patterns.findIndex((pattern) => pattern.test(name))]?.[1] ?? (() => null);
}
