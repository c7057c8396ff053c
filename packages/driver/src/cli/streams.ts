/** Blocking reads and writes on descriptors. Unlike Node's streams they work on any thread and buffer nothing. */
import { fstatSync, readSync, writeSync } from "node:fs";
import { checkFileSize } from "../read.ts";

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

const PIPE_CHUNK = 65_536;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

/** Another process that shares a pipe or terminal may have made it non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function writeAll(descriptor: number, data: Uint8Array | string): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(descriptor, bytes, done));
}

/** Writes a message. If nobody is there to read it, the work still goes on. */
export function tell(descriptor: number, text: string): void {
  try {
    writeAll(descriptor, text);
  } catch {}
}

/** Everything up to the end, in a buffer of its own. A file over the limit is refused unread, and a pipe on reaching it. */
export function readAll(descriptor: number, name: string): Uint8Array<ArrayBuffer> {
  const { size } = fstatSync(descriptor);
  checkFileSize(size, name);
  // The spare byte lets the read that finds the end of a regular file happen without growing.
  let buffer = Buffer.allocUnsafeSlow(size === 0 ? PIPE_CHUNK : size + 1);
  for (let length = 0; ; ) {
    const count = whenReady(() =>
      readSync(descriptor, buffer, length, Math.min(buffer.length - length, 2 ** 30), null),
    );
    if (count === 0) return new Uint8Array(buffer.buffer, 0, length);
    length += count;
    checkFileSize(length, name);
    if (length === buffer.length) {
      const full = buffer;
      buffer = Buffer.allocUnsafeSlow(2 * length);
      buffer.set(full);
    }
  }
}

export async function isTerminal(descriptor: number): Promise<boolean> {
  return fstatSync(descriptor).isCharacterDevice() && (await import("node:tty")).isatty(descriptor);
}
