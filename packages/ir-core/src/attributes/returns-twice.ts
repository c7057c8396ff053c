const NAMES = /^_{0,2}(?:(?:sig|q)?setjmp|savectx|vfork|getcontext)$/;

/** Whether a function of the C library returns twice. Old IR has no attribute to say so. */
export function returnsTwiceByName(name: string): boolean {
  return NAMES.test(name);
}
