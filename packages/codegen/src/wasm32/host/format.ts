/** C's format strings. Where C leaves a choice, as for `%p` and `%a`, the output is glibc's. */
import { IrError } from "@wyrm/ir-core";
import { quoteString, unpackFloat } from "@wyrm/ir-core/internal";
import { alignUp, ByteWriter } from "../../data/byte-writer.ts";
import type { CTypes } from "./c-types.ts";
import { floatStyles } from "./float-digits.ts";
import { addressOf, type Memory } from "./memory.ts";

interface Conversion {
  readonly text: string;
  readonly flags: string;
  readonly width: number;
  /** -1 if there is none. */
  readonly precision: number;
  readonly length: string;
  readonly letter: string;
}

const [PERCENT, SPACE] = [0x25, 0x20];
const CONVERSION = /^%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?(hh?|ll?|[jztL]|w(?:8|16|32|64)|)([diouxXbBfFeEgGaAcspn%])$/;
/** What can stand between `%` and the letter. */
const INNER = new Set(new TextEncoder().encode("-+ #'.*$0123456789hljztLw"));
/** Engines limit the length of a string. */
const MAX_FIELD = 2 ** 28;
const MAX_REMEMBERED = 1024;
const radixes: Readonly<Record<string, number>> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16, b: 2, B: 2 };

function refuse(text: string, why: string): never {
  throw new IrError("unsupported", null, `the printf conversion ${quoteString(text)} ${why}`);
}

function signOf(isNegative: boolean, flags: string): string {
  if (isNegative) return "-";
  return flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
}

export class Formatter {
  private readonly memory: Memory;
  private readonly types: CTypes;
  private readonly out = new ByteWriter();
  private readonly parsed = new Map<string, Conversion>();
  private readonly integerSizes: Readonly<Record<string, number>>;
  /** The address of the arguments that have not been taken. */
  private next = 0;

  constructor(memory: Memory, types: CTypes) {
    this.memory = memory;
    this.types = types;
    const { long, pointer } = types;
    this.integerSizes = {
      hh: 1,
      h: 2,
      "": 4,
      l: long,
      ll: 8,
      j: 8,
      z: pointer,
      t: pointer,
      w8: 1,
      w16: 2,
      w32: 4,
      w64: 8,
    };
  }

  /** The result lasts until the next call. */
  format(formatAddress: number, argumentsAddress: number): Uint8Array {
    const format = this.memory.string(formatAddress);
    this.next = argumentsAddress;
    this.out.clear();
    for (let at = 0; at < format.length; at++) {
      if (format[at] !== PERCENT) {
        this.out.u8(format[at]!);
        continue;
      }
      let text = "";
      do text += String.fromCharCode(format[at++]!);
      while (INNER.has(format[at]!));
      if (at < format.length) text += String.fromCharCode(format[at]!);
      this.convert(this.parsed.get(text) ?? this.parse(text));
    }
    return this.out.view();
  }

  /** Each argument takes a whole number of slots, which are as wide as a pointer. */
  private take(size: number, alignment = size === 8 ? this.types.alignments.i64 : size): bigint {
    const address = alignUp(this.next, Math.max(alignment, this.types.pointer));
    this.next = address + size;
    return this.memory.unsigned(address, size);
  }

  private takePointer(): number {
    return addressOf(this.take(this.types.pointer));
  }

  private parse(text: string): Conversion {
    const [, flags = "", widthText = "", precisionText, length = "", letter = ""] =
      CONVERSION.exec(text) ?? refuse(text, "is unknown");
    const numberOf = (digits: string): number => Number(digits === "*" ? BigInt.asIntN(32, this.take(4)) : digits);
    const width = numberOf(widthText);
    const precision = precisionText === undefined ? -1 : Math.max(-1, numberOf(precisionText));
    if (Math.abs(width) > MAX_FIELD || (precision > MAX_FIELD && letter !== "s")) refuse(text, "is too wide");
    const conversion = {
      text,
      flags: width < 0 ? `${flags}-` : flags,
      width: Math.abs(width),
      precision,
      length,
      letter,
    };
    if (!text.includes("*") && this.parsed.size < MAX_REMEMBERED) this.parsed.set(text, conversion);
    return conversion;
  }

  private convert(conversion: Conversion): void {
    const { text, length, letter } = conversion;
    if (text === "%%") this.out.u8(PERCENT);
    else if (letter in radixes) this.integer(conversion);
    else if (letter.toLowerCase() in floatStyles && /^[lL]?$/.test(length)) this.float(conversion);
    else if (letter === "n") this.memory.store(this.takePointer(), this.sizeOf(conversion), BigInt(this.out.length));
    else if (letter === "p" && length === "") this.pointer(conversion);
    else if (letter === "s" && /^l?$/.test(length)) this.pad(conversion, this.string(conversion));
    else if (letter === "c" && length === "") this.pad(conversion, Uint8Array.of(Number(this.take(4))));
    else if (letter === "c" && length === "l") this.pad(conversion, utf8Of(Number(this.take(4))));
    else refuse(text, "is unknown");
  }

