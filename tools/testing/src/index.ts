export { runTool, type ToolResult, testWithTools, toolBytes, toolText } from "./oracle.ts";
export { testReadme } from "./readme.ts";
