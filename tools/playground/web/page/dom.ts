/** Text reaches the document only as text nodes, never as markup. */

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function setOptions(
  select: HTMLSelectElement,
  options: readonly (readonly [text: string, value: string])[],
): void {
  const present = Array.from(select.options, ({ text, value }) => [text, value]);
  // A list that is made afresh loses its place.
  if (JSON.stringify(present) === JSON.stringify(options)) return;
  select.replaceChildren();
  for (const [text, value] of options) select.add(new Option(text, value));
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
