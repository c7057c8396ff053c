export { uniqueLocalNames } from "./local-names.ts";
export { statedPointeeOf } from "./pointee-hints.ts";
