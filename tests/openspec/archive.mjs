// archive.mjs NAME...: runs the code behind `openspec archive NAME --yes` on each, without a process apiece.
import { ArchiveCommand } from './node_modules/@fission-ai/openspec/dist/core/archive.js';

for (const name of process.argv.slice(2)) {
  await new ArchiveCommand().execute(name, { yes: true }).catch((error) => console.log(error.message));
}
process.exitCode = 0;
