export { declareIntrinsic } from "./declare.ts";
