#!/usr/bin/env node
// CommonJS (see package.json beside this file), since Node's ES module loader would slow every start.
require("../dist-cli/wyrm.cjs");
