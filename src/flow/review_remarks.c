/* From reviewers' answers to counted remarks, within a round and across rounds. */
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "flow/review_inside.h"

#define MAX_FINDINGS 100
#define MAX_TEXT 1000

/* -1 if it names none. */
static int severity_of(json_object *finding)
{
	const char *word = json_get_string(finding, "severity");
	for (int i = 0; word && severity_names[i]; i++)
		if (strcasecmp(word, severity_names[i]) == 0)
			return i;
	return -1;
}

static const char *flaw_of(json_object *finding)
{
	if (severity_of(finding) < 0)
		return "\"severity\" of blocking, important or minor";
	if (!json_get_str(finding, "file").len)
		return "\"file\"";
	if (!json_get_string(finding, "quote"))
		return "\"quote\"";
	if (!str_trim(json_get_str(finding, "message")).len && !str_trim(json_get_str(finding, "fix")).len)
		return "\"message\"";
	return NULL;
}

/* A bare list is refused: any "[]" in prose would pass for a review that found nothing. */
bool remarks_are_readable(json_object *answer, void *unused, struct error *why)
{
	(void)unused;
	json_object *findings = json_get(answer, "findings");
	if (!json_object_is_type(findings, json_type_array))
		return error_fail(why, "it is not an object with a list under \"findings\"");
	if (json_length(findings) > MAX_FINDINGS)
		return error_fail(why, "it has more than %d findings", MAX_FINDINGS);
	for (size_t i = 0; i < json_length(findings); i++) {
		const char *flaw = flaw_of(json_at(findings, i));
		if (flaw)
			return error_fail(why, "finding %zu has no %s", i + 1, flaw);
	}
	return true;
}

/* A finding that names no rule, or an unknown one, still counts. */
static const struct rule *rule_of(const struct config *config, const char *id)
{
	const struct rule *only = NULL;
	size_t count = 0;
	vec_each(rule, &config->rules) {
		if (rule->kind != RULE_REVIEW)
			continue;
		if (same(rule->id, id))
			return rule;
		only = count++ ? NULL : rule;
	}
	return only;
}

static struct remark read_remark(const struct review *review, const char *role, json_object *finding)
{
	struct arena *arena = review->arena;
	long line = (long)json_get_int(finding, "line");
	if (!line && !str_to_long(json_get_str(finding, "line"), &line))
		line = 0;
	struct remark remark = {
		.reviewer = role,
		.severity = (enum severity)severity_of(finding),
		.file = json_get_string(finding, "file"),
		.line = line > 0 && line <= INT_MAX ? line : 0,
		.quote = json_get_string(finding, "quote"),
		.message = text_line(arena, json_get_str(finding, "message"), MAX_TEXT),
		.fix = text_line(arena, json_get_str(finding, "fix"), MAX_TEXT),
	};
	const struct rule *rule = same(role, REVIEW_RULES_ROLE)
					  ? rule_of(review->asker->config, json_get_string(finding, "rule"))
					  : NULL;
	if (rule)
		remark.reviewer = rule->id;
	if (!remark.message[0])
		remark.message = remark.fix;
	if (!remark.fix[0])
		remark.fix = rule ? rule->fix : NULL;
	return remark;
}

static bool quote_same_text(struct arena *arena, const struct remark *a, const struct remark *b)
{
	return same(a->file, b->file) && (a->state == REMARK_DISCARDED) == (b->state == REMARK_DISCARDED) &&
	       quote_overlaps(arena, a->quote, b->quote);
}

static const char *joined(struct arena *arena, const char *first, const char *reviewer, const char *second)
{
	if (!first || !second || strstr(first, second))
		return first ? first : second;
	return text_line(arena, str_of(str_format(arena, "%s Also, from %s: %s", first, reviewer, second)),
			 (size_t)3 * MAX_TEXT);
}

