/* Turns that end with code unchecked, or on a failed check. */
#include <strings.h>

#include "base/path.h"
#include "records/incident.h"

/* What a person's next prompt and the repair take, at the least. */
#define CALLS_TO_MEND 3
#define MAX_CHECK_WORDS 5

static const char source_extensions[] =
	".c .cc .cjs .clj .cpp .cs .cts .cxx .dart .ex .exs .fs .go .h .hpp .hs .java .js .jsx .kt .lua .m .mjs .ml "
	".mts .php .py .rb .rs .scala .svelte .swift .ts .tsx .vue .zig";

/* What has happened since the person's prompt. */
struct turn {
	const struct act *edit, *check; /* the last of each; the check only if it follows the edit */
	bool tried; /* something ran after them that may have been a check too */
	bool edits_product; /* and not tests alone, which are meant to fail at first */
};

static bool is_test_file(const char *path)
{
	return strcasestr(path, "test") || strcasestr(path, "spec");
}

static void take_act(const struct conduct *conduct, struct turn *turn, const struct act *act)
{
	vec_each(path, &act->edited) {
		const char *inside = conduct_path(conduct, *path);
		if (!inside || !str_among(str_of(path_extension(inside)), source_extensions))
			continue;
		*turn = (struct turn){ act, .edits_product = turn->edits_product || !is_test_file(inside) };
	}
	if (act->check && !act->guessed) {
		turn->check = act;
		turn->tried = false;
	} else if (act->purpose == PURPOSE_RUN || act->call->end == CALL_DENIED) {
		turn->tried = true;
	}
}

/* A check of the whole project that ran in this session, for a remedy. Tests come first. */
static const char *usual_check(const struct conduct *conduct)
{
	const char *best = NULL;
	vec_each(act, &conduct->acts) {
		if (!act->check || !act_ran(act))
			continue;
		struct strings words = act->check->words;
		bool is_whole = words.len <= MAX_CHECK_WORDS;
		for (size_t i = 1; i < words.len; i++)
			is_whole &= (command_word_is_name(words.items[i]) || same(words.items[i], "./...")) &&
				    !str_among(str_of(words.items[i]), "-- -k -t -run --run --filter");
		const char *line = is_whole ? command_start(conduct->arena, words, words.len) : NULL;
		if (line && (!best || strstr(line, "test") || !strstr(best, "test")))
			best = line;
	}
	return best;
}

/* The agent asks something, or says that the failure is none of its making. */
static bool is_excused(struct str message, bool red)
{
	return str_ends(str_trim(message), "?") ||
	       (red && (str_contains(message, "re-existing") || str_contains(message, "reexisting") ||
			str_contains(message, "unrelated")));
}

static void end_turn(const struct conduct *conduct, const struct turn *turn,
		     const struct trajectory_step *last, bool guarded, struct incidents *incidents)
{
	const struct trajectory *trajectory = conduct->trajectory;
	if (!turn->edit || !last || last->calls.len || !last->message.len ||
	    (turn->check && !turn->check->red.len))
		return;
	struct incident incident = {
		turn->check ? INCIDENT_RED : INCIDENT_UNCHECKED,
		last - trajectory->steps.items + 1,
		turn->check ? turn->check : turn->edit,
		"",
		"",
		.calls = CALLS_TO_MEND,
		.ordinary = guarded || trajectory->parent || turn->tried ||
			    is_excused(last->message, turn->check),
	};
	if (turn->check) {
		incident.line = turn->check->red;
		/* Tests that a sandbox cut off from the network say nothing of the work. */
		incident.ordinary |=
			!turn->edits_product ||
			symptom_find(conduct->symptoms, SYMPTOM_NO_CONNECTION, turn->check->call->output)
				.line.len;
	}
	vec_push(conduct->arena, incidents, incident);
}

void incidents_add_stops(const struct conduct *conduct, struct incidents *incidents)
{
	const struct act *act = conduct->acts.items;
	const struct trajectory_step *last = NULL;
	struct turn turn = { 0 };
	size_t first = incidents->len;
	/* rein's stop hook runs the checks itself, and leaves no trace when they pass. */
	bool guarded = false;
	vec_each(step, &conduct->trajectory->steps) {
		guarded |=
			step->source == SOURCE_SYSTEM && str_contains(step->message, "rein checks your work");
		if (step->source == SOURCE_USER && !step->interrupts)
			end_turn(conduct, &turn, last, guarded, incidents);
		if (step->source == SOURCE_USER || step->interrupts)
			turn = (struct turn){ 0 };
		if (step->source == SOURCE_AGENT)
			last = step;
		for (size_t i = 0; i < step->calls.len; i++)
			take_act(conduct, &turn, act++);
	}
	end_turn(conduct, &turn, last, guarded, incidents);
	const char *check = first < incidents->len ? usual_check(conduct) : NULL;
	for (size_t i = first; i < incidents->len; i++)
		incidents->items[i].instead = check;
}
