/** The ways to a new input: an example, a picked or dropped file, and another module of that file. */
import { byId, setOptions } from "./dom.ts";
import { examples } from "./examples.ts";
import type { Workbench } from "./workbench.ts";

export function setUpOpening(bench: Workbench): void {
  const picker = byId<HTMLInputElement>("file");
  const modules = byId<HTMLSelectElement>("module");
  const menu = byId<HTMLSelectElement>("example");

  const open = (file: File, index: number): void => {
    bench.abandonView();
    bench.showNotice(`Reading ${file.name}…`);
    bench.opening.start(
      "open",
      { name: file.name, file, index },
      {
        onProblems: (problems) => bench.fail(problems),
        onResult({ names, ...opened }) {
          setOptions(
            modules,
            names.map((name, number) => [`${number + 1} of ${names.length}: ${name}`, `${number}`]),
          );
          modules.selectedIndex = index;
          modules.hidden = names.length === 1;
          modules.onchange = () => open(file, modules.selectedIndex);
          menu.value = "";
          bench.input.load(opened);
          bench.refresh();
        },
      },
    );
  };

  const openOne = (files: FileList): void => {
    if (files.length === 1) open(files[0]!, 0);
    else bench.fail([{ severity: "error", problem: `expected one file, found ${files.length}`, at: null }]);
  };

  const showExample = ({ name, text, pipeline, release }: (typeof examples)[number]): void => {
    bench.opening.stop();
    menu.value = name;
    modules.hidden = true;
    bench.settings.setPipeline(pipeline);
    bench.settings.release = release;
    bench.input.load({ source: { name, content: text }, text, note: "" });
    bench.refresh();
  };

  byId("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files!.length > 0) openOne(picker.files!);
    // Otherwise the same file could not be picked again.
    picker.value = "";
  });
  onFilesDropped(openOne);
  for (const { title, name } of examples) menu.add(new Option(title, name));
  menu.addEventListener("change", () => showExample(examples.find(({ name }) => name === menu.value)!));
  showExample(examples[0]);
}

/** It listens ahead of the editor, which would insert a dropped file as text. */
function onFilesDropped(listener: (files: FileList) => void): void {
  const handle = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") listener(event.dataTransfer.files);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, { capture: true });
}
