// generate.mjs edges | generate.mjs random SEED COUNT: writes openspec/ in the current folder.
// For the edge cases it prints what is expected of each.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { CASES, PURPOSE, USUAL, rename, requirement, scenario, section, spec } from './cases.mjs';

function write(name, capability, files) {
  const places = { main: `specs/${capability}/spec.md`, delta: `changes/${name}/specs/${capability}/spec.md` };
  for (const [file, text] of Object.entries(files)) {
    if (text === null) continue;
    const path = `openspec/${places[file] ?? `changes/${name}/${file}`}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

let state = Number(process.argv[3]);
function below(bound) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
}
const pick = (list) => list[below(list.length)];
const oneIn = (count) => below(count) === 0;
const some = (max, make) => Array.from({ length: below(max + 1) }, make);

const NAMES = ['Alpha', 'Beta two', 'Été', '登录', 'C#'];
const NEW_NAMES = ['Gamma', 'Delta', 'Epsilon', 'Zeta'];
const ODD_NAMES = [...NAMES, ...NEW_NAMES, 'alpha', 'Beta  two', 'ÉTÉ', 'Alpha ##', 'Beta\u00A0two'];
const TEXTS = ['It MUST work.', '**ID**: 1\nIt SHALL work.', '**Rule**: it MUST work', 'It SHALL\n  wrap.'];
const LINES = [
  '', '', '\n', '  ', '\u00A0', 'Prose.', '  indented', '- item', '    - deep', '1. step', '> quote', '| a | b |',
  '---', '===', '```', '~~~', '```\n\n\n## Fenced\n```', '  ````js', '<!--', '-->', '<!-- note -->', '<h2>x</h2>',
  '# Top', '## Notes', '##', '### Notes', '#### Scenario: Empty', '#### Odd ##\ntext', '##### Deep', '  ### Indented',
  '## Purpose', '## Requirements', '## ADDED Requirements', '##  REMOVED  Requirements', '###Requirement: Tight',
  '### Requirement:', '**Key**: value', 'MUSTARD', 'TODO', 'Todo lists', 'tbd: later', 'TO: `### Requirement: Lone`',
  '* FROM: ### Requirement: Alpha', '+ ### Requirement: Été',
];
const TASKS = [
  '## 1. A', '## 02. B', '## Other', '- [x] 1.1 a', '- [ ] 1.2 b', '* [~] 2.1 c', '1. [] 1.1a d', '- [x](url) 1.1',
  '-[ X ] 01.3', '- [ab] 1.1', '- plain', '    - code', '```', '<!--', '-->', '---', '- [ ] 1.2. e', '',
];
const METADATA = [
  'retire_capabilities: true', 'retire_capabilities: "true"', 'skip_specs: false', 'skip_specs: True', 'goal: 5',
  'created: 2026-01-31', 'created: soon', 'affected_areas: [a]', 'initiative: {store: a, id: b}', 'schema: twice',
];

function disturb(text, odds) {
  const lines = text.split('\n');
  while (oneIn(odds)) lines.splice(below(lines.length + 1), below(4) ? 0 : 1, pick(LINES));
  const ends = pick([['\n'], ['\n'], ['\n'], ['\r\n'], ['\n', '\r\n'], ['\r']]);
  return (oneIn(10) ? '\uFEFF' : '') + lines.map((line) => line + pick(ends)).join('');
}

const block = (name) => requirement(name, pick(TEXTS), scenario('One') + (oneIn(8) ? `\n${scenario('Two')}` : ''));

function randomDelta(names) {
  const old = [...names], fresh = [...NEW_NAMES];
  const take = (list) => (oneIn(10) || !list.length ? pick(ODD_NAMES) : list.splice(below(list.length), 1)[0]);
  const sections = [
    () => section('ADDED', block(take(fresh))),
    () => section('MODIFIED', block(take(old))),
    () => section('REMOVED', `${pick(['', '- '])}### Requirement: ${take(old)}\n`),
    () => section('RENAMED', rename(take(old), take(fresh))),
  ];
  if (!names.length) return disturb(PURPOSE, 2) + sections[0]();
  return [pick(sections)(), ...some(2, () => pick(sections)())].join('');
}

function randomCase() {
  const names = oneIn(6) ? [] : NAMES.slice(below(3));
  const retires = names.length && oneIn(5);
  const metadata = [retires ? METADATA[0] : '', oneIn(4) ? pick(METADATA) : ''];
  const delta = retires ? section('REMOVED', ...names.map((name) => `### Requirement: ${name}`)) : randomDelta(names);
  return {
    main: names.length ? disturb(spec(...names.map(block)), 2) : null,
    delta: disturb(delta, 3),
    '.openspec.yaml': retires || oneIn(2) ? `schema: spec-driven\n${metadata.join('\n')}\n` : null,
    'tasks.md': oneIn(2) ? some(6, () => pick(TASKS)).join(pick(['\n', '\r\n'])) : null,
  };
}

if (process.argv[2] === 'edges') {
  for (const [name, validation, archiving, files] of CASES) {
    write(name, `cap-${name}`, { ...USUAL, ...files });
    console.log(name, validation, archiving);
  }
} else {
  for (let i = 0; i < Number(process.argv[4]); i++) write(`case-${i}`, `area-${i % 7}/cap-${i}`, randomCase());
}
