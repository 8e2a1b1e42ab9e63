// Changes at the edges of the format. Each has a capability of its own, so that all fit in one project.
// A case is [name, what `validate --strict` says, what `archive --yes` does, its files].

export const PURPOSE = '## Purpose\nAt least fifty characters that say what this capability is for.\n';
export const scenario = (title) => `#### Scenario: ${title}\n- **WHEN** it is asked\n- **THEN** it answers\n`;
export const requirement = (name, text = 'The system SHALL answer.', scenarios = scenario('One')) =>
  `### Requirement: ${name}\n${text}\n\n${scenarios}`;
export const section = (operation, ...entries) => `## ${operation} Requirements\n\n${entries.join('\n')}\n`;
export const rename = (from, to) => `- FROM: \`### Requirement: ${from}\`\n- TO: \`### Requirement: ${to}\`\n`;
export const spec = (...blocks) => `# Title\n\n${PURPOSE}\n## Requirements\n\n${blocks.join('\n')}`;

const header = (name) => `### Requirement: ${name}\n`;
const added = (...entries) => section('ADDED', ...entries);
const modified = (...entries) => section('MODIFIED', ...entries);
const removed = (...names) => section('REMOVED', ...names.map(header));
const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const OTHER = 'The system MUST do otherwise.';
const C = requirement('C');
const RETIRE = 'schema: spec-driven\nretire_capabilities: true\n';
const SKIP = 'schema: spec-driven\nskip_specs: true\n';

export const USUAL = {
  main: spec(requirement('Alpha'), requirement('Beta', undefined, `${scenario('One')}\n${scenario('Two')}`)),
  delta: added(C),
  'proposal.md': '## Why\nBecause.\n',
};

export const CASES = [
  ['all-four', 'pass', 'merged', {
    delta: added(C) + modified(requirement('Gamma', OTHER)) + removed('Beta') + section('RENAMED', rename('Alpha', 'Gamma')),
  }],
  ['modified-unknown', 'pass', 'refused', { delta: modified(requirement('Alphas')) }],
  ['modified-other-case', 'pass', 'refused', { delta: modified(requirement('alpha')) }],
  ['added-exists', 'pass', 'refused', { delta: added(requirement('Alpha', OTHER)) }],
  ['added-other-case', 'pass', 'refused', { main: spec(requirement('Été')), delta: added(requirement('éTÉ')) }],
  ['renamed-unknown', 'pass', 'refused', { delta: section('RENAMED', rename('Nothing', 'Gamma')) }],
  ['renamed-already', 'pass', 'archived', { delta: section('RENAMED', rename('Nothing', 'Alpha')) }],
  ['notes-between', 'pass', 'refused', { delta: added(C, '### Notes\nA remark.\n', requirement('D')) }],
  ['all-removed', 'pass', 'refused', { delta: removed('Alpha', 'Beta') }],
  ['retired', 'pass', 'merged', { delta: removed('Alpha', 'Beta'), '.openspec.yaml': RETIRE }],
  ['retired-with-notes', 'pass', 'refused', {
    main: `${spec(C)}\n## Notes\nKeep this.\n`, delta: removed('C'), '.openspec.yaml': RETIRE,
  }],
  ['removed-in-comment', 'pass', 'merged', { delta: `${added(C)}<!--\n${removed('Beta')}-->\n` }],
  ['open-fence', 'pass', 'merged', { delta: `${added(C)}\`\`\`\n${removed('Beta')}` }],
  ['modified-text', 'pass', 'merged', { delta: modified(requirement('Alpha', OTHER)) }],
  ['removed-unknown', 'pass', 'archived', { delta: removed('Nothing') }],
  ['removed-bullet', 'pass', 'merged', { delta: section('REMOVED', '- `### Requirement: Beta`') }],
  ['added-identical', 'pass', 'archived', { delta: added(requirement('Alpha')) }],
  ['scenario-dropped', 'fail', 'refused', { delta: modified(requirement('Beta')) }],
  ['french-text', 'fail', 'merged', { delta: added(requirement('C', 'Le système DOIT répondre.')) }],
  ['french-scenario', 'pass', 'merged', { delta: added(requirement('C', undefined, '#### Scénario : x\n- oui\n')) }],
  ['space-before-colon', 'fail', 'refused', { delta: added(C.replace('Requirement:', 'Requirement :')) }],
  ['three-hash-scenario', 'fail', 'refused', { delta: added(C.replace('####', '###')) }],
  ['lower-case', 'pass', 'merged', { delta: '## added requirements\n###requirement: C\nIt SHALL.\n#### x\ny\n' }],
  ['twin-scenarios', 'pass', 'merged', { delta: added(requirement('C', undefined, scenario('x') + scenario('x'))) }],
  ['fenced-delta', 'pass', 'merged', { delta: `${added(C)}\`\`\`\`\n\`\`\`\n\n\n${removed('Beta')}\`\`\`\`\n` }],
  ['crlf-and-bom', 'pass', 'merged', { main: windows(USUAL.main), delta: windows(USUAL.delta) }],
  ['no-proposal', 'pass', 'merged', { 'proposal.md': null }],
  ['no-delta', 'fail', 'archived', { delta: null }],
  ['skip-specs', 'pass', 'archived', { delta: null, '.openspec.yaml': SKIP }],
  ['skip-specs-with-delta', 'fail', 'refused', { '.openspec.yaml': SKIP }],
  ['skip-specs-yes', 'fail', 'refused', { delta: null, '.openspec.yaml': SKIP.replace('true', 'yes') }],
  ['skip-specs-no-schema', 'fail', 'refused', { delta: null, '.openspec.yaml': 'skip_specs: true\n' }],
  ['skip-specs-odd-schema', 'fail', 'refused', { delta: null, '.openspec.yaml': SKIP.replace('spec-', 'un') }],
  ['unknown-keys', 'pass', 'merged', { '.openspec.yaml': 'schema: spec-driven\nx-track: M\nmine: [1]\n' }],
  ['broken-metadata', 'pass', 'merged', { '.openspec.yaml': 'schema: [\n' }],
  ['misplaced-delta', 'fail', 'refused', { delta: null, 'specs/cap.md': added(C) }],
  ['delta-at-top', 'fail', 'refused', { delta: null, 'specs/spec.md': added(C) }],
  ['wrapper', 'fail', 'refused', { delta: null, 'proposal.md': null, 'inner/proposal.md': 'Why' }],
  ['repeated-task', 'fail', 'merged', { 'tasks.md': '## 1. Work\n- [x] 1.1 a\n- [x] 1.1 b\n' }],
  ['no-checkbox', 'fail', 'merged', { 'tasks.md': '- a\n- b\n' }],
  ['new-spec', 'pass', 'merged', { main: null, delta: `${PURPOSE}\n${added(C)}` }],
  ['new-spec-no-purpose', 'pass', 'merged', { main: null }],
  ['new-spec-bom', 'pass', 'merged', { main: null, delta: windows(`${PURPOSE}\n${added(C)}`) }],
  ['new-spec-modified', 'pass', 'refused', { main: null, delta: modified(C) }],
  ['no-requirements-section', 'pass', 'merged', { main: windows(`# Title\n\n\n${PURPOSE}`) }],
  ['2020-01-02-dated', 'pass', 'merged', {}],
];
