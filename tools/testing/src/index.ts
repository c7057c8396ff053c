export { runTool, type ToolResult, toolBytes, toolText } from "./commands.ts";
export { expectSuccess, testWithTools } from "./oracle.ts";
export { testReadme } from "./readme.ts";
