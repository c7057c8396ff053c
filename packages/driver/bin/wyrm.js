#!/usr/bin/env node
// CommonJS (see package.json beside this file), since Node's ES module loader would slow every start.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

// The full bundle can do everything, so a file that happens to have such a name does no harm.
const needsFull = process.argv.some((arg) =>
  /^(?:opt|link|graph|compile|run|migrate|--?(?:plugin|llvm)(?:=.*)?)$/.test(arg),
);

// Compiling the bundle takes longer than upgrading a small file, so the build saves V8's bytecode beside it.
// V8 cannot tell all builds of Node apart, so the name does. Without a cache that fits, the bundle is compiled.
const filename = join(__dirname, "../dist-cli", needsFull ? "wyrm-full.cjs" : "wyrm.cjs");
const cachePath = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;
const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;
const source = `(function (require, importModule) {${readFileSync(filename, "utf8")}\n})`;
const script = new Script(source, { filename, cachedData });
// Such a script cannot use `import()` itself, and plugins are ES modules.
script.runInThisContext()(require, (url) => import(url));

// For the build, which makes the cache.
module.exports = { script, cachePath };
