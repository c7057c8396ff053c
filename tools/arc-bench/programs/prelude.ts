/** What the benchmarks' language has built in. A `number` is an `i64`, and each interface is a type of counted object. */

/** The type of a weak field. Assigning an object to one makes a weak reference. */
export type Weak<T> = T | null;

export declare function create<T>(fields: T): T;
/** Reads a weak field. */
export declare function lock<T>(field: Weak<T>): T | null;
export declare function print(value: number): void;

/** Runs a function on a new thread, and gives the thread. */
export declare function spawn<T>(body: (argument: T) => void, argument: T): number;
export declare function join(thread: number): void;
/** The program's one monitor. */
export declare function enter(): void;
export declare function leave(): void;
export declare function wait(): void;
export declare function notify(): void;
