packages:
  - packages/*
  - tools/*
  - examples/gc
  - examples/wisp

allowBuilds:
  esbuild: false

# ir-core's tests read .ll text. Declaring ir-text there would make a cycle, so they find it at the top level instead;
# packages/ir-core/turbo.json tells the cache, and the import check keeps it out of ir-core's sources.
publicHoistPattern:
  - "@wyrm/ir-text"

verifyDepsBeforeRun: false
updateNotifier: false

# The top level's `prepare` is for `npm install git+...`. It calls pnpm, which must not call it back.
ignoreScripts: true
