/** The repository's Markdown pages, and what is in one. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { toolText } from "@wyrm/testing/commands";
import { slug } from "github-slugger";
import { lexer, type Token, walkTokens } from "marked";

export const root = join(import.meta.dirname, "../../..");

export const read = (path: string): string => readFileSync(join(root, path), "utf8");

/** The files that match, committed or new, as paths from the root. */
export function filesLike(pattern: string): string[] {
  const listed = toolText("git", ["-C", root, "ls-files", "-z", "-co", "--exclude-standard", pattern]);
  return listed.split("\0").filter((path) => path !== "" && existsSync(join(root, path)));
}

export const pages = filesLike("*.md").filter((path) => !/^\.changeset\/|CHANGELOG\.md$|\.api\.md$/.test(path));

/** The tokens of some types, at any depth. */
export function tokensIn(markdown: string, ...types: string[]): Token[] {
  const found: Token[] = [];
  walkTokens(lexer(markdown), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

function hasAnchor(page: string, anchor: string): boolean {
  return page.endsWith(".md") && tokensIn(read(page), "heading").some(({ text }) => slug(text) === anchor);
}

/** The relative links that lead to no file, or to no heading. */
export function brokenLinks(page: string, markdown: string): string[] {
  const links = tokensIn(markdown, "link", "image").map(({ href }) => href);
  return links.filter((link) => {
    if (/^https?:/.test(link)) return false;
    const [path, anchor] = link.split("#");
    const target = path === "" ? page : join(dirname(page), path);
    return !existsSync(join(root, target)) || (anchor !== undefined && !hasAnchor(target, anchor));
  });
}
