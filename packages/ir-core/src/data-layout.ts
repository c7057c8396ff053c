import { invalid } from "./errors.ts";
import { limits } from "./limits.ts";
import { layoutTypeOf } from "./types/target-types.ts";
import type { StructType, Type } from "./types/types.ts";

/** Where a struct's fields lie, in bytes. */
export interface StructLayout {
  readonly size: number;
  /** The largest alignment of any field. */
  readonly align: number;
  readonly offsets: readonly number[];
}

/** In bytes. */
type Alignments = readonly [abi: number, preferred: number];

interface PointerSpec {
  readonly bits: number;
  readonly alignments: Alignments;
  readonly indexBits: number;
}

const DEFAULTS = "i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64-p:64:64";

/** A layout never changes, and the modules of one run mostly have the same few. */
const recentLayouts = new Map<string, DataLayout>();
const MAX_RECENT_LAYOUTS = 16;

/**
 * Sizes, alignments and address spaces, from a `target datalayout` string of any release. Sizes are exact up to
 * 2^53, and for a scalable type they are those at a `vscale` of 1. Asking about a type with no size is an error.
 */
export class DataLayout {
  /** The string that it was parsed from. Empty stands for LLVM's defaults. */
  readonly text: string;
  readonly isBigEndian: boolean;
  /** Where functions are. */
  readonly programAddressSpace: number;
  /** Where the stack is. */
  readonly allocaAddressSpace: number;
  /** Where variables are that a tool adds. */
  readonly globalsAddressSpace: number;
  private readonly scalars = {
    i: new Map<number, Alignments>(),
    f: new Map<number, Alignments>(),
    v: new Map<number, Alignments>(),
  };
  private readonly pointers = new Map<number, PointerSpec>();
  private readonly nonIntegral = new Set<number>();
  private aggregate: Alignments = [1, 1];
  private readonly structLayouts = new WeakMap<StructType, { fields: readonly Type[]; layout: StructLayout }>();

  private constructor(text: string) {
    const settings = { order: "e", P: 0, A: 0, G: 0 };
    for (const spec of `${DEFAULTS}${text === "" ? "" : "-"}${text}`.split("-")) {
      if (spec === "e" || spec === "E") settings.order = spec;
      else if (/^[PAG]\d+$/.test(spec)) settings[spec[0] as "P" | "A" | "G"] = addressSpaceIn(spec, spec.slice(1));
      else if (spec !== "") this.readSpec(spec);
    }
    this.text = text;
    this.isBigEndian = settings.order === "E";
    this.programAddressSpace = settings.P;
    this.allocaAddressSpace = settings.A;
    this.globalsAddressSpace = settings.G;
  }

  /** Throws if no release accepts `text`. The verifier checks that LLVM 22 does. */
  static parse(text: string): DataLayout {
    const layout = recentLayouts.get(text) ?? new DataLayout(text);
    if (recentLayouts.size === MAX_RECENT_LAYOUTS) recentLayouts.clear();
    recentLayouts.set(text, layout);
    return layout;
  }

  private readSpec(spec: string): void {
    const [head = "", ...rest] = spec.split(":");
    // Native widths, stack and function alignment, mangling and the old stack-object rule change no size or offset.
    if (/^(n\d+(:\d+)*|S\d+|F[in]\d+|m:[aelmowx]|s\d*(:\d+)*)$/.test(spec)) return;
    const pointer = /^p([eu]*)(\d*)(\(\w+\))?$/.exec(head);
    const numbers = rest.map((part) => (/^\d{1,8}$/.test(part) ? Number(part) : badSpec(spec)));
    if (head === "ni" && rest.length > 0) {
      for (const space of numbers) this.nonIntegral.add(space);
    } else if (pointer !== null && numbers.length >= 2 && numbers.length <= 4 && numbers[0]! > 0) {
      const [bits, abi, preferred, indexBits = bits] = numbers as [number, number, number?, number?];
      const space = addressSpaceIn(spec, pointer[2]!);
      this.pointers.set(space, { bits, alignments: alignmentsIn(spec, abi, preferred), indexBits });
      if (pointer[1] !== "") this.nonIntegral.add(space);
    } else if (/^(a\d*|[ifv][1-9]\d{0,7})$/.test(head) && numbers.length >= 1 && numbers.length <= 2) {
      const alignments = alignmentsIn(spec, numbers[0]!, numbers[1]);
      if (head[0] === "a") this.aggregate = alignments;
      else this.scalars[head[0] as "i" | "f" | "v"].set(Number(head.slice(1)), alignments);
    } else {
      badSpec(spec);
    }
  }

  private pointerSpec(addressSpace: number): PointerSpec {
    return this.pointers.get(addressSpace) ?? this.pointers.get(0)!;
  }

  /** The width of a pointer in memory. */
  pointerBits(addressSpace = 0): number {
    return this.pointerSpec(addressSpace).bits;
  }

  /** The width in which `getelementptr` computes offsets. */
  indexBits(addressSpace = 0): number {
    return this.pointerSpec(addressSpace).indexBits;
  }

