// A stand-in for as much of GitHub's GraphQL API as `gh pr` needs, on a Unix socket. No dependencies.
//
//   node api.mjs DIR
//
// In DIR it listens on `socket`, takes branches from the bare repository `origin.git`, keeps the pull requests in
// `pulls.json`, and logs each request to `requests.jsonl`. It reads these anew at each request, and also:
//
//   checks.json   a list of answers to the question for checks; each is used once, and the last one stays
//   on-OPERATION  a program to run once the operation has taken effect; if it fails, the answer is a 502
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';

process.chdir(process.argv[2]);

const OWNER = 'owner';
const NAME = 'project';
const VIEWER = 'viewer';
const MAX_BODY = 65536;

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));

function write(file, value) {
  writeFileSync(`${file}.new`, JSON.stringify(value, null, 2));
  renameSync(`${file}.new`, file);
}

function git(...args) {
  try {
    return execFileSync('git', ['--git-dir=origin.git', ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
  } catch {
    return null;
  }
}

const tipOf = (branch) => git('rev-parse', '--verify', `refs/heads/${branch}`);
const connection = (nodes) => ({ nodes, totalCount: nodes.length, pageInfo: { hasNextPage: false } });

function must(condition, message) {
  if (!condition) throw new Error(message);
}

// A word is a check run: how it ended, or its status if it has not. Anything else is a node as GitHub gives it.
function checkOf(entry, index) {
  if (typeof entry !== 'string') return entry;
  const outcome = ['QUEUED', 'IN_PROGRESS'].includes(entry)
    ? { status: entry, conclusion: null }
    : { status: 'COMPLETED', conclusion: entry };
  return { __typename: 'CheckRun', name: `job-${index + 1}`, ...outcome };
}

function nextRollup() {
  const [checks, ...later] = read('checks.json');
  if (later.length) write('checks.json', later);
  const statusCheckRollup = checks.length ? { contexts: connection(checks.map(checkOf)) } : null;
  return connection([{ commit: { statusCheckRollup } }]);
}

function shown(pull, query) {
  return {
    headRefOid: tipOf(pull.headRefName),
    baseRefOid: tipOf(pull.baseRefName),
    headRepositoryOwner: { login: OWNER },
    isCrossRepository: false,
    ...pull,
    comments: connection(pull.comments.map((c) => ({ ...c, viewerDidAuthor: c.author.login === VIEWER }))),
    statusCheckRollup: query.includes('statusCheckRollup') ? nextRollup() : undefined,
  };
}

function find(pulls, key, value) {
  const pull = pulls.find((candidate) => candidate[key] === value);
  must(pull, `Could not resolve to a PullRequest with the ${key} of ${value}.`);
  return pull;
}

function listed({ headBranch, headRefName, state, states }, pulls, query) {
  const [branch, wanted] = [headBranch ?? headRefName, state ?? states];
  const found = pulls.filter((p) => (!branch || p.headRefName === branch) && (!wanted || wanted.includes(p.state)));
  return { repository: { pullRequests: connection(found.map((pull) => shown(pull, query))) } };
}

// By the name that gh gives each.
const operations = {
  RepositoryInfo: () => ({
    repository: {
      id: 'repository',
      name: NAME,
      owner: { login: OWNER },
      viewerPermission: 'WRITE',
      defaultBranchRef: { name: git('symbolic-ref', '--short', 'HEAD') },
    },
  }),
  PullRequestList: listed,
  PullRequestForBranch: listed,
  PullRequestByNumber: ({ pr_number }, pulls, query) => ({
    repository: { pullRequest: shown(find(pulls, 'number', pr_number), query) },
  }),
  PullRequestCreate({ input: { title, body, draft, headRefName, baseRefName } }, pulls) {
    must(tipOf(headRefName) && tipOf(baseRefName), "Head sha can't be blank, Base sha can't be blank");
    must(body.length <= MAX_BODY, 'Body is too long');
    const number = pulls.length + 1;
    const pullRequest = { id: `pull-${number}`, url: `http://github.localhost/${OWNER}/${NAME}/pull/${number}` };
    const facts = { number, title, body, headRefName, baseRefName, isDraft: Boolean(draft) };
    pulls.push({ ...pullRequest, ...facts, state: 'OPEN', author: { login: VIEWER }, comments: [] });
    git('update-ref', `refs/pull/${number}/head`, tipOf(headRefName));
    return { createPullRequest: { pullRequest } };
  },
  CommentCreate({ input: { subjectId, body } }, pulls) {
    const pull = find(pulls, 'id', subjectId);
    must(body.length <= MAX_BODY, 'Body is too long');
    pull.comments.push({ body, author: { login: VIEWER } });
    return { addComment: { commentEdge: { node: { url: `${pull.url}#issuecomment-${pull.comments.length}` } } } };
  },
  PullRequestReadyForReview({ input: { pullRequestId } }, pulls) {
    find(pulls, 'id', pullRequestId).isDraft = false;
    return { markPullRequestReadyForReview: { pullRequest: { id: pullRequestId } } };
  },
};

function answer(url, text) {
  const { query = '', variables } = url.endsWith('/graphql') ? JSON.parse(text) : {};
  const operation = query.match(/(?:query|mutation) (\w+)/)?.[1] ?? url;
  appendFileSync('requests.jsonl', `${JSON.stringify({ operation, variables })}\n`);
  try {
    must(operation in operations, `the stand-in does not know ${operation}`);
    const pulls = read('pulls.json');
    const data = operations[operation](variables, pulls, query);
    if (query.includes('mutation ')) write('pulls.json', pulls);
    const broken = existsSync(`on-${operation}`) && spawnSync(`./on-${operation}`).status !== 0;
    return broken ? [502, { message: 'Bad Gateway' }] : [200, { data }];
  } catch (error) {
    return [200, { errors: [{ message: error.message }] }];
  }
}

createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    const [status, body] = answer(request.url, Buffer.concat(chunks).toString());
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
}).listen('socket');

// A test that is killed cannot stop us.
const parent = process.ppid;
setInterval(() => process.ppid === parent || process.exit(), 200);
