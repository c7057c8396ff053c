/** A list of tabs. An element with `data-views` is shown only under the tabs that it names. */
import { byId } from "./dom.ts";

export function setUpTabs(onSelect: (view: string) => void): void {
  const tabs = [...document.querySelectorAll<HTMLElement>('[role="tab"]')];
  const select = (chosen: HTMLElement): void => {
    const view = chosen.dataset.view!;
    for (const tab of tabs) {
      tab.ariaSelected = `${tab === chosen}`;
      tab.tabIndex = tab === chosen ? 0 : -1;
    }
    for (const part of document.querySelectorAll<HTMLElement>("[data-views]")) {
      part.hidden = !part.dataset.views!.split(" ").includes(view);
    }
    byId("panel").setAttribute("aria-labelledby", chosen.id);
    onSelect(view);
  };
  for (const [index, tab] of tabs.entries()) {
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      tabs.at(next)!.focus();
      select(tabs.at(next)!);
    });
  }
  select(tabs[0]!);
}
