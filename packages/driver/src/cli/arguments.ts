/** The command line's grammar. */
import { type Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { CodeFormat } from "../compile.ts";
import type { OutputFormat } from "../upgrade.ts";
import { addMigrate, type MigrateRequest } from "./migrate/options.ts";
import { printable } from "./printable.ts";
import { releaseOption } from "./release-option.ts";
import { STDERR, STDOUT, tell } from "./streams.ts";
import {
  compilationOptions,
  type Drawing,
  drawingOptions,
  graphArgument,
  linkingOptions,
  optimizationOptions,
  pluginOption,
  type Task,
} from "./tasks.ts";

/** What to make of each module: IR, code, a listing of its bitstream, a drawing, or nothing but the verdict. */
export type Product = OutputFormat | CodeFormat | "dump" | "dot" | "mermaid" | "nothing";

export interface Request {
  /** Files and folders. `-` is standard input. */
  readonly paths: readonly string[];
  readonly product: Product;
  readonly task?: Task;
  readonly output?: string;
  readonly outDir?: string;
  readonly likeLlvm?: boolean;
  /** The release to write for. */
  readonly llvm?: number;
  readonly extensions?: boolean;
  readonly plugin?: readonly string[];
  readonly report?: boolean;
  readonly diagnostics: "text" | "json";
  readonly jobs?: number;
}

interface Flags extends Omit<Request, "paths" | "product" | "task"> {
  readonly emit?: OutputFormat | CodeFormat;
  readonly S?: boolean;
  readonly format?: "dot" | "mermaid";
  readonly disableOutput?: boolean;
}

interface Subcommand {
  readonly description: string;
  readonly options: () => Option[];
  readonly product: (flags: Flags) => Product;
  /** What comes before the paths. */
  readonly argument?: () => Argument;
  readonly task?: (flags: Flags, argument: string) => Task;
}

const destinations = (): Option[] => [
  new Option("-o, --output <file>", "write to this file (default: standard output)").conflicts("outDir"),
  new Option("--out-dir <dir>", "write one file for each module, mirroring folders"),
];

const dialect = (): Option[] => [
  releaseOption("write IR that this release accepts", 7),
  new Option("--extensions", "keep what only Wyrm reads, instead of lowering it for LLVM"),
];

const formats = (otherwise: OutputFormat): Option[] => [
  new Option("--emit <format>", `text or bitcode (default: by the ending of -o, else ${otherwise})`).choices([
    "ll",
    "bc",
  ]),
  new Option("-S", "the same as --emit ll").conflicts("emit"),
  ...dialect(),
];

function formatOf({ emit, S, output }: Flags, otherwise: OutputFormat): Product {
  const ending = /\.(ll|bc)$/.exec(output?.toLowerCase() ?? "")?.[1] as OutputFormat | undefined;
  return emit ?? (S ? "ll" : (ending ?? otherwise));
}

function codeFormatOf({ emit, S, output }: Flags): Product {
  const ending = /\.(s|wasm)$/.exec(output?.toLowerCase() ?? "")?.[1] as CodeFormat | undefined;
  return emit ?? (S ? "s" : (ending ?? "o"));
}

const without = (options: Option[], ...names: string[]): Option[] =>
  options.filter((option) => !names.includes(option.name()));

const upgrading = (): Option[] => [
  new Option("--like-llvm", "make LLVM's own choices, even where they change the meaning"),
  new Option("--report", "say where the input came from, which rules fired and what was dropped"),
  new Option("--disable-output", "check the input and write nothing"),
  pluginOption(),
  // Scripts written for LLVM's tools pass these. What they ask for is always so, or has no bearing.
  new Option("--verify-each").hideHelp(),
  new Option("-f").hideHelp(),
];

const common = (): Option[] => [
  new Option("--diagnostics <format>", "how to write to standard error").choices(["text", "json"]).default("text"),
  new Option("-j, --jobs <count>", "use this many threads (default: as many as pay)").argParser(positiveInteger),
];

const subcommands: Record<string, Subcommand> = {
  upgrade: {
    description: "bring IR of any era to LLVM 22, or to the release that --llvm names",
    options: () => [...destinations(), ...formats("ll"), ...upgrading()],
    product: (flags) => formatOf(flags, "ll"),
  },
  verify: {
    description: "upgrade and verify, and write nothing",
    options: () => [...upgrading(), new Option("--passes <list>").choices(["verify"]).hideHelp()],
    product: () => "nothing",
  },
  as: {
    description: "upgrade and write bitcode, as llvm-as does",
    options: () => [...destinations(), ...dialect(), ...upgrading()],
    product: () => "bc",
  },
  dis: {
    description: "upgrade and write text, as llvm-dis does",
    options: () => [...destinations(), ...dialect(), ...upgrading()],
    product: () => "ll",
  },
  dump: {
    description: "list the blocks and records of bitcode, as llvm-bcanalyzer -dump does",
    options: () => [...destinations(), new Option("--like-llvm").hideHelp(), new Option("--dump").hideHelp()],
    product: () => "dump",
  },
  opt: {
    description: "upgrade and optimise, as opt does",
    options: () => [
      ...optimizationOptions(),
      ...destinations(),
      ...formats("bc"),
      ...without(upgrading(), "verify-each"),
    ],
    product: (flags) => formatOf(flags, "bc"),
    task: (flags) => ({ ...flags, kind: "opt" }),
  },
  link: {
    description: "upgrade and join modules into one, as llvm-link does",
    options: () => without([...destinations(), ...formats("bc"), ...upgrading()], "out-dir", "report"),
    product: (flags) => formatOf(flags, "bc"),
    task: () => ({ kind: "link" }),
  },
  graph: {
    description: "draw control flow, dominator trees or calls, for Graphviz or Mermaid",
    argument: graphArgument,
    options: () => [...drawingOptions(), ...destinations(), ...without(upgrading(), "disable-output")],
    product: ({ format, output }) => format ?? (/\.(?:mmd|mermaid)$/i.test(output ?? "") ? "mermaid" : "dot"),
    task: (flags, graph) => ({ ...flags, kind: "graph", graph: graph as Drawing["graph"] }),
  },
  compile: {
    description: "upgrade, optimise and write machine code or WebAssembly",
    options: () => [
      ...compilationOptions(),
      ...destinations(),
      new Option(
        "--emit <format>",
        "an object file, assembly or a stand-alone WebAssembly module (default: by the ending of -o, else o)",
      ).choices(["o", "s", "wasm"]),
      new Option("-S", "the same as --emit s").conflicts("emit"),
      ...without(upgrading(), "verify-each"),
    ],
    product: codeFormatOf,
    task: (flags) => ({ ...flags, kind: "compile" }),
  },
};

const EXAMPLES = `
Examples:
  wyrm upgrade old.ll -o new.ll
  wyrm upgrade old/ --out-dir new/
  wyrm upgrade new.ll --llvm 14 -o old.bc
  wyrm migrate test/ --write
  wyrm dis libfoo.a --out-dir ir/
  wyrm opt -O2 a.ll -o a.bc
  wyrm run hello.ll

Exit status: 0 for success, 1 for bad input, 2 for bad usage, 70 for a bug in Wyrm.`;

/** The request, or how it ended if commander has already answered with help, the version or a complaint. */
export function parseArguments(args: readonly string[]): Request | MigrateRequest | "answered" | "refused" {
  let request: Request | MigrateRequest | undefined;
  const program = new Command("wyrm")
    .description("Reads LLVM IR of any era, as text or bitcode, and writes it for any LLVM from 7 to 22.")
    .version(manifest.version)
    .addHelpText("after", EXAMPLES)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => tell(STDOUT, text),
      writeErr: (text) => tell(STDERR, text),
      outputError: (text, write) => write(`wyrm: ${text.split("\n").map(printable).join("\n")}`),
    });
  for (const [name, { description, argument, options, product, task }] of Object.entries(subcommands)) {
    const command = program.command(name).description(description);
    if (argument !== undefined) command.addArgument(argument());
    command
      .argument("[path...]", "text, bitcode, archives, object files or folders (default: - for standard input)")
      .action(() => {
        const flags = command.opts<Flags>();
        request = {
          ...flags,
          paths: command.processedArgs.at(-1),
          product: flags.disableOutput ? "nothing" : product(flags),
          task: task?.(flags, command.processedArgs[0]),
        };
      });
    for (const option of [...options(), ...common()]) command.addOption(option);
  }
  addRun(program, (made) => (request = made));
  addMigrate(program, common()[0]!, (made) => (request = made));
  try {
    program.parse(withDoubleDashes(args, program), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? "answered" : "refused";
  }
  return request!;
}

