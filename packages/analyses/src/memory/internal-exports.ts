export { addressOf } from "./address.ts";
export { capturesOf, passesPointerOn } from "./captures.ts";
export { mayCover } from "./heaps.ts";
export { accessSizeOf } from "./location.ts";
export { isIdentifiedObject, isLocalObject, objectsOf } from "./objects.ts";
export { returnsTwice } from "./timeline.ts";
