import {
  type BlockAddress,
  type Constant,
  type ConstantExpression,
  type ConstantInt,
  type ConstantSplat,
  type GlobalValue,
  IrError,
  type IrFunction,
  isGlobal,
  isZero,
  type Module,
  type Release,
  type Type,
} from "@wyrm/ir-core";
import { eras, expressionFlagBits, isUndefined, opcodes, quoteName } from "@wyrm/ir-core/internal";
import { floatText } from "./float-text.ts";
import { flagsText } from "./keywords.ts";
import { BAD_REFERENCE, Locals } from "./locals.ts";
import { type Output, SPACE } from "./output.ts";
import { textError } from "./refusals.ts";
import { SerialTable } from "./serial-table.ts";
import { COMMA } from "./spellings.ts";
import type { TypeWriter } from "./types.ts";

/** A longer splat keeps its short form, which LLVM reads as well, where LLVM would list the lanes. */
const MAX_LISTED_LANES = 1 << 16;
/** Bitcode shares the parts of a constant and text repeats them, so a small file can hold one with no end as text. */
const MAX_PARTS = 2 ** 27;

export class ConstantWriter {
  private readonly out: Output;
  private readonly types: TypeWriter;
  private readonly release: Release;
  /** For the constants that have no operands: each alone, and each after its type. */
  private readonly spellings = new SerialTable();
  private readonly typedSpellings = new SerialTable();
  private readonly partCounts = new SerialTable();
  private readonly definedGlobals = new SerialTable();
  private readonly globalNumbers = new Map<Constant, number>();
  /** For the functions that a `blockaddress` points into. */
  private readonly localsByFunction = new Map<IrFunction, Locals>();

  constructor(out: Output, types: TypeWriter, module: Module, release: Release) {
    this.out = out;
    this.types = types;
    this.release = release;
    for (const globals of [module.variables, module.aliases, module.ifuncs, module.functions]) {
      for (const global of globals) if (global.name === "") this.globalNumbers.set(global, this.globalNumbers.size);
    }
  }

  /** The name of a global, where it is defined or declared. */
  writeDefined(global: GlobalValue): void {
    this.definedGlobals.set(global.serial, 1);
    this.write(global);
  }

  writeTyped(constant: Constant): void {
    const known = this.typedSpellings.get(constant.serial);
    if (known !== 0) this.out.put(known);
    else this.writeUnspelled(constant, true);
  }

  write(constant: Constant): void {
    const known = this.spellings.get(constant.serial);
    if (known !== 0) this.out.put(known);
    else this.writeUnspelled(constant, false);
  }

  private writeUnspelled(constant: Constant, isTyped: boolean): void {
    const { out } = this;
    const { serial, type, operands } = constant;
    if (operands.length === 0 && constant.kind !== "bytes") {
      const text = this.leafText(constant);
      if (isTyped) out.put(this.typedSpellings.set(serial, out.spell(`${this.types.text(type)} ${text}`)));
      else out.put(this.spellings.set(serial, out.spell(text)));
      return;
    }
    if (this.partCount(constant) > MAX_PARTS) {
      throw new IrError("unsupported", null, `a constant would have more than ${MAX_PARTS} parts as text`);
    }
    if (isTyped) {
      this.types.write(type);
      out.byte(SPACE);
    }
    this.writeCompound(constant);
  }

  private leafText(constant: Constant): string {
    if (constant.kind === "int") return integerText(constant);
    if (constant.kind === "float") return floatText(constant);
    if (isGlobal(constant)) {
      return `@${constant.name === "" ? (this.globalNumbers.get(constant) ?? BAD_REFERENCE) : quoteName(constant.name)}`;
    }
    if (constant.kind !== "zero") return constant.kind;
    const { kind } = constant.type;
    return kind === "pointer" ? "null" : kind === "token" ? "none" : "zeroinitializer";
  }

  /** The mask of `shufflevector` lists its lanes even when they are equal, and since 17 has `poison` for `undef`. */
  writeMask(mask: Constant): void {
    const { out } = this;
    const { type } = mask;
    this.types.write(type);
    out.byte(SPACE);
    const unknown = this.release < 17 ? "undef" : "poison";
    const lanes = mask.kind === "splat" ? lanesOf(mask) : mask.kind === "aggregate" ? mask.operands : null;
    if (isUndefined(mask) || lanes?.every(isUndefined)) {
      out.text(unknown);
    } else if (lanes === null) {
      this.write(mask);
    } else {
      const texts = lanes.map((lane) => `${lane.type} ${lane.kind === "int" ? lane.compact : unknown}`);
      out.text(`<${texts.join(", ")}>`);
    }
  }

  private partCount({ serial, operands }: Constant): number {
    if (operands.length === 0) return 1;
    let count = this.partCounts.get(serial);
    if (count === 0) {
      count = 1;
      for (const operand of operands) count += this.partCount(operand);
      this.partCounts.set(serial, Math.min(count, MAX_PARTS + 1));
    }
    return count;
  }

