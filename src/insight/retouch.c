#include "insight/retouch.h"

#include <ctype.h>
#include <strings.h>

#include "agents/signature.h"
#include "base/text.h"

#define MAX_DEPTH 100 /* of branches merged into branches */
#define MAX_PAUSE 20 /* commits of others between two of one run, beyond which they are two changes */

struct walk {
	struct arena *arena;
	int64_t since;
	bool *seen;
	struct retouch *result;
};

/* Who made the commits of one change. */
struct hands {
	int64_t agents, people;
	bool is_unclear;
};

struct chain {
	const struct commit **items; /* oldest first */
	size_t len, cap;
};

static bool is_trailer(struct str line, const char *key, struct str *value)
{
	line = str_trim(line);
	*value = str_trim(str_drop(line, strlen(key)));
	return line.len > strlen(key) && strncasecmp(line.ptr, key, strlen(key)) == 0;
}

static bool is_agents_mark(struct str line)
{
	struct str value;
	return is_trailer(line, "Rein-Change:", &value) ||
	       (is_trailer(line, "Co-Authored-By:", &value) && signature_is_agent(value));
}

static struct str run_of(const struct commit *commit)
{
	for (struct str rest = commit->body, line, name; str_next_line(&rest, &line);)
		if (is_trailer(line, "Rein-Change:", &name))
			return name;
	return str_of("");
}

/* GitHub ends the subject of a squash with "(#12)". */
static bool is_squash(const struct commit *commit)
{
	struct str subject = str_trim(commit->subject);
	if (str_starts(subject, "Squashed commit of the following:") ||
	    str_contains(commit->body, "\nSquashed commit of the following:"))
		return true;
	if (!str_ends(subject, ")"))
		return false;
	for (subject.len--; subject.len && isdigit((unsigned char)subject.ptr[subject.len - 1]);)
		subject.len--;
	return str_ends(subject, "(#");
}

/* GitHub starts each part with "* SUBJECT" between blank lines, and git with "commit HASH". */
static bool starts_part(struct str line, bool after_blank, struct str rest)
{
	struct str next;
	if (!after_blank)
		return false;
	if (str_starts(line, "commit "))
		return str_starts(rest, "Author: ") || str_starts(rest, "Merge: ");
	return str_starts(line, "* ") && (!str_next_line(&rest, &next) || !next.len);
}

static struct hands hands_of_squash(const struct commit *commit)
{
	struct hands hands = { 0 };
	bool is_marked = signature_is_agent(commit->author), in_part = false, has_text = false;
	bool after_blank = true, in_footer = false;
	size_t parts = 0;
	struct str rest = commit->body, value;
	for (struct str line; str_next_line(&rest, &line); after_blank = !line.len) {
		if (str_is(line, "---------")) {
			/* Under it, GitHub lists all who had a hand in any part. */
			in_footer = true;
			in_part = false;
		} else if (starts_part(line, after_blank, rest)) {
			parts++;
			in_part = !str_starts(line, "* Merge ") && !str_starts(rest, "Merge: ");
			hands.people += in_part;
		} else if (is_agents_mark(line) ||
			   (is_trailer(line, "Author:", &value) && signature_is_agent(value))) {
			is_marked = true;
			hands.agents += in_part;
			hands.people -= in_part;
			in_part = false;
		} else {
			has_text |= line.len && !is_trailer(line, "Co-Authored-By:", &value);
		}
	}
	if (hands.agents || !is_marked)
		return hands;
	/* A pull request of one commit keeps that commit's message. */
	bool is_single = !parts && !in_footer && (has_text || run_of(commit).len);
	return (struct hands){ .agents = 1, .is_unclear = !is_single };
}

static void add_hands(struct hands *hands, const struct commit *commit)
{
	if (commit->parent_count > 1)
		return;
	if (is_squash(commit)) {
		struct hands parts = hands_of_squash(commit);
		hands->agents += parts.agents;
		hands->people += parts.agents ? parts.people : 1;
		hands->is_unclear |= parts.is_unclear;
		return;
	}
	bool is_agents = signature_is_agent(commit->author);
	for (struct str rest = commit->body, line; !is_agents && str_next_line(&rest, &line);)
		is_agents = is_agents_mark(line);
	hands->agents += is_agents;
	hands->people += !is_agents && !str_contains(commit->author, "[bot]");
}

static void count_change(struct walk *walk, struct hands hands, const struct commit *last)
{
	if (!hands.agents || last->committed < walk->since)
		return;
	if (hands.people)
		walk->result->retouched++;
	else if (hands.is_unclear)
		walk->result->unclear++;
	else
		walk->result->untouched++;
}