/** Whatever follows the file belongs to the program. */
function addRun(program: Command, onRequest: (request: Request) => void): void {
  const command = program
    .command("run")
    .description("compile and run: natively with the system's cc, or else as WebAssembly")
    .argument("<file>", "text or bitcode, or - for standard input")
    .argument("[argument...]", "the program's arguments")
    .passThroughOptions()
    .action((file: string, rest: string[], flags: Flags) =>
      onRequest({ ...flags, paths: [file], product: "o", task: { ...flags, kind: "run", arguments: rest } }),
    );
  const shared = without([...upgrading(), ...common()], "verify-each", "disable-output", "jobs");
  for (const option of [...compilationOptions(), ...linkingOptions(), ...shared]) command.addOption(option);
}

/** LLVM's tools take any long option with one dash, and `-o=FILE`. */
function withDoubleDashes(args: readonly string[], program: Command): string[] {
  const options = [program, ...program.commands].flatMap((command) => command.options);
  const result = [...args];
  for (let i = 0; i < result.length && result[i] !== "--"; i++) {
    if (i > 0 && result[0] === "run" && !/^-./.test(result[i]!)) break;
    const [name = ""] = result[i]!.split("=", 1);
    const option = options.find(({ short, long }) => name === short || name === long || `-${name}` === long);
    const spelling = name === "-help" ? "--help" : (option?.long ?? name);
    if (option?.required && name === result[i]) result[i++] = spelling;
    else result[i] = spelling + result[i]!.slice(name.length);
  }
  return result;
}

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number from 1 up.");
  return Number(text);
}
