export { Random } from "./random.ts";
export { randomModule } from "./random-module.ts";
