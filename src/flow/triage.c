#include "flow/triage.h"

#include <assert.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/kit.h"
#include "base/text.h"
#include "core/git.h"
#include "flow/tracks.h"
#include "records/halt.h"
#include "spec/create.h"

#define MAX_QUESTIONS 3
#define MAX_LINE 300

const char *const fact_names[] = { "nothing", "behaviour", "data", "contract", "architecture", NULL };

static const struct {
	const char *track, *text;
} meanings[] = {
	[FACT_NOTHING] = { "S", "it restores or keeps behaviour" },
	[FACT_BEHAVIOUR] = { "M", "it changes behaviour" },
	[FACT_DATA] = { "L", "it changes stored data" },
	[FACT_CONTRACT] = { "L", "it changes a public contract" },
	[FACT_ARCHITECTURE] = { "L", "it changes the architecture" },
};

struct sizing {
	struct arena *arena;
	struct asker *asker;
	const struct config *config;
	const struct triage_request *request;
	struct triage result;
	const char *title; /* the model's words for the change, or NULL */
};

static void add_reason(struct sizing *sizing, const char *source, const struct track *track, const char *text)
{
	vec_push(sizing->arena, &sizing->result.reasons,
		 { source, track, text_line(sizing->arena, str_of(text), MAX_LINE) });
}

static void add_facts(struct sizing *sizing, const char *source, unsigned facts)
{
	for (size_t fact = 0; fact < COUNT_OF(meanings); fact++)
		if (facts & FACT_BIT(fact))
			add_reason(sizing, source, config_track(sizing->config, meanings[fact].track),
				   meanings[fact].text);
}

/* NULL if no reason calls for one. */
static const struct track *heaviest(const struct sizing *sizing)
{
	const struct track *track = sizing->request->track;
	vec_each(reason, &sizing->result.reasons)
		if (reason->track)
			track = track_heavier(sizing->config, track, reason->track);
	return track;
}

/* A measured track is a floor. It settles the matter only if no answer could raise it, or if it was drawn
 * from the whole of the request. */
static bool is_settled(const struct sizing *sizing)
{
	const struct track *track = heaviest(sizing);
	if (sizing->request->track || sizing->request->facts || sizing->result.was_open)
		return true;
	vec_each(reason, &sizing->result.reasons)
		if (reason->track == config_track(sizing->config, "S"))
			return true;
	return track && track_covers(track, config_track(sizing->config, "L"));
}

static struct strings questions_in(struct arena *arena, json_object *answer)
{
	struct strings all = json_get_strings(arena, answer, "questions"), questions = { 0 };
	vec_each(question, &all)
		if (str_trim(str_of(*question)).len && questions.len < MAX_QUESTIONS)
			strings_add(arena, &questions, text_line(arena, str_of(*question), MAX_LINE));
	return questions;
}

static bool accepts(json_object *value, void *context, struct error *why)
{
	if (json_get_bool(value, "vague"))
		return questions_in(context, value).len ||
		       error_fail(why, "a vague request needs \"questions\"");
	for (size_t fact = FACT_BEHAVIOUR; fact_names[fact]; fact++)
		if (!json_object_is_type(json_get(value, fact_names[fact]), json_type_boolean))
			return error_fail(why, "\"%s\" must be true or false", fact_names[fact]);
	return json_object_is_type(json_get(value, "vague"), json_type_boolean) ||
	       error_fail(why, "\"vague\" must be true or false");
}

static const char *prompt_of(const struct sizing *sizing)
{
	struct buf prompt = { .arena = sizing->arena }, measured = { .arena = sizing->arena };
	vec_each(reason, &sizing->result.reasons)
		buf_printf(&measured, "- %s\n", reason->text);
	buf_add(&prompt, kit_file("prompts/triage.md"));
	ask_add_section(&prompt, "The request", str_of(sizing->request->text), TRIAGE_MAX_REQUEST);
	if (measured.len)
		ask_add_section(&prompt, "What code found out about it", buf_str(&measured), 16 * KB);
	return buf_cstr(&prompt);
}

/* The same question about the same commit has the same answer. */
static const char *key_of(const struct sizing *sizing, const char *prompt)
{
	const char *head = git_line(sizing->arena, sizing->asker->repo->root, WORDS("rev-parse", "HEAD"));
	const char *agent = sizing->asker->agent;
	return str_format(sizing->arena, "triage-%.16s",
			  hash_words(sizing->arena, WORDS(prompt, head ? head : "", agent ? agent : "")));
}

