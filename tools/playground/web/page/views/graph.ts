/** A graph of the module after the pipeline, as SVG. */
import type { GraphKind } from "@wyrm/driver";
import { type Drawing, drawingFont, type Point } from "../../protocol.ts";
import { byId, element, setOptions } from "../dom.ts";
import type { View, Workbench } from "../workbench.ts";

export function graphView(bench: Workbench): View {
  const kinds = byId<HTMLSelectElement>("graph-kind");
  const functions = byId<HTMLSelectElement>("function");
  const fit = byId<HTMLInputElement>("fit");
  const frame = byId("graph");
  for (const select of [kinds, functions]) select.addEventListener("change", () => bench.refresh());
  fit.addEventListener("change", () => frame.classList.toggle("fit", fit.checked));
  return {
    refresh() {
      const request = { ...bench.work, kind: kinds.value as GraphKind, title: functions.value };
      bench.start("draw", request, ({ titles, title, drawing }) => {
        setOptions(
          functions,
          titles.map((each) => [each, each]),
        );
        functions.value = title;
        functions.disabled = titles.length === 0;
        frame.replaceChildren(typeof drawing === "string" ? element("p", "note", drawing) : pictureOf(drawing));
      });
    },
  };
}

function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

function pictureOf({ width, height, nodes, edges }: Drawing): SVGElement {
  const { size, lineHeight, padding } = drawingFont;
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto" };
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-size": size },
    svg("marker", arrow, svg("path", { d: "M0 0L8 4L0 8z" })),
    ...edges.map(({ points, label: { x, y, text } }) =>
      svg(
        "g",
        { class: "edge" },
        svg("path", { d: curveThrough(points), "marker-end": "url(#arrow)" }),
        svg("text", { x, y }, text),
      ),
    ),
    ...nodes.map(({ x, y, width, height, lines }) =>
      svg(
        "g",
        { class: "node" },
        svg("rect", { x, y, width, height, rx: 6 }),
        ...lines.map((line, row) => svg("text", { x: x + padding, y: y + padding + (row + 0.5) * lineHeight }, line)),
      ),
    ),
  );
}

/** Each inner point pulls the line towards it. */
function curveThrough(points: readonly Point[]): string {
  const pieces = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    return next === undefined ? `L${x} ${y}` : `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return pieces.join("");
}
