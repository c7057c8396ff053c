/** What is known of functions and variables by their names. */
import type { IrFunction } from "@wyrm/ir-core";

/** Their pointers are all `void *` or `char *`, and old optimisers count on finding `i8*`. */
const byteFunctions = new RegExp(
  `^(${[
    "(m|c|re|v)alloc|aligned_alloc|memalign|free|mmap(64)?|munmap|p?(read|write)|getenv|puts|ato[fil]|atoll",
    "(__)?(mem(c?cpy|pcpy|move|set|cmp|r?chr)|st[rp]n?cpy|strn?cat|strl(cat|cpy)|sn?printf|printf)(_chk)?",
    "b(cmp|copy|zero)|strn?(len|dup|cmp|casecmp)|str(r?chr|c?spn|pbrk|str|coll)",
    "_Zn[wa][jm].*|_Zd[la]Pv.*|__dynamic_cast|__cxa_(allocate_exception|free_exception|begin_catch|throw)",
  ].join("|")})$`,
);

/** Whether a function takes and gives memory of any type. */
export function servesAnyType(fn: IrFunction): boolean {
  return fn.isDeclaration && byteFunctions.test(fn.name);
}

/** Whether a variable is a list of constructors or destructors. */
export function listsStructors(name: string): boolean {
  return name === "llvm.global_ctors" || name === "llvm.global_dtors";
}