static struct outcome ask_model(struct sizing *sizing)
{
	struct arena *arena = sizing->arena;
	const char *prompt = prompt_of(sizing);
	struct question question = { "triage",		 prompt,
				     .read_only = true,	 .key = key_of(sizing, prompt),
				     .accepts = accepts, .context = arena };
	struct answer answer = ask(sizing->asker, &question);
	if (answer.verdict != APPROVE) {
		const char *by_hand =
			"Say what the request changes: add --changes nothing, behaviour, data, contract or architecture.";
		bool can_retry = answer.fix && answer.agent;
		return outcome_of(arena, answer.verdict == STALL ? STALL : ABSTAIN, answer.rule,
				  can_retry ? str_format(arena, "%s\n%s", answer.fix, by_hand) : by_hand,
				  "nothing measurable decides the track, and no model did: %s", answer.why);
	}
	if (json_get_bool(answer.json, "vague")) {
		sizing->result.questions = questions_in(arena, answer.json);
		return outcome_of(arena, ABSTAIN, "triage-vague",
				  "Put the answers into the request, and run it again.",
				  "the request is too vague to size\n- %s",
				  strings_join(arena, &sizing->result.questions, "\n- "));
	}
	unsigned facts = 0;
	for (size_t fact = FACT_BEHAVIOUR; fact_names[fact]; fact++)
		facts |= json_get_bool(answer.json, fact_names[fact]) ? FACT_BIT(fact) : 0;
	add_facts(sizing, "model", facts ? facts : FACT_BIT(FACT_NOTHING));
	if (str_trim(json_get_str(answer.json, "reason")).len)
		add_reason(sizing, "model", NULL, json_get_string(answer.json, "reason"));
	if (str_trim(json_get_str(answer.json, "name")).len)
		sizing->title = json_get_string(answer.json, "name");
	return (struct outcome){ 0 };
}

/* Says whether `name` is a change that is still under way. */
static bool peek(const struct sizing *sizing, const char *name, struct flow *flow)
{
	struct outcome outcome = flow_open(sizing->arena, sizing->asker->repo, name, FLOW_READ, flow);
	return !same(outcome.rule, "change") && !flow->run.shipped;
}

/* Whether this work tree has such a change with nothing in it yet, as a kill in open_change leaves one. */
static bool is_blank(const struct sizing *sizing, const char *name)
{
	struct flow flow;
	struct outcome outcome = flow_open(sizing->arena, sizing->asker->repo, name, FLOW_READ, &flow);
	if (!outcome_ok(&outcome) || flow.run.request || flow.run.approved ||
	    !same(flow.repo->root, sizing->asker->repo->root))
		return false;
	struct strings files = dir_list(sizing->arena, flow_path(&flow, ""));
	return files.len == 1 && same(files.items[0], SPEC_METADATA);
}

static void recall_change(struct sizing *sizing)
{
	struct arena *arena = sizing->arena;
	struct strings names = run_names(arena, sizing->asker->repo);
	vec_each(name, &names) {
		struct flow flow;
		if ((sizing->request->name && !same(sizing->request->name, *name)) ||
		    !run_load(arena, sizing->asker->repo, *name, &flow.run, NULL) ||
		    !same(flow.run.request, sizing->request->text) || !peek(sizing, *name, &flow))
			continue;
		const struct track *track = config_track(sizing->config, flow.framing.track);
		if (!track)
			continue;
		sizing->result.change = *name;
		sizing->result.was_open = true;
		add_reason(sizing, "change", track,
			   str_format(arena, "%s was opened for this request", *name));
		return;
	}
}

static const char *free_name(const struct sizing *sizing)
{
	struct arena *arena = sizing->arena;
	const struct repo *repo = sizing->asker->repo;
	struct strings taken = flow_changes(arena, repo);
	struct str branches = { 0 };
	git_run(arena, repo->root, WORDS("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"),
		&branches, NULL);
	for (struct str branch; str_next_line(&branches, &branch);)
		strings_add(arena, &taken, str_dup(arena, branch));
	const char *stem = triage_name(arena, sizing->title ? sizing->title : sizing->request->text),
		   *name = stem;
	for (int number = 2; strings_have(&taken, name) && !is_blank(sizing, name); number++)
		name = str_format(arena, "%s-%d", stem, number);
	return name;
}

static struct outcome open_change(struct sizing *sizing)
{
	struct arena *arena = sizing->arena;
	struct triage *result = &sizing->result;
	const struct repo *repo = sizing->asker->repo;
	const char *name = sizing->request->name ? sizing->request->name : free_name(sizing);
	struct error err;
	const char *track = result->track->name;
	if (is_blank(sizing, name)
		    ? !framing_set_key(arena, repo->root, str_format(arena, SPEC_CHANGES_DIR "/%s", name),
				       SPEC_TRACK_KEY, node_quote(arena, track), &err)
		    : !spec_create_change(arena, repo->root, name, &(struct spec_start){ track }, &err))
		return outcome_unwritten(arena, "change", &err);
	result->change = name;
	result->path = str_format(arena, "%s/" SPEC_CHANGES_DIR "/%s", repo->root, name);