  /** Whether pointers in this address space have no stable integer value. */
  isNonIntegral(addressSpace: number): boolean {
    return this.nonIntegral.has(addressSpace);
  }

  /** The bits that hold a value, without padding: 1 for `i1`, 80 for `x86_fp80`. */
  sizeInBits(type: Type): number {
    switch (type.kind) {
      case "integer":
      case "float":
        return type.bits;
      case "pointer":
        return this.pointerBits(type.addressSpace);
      case "vector":
        return type.length * this.sizeInBits(type.element);
      case "array":
        return type.length * this.allocSize(type.element) * 8;
      case "struct":
        return this.structLayout(type).size * 8;
      case "target":
        return this.sizeInBits(layoutTypeOf(type) ?? noSize(type));
      case "x86_mmx":
        return 64;
      case "x86_amx":
        return 8192;
      default:
        return noSize(type);
    }
  }

  /** The bytes that a store may write. */
  storeSize(type: Type): number {
    return Math.ceil(this.sizeInBits(type) / 8);
  }

  /** The bytes from one element of an array to the next: C's `sizeof`. */
  allocSize(type: Type): number {
    return alignUp(this.storeSize(type), this.abiAlign(type));
  }

  /** In bytes. It is what a `load` or `store` without `align` has. */
  abiAlign(type: Type): number {
    return this.alignment(type, 0);
  }

  /** In bytes. It is what an `alloca` without `align` has. */
  preferredAlign(type: Type): number {
    return this.alignment(type, 1);
  }

  private alignment(type: Type, which: 0 | 1): number {
    switch (type.kind) {
      case "integer":
        return this.integerAlignments(type.bits)[which];
      case "pointer":
        return this.pointerSpec(type.addressSpace).alignments[which];
      case "array":
        return this.alignment(type.element, which);
      case "struct":
        return type.isPacked && which === 0 ? 1 : Math.max(this.aggregate[which], this.structLayout(type).align);
      case "target":
        return this.alignment(layoutTypeOf(type) ?? noSize(type), which);
      case "x86_amx":
        return 64;
      default: {
        const stated = this.scalars[type.kind === "float" ? "f" : "v"].get(this.sizeInBits(type));
        return stated?.[which] ?? 2 ** Math.ceil(Math.log2(this.storeSize(type)));
      }
    }
  }

  /** A width that is not listed aligns like the next wider one, or failing that the widest. */
  private integerAlignments(bits: number): Alignments {
    const { i } = this.scalars;
    const exact = i.get(bits);
    if (exact !== undefined) return exact;
    const widths = [...i.keys()].sort((a, b) => a - b);
    return i.get(widths.find((width) => width > bits) ?? widths.at(-1)!)!;
  }

  /** A struct's size, and where its fields lie. */
  structLayout(type: StructType): StructLayout {
    const known = this.knownLayout(type);
    if (known !== null) return known;
    // Named structs can nest without limit, so the inner ones are laid out first from a stack of our own.
    const open = new Set([type]);
    for (const stack = [{ struct: type, next: 0 }]; stack.length > 0; ) {
      const top = stack.at(-1)!;
      let field = top.struct.fields[top.next++];
      while (field?.kind === "array") field = field.element;
      if (field === undefined) {
        this.structLayouts.set(top.struct, { fields: top.struct.fields, layout: this.layOut(top.struct) });
        open.delete(stack.pop()!.struct);
      } else if (field.kind === "struct" && this.knownLayout(field) === null) {
        if (open.has(field)) noSize(field);
        open.add(field);
        stack.push({ struct: field, next: 0 });
      }
    }
    return this.knownLayout(type)!;
  }

  private knownLayout(type: StructType): StructLayout | null {
    const known = this.structLayouts.get(type);
    return known?.fields === type.fields ? known.layout : null;
  }

  private layOut(type: StructType): StructLayout {
    if (type.isOpaque) noSize(type);
    let size = 0;
    let align = 1;
    const offsets = type.fields.map((field) => {
      const fieldAlign = type.isPacked ? 1 : this.abiAlign(field);
      const offset = alignUp(size, fieldAlign);
      size = offset + this.allocSize(field);
      align = Math.max(align, fieldAlign);
      return offset;
    });
    return { size: alignUp(size, align), align, offsets };
  }
}

function alignUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}

function noSize(type: Type): never {
  throw invalid(`${type} has no size`);
}

function badSpec(spec: string): never {
  throw invalid(`the data layout has a malformed part, ${JSON.stringify(spec)}`);
}

function addressSpaceIn(spec: string, digits: string): number {
  return Number(digits) <= limits.addressSpace ? Number(digits) : badSpec(spec);
}

function alignmentsIn(spec: string, abi: number, preferred = 0): Alignments {
  const bytes = (bits: number): number =>
    bits % 8 === 0 && (bits & (bits - 1)) === 0 ? Math.max(1, bits / 8) : badSpec(spec);
  return [bytes(abi), bytes(preferred || abi)];
}
