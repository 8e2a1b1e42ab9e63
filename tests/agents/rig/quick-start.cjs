// For NODE_OPTIONS, which may not hold V8's flags. Node's HTTP parser is WebAssembly, and optimising it would take
// a third of a short run of Gemini CLI.
require('node:v8').setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