/* From `tip` along first parents, as far as no earlier chain has come. */
static struct chain take_chain(struct walk *walk, const struct commit *tip)
{
	struct chain chain = { 0 };
	for (; tip && !walk->seen[tip->number]; tip = tip->parent_count ? tip->parents[0] : NULL)
		vec_push(walk->arena, &chain, tip);
	for (size_t i = 0; i < chain.len / 2; i++) {
		const struct commit *newer = chain.items[i];
		chain.items[i] = chain.items[chain.len - 1 - i];
		chain.items[chain.len - 1 - i] = newer;
	}
	vec_each(commit, &chain)
		walk->seen[(*commit)->number] = true;
	return chain;
}

/* The last commit of the run that begins at `first`, where it was merged with no commit of its own. */
static size_t end_of_run(const struct chain *chain, size_t first)
{
	struct str name = run_of(chain->items[first]);
	size_t last = first;
	for (size_t at = first + 1; at < chain->len && at - last <= MAX_PAUSE; at++) {
		struct str other = run_of(chain->items[at]);
		if (other.len && (!str_equal(other, name) || is_squash(chain->items[at])))
			break;
		if (other.len)
			last = at;
	}
	return last;
}

static void count_trunk(struct walk *walk, const struct chain *chain)
{
	for (size_t at = 0; at < chain->len; at++) {
		const struct commit *commit = chain->items[at];
		bool squashed = is_squash(commit), of_run = !squashed && run_of(commit).len;
		struct hands hands = { 0 };
		add_hands(&hands, commit);
		for (size_t last = of_run ? end_of_run(chain, at) : at; at < last;)
			add_hands(&hands, chain->items[++at]);
		if (squashed || of_run)
			count_change(walk, hands, chain->items[at]);
		else
			walk->result->direct += hands.agents && commit->committed >= walk->since;
	}
}

/* What `git pull` or a release brings in is another trunk, which holds changes and is not one. */
static bool merges_a_trunk(const struct commit *merge)
{
	struct str subject = merge->subject;
	str_cut(subject, " into ", &subject, NULL);
	str_cut(subject, " of ", &subject, NULL);
	subject.len -= str_ends(subject, "'");
	size_t start = subject.len;
	while (start && !strchr("'/ ", subject.ptr[start - 1]))
		start--;
	return str_starts(subject, "Merge ") &&
	       str_among(str_drop(subject, start), "main master develop dev trunk");
}

static void count_merges(struct walk *walk, const struct chain *chain, int depth)
{
	vec_each(entry, chain) {
		const struct commit *merge = *entry;
		for (size_t i = 1; i < merge->parent_count && depth < MAX_DEPTH; i++) {
			struct chain branch = take_chain(walk, merge->parents[i]);
			count_merges(walk, &branch, depth + 1);
			if (merges_a_trunk(merge)) {
				count_trunk(walk, &branch);
				continue;
			}
			struct hands hands = { 0 };
			vec_each(commit, &branch)
				add_hands(&hands, *commit);
			count_change(walk, hands, merge);
		}
	}
}

struct retouch retouch_of(struct arena *arena, const struct history *history, int64_t since)
{
	struct retouch result = { { "share", "Merged with no human retouch", UNIT_PERCENT, true,
				    .basis = history->gap } };
	if (history->gap)
		return result;
	struct walk walk = { arena, since, arena_alloc(arena, history->commits, sizeof(bool)), &result };
	struct chain trunk = take_chain(&walk, history->tip);
	count_trunk(&walk, &trunk);
	count_merges(&walk, &trunk, 0);

	struct strings left_out = { 0 };
	if (result.unclear)
		strings_add(arena, &left_out,
			    str_format(arena, "%lld squashed beyond telling", (long long)result.unclear));
	if (result.direct)
		strings_add(arena, &left_out, text_count(arena, (size_t)result.direct, "direct commit"));
	const char *note =
		left_out.len ? str_format(arena, "; left out %s", strings_prose(arena, &left_out, "and"))
			     : "";
	int64_t judged = result.untouched + result.retouched;
	result.share.basis =
		str_format(arena, "no change on %s shows that an agent made it and that it was merged%s",
			   history->branch, note);
	if (judged)
		measure_set(&result.share, 100.0 * (double)result.untouched / (double)judged,
			    str_format(arena, "%lld of %s on %s%s", (long long)result.untouched,
				       text_count(arena, (size_t)judged, "agent change"), history->branch,
				       note));
	return result;
}
