// Connects OpenCode to rein. `rein init` installs this file; it decides nothing itself.
// Each event goes to `rein hook opencode` as JSON, and the reply is carried out here.
import { spawn } from 'node:child_process';
import process from 'node:process';
import { isMainThread } from 'node:worker_threads';

/**
 * @typedef {import('@opencode-ai/plugin').PluginInput} PluginInput
 * @typedef {import('@opencode-ai/sdk').Message} Message
 * @typedef {import('@opencode-ai/sdk').Part} Part
 * @typedef {import('@opencode-ai/sdk').UserMessage} UserMessage
 *
 * @typedef {object} Reply
 * @property {string} [decision] "block" refuses the event
 * @property {string} [reason] why, for the model
 * @property {{additionalContext?: string}} [hookSpecificOutput] for the model
 * @property {string} [systemMessage] for the person
 *
 * @typedef {object} Session
 * @property {Promise<Reply>} start the reply to SessionStart
 * @property {UserMessage} prompt the latest one
 * @property {boolean} [busy]
 * @property {boolean} finished whether the model has ended its turn, and rein has yet to hear of it
 */

const MISSING =
  'This project uses rein, which is not on your PATH: its checks and protections are off until you install it.';
const MISSING_FOR_MODEL = 'rein is not installed here. Run the tests yourself, and say that rein checked nothing.';

// The terminal interface runs plugins in a worker, where a write to stderr would tear the screen.
const HAS_STDERR = isMainThread;
const EXITS_WHEN_IDLE = isMainThread && process.argv.includes('run');

/** @param {unknown} error */
const isMissing = (error) => error instanceof Error && 'code' in error && error.code === 'ENOENT';

/**
 * Runs rein on one event. Rejects if rein is missing or fails.
 * @param {object} event
 * @returns {Promise<string>} its standard output
 */
function runHook(event) {
  return new Promise((resolve, reject) => {
    const child = spawn('rein', ['hook', 'opencode']);
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    child.on('error', reject);
    child.on('close', (status, signal) => {
      if (status === 0) resolve(stdout);
      else reject(new Error(stderr.trim() || `it ended with ${signal ?? `status ${status}`}`));
    });
    // rein refuses an oversized event before reading all of it; its reply is what counts.
    child.stdin.on('error', () => {});
    child.stdin.end(JSON.stringify(event));
  });
}

/** The line to rein. Whatever goes wrong on it is told to the person once and never holds the agent. */
class Harness {
  /** @param {PluginInput} input */
  constructor({ client, directory }) {
    this.client = client;
    this.directory = directory;
    /** @type {Map<string, string>} */
    this.roots = new Map();
    /** @type {Set<string>} */
    this.faults = new Set();
  }

  /** @param {string} message */
  tell(message) {
    if (HAS_STDERR) process.stderr.write(`${message}\n`);
    this.client.tui.showToast({ body: { message, variant: 'warning', duration: 15000 } }).catch(() => {});
  }

  /** @param {unknown} error */
  fault(error) {
    const notice = isMissing(error) ? MISSING : `rein failed, and the agent goes on unchecked. ${error}`;
    if (!this.faults.has(notice)) this.tell(notice);
    this.faults.add(notice);
  }

  /**
   * The session that a person talks to: `id` itself, unless that is a subagent's.
   * @param {string} id
   * @returns {Promise<string>}
   */
  async rootOf(id) {
    let root = this.roots.get(id);
    if (!root) {
      const parent = (await this.client.session.get({ path: { id } })).data?.parentID;
      root = parent ? await this.rootOf(parent) : id;
      this.roots.set(id, root);
    }
    return root;
  }

  /**
   * @param {string} name the event's name
   * @param {string} id the session in which it happened
   * @param {object} [fields]
   * @returns {Promise<Reply>}
   */
  async ask(name, id, fields) {
    try {
      const root = await this.rootOf(id);
      const agent_id = root === id ? undefined : id;
      const text = await runHook({ hook_event_name: name, session_id: root, agent_id, cwd: this.directory, ...fields });
      /** @type {Reply} */
      const reply = text.trim() ? JSON.parse(text) : {};
      if (reply.systemMessage) this.tell(reply.systemMessage);
      return reply;
    } catch (error) {
      this.fault(error);
      const tellModel = name === 'SessionStart' && isMissing(error);
      return tellModel ? { hookSpecificOutput: { additionalContext: MISSING_FOR_MODEL } } : {};
    }
  }
}

/** @param {Reply} reply */
const refusalIn = (reply) => (reply.decision === 'block' ? reply.reason || 'Refused by rein.' : undefined);

