// Writes transcripts of Claude Code, the same on every run: node transcripts.mjs FOLDER MEGABYTES
//
// The proportions are those of public transcripts: about 20 kB for each tool call, of which three quarters are
// results, each stored twice; a line for each block of a message; and a failure in about one call of twelve.
import { mkdirSync, writeFileSync } from 'node:fs';

const [folder, megabytes] = process.argv.slice(2);
const CWD = '/home/dev/shop';

let seed = 1;
const random = (below) => {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
};
const pick = (list) => list[random(list.length)];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const hex = (length) => times(length, () => random(16).toString(16)).join('');
const uuid = () => [8, 4, 4, 4, 12].map(hex).join('-');

const word = () => pick(['order', 'price', 'cart', 'user', 'token', 'invoice', 'stock', 'parcel', 'refund', 'the', 'of']);
const prose = (words) => times(words, word).join(' ');
const path = () => `${CWD}/src/${word()}/${word()}.ts`;
const CODE = times(4000, () =>
  pick([
    `import { ${word()} } from "../${word()}";`,
    `\tconst ${word()} = await ${word()}.find({ id: "${hex(6)}", open: true });`,
    `\t// ${prose(8)}`,
    `\tif (!${word()}) throw new Error("no ${prose(3)}");`,
    `\t\treturn ${word()}.total * ${random(100)};`,
    '\t}',
    '',
  ]),
);
const NUMBERED = CODE.map((line, i) => `${String(i).padStart(6)}→${line}`);
const lines = (from, count, start = random(from.length - count)) => from.slice(start, start + count).join('\n');

function read() {
  const filePath = path(), count = 20 + random(420), start = random(3000);
  const record = { type: 'text', file: { filePath, content: lines(CODE, count, start) } };
  return { name: 'Read', input: { file_path: filePath }, output: lines(NUMBERED, count, start), record };
}

function edit() {
  const input = { file_path: path(), old_string: lines(CODE, 6), new_string: lines(CODE, 14) };
  if (!random(12)) return { name: 'Edit', input, error: '<tool_use_error>String to replace not found in file.</tool_use_error>' };
  const record = { ...input, originalFile: lines(CODE, 50 + random(700)) };
  return { name: 'Edit', input, output: `The file ${input.file_path} has been updated successfully.`, record };
}

function shell() {
  const command = pick([
    'npm test 2>&1 | tail -40',
    'npm run lint',
    'npx tsc --noEmit',
    `grep -rn "${word()}" src | head -30`,
    `git add -A && git commit -m "${prose(7)}"`,
    'git status --short',
  ]);
  const input = { command, description: prose(5) };
  const output = times(5 + random(70), () => `✓ ${prose(7)} (${random(90)} ms)`).join('\n');
  if (!random(25)) return { name: 'Bash', input: { command: 'pnpm test' }, error: 'Exit code 127\nbash: pnpm: command not found' };
  if (!random(7)) return { name: 'Bash', input, error: `Exit code 1\n${output}\n${path()}(${random(300)},5): error TS2304: Cannot find name '${word()}'.` };
  return { name: 'Bash', input, output, record: { stdout: output, stderr: '', interrupted: false } };
}

function search() {
  const filenames = times(1 + random(20), path);
  return { name: 'Grep', input: { pattern: word(), path: CWD }, output: filenames.join('\n'), record: { filenames } };
}

let clock = Date.UTC(2026, 0, 1);

function session(sessionId) {
  const out = [];
  let parentUuid = null, context = 20000;
  const add = (type, fields) => {
    const head = { parentUuid, isSidechain: false, userType: 'external', cwd: CWD, sessionId, version: '2.1.50', gitBranch: 'main' };
    parentUuid = uuid();
    clock += random(8000);
    out.push(JSON.stringify({ ...head, type, ...fields, uuid: parentUuid, timestamp: new Date(clock).toISOString() }));
  };
  const answer = (blocks) => {
    const id = `msg_${hex(24)}`, requestId = `req_${hex(24)}`, written = random(4000);
    const usage = { input_tokens: 3, cache_creation_input_tokens: written, cache_read_input_tokens: context, output_tokens: 20 + random(600), service_tier: 'standard' };
    context += written;
    for (const block of blocks) {
      add('assistant', { requestId, message: { model: 'claude-sonnet-4-5-20250929', id, type: 'message', role: 'assistant', content: [block], stop_reason: null, usage } });
    }
  };
  for (let turns = 1 + random(5); turns--; ) {
    add('user', { message: { role: 'user', content: prose(10 + random(200)) } });
    for (let calls = 2 + random(25); calls--; ) {
      const { name, input, output, error, record } = pick([read, read, read, edit, edit, edit, shell, shell, shell, search])();
      const id = `toolu_${hex(24)}`;
      const thought = random(3) ? [] : [{ type: 'thinking', thinking: prose(90), signature: hex(600) }];
      const words = random(2) ? [] : [{ type: 'text', text: prose(25) }];
      answer([...thought, ...words, { type: 'tool_use', id, name, input }]);
      add('progress', { data: { type: 'hook_progress', hookEvent: 'PostToolUse', hookName: `PostToolUse:${name}` }, toolUseID: id });
      const result = { tool_use_id: id, type: 'tool_result', content: error ?? output, is_error: Boolean(error) };
      add('user', { message: { role: 'user', content: [result] }, toolUseResult: record ?? `Error: ${error}` });
    }
    answer([{ type: 'text', text: prose(120) }]);
  }
  return Buffer.from(`${out.join('\n')}\n`);
}

mkdirSync(folder, { recursive: true });
for (let bytes = 0; bytes < megabytes * 1e6; ) {
  const id = uuid(), text = session(id);
  writeFileSync(`${folder}/${id}.jsonl`, text);
  bytes += text.length;
}