/* Two reviewers may fault one line for different things, so the graver leads and the other's words stay. */
static void add_or_merge(struct arena *arena, struct remarks *remarks, const struct remark *remark)
{
	vec_each(known, remarks) {
		if (known->line != remark->line || !quote_same_text(arena, known, remark))
			continue;
		bool leads = remark->severity > known->severity;
		struct remark other = leads ? *known : *remark;
		if (leads)
			*known = *remark;
		known->message = joined(arena, known->message, other.reviewer, other.message);
		known->fix = joined(arena, known->fix, other.reviewer, other.fix);
		return;
	}
	vec_push(arena, remarks, *remark);
}

void remarks_take(struct review *review, struct quote_finder *finder, const char *role, json_object *answer)
{
	struct arena *arena = review->arena;
	json_object *findings = json_get(answer, "findings");
	for (size_t i = 0; i < json_length(findings); i++) {
		struct remark remark = read_remark(review, role, json_at(findings, i));
		quote_locate(finder, &remark);
		remark.quote = str_dup(arena, text_head(text_plain(arena, str_of(remark.quote)), MAX_TEXT));
		if (remark.state == REMARK_DISCARDED)
			remark.file = text_line(arena, str_of(remark.file), MAX_TEXT);
		add_or_merge(arena, &review->remarks, &remark);
	}
}

static int by_gravity(const void *a, const void *b)
{
	const struct remark *x = a, *y = b;
	if (x->severity != y->severity)
		return x->severity > y->severity ? -1 : 1;
	int order = strcmp(x->file, y->file);
	if (order || x->line == y->line)
		return order ? order : strcmp(x->message, y->message);
	return x->line < y->line ? -1 : 1;
}

void remarks_sort(struct remarks *remarks)
{
	if (remarks->len)
		qsort(remarks->items, remarks->len, sizeof *remarks->items, by_gravity);
}

/* Lines move between rounds, so the line only chooses among equals. Each earlier remark is claimed once. */
static struct remark *find_earlier(struct arena *arena, const struct remarks *all,
				   const struct remark *remark)
{
	struct remark *nearest = NULL;
	vec_each(known, all) {
		bool same_words = same(known->file, remark->file) && same(known->message, remark->message) &&
				  known->state != REMARK_DISCARDED && remark->state != REMARK_DISCARDED;
		if (known->round == remark->round || (!same_words && !quote_same_text(arena, known, remark)))
			continue;
		if (!nearest || llabs(known->line - remark->line) < llabs(nearest->line - remark->line))
			nearest = known;
	}
	return nearest;
}

void review_carry_over(struct arena *arena, struct remarks *all, const struct remarks *found, int64_t round)
{
	vec_each(known, all)
		if (known->state == REMARK_OPEN || known->state == REMARK_UNREVIEWED)
			known->state = REMARK_FIXED;
	vec_each(item, found) {
		struct remark remark = *item;
		remark.round = round;
		struct remark *known = find_earlier(arena, all, &remark);
		if (!known)
			vec_push(arena, all, remark);
		else if (known->state == REMARK_DEFERRED && remark.severity != SEVERITY_BLOCKING)
			known->round = round;
		else
			*known = remark;
	}
}

enum verdict review_verdict(const struct remarks *remarks)
{
	return remarks_count(remarks, REMARK_OPEN, SEVERITY_IMPORTANT) ? REVISE : APPROVE;
}

const char *review_counts(struct arena *arena, const struct remarks *remarks)
{
	struct strings counts = { 0 };
	size_t graver = 0, discarded = remarks_count(remarks, REMARK_DISCARDED, SEVERITY_MINOR);
	for (int severity = SEVERITY_BLOCKING; severity >= SEVERITY_MINOR; severity--) {
		size_t count = remarks_count(remarks, REMARK_OPEN, (enum severity)severity) - graver;
		if (count)
			strings_add(arena, &counts,
				    str_format(arena, "%zu %s", count, severity_names[severity]));
		graver += count;
	}
	const char *open = counts.len ? strings_join(arena, &counts, ", ") : "no finding";
	return discarded ? str_format(arena, "%s; %zu discarded", open, discarded) : open;
}
