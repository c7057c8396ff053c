/** Where a module's output goes. */
import { textOfBytes } from "@wyrm/ir-core";
import { ByteWriter } from "../../data/byte-writer.ts";

/** Takes what the module prints. It may keep the bytes, which can end within a character. */
export type OutputListener = (bytes: Uint8Array, stream: "stdout" | "stderr") => void;

export class Output {
  private readonly listener: OutputListener | undefined;
  private readonly bufferSize: number;
  /** Without a listener, both streams. With one, the standard output that it has not yet had. */
  private readonly held = new ByteWriter();

  constructor(listener: OutputListener | undefined, bufferSize = 0) {
    this.listener = listener;
    this.bufferSize = bufferSize;
  }

  print(bytes: Uint8Array, lastByte?: number): void {
    this.held.append(bytes);
    if (lastByte !== undefined) this.held.u8(lastByte);
    if (this.held.length >= this.bufferSize) this.flush();
  }

  complain(bytes: Uint8Array): void {
    this.flush();
    if (this.listener === undefined) this.held.append(bytes);
    else this.listener(bytes.slice(), "stderr");
  }

  flush(): void {
    if (this.held.length > 0) this.listener?.(this.takeBytes(), "stdout");
  }

  takeText(): string {
    return textOfBytes(this.takeBytes());
  }

  private takeBytes(): Uint8Array {
    const bytes = this.held.bytes.slice(0, this.held.length);
    this.held.clear();
    return bytes;
  }
}