  private sizeOf({ text, length }: Conversion): number {
    return this.integerSizes[length] ?? refuse(text, "is unknown");
  }

  private integer(conversion: Conversion): void {
    const { flags, precision, letter } = conversion;
    const size = this.sizeOf(conversion);
    const isSigned = letter === "d" || letter === "i";
    const value = (isSigned ? BigInt.asIntN : BigInt.asUintN)(8 * size, this.take(Math.max(size, 4)));
    const radix = radixes[letter]!;
    const magnitude = value === 0n && precision === 0 ? "" : (value < 0n ? -value : value).toString(radix);
    let digits = (letter === "X" ? magnitude.toUpperCase() : magnitude).padStart(precision, "0");
    let prefix = isSigned ? signOf(value < 0n, flags) : "";
    if (flags.includes("#") && radix === 8 && !digits.startsWith("0")) digits = `0${digits}`;
    if (flags.includes("#") && (radix === 2 || radix === 16) && value !== 0n) prefix = `0${letter}`;
    this.number(conversion, prefix, digits, precision < 0);
  }

  private pointer(conversion: Conversion): void {
    const value = this.take(this.types.pointer);
    if (value === 0n) this.number(conversion, "", "(nil)", false);
    else this.number(conversion, "0x", value.toString(16), true);
  }

  private float(conversion: Conversion): void {
    const { text, flags, precision, length, letter } = conversion;
    const format = length === "L" ? this.types.longDouble : "double";
    if (format === null) refuse(text, "takes a long double that WebAssembly lacks");
    const [size, fractionBits] = format === "double" ? [8, 52] : [16, 112];
    const value = unpackFloat(format, this.take(size, this.types.alignments[format]));
    const style = letter.toLowerCase() as keyof typeof floatStyles;
    const cased = (part: string): string => (letter === style ? part : part.toUpperCase());
    const sign = signOf(value.isNegative, flags);
    if (value.kind === "finite") {
      const digits = floatStyles[style](value, precision, flags.includes("#"), fractionBits);
      this.number(conversion, cased(style === "a" ? `${sign}0x` : sign), cased(digits), true);
    } else {
      this.number(conversion, sign, cased(value.kind === "nan" ? "nan" : "inf"), false);
    }
  }

  private string({ precision, length }: Conversion): Uint8Array {
    const address = this.takePointer();
    const limit = precision < 0 ? Number.POSITIVE_INFINITY : precision;
    if (address === 0) return new TextEncoder().encode(limit < 6 ? "" : "(null)");
    return length === "" ? this.memory.string(address, limit) : this.wideString(address, limit);
  }

  /** As UTF-8, of which only whole characters are kept. */
  private wideString(address: number, limit: number): Uint8Array {
    const size = this.types.wideCharacter;
    const unitAt = (at: number): number => Number(this.memory.unsigned(at, size));
    const out = new ByteWriter();
    for (let at = address; out.length < limit && unitAt(at) !== 0; at += size) {
      let code = unitAt(at);
      if (size === 2 && code >> 10 === 0x36 && unitAt(at + 2) >> 10 === 0x37) {
        at += 2;
        code = String.fromCharCode(code, unitAt(at)).codePointAt(0)!;
      }
      const bytes = utf8Of(code);
      if (out.length + bytes.length > limit) break;
      out.append(bytes);
    }
    return out.view();
  }

  private number({ flags, width }: Conversion, prefix: string, digits: string, takesZeros: boolean): void {
    let text = prefix + digits;
    if (flags.includes("-")) text = text.padEnd(width);
    else if (takesZeros && flags.includes("0")) text = prefix + digits.padStart(width - prefix.length, "0");
    else text = text.padStart(width);
    for (let i = 0; i < text.length; i++) this.out.u8(text.charCodeAt(i));
  }

  private pad({ flags, width }: Conversion, bytes: Uint8Array): void {
    const { out } = this;
    if (flags.includes("-")) out.append(bytes);
    for (let i = bytes.length; i < width; i++) out.u8(SPACE);
    if (!flags.includes("-")) out.append(bytes);
  }
}

/** What is no character becomes U+FFFD. */
function utf8Of(code: number): Uint8Array {
  return new TextEncoder().encode(String.fromCodePoint(code > 0x10ffff ? 0xfffd : code));
}
