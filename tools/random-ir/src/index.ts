export { Dice } from "./dice.ts";
export { Random } from "./random.ts";
export { randomModule } from "./random-module.ts";