  private writeCompound(constant: Constant): void {
    const { operands } = constant;
    switch (constant.kind) {
      case "bytes":
        this.out.text("c");
        this.out.quoted(constant.bytes);
        break;
      case "aggregate":
        this.writeList(operands, ...bracketsOf(constant.type));
        break;
      case "splat":
        this.writeSplat(constant);
        break;
      case "expression":
        this.writeExpression(constant);
        break;
      case "blockaddress":
        this.writeBlockAddress(constant);
        break;
      case "ptrauth":
        this.writeList(operands.slice(0, Math.max(2, operands.findLastIndex(isNonZero) + 1)), "ptrauth (", ")");
        break;
      default:
        if (constant.kind === "dso_local_equivalent" && this.release < 16) this.refuseEarly(operands[0] as GlobalValue);
        this.out.text(`${constant.kind} `);
        this.write(operands[0]!);
    }
  }

  /** Before 16, LLVM's parser crashes on the equivalent of a global that it has yet to meet. */
  private refuseEarly(global: GlobalValue): void {
    if (this.definedGlobals.get(global.serial) === 1) return;
    const what = `dso_local_equivalent ${this.leafText(global)} before that global`;
    throw textError(this.release, what, global.module.origin.locate(global.sourceOffset));
  }

  private writeList(constants: readonly Constant[], open: string, close: string): void {
    this.out.text(open);
    for (let i = 0; i < constants.length; i++) {
      if (i > 0) this.out.put(COMMA);
      this.writeTyped(constants[i]!);
    }
    this.out.text(close);
  }

  /** LLVM has the short form for numbers only. It reads it since 18, and writes it since 20. */
  private writeSplat(splat: ConstantSplat): void {
    const { release } = this;
    const { type, element, operands } = splat;
    const isNumber = element.kind === "int" || element.kind === "float";
    const lanes = isNumber && release >= 20 ? null : lanesOf(splat);
    if (lanes !== null) {
      this.writeList(lanes, "<", ">");
    } else if (release >= 18 && (isNumber || !type.isScalable)) {
      this.writeList(operands, "splat (", ")");
    } else {
      const vector = this.types.text(type);
      const empty = `${vector} ${eras.constants.has("poison", release) ? "poison" : "undef"}`;
      this.writeList(
        operands,
        `shufflevector (${vector} insertelement (${empty}, `,
        `, i64 0), ${empty}, <${type.isScalable ? "vscale x " : ""}${type.length} x i32> zeroinitializer)`,
      );
    }
  }

  private writeExpression(expression: ConstantExpression): void {
    const { out, types } = this;
    const { opcode, operands, predicate, inRange, inRangeIndex, sourceType, indices } = expression;
    out.text(opcode);
    out.text(flagsText(expressionFlagBits(expression)));
    if (predicate !== null) out.text(` ${predicate}`);
    if (inRange !== null) out.text(` inrange(${inRange.start}, ${inRange.end})`);
    out.text(" (");
    if (sourceType !== null) {
      types.write(sourceType);
      out.put(COMMA);
    }
    for (let i = 0; i < operands.length; i++) {
      if (i > 0) out.put(COMMA);
      if (i - 1 === inRangeIndex) out.text("inrange ");
      if (i === 2 && opcode === "shufflevector") this.writeMask(operands[i]!);
      else this.writeTyped(operands[i]!);
    }
    if (indices !== null) out.text(`, ${indices.join(", ")}`);
    if (opcodes[opcode].form === "cast") out.text(` to ${types.text(expression.type)}`);
    out.text(")");
  }

  private writeBlockAddress({ operands, block }: BlockAddress): void {
    const fn = block.parent;
    const locals = (fn && this.localsByFunction.get(fn)) ?? new Locals(this.out);
    if (fn !== null && !this.localsByFunction.has(fn)) {
      locals.enter(fn);
      this.localsByFunction.set(fn, locals);
    }
    this.out.text("blockaddress(");
    this.write(operands[0]!);
    this.out.put(COMMA);
    locals.writeBlock(block);
    this.out.text(")");
  }
}

function integerText({ type, compact }: ConstantInt): string {
  return String(type.bits === 1 ? compact !== 0 : compact);
}

function bracketsOf(type: Type): readonly [open: string, close: string] {
  if (type.kind === "struct") return type.isPacked ? ["<{ ", " }>"] : ["{ ", " }"];
  return type.kind === "array" ? ["[", "]"] : ["<", ">"];
}

function lanesOf({ type, element }: ConstantSplat): Constant[] | null {
  return type.isScalable || type.length > MAX_LISTED_LANES ? null : new Array<Constant>(type.length).fill(element);
}

function isNonZero(constant: Constant): boolean {
  return !isZero(constant);
}
