/**
 * Statepoints. They once listed everything as arguments, each list after its length:
 *
 *   id, patch size, callee, count, flags, arguments..., count, transition..., count, deopt..., live pointers...
 *
 * Now the last three lists are operand bundles, and `gc.relocate` counts from the start of the live pointers. In 3.6
 * there was no id, patch size or transition list, and until 3.8 the token was an `i32`.
 */
import { type AnyCallInstruction, constantInt, type Instruction, isCall, type Value, zeroOf } from "@wyrm/ir-core";
import { invalid, rawInstruction } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";
import { type Adjustment, constantArgument, moveAttributes, type Rewrite, redirect, retarget } from "./editing.ts";

/** What LLVM gives a statepoint whose front end chose no id. */
const DEFAULT_ID = 0xabcdef00;

/** Where the callee is among the arguments. */
export function calleeIndexOf(statepoint: AnyCallInstruction): number {
  return statepoint.operands[0]!.type.kind === "pointer" ? 0 : 2;
}

/** Moves the inline lists to bundles, and returns the arguments that are left. */
function moveListsToBundles(call: AnyCallInstruction): Value[] {
  const { i32, i64 } = call.type.context;
  const old = call.arguments;
  const calleeAt = calleeIndexOf(call);
  let position = calleeAt + 1;
  const takeList = (role: string, gap = 0): Value[] => {
    const start = position + 1 + gap;
    position = start + Number(constantArgument(call, position, `number of ${role}`).unsigned);
    if (position > old.length) throw invalid(`the statepoint has fewer ${role} than it says`);
    return old.slice(start, position);
  };
  takeList("call arguments", 1);
  const kept = old.slice(0, position);
  const transition = calleeAt === 0 ? [] : takeList("transition arguments");
  const deopt = takeList("deoptimization arguments");
  const live = old.slice(position);

  const bundles = Object.entries({ "gc-transition": transition, deopt, "gc-live": live })
    .filter(([, values]) => values.length > 0)
    .map(([tag, values]) => ({ tag, values }));
  if (!call.bundles.some(({ tag }) => tag === "gc-live")) renumberRelocations(call, position, old.length);
  if (bundles.length > 0) call.bundles = [...call.bundles, ...bundles];
  const head = calleeAt === 0 ? [constantInt(i64, DEFAULT_ID), zeroOf(i32)] : [];
  moveAttributes(call, [...head.map(() => -1), ...kept.keys()]);
  return [...head, ...kept, zeroOf(i32), zeroOf(i32)];
}

function relocationsOf(token: Instruction): AnyCallInstruction[] {
  const isRelocation = (user: Instruction): user is AnyCallInstruction =>
    isCall(user) && user.calledFunction?.name.startsWith("llvm.experimental.gc.relocate") === true;
  return token.uses.flatMap(({ user, index }) => (index === 0 && isRelocation(user) ? [user] : []));
}

/** The landing pad of an invoked statepoint, which is the token on that path. */
function padOf(call: AnyCallInstruction): Instruction | null {
  const pad = call.opcode === "invoke" ? call.unwindDestination.firstNonPhi : null;
  return pad?.opcode === "landingpad" ? pad : null;
}

function renumberRelocations(call: AnyCallInstruction, start: number, end: number): void {
  const pad = padOf(call);
  for (const relocation of [...relocationsOf(call), ...(pad === null ? [] : relocationsOf(pad))]) {
    for (const index of [1, 2]) {
      const { type, compact } = constantArgument(relocation, index, "index");
      if (compact < start || compact >= end) {
        throw invalid(
          `a relocation names argument ${compact} of this statepoint, which is not one of its live pointers`,
        );
      }
      relocation.setOperand(index, constantInt(type, Number(compact) - start));
    }
  }
}

/** In 3.7 the token on the exceptional path was a field of the landing pad's value; now it is the whole value. */
function makePadTheToken(call: AnyCallInstruction, upgrade: Upgrade): void {
  const pad = padOf(call);
  if (pad === null || pad.type.kind === "token") return;
  const users = pad.uses.map(({ user }) => user);
  const fields = users.filter((user) => user.opcode === "extractvalue" && relocationsOf(user).length > 0);
  if (fields.length === 0) return;
  if (fields.length < users.length || fields.some((field) => field.useCount > relocationsOf(field).length)) {
    const problem = "this landing pad gives both an exception and a statepoint's token, but can now give only one";
    upgrade.refuse("unsupported", problem, pad.sourceOffset);
  }
  rawInstruction(pad).type = pad.type.context.token;
  for (const field of fields) {
    for (const { user } of field.uses) user.setOperand(0, pad);
    field.erase();
  }
}

const tokenRule: Rule = {
  id: "statepoint-tokens",
  release: 3.8,
  change: "Statepoints gained an id in 3.7, and their result became a `token`.",
  action:
    "Statepoints, `gc.result` and `gc.relocate` take their current types. A missing id is LLVM's default, and a function without a `gc` gets `statepoint-example`.",
};

export const statepointTokenChanges: readonly Rewrite[] = [
  {
    rule: tokenRule,
    names: /^experimental\.gc\.statepoint(\.|$)/,
    isOld: ({ result }) => result.kind === "integer",
    rewrite: (call, upgrade) => {
      call.function!.gc ||= "statepoint-example";
      makePadTheToken(call, upgrade);
      retarget(call, "llvm.experimental.gc.statepoint", moveListsToBundles(call), call.type.context.token);
    },
  },
  {
    rule: tokenRule,
    names: /^(experimental\.gc\.(?:result|relocate))(\.|$)/,
    isOld: ({ parameters }) => parameters[0]?.kind === "integer",
    rewrite: (call, _, [, name]) => retarget(call, `llvm.${name}`, call.arguments),
  },
];

export const statepointBundles: Adjustment = {
  rule: {
    id: "statepoint-bundles",
    release: 12,
    change: "A statepoint's transition arguments, deoptimization state and live pointers moved to operand bundles.",
    action: "The lists move to bundles, and the indices of `gc.relocate` follow them.",
  },
  name: "llvm.experimental.gc.statepoint",
  adjust(call) {
    const count = call.operands[3]!;
    // Without inline lists, five arguments come before the callee's and two zeros after them.
    if (count.kind !== "int" || count.compact < 0 || call.argumentCount <= Number(count.compact) + 7) return false;
    redirect(call, call.calledFunction!, moveListsToBundles(call));
    return true;
  },
};
