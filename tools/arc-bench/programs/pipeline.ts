/** One thread sends batches of items to another. Each also keeps lists of its own, which no other thread sees. */
import { create, enter, join, leave, notify, print, spawn, wait } from "./prelude.ts";

interface Item {
  value: number;
  next: Item | null;
}

interface Channel {
  batches: number;
  batch: Item | null;
}

interface Digit {
  digit: number;
  rest: Digit | null;
}

function digitsOf(value: number): Digit | null {
  let digits: Digit | null = null;
  for (let rest = value; rest !== 0; rest = rest >> 4) digits = create<Digit>({ digit: rest % 16, rest: digits });
  return digits;
}

function hash(digits: Digit | null): number {
  let total = 0;
  for (let at = digits; at !== null; at = at.rest) total = (total * 31 + at.digit) % 65521;
  return total;
}

function send(channel: Channel, batch: Item | null): void {
  enter();
  while (channel.batch !== null) wait();
  channel.batch = batch;
  notify();
  leave();
}

function receive(channel: Channel): Item {
  enter();
  while (channel.batch === null) wait();
  const batch = channel.batch;
  channel.batch = null;
  notify();
  leave();
  return batch;
}

function produce(channel: Channel): void {
  for (let round = 0; round < channel.batches; round += 1) {
    let batch: Item | null = null;
    for (let i = 0; i < 2000; i += 1) batch = create<Item>({ value: hash(digitsOf(round * 2000 + i)), next: batch });
    send(channel, batch);
  }
}

export function run(size: number): void {
  const channel = create<Channel>({ batches: size, batch: null });
  const producer = spawn(produce, channel);
  let total = 0;
  for (let round = 0; round < size; round += 1) {
    for (let item: Item | null = receive(channel); item !== null; item = item.next) total += hash(digitsOf(item.value));
  }
  join(producer);
  print(total);
}
