import { expect } from "vitest";
import { upgrade } from "../upgrading.ts";

/** Upgrades text that must then pass the verifier, debug info included. */
export function upgraded(source: string, likeLlvm = false) {
  const result = upgrade(source, likeLlvm);
  expect(result.faults, source).toEqual([]);
  return result;
}
