import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** The random choices of one case. They depend on the seed and the case's number alone, so any case can be replayed. */
export class Random {
  private readonly generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number, index: number) {
    this.generator = xoroshiro128plus(Math.imul(seed, 0x9e3779b1) + index);
    // Neighbouring seeds start out alike.
    for (let i = 0; i < 12; i++) this.generator.next();
  }

  /** From 0 up to but not including `limit`; 0 when there is no such number. */
  below(limit: number): number {
    return uniformInt(this.generator, 0, Math.max(0, limit - 1));
  }

  /** Like `below`, but small numbers are the likeliest. */
  small(limit: number): number {
    return this.below(this.below(this.below(limit) + 1) + 1);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }
}
