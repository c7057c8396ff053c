/** Passes with a fault each. Every csmith program folds its variables into a checksum with `xor` in `crc32_byte`. */
export default ({ core }) => {
  const plant = (name, type) => ({
    name,
    unit: "function",
    run(fn) {
      if (fn.name !== "crc32_byte") return "none";
      const last = [...fn.instructions()].findLast(({ opcode }) => opcode === "xor");
      last.setOperand(0, core.constantInt(fn.module.context[type], 1));
      return "instructions";
    },
  });
  return [plant("miscompile", "i32"), plant("mistype", "i64")];
};