/** @param {Reply | undefined} reply */
const contextIn = (reply) => reply?.hookSpecificOutput?.additionalContext;

/**
 * A refused stop comes back as a prompt, and must not pass for a person's: that would start a new count of attempts.
 * @param {Part} part
 */
const isFromPerson = (part) => part.type !== 'text' || !(part.synthetic || part.metadata?.rein);

/**
 * Tells an answer from a step that calls tools, an error, an interruption and a summary.
 * @param {Message} message
 */
const isAnswer = (message) =>
  message.role === 'assistant' &&
  !['tool-calls', 'unknown'].includes(message.finish ?? 'unknown') &&
  !message.error &&
  !message.summary;

/**
 * Puts a stop to rein. A refusal becomes the next prompt, for the same agent and model, unless another came first.
 * @param {Harness} harness
 * @param {Session} session
 * @returns {Promise<boolean>} whether it did
 */
async function judgeStop(harness, session) {
  const { prompt } = session;
  const text = refusalIn(await harness.ask('Stop', prompt.sessionID));
  if (!text || session.prompt !== prompt) return false;

  const { agent, model, system } = prompt;
  const variant = 'variant' in model ? { variant: model.variant } : {};
  await harness.client.session.prompt({
    path: { id: prompt.sessionID },
    body: { agent, model, system, ...variant, parts: [{ type: 'text', text, metadata: { rein: true } }] },
    throwOnError: true,
  });
  return true;
}

/**
 * OpenCode has no hook for a stop, only the news that a session is idle, on which `opencode run` exits.
 * Plugins get that event first, so there it is turned into "busy" until rein has answered.
 * @param {Harness} harness
 * @param {Session} session
 * @param {{sessionID: string, status: {type: string}}} news
 */
async function onIdle(harness, session, news) {
  if (!session.finished) return;
  session.finished = false;
  if (EXITS_WHEN_IDLE) news.status = { type: 'busy' };

  const refused = await judgeStop(harness, session).catch((error) => harness.fault(error));
  // Aborting an idle session only announces again that it is idle.
  if (EXITS_WHEN_IDLE && !refused && !session.busy) await harness.client.session.abort({ path: { id: news.sessionID } });
}

/** @type {import('@opencode-ai/plugin').Plugin} */
export const Rein = async (input) => {
  const harness = new Harness(input);
  /** @type {Map<string, Session>} those that a person talks to */
  const sessions = new Map();

  return {
    async 'chat.message'({ sessionID }, { message, parts }) {
      if ((await harness.rootOf(sessionID)) !== sessionID) return;
      const session = sessions.get(sessionID) ?? { start: harness.ask('SessionStart', sessionID) };
      sessions.set(sessionID, Object.assign(session, { prompt: message, finished: false }));
      await session.start;

      const typed = parts.filter(isFromPerson);
      if (typed.length === 0) return;
      const prompt = typed.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
      const reply = await harness.ask('UserPromptSubmit', sessionID, { prompt });
      if (refusalIn(reply)) throw new Error(refusalIn(reply));
      const text = contextIn(reply);
      if (!text) return;
      parts.push({ id: `prt_rein_${message.id}`, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },

    async 'experimental.chat.system.transform'({ sessionID = '' }, { system }) {
      const context = contextIn(await sessions.get(sessionID)?.start);
      if (context) system.push(context);
    },

    async 'tool.execute.before'({ tool, sessionID }, { args }) {
      const refusal = refusalIn(await harness.ask('PreToolUse', sessionID, { tool_name: tool, tool_input: args }));
      if (refusal) throw new Error(refusal);
    },

    async 'tool.execute.after'({ tool, sessionID, args }, result) {
      const tool_response = { output: result?.output, exit: result?.metadata?.exit };
      const reply = await harness.ask('PostToolUse', sessionID, { tool_name: tool, tool_input: args, tool_response });
      const feedback = refusalIn(reply) ?? contextIn(reply);
      if (feedback && typeof result?.output === 'string') result.output += `\n\n${feedback}`;
    },

    async event({ event }) {
      if (event.type === 'message.updated') {
        const { info } = event.properties;
        const session = sessions.get(info.sessionID);
        if (session && info.role === 'assistant') session.finished = isAnswer(info);
      } else if (event.type === 'session.status') {
        const session = sessions.get(event.properties.sessionID);
        if (!session) return;
        session.busy = event.properties.status.type !== 'idle';
        if (!session.busy) await onIdle(harness, session, event.properties).catch((error) => harness.fault(error));
      }
    },
  };
};
