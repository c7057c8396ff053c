/** Builds a graph whose edges down are strong and whose edges back are weak, and walks it both ways. */
import { create, lock, print, type Weak } from "./prelude.ts";

interface Vertex {
  weight: number;
  edges: Edge | null;
  parent: Weak<Vertex>;
}

interface Edge {
  target: Vertex;
  next: Edge | null;
}

function connect(from: Vertex, to: Vertex): void {
  from.edges = create<Edge>({ target: to, next: from.edges });
  to.parent = from;
}

function grow(depth: number, seed: number): Vertex {
  const vertex = create<Vertex>({ weight: seed % 97, edges: null, parent: null });
  if (depth === 0) return vertex;
  for (let i = 0; i < 2 + (seed % 3); i += 1) connect(vertex, grow(depth - 1, (seed * 31 + i) % 10007));
  return vertex;
}

function weightAbove(vertex: Vertex): number {
  const parent = lock(vertex.parent);
  if (parent === null) return 0;
  return parent.weight + weightAbove(parent);
}

function weightBelow(vertex: Vertex): number {
  let total = vertex.weight;
  for (let edge = vertex.edges; edge !== null; edge = edge.next) total += weightBelow(edge.target);
  return total;
}

function score(vertex: Vertex): number {
  let total = weightAbove(vertex) * weightBelow(vertex);
  for (let edge = vertex.edges; edge !== null; edge = edge.next) total += score(edge.target);
  return total;
}

export function run(size: number): void {
  let total = 0;
  for (let round = 0; round < size; round += 1) {
    let root = grow(6, round);
    total += score(root);
    // One branch outlives its parent.
    root = root.edges!.target;
    total += score(root);
  }
  print(total);
}
