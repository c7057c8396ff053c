import fault from "../examples/fault.ll";
import llvm29 from "../examples/llvm-2.9.ll";
import llvm22 from "../examples/llvm-22.ll";
import primes from "../examples/primes.ll";

/** The page opens with the first. */
export const examples = [
  { title: "IR from LLVM 2.9", name: "llvm-2.9.ll", text: llvm29, pipeline: "", release: 22 },
  { title: "Current IR, for LLVM 7", name: "llvm-22.ll", text: llvm22, pipeline: "", release: 7 },
  { title: "A program to optimise", name: "primes.ll", text: primes, pipeline: "2", release: 22 },
  { title: "Faults that the verifier finds", name: "fault.ll", text: fault, pipeline: "", release: 22 },
] as const;