	struct flow flow;
	struct outcome outcome = flow_open(arena, repo, name, FLOW_WRITE, &flow);
	/* Inside a sandbox the caller frames the change itself, and has the request. */
	if (same(outcome.rule, FLOW_READ_ONLY_RULE)) {
		add_reason(sizing, "change", NULL,
			   "rein's state is read-only here, so the request was not saved");
		return (struct outcome){ 0 };
	}
	if (outcome_ok(&outcome)) {
		flow.run = run_new(arena, name);
		flow.run.home = repo->root;
		flow.run.request = sizing->request->text;
		flow.asker.tokens = sizing->asker->tokens;
		flow.asker.calls = sizing->asker->calls;
		outcome = flow_save(&flow, "open", APPROVE, str_format(arena, "track %s", track));
	}
	flow_close(&flow);
	return outcome;
}

static struct outcome reopen_change(struct sizing *sizing)
{
	struct arena *arena = sizing->arena;
	struct triage *result = &sizing->result;
	struct flow flow;
	struct error err;
	peek(sizing, result->change, &flow);
	result->path = repo_path(arena, flow.repo, flow.run.folder);
	if (same(flow.framing.track, result->track->name))
		return (struct outcome){ 0 };
	if (flow.run.approved)
		return outcome_of(arena, BLOCKED, "triage-approved",
				  str_format(arena,
					     "Set '" SPEC_TRACK_KEY "' in %s/" SPEC_METADATA
					     ", and have it approved again.",
					     result->path),
				  "this request is now of track %s, but %s was approved on track %s",
				  result->track->name, result->change, flow.framing.track);
	return framing_set_key(arena, flow.repo->root, flow.run.folder, SPEC_TRACK_KEY,
			       node_quote(arena, result->track->name), &err)
		       ? (struct outcome){ 0 }
		       : outcome_unwritten(arena, "change", &err);
}

static struct outcome size_up(struct sizing *sizing)
{
	struct arena *arena = sizing->arena;
	const struct triage_request *request = sizing->request;
	struct triage *result = &sizing->result;
	struct flow other;
	if (halt_is_on(arena, sizing->asker->repo))
		return flow_halted(arena);
	result->reasons = triage_measure(arena, sizing->asker->repo, sizing->config, request->text);
	recall_change(sizing);
	if (request->name && !result->was_open && peek(sizing, request->name, &other) &&
	    !is_blank(sizing, request->name))
		return outcome_of(arena, REVISE, "triage-name", "Give another --name, or none.",
				  "there is already a change %s", request->name);
	add_facts(sizing, "--changes", request->facts);
	if (request->track)
		add_reason(sizing, "--track", request->track, "it was chosen");
	struct outcome outcome = is_settled(sizing) ? (struct outcome){ 0 } : ask_model(sizing);
	if (!outcome_ok(&outcome))
		return outcome;

	bool is_overruled = request->track && !request->by_agent;
	const struct track *track = result->track = is_overruled ? request->track : heaviest(sizing);
	assert(track);
	result->actor = is_overruled ? ACTOR_PERSON : ACTOR_CODE;
	if (result->was_open)
		return reopen_change(sizing);
	bool needs_change =
		!same(track->name, "S") || track->needs_spec || track->needs_design || track->needs_adr;
	return needs_change ? open_change(sizing) : outcome;
}

static void record(const struct sizing *sizing)
{
	const struct triage *result = &sizing->result;
	struct buf message = { .arena = sizing->arena };
	buf_puts(&message, result->outcome.message);
	vec_each(reason, &result->reasons)
		buf_printf(&message, "\n%s (%s): %s", reason->track ? reason->track->name : "-",
			   reason->source, reason->text);
	journal_append(
		sizing->arena, sizing->asker->repo,
		&(struct journal_entry){ "triage", .actor = result->actor, .subject = sizing->request->text,
					 .verdict = result->outcome.verdict, .rule = result->outcome.rule,
					 .message = buf_cstr(&message), .config_hash = sizing->config->hash },
		NULL);
}

struct triage triage_run(struct asker *asker, const struct triage_request *request)
{
	struct arena *arena = asker->arena;
	struct sizing sizing = { arena, asker, asker->config, request };
	struct triage *result = &sizing.result;
	result->outcome = size_up(&sizing);
	if (!outcome_ok(&result->outcome))
		result->track = NULL;
	else if (result->change)
		result->outcome =
			outcome_of(arena, APPROVE, "track", NULL, "track %s; %s is %s", result->track->name,
				   result->change, result->was_open ? "already open" : "open");
	else
		result->outcome = outcome_of(arena, APPROVE, "track", NULL, "track %s", result->track->name);
	record(&sizing);
	return *result;
}
