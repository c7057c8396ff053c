export { addressOf } from "./address.ts";
export { accessSizeOf } from "./location.ts";
export { isIdentifiedObject, isLocalObject, objectsOf } from "./objects.ts";
