/** Follows scopes and inlining outwards. The chains may be long, broken or circular. */
import { type DINode, isNode } from "@wyrm/ir-core";

/** A function that finds where `next` ends, or null in a cycle. Each link is followed once over all its calls. */
export function chainFollower<Link>(next: (link: Link) => Link | undefined): (start: Link) => Link | null {
  const ends = new Map<Link, Link | null>();
  return (start) => {
    const path: Link[] = [];
    let at = start;
    while (!ends.has(at)) {
      const following = next(at);
      ends.set(at, following === undefined ? at : null);
      path.push(at);
      if (following !== undefined) at = following;
    }
    const end = ends.get(at) ?? null;
    for (const link of path) ends.set(link, end);
    return end;
  };
}

export type Subprogram = DINode<"DISubprogram">;

const DEFINITION = 0x8;

export function isDefinition(subprogram: Subprogram): boolean {
  return (subprogram.get("spFlags") & DEFINITION) !== 0;
}

/** A function that finds the subprogram that a scope is or lies in. */
export function subprogramFinder(): (scope: unknown) => Subprogram | null {
  const outermost = chainFollower<unknown>((scope) => {
    if (isNode(scope, "DILexicalBlock")) return scope.get("scope");
    return isNode(scope, "DILexicalBlockFile") ? scope.get("scope") : undefined;
  });
  return (scope) => {
    const end = outermost(scope);
    return isNode(end, "DISubprogram") ? end : null;
  };
}
