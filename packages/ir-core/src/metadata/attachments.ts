import type { MetadataNode } from "./nodes.ts";

/** A node attached to an instruction or a global, as in `!tbaa !3`. */
export interface Attachment {
  /** The name after the `!`. */
  readonly kind: string;
  readonly node: MetadataNode;
}

/** Lists of attachments are immutable, so that instructions can share them. */
export const NO_ATTACHMENTS: readonly Attachment[] = [];

/** The kinds that every LLVM 22 context knows, in the order of their numbers. Others are numbered as they are met. */
export const fixedMetadataKinds: readonly string[] = `dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope
  noalias nontemporal llvm.mem.parallel_loop_access nonnull dereferenceable dereferenceable_or_null make.implicit
  unpredictable invariant.group align llvm.loop type section_prefix absolute_symbol associated callees irr_loop
  llvm.access.group callback llvm.preserve.access.index vcall_visibility noundef annotation nosanitize func_sanitize
  exclude memprof callsite kcfi_type pcsections DIAssignID coro.outside.frame mmra noalias.addrspace callee_type nofree
  captures alloc_token implicit.ref`.split(/\s+/);

export function findAttachment(attachments: readonly Attachment[], kind: string): MetadataNode | null {
  for (const attachment of attachments) if (attachment.kind === kind) return attachment.node;
  return null;
}

/** The list with `node` as the only attachment of its kind, or with none of that kind if `node` is null. */
export function withAttachment(
  attachments: readonly Attachment[],
  kind: string,
  node: MetadataNode | null,
): readonly Attachment[] {
  const others = attachments.filter((attachment) => attachment.kind !== kind);
  return node === null ? others : [...others, { kind, node }];
}

export function mentionsHeaps(attachments: readonly Attachment[]): boolean {
  for (let i = 0; i < attachments.length; i++) {
    const { kind } = attachments[i]!;
    if (kind === "heap" || kind === "heap.effects") return true;
  }
  return false;
}
