/** Which value each register holds at one point of a sweep. A live value that is in none is in its home. */
import { filled, grown } from "../machine/arrays.ts";
import { firstSlot, lowestOf } from "../machine/registers.ts";

export class RegisterState {
  /** By register. It means something only for one that is occupied. */
  readonly values = new Int32Array(firstSlot);
  /** By class. */
  readonly occupied = new Int32Array(2);
  /** By value: the registers of its class that hold it. */
  registersOf = new Int32Array(256);
  /** By value that is in a register: 1 if its home has it too. */
  saved = new Uint8Array(256);

  reset(valueCount: number): void {
    this.occupied[0] = this.occupied[1] = 0;
    this.registersOf = filled(this.registersOf, valueCount, 0);
    this.saved = grown(this.saved, valueCount);
  }

  /** The register must be free. */
  put(register: number, value: number): void {
    // A shift takes its count modulo 32, which leaves the encoding.
    this.occupied[register >> 5]! |= 1 << register;
    this.registersOf[value]! |= 1 << register;
    this.values[register] = value;
  }

  remove(register: number): void {
    this.occupied[register >> 5]! &= ~(1 << register);
    this.registersOf[this.values[register]!]! &= ~(1 << register);
  }

  clear(): void {
    for (let kind = 0; kind < 2; kind++) {
      for (let rest = this.occupied[kind]!; rest !== 0; rest &= rest - 1)
        this.registersOf[this.values[kind * 32 + lowestOf(rest)]!] = 0;
      this.occupied[kind] = 0;
    }
  }
}
